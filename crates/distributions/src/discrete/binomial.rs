//! The successes in a fixed number of trials.

use credible_math::Real;
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::successes;
use crate::special::{log_beta_tail, log_binomial_term, log_choose};
use crate::{DistributionError, Moments, Support, Tail};

family! {
    /// The binomial distribution.
    Binomial {
        /// The number of trials.
        trials: N in Count,
        /// The probability of success in each.
        probability: P in Probability,
    }
}

impl<T: Real> Formulas<T> for Binomial<T, T> {
    fn range(self) -> Support<T> {
        Support::counts(Some(self.trials))
    }

    fn log_density_inside(self, x: T) -> T {
        let Self {
            trials,
            probability,
        } = self;
        x.times_or_zero(probability.ln())
            + (trials - x).times_or_zero((-probability).ln_1p())
            + log_choose(trials, x)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        BinomialLogit::new(self.trials, self.probability.logit()).log_tail_inside(tail, x)
    }
}

impl PlainFormulas for Binomial {
    fn precise_log_density(self, x: f64) -> f64 {
        log_binomial_term(
            [x, self.trials - x],
            [self.probability.ln(), (-self.probability).ln_1p()],
        )
    }

    fn exact_moments(self) -> Moments {
        let mean = self.trials * self.probability;
        Moments::new(mean, mean * (1.0 - self.probability))
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        successes(self.trials, self.probability, rng)
    }
}

family! {
    /// The binomial distribution with a logit link.
    BinomialLogit {
        /// The number of trials.
        trials: N in Count,
        /// The log odds of success in each.
        logit: E in Finite,
    }
}

impl<T: Real> Formulas<T> for BinomialLogit<T, T> {
    fn range(self) -> Support<T> {
        Support::counts(Some(self.trials))
    }

    fn log_density_inside(self, x: T) -> T {
        x * self.logit - self.trials * self.logit.softplus() + log_choose(self.trials, x)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        log_beta_tail(tail.opposite(), x + 1.0, self.trials - x, self.logit)
    }
}

impl PlainFormulas for BinomialLogit {
    fn precise_log_density(self, x: f64) -> f64 {
        log_binomial_term(
            [x, self.trials - x],
            [-(-self.logit).softplus(), -self.logit.softplus()],
        )
    }

    fn exact_moments(self) -> Moments {
        let mean = self.trials * self.logit.logistic();
        Moments::new(mean, mean * (-self.logit).logistic())
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        let rarer = successes(self.trials, (-self.logit.abs()).logistic(), rng)?;
        Ok(if self.logit < 0.0 {
            rarer
        } else {
            self.trials - rarer
        })
    }
}
