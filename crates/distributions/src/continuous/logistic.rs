//! The symmetric distributions with exponential tails.

use std::f64::consts::{LN_2, PI};

use credible_math::Real;
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::{log_uniform, uniform};
use crate::special::log_one_minus_exp;
use crate::{DistributionError, Moments, Support, Tail};

family! {
    /// The logistic distribution, whose CDF is the logistic function.
    Logistic {
        /// The mean.
        location: L in Finite,
        /// The distance over which the odds of the CDF grow by a factor of e.
        scale: S in Positive,
    }
}

impl<T: Real> Formulas<T> for Logistic<T, T> {
    fn range(self) -> Support<T> {
        Support::real()
    }

    fn log_density_inside(self, x: T) -> T {
        let z = (x - self.location) / self.scale;
        z - z.softplus() * 2.0 - self.scale.ln()
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        -((x - self.location) / self.scale * tail.sign()).softplus()
    }
}

impl PlainFormulas for Logistic {
    fn invert(self, tail: Tail, log_probability: f64) -> Option<f64> {
        let distance = log_one_minus_exp(log_probability) - log_probability;
        Some(self.location + tail.sign() * self.scale * distance)
    }

    fn exact_moments(self) -> Moments {
        Moments::new(self.location, (PI * self.scale).square() / 3.0)
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok(self.location + self.scale * uniform(rng).logit())
    }
}

family! {
    /// The Laplace distribution: an exponential distribution on each side of a point.
    #[doc(alias = "Laplace")]
    DoubleExponential {
        /// The mean.
        location: L in Finite,
        /// The mean distance from it.
        scale: S in Positive,
    }
}

impl<T: Real> Formulas<T> for DoubleExponential<T, T> {
    fn range(self) -> Support<T> {
        Support::real()
    }

    fn log_density_inside(self, x: T) -> T {
        -(x - self.location).abs() / self.scale - (self.scale.ln() + LN_2)
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        let depth = (x - self.location) / self.scale * tail.sign();
        depth
            .less_than(0.0)
            .select((depth.exp() * -0.5).ln_1p(), -depth - LN_2)
    }
}

impl PlainFormulas for DoubleExponential {
    fn invert(self, tail: Tail, log_probability: f64) -> Option<f64> {
        Some(self.location - tail.sign() * self.scale * (log_probability + LN_2))
    }

    fn exact_moments(self) -> Moments {
        Moments::new(self.location, 2.0 * self.scale.square())
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok(self.location + self.scale * (log_uniform(rng) - log_uniform(rng)))
    }
}
