//! The gamma distribution and that of its reciprocal.

use credible_math::Real;
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::{log_gamma_draw, positive_exp};
use crate::special::{log_gamma_tail, log_poisson_term};
use crate::{DistributionError, Moments, Support, Tail};

family! {
    /// The gamma distribution, with mean `shape / rate`.
    Gamma {
        /// The density goes as x to the power `shape − 1` near zero.
        shape: A in Positive,
        /// The reciprocal of the scale.
        rate: B in Positive,
    }
}

impl<T: Real> Formulas<T> for Gamma<T, T> {
    fn range(self) -> Support<T> {
        Support::positive()
    }

    fn log_density_inside(self, x: T) -> T {
        let Self { shape, rate } = self;
        (shape - 1.0).times_or_zero(x.ln()) - rate * x + (shape * rate.ln() - shape.log_gamma())
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        log_gamma_tail(tail, self.shape, x.ln() + self.rate.ln())
    }
}

impl PlainFormulas for Gamma {
    fn precise_log_density(self, x: f64) -> f64 {
        let Self { shape, rate } = self;
        if shape < 1.0 {
            return self.log_density_inside(x);
        }
        log_poisson_term(shape - 1.0, rate * x, rate.ln() + x.ln()) + rate.ln()
    }

    fn exact_moments(self) -> Moments {
        let mean = self.shape / self.rate;
        Moments::new(mean, mean / self.rate)
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok(positive_exp(
            log_gamma_draw(self.shape, rng) - self.rate.ln(),
        ))
    }
}

family! {
    /// The reciprocal of a [`Gamma`] variable.
    InverseGamma {
        /// The shape of that gamma variable.
        shape: A in Positive,
        /// The rate of that gamma variable.
        scale: B in Positive,
    }
}

impl<T: Real> Formulas<T> for InverseGamma<T, T> {
    fn range(self) -> Support<T> {
        Support::positive()
    }

    fn log_density_inside(self, x: T) -> T {
        let Self { shape, scale } = self;
        let positive =
            shape * scale.ln() - shape.log_gamma() - (shape + 1.0) * x.ln() - scale * x.recip();
        x.at_most(0.0).select(f64::NEG_INFINITY, positive)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        log_gamma_tail(tail.opposite(), self.shape, self.scale.ln() - x.ln())
    }
}

impl PlainFormulas for InverseGamma {
    fn precise_log_density(self, x: f64) -> f64 {
        let Self { shape, scale } = self;
        if x == 0.0 {
            return self.log_density_inside(x);
        }
        log_poisson_term(shape, scale / x, scale.ln() - x.ln()) + shape.ln() - x.ln()
    }

    fn exact_moments(self) -> Moments {
        let mean = self.scale / (self.shape - 1.0).max(0.0);
        Moments::new(mean, mean.square() / (self.shape - 2.0).max(0.0))
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok(positive_exp(
            self.scale.ln() - log_gamma_draw(self.shape, rng),
        ))
    }
}
