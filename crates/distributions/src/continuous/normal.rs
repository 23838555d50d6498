//! The normal distribution, its absolute value and its exponential.

use std::f64::consts::{FRAC_2_PI, LN_2};

use credible_math::HALF_LN_TWO_PI;
use credible_math::Real;
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::{positive_exp, standard_normal};
use crate::special::{log_gamma_tail, log_normal_tail, normal_quantile};
use crate::{DistributionError, Moments, Support, Tail};

family! {
    /// The normal distribution.
    ///
    /// ```
    /// use credible_distributions::prelude::*;
    ///
    /// let height = Normal::new(170.0, 8.0);
    /// assert!((height.quantile(0.975) - 185.68).abs() < 0.01);
    /// assert!((Normal::standard().log_survival(40.0) + 804.608442).abs() < 1e-6);
    /// ```
    Normal {
        /// The mean.
        location: L in Finite,
        /// The standard deviation.
        scale: S in Positive,
    }
}

impl Normal {
    /// Mean zero and standard deviation one.
    pub const fn standard() -> Self {
        Self::new(0.0, 1.0)
    }
}

impl<T: Real> Formulas<T> for Normal<T, T> {
    fn range(self) -> Support<T> {
        Support::real()
    }

    fn log_density_inside(self, x: T) -> T {
        ((x - self.location) / self.scale).square() * -0.5 - (self.scale.ln() + HALF_LN_TWO_PI)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        log_normal_tail(tail, (x - self.location) / self.scale)
    }
}

impl PlainFormulas for Normal {
    fn invert(self, tail: Tail, log_probability: f64) -> Option<f64> {
        Some(self.location + self.scale * normal_quantile(tail, log_probability))
    }

    fn exact_moments(self) -> Moments {
        Moments::new(self.location, self.scale.square())
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok(self.location + self.scale * standard_normal(rng))
    }
}

family! {
    /// The absolute value of a normal variable with mean zero.
    HalfNormal {
        /// The standard deviation of that normal variable.
        scale: S in Positive,
    }
}

impl<T: Real> Formulas<T> for HalfNormal<T> {
    fn range(self) -> Support<T> {
        Support::positive()
    }

    fn log_density_inside(self, x: T) -> T {
        Normal::new(T::from(0.0), self.scale).log_density_inside(x) + LN_2
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        log_gamma_tail(tail, 0.5.into(), (x.ln() - self.scale.ln()) * 2.0 - LN_2)
    }
}

impl PlainFormulas for HalfNormal {
    fn exact_moments(self) -> Moments {
        Moments::new(
            self.scale * FRAC_2_PI.sqrt(),
            self.scale.square() * (1.0 - FRAC_2_PI),
        )
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok(self.scale * standard_normal(rng).abs())
    }
}

family! {
    /// A positive number whose logarithm is normal.
    LogNormal {
        /// The mean of the logarithm.
        location: L in Finite,
        /// The standard deviation of the logarithm.
        scale: S in Positive,
    }
}

impl<T: Real> LogNormal<T, T> {
    pub(crate) fn of_logarithm(self) -> Normal<T, T> {
        Normal::new(self.location, self.scale)
    }
}

impl<T: Real> Formulas<T> for LogNormal<T, T> {
    fn range(self) -> Support<T> {
        Support::positive()
    }

    fn log_density_inside(self, x: T) -> T {
        let positive = self.of_logarithm().log_density_inside(x.ln()) - x.ln();
        x.at_most(0.0).select(f64::NEG_INFINITY, positive)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        self.of_logarithm().log_tail_inside(tail, x.ln())
    }
}

impl PlainFormulas for LogNormal {
    fn invert(self, tail: Tail, log_probability: f64) -> Option<f64> {
        self.of_logarithm()
            .invert(tail, log_probability)
            .map(f64::exp)
    }

    fn exact_moments(self) -> Moments {
        let mean = (self.location + 0.5 * self.scale.square()).exp();
        Moments::new(mean, mean.square() * self.scale.square().exp_m1())
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        self.of_logarithm().generate(rng).map(positive_exp)
    }
}
