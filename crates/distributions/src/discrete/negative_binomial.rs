//! Poisson counts whose rate is itself a gamma variable.

use credible_math::Real;
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::{log_gamma_draw, log_uniform, poisson_draw};
use crate::special::{
    log_beta_tail, log_binomial_term, log_factorial, log_one_minus_exp, log_rising_excess,
};
use crate::{DistributionError, Moments, Support, Tail};

family! {
    /// Overdispersed counts, with variance `mean + mean² / dispersion`.
    NegativeBinomial {
        /// The mean, which may be zero.
        mean: M in NonNegative,
        /// The shape of the gamma rate. As it grows, the counts become Poisson.
        dispersion: F in Positive,
    }
}

/// The terms of the log mass that do not involve the mean.
fn log_coefficient<T: Real>(dispersion: T, x: T) -> T {
    log_rising_excess(dispersion, x) - log_factorial(x)
}

impl<T: Real> NegativeBinomial<T, T> {
    fn logged(self) -> NegativeBinomialLog<T, T> {
        NegativeBinomialLog::new(self.mean.ln(), self.dispersion)
    }
}

impl<T: Real> Formulas<T> for NegativeBinomial<T, T> {
    fn range(self) -> Support<T> {
        Support::counts(None)
    }

    fn log_density_inside(self, x: T) -> T {
        let Self { mean, dispersion } = self;
        x.times_or_zero(mean.ln()) - (x + dispersion) * (mean / dispersion).ln_1p()
            + log_coefficient(dispersion, x)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        self.logged().log_tail_inside(tail, x)
    }
}

impl PlainFormulas for NegativeBinomial {
    fn precise_log_density(self, x: f64) -> f64 {
        self.logged().precise_log_density(x)
    }

    fn exact_moments(self) -> Moments {
        Moments::new(self.mean, self.mean * (1.0 + self.mean / self.dispersion))
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        self.logged().generate(rng)
    }
}

family! {
    /// The [`NegativeBinomial`] distribution with a log link.
    NegativeBinomialLog {
        /// The logarithm of the mean.
        log_mean: E in Finite,
        /// The shape of the gamma rate. As it grows, the counts become Poisson.
        dispersion: F in Positive,
    }
}

impl<T: Real> NegativeBinomialLog<T, T> {
    /// The log odds that one more is counted, seen as a run of trials.
    fn logit(self) -> T {
        self.log_mean - self.dispersion.ln()
    }
}

impl<T: Real> Formulas<T> for NegativeBinomialLog<T, T> {
    fn range(self) -> Support<T> {
        Support::counts(None)
    }

    fn log_density_inside(self, x: T) -> T {
        x * self.log_mean - (x + self.dispersion) * self.logit().softplus()
            + log_coefficient(self.dispersion, x)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        log_beta_tail(tail.opposite(), x + 1.0, self.dispersion, self.logit())
    }
}

impl PlainFormulas for NegativeBinomialLog {
    fn precise_log_density(self, x: f64) -> f64 {
        let log_chances = [-(-self.logit()).softplus(), -self.logit().softplus()];
        log_binomial_term([x, self.dispersion], log_chances) - (x / self.dispersion).ln_1p()
    }

    fn exact_moments(self) -> Moments {
        NegativeBinomial::new(self.log_mean.exp(), self.dispersion).exact_moments()
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        poisson_draw(
            (log_gamma_draw(self.dispersion, rng) + self.logit()).exp(),
            rng,
        )
    }
}

family! {
    /// The number of failures before the first success: 0, 1, 2, and so on.
    Geometric {
        /// The probability of success in each trial.
        probability: P in Probability,
    }
}

impl<T: Real> Geometric<T> {
    fn log_failure(self) -> T {
        (-self.probability).ln_1p()
    }
}

impl<T: Real> Formulas<T> for Geometric<T> {
    const REQUIREMENT: &'static str = "a probability above zero";

    fn is_consistent(self) -> T {
        self.probability.greater_than(0.0)
    }

    fn range(self) -> Support<T> {
        Support::counts(None)
    }

    fn log_density_inside(self, x: T) -> T {
        x.times_or_zero(self.log_failure()) + self.probability.ln()
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        let log_survival = (x + 1.0) * self.log_failure();
        tail.choose(log_one_minus_exp(log_survival), log_survival)
    }
}

impl PlainFormulas for Geometric {
    fn exact_moments(self) -> Moments {
        let mean = (1.0 - self.probability) / self.probability;
        Moments::new(mean, mean / self.probability)
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok((log_uniform(rng) / self.log_failure())
            .floor()
            .min(f64::MAX))
    }
}
