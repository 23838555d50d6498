//! One trial, by its probability of success or the logit of that.

use credible_math::Real;
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::uniform;
use crate::{Binomial, BinomialLogit};
use crate::{DistributionError, Moments, Support, Tail};

family! {
    /// One with some probability, and zero otherwise.
    Bernoulli {
        /// The probability of a one.
        probability: P in Probability,
    }
}

impl<T: Real> Formulas<T> for Bernoulli<T> {
    fn range(self) -> Support<T> {
        Support::counts(Some(1.0.into()))
    }

    fn log_density_inside(self, x: T) -> T {
        x.select(self.probability.ln(), (-self.probability).ln_1p())
    }

    fn log_tail_inside(self, tail: Tail, _: T) -> T {
        tail.choose((-self.probability).ln_1p(), self.probability.ln())
    }
}

impl PlainFormulas for Bernoulli {
    fn exact_moments(self) -> Moments {
        Binomial::new(1.0, self.probability).exact_moments()
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok(uniform(rng).less_than(self.probability))
    }
}

family! {
    /// The Bernoulli distribution with a logit link, as in logistic regression.
    BernoulliLogit {
        /// The log odds of a one.
        logit: E in Finite,
    }
}

impl<T: Real> Formulas<T> for BernoulliLogit<T> {
    fn range(self) -> Support<T> {
        Support::counts(Some(1.0.into()))
    }

    fn log_density_inside(self, x: T) -> T {
        x * self.logit - self.logit.softplus()
    }

    fn log_tail_inside(self, tail: Tail, _: T) -> T {
        -(self.logit * -tail.sign()).softplus()
    }
}

impl PlainFormulas for BernoulliLogit {
    fn precise_log_density(self, x: f64) -> f64 {
        -x.select(-self.logit, self.logit).softplus()
    }

    fn exact_moments(self) -> Moments {
        BinomialLogit::new(1.0, self.logit).exact_moments()
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Bernoulli::new(self.logit.logistic()).generate(rng)
    }
}
