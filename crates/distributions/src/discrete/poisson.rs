//! The Poisson distribution, by its rate or the logarithm of that.

use credible_math::Real;
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::poisson_draw;
use crate::special::{log_factorial, log_gamma_tail, log_poisson_term};
use crate::{DistributionError, Moments, Support, Tail};

family! {
    /// The Poisson distribution.
    Poisson {
        /// The mean, which may be zero.
        rate: B in NonNegative,
    }
}

impl<T: Real> Formulas<T> for Poisson<T> {
    fn range(self) -> Support<T> {
        Support::counts(None)
    }

    fn log_density_inside(self, x: T) -> T {
        x.times_or_zero(self.rate.ln()) - self.rate - log_factorial(x)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        PoissonLog::new(self.rate.ln()).log_tail_inside(tail, x)
    }
}

impl PlainFormulas for Poisson {
    fn precise_log_density(self, x: f64) -> f64 {
        log_poisson_term(x, self.rate, self.rate.ln())
    }

    fn exact_moments(self) -> Moments {
        Moments::new(self.rate, self.rate)
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        poisson_draw(self.rate, rng)
    }
}

family! {
    /// The Poisson distribution with a log link, as in Poisson regression.
    PoissonLog {
        /// The logarithm of the mean.
        log_rate: E in Finite,
    }
}

impl<T: Real> Formulas<T> for PoissonLog<T> {
    fn range(self) -> Support<T> {
        Support::counts(None)
    }

    fn log_density_inside(self, x: T) -> T {
        x * self.log_rate - self.log_rate.exp() - log_factorial(x)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        log_gamma_tail(tail.opposite(), x + 1.0, self.log_rate)
    }
}

impl PlainFormulas for PoissonLog {
    fn precise_log_density(self, x: f64) -> f64 {
        log_poisson_term(x, self.log_rate.exp(), self.log_rate)
    }

    fn exact_moments(self) -> Moments {
        Poisson::new(self.log_rate.exp()).exact_moments()
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        poisson_draw(self.log_rate.exp(), rng)
    }
}
