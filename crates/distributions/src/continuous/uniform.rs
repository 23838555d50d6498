//! The uniform distribution.

use credible_math::Real;
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::uniform;
use crate::{DistributionError, Moments, Support, Tail};

family! {
    /// The uniform distribution between two bounds, both included.
    Uniform {
        /// The least value.
        lower: L in Finite,
        /// The greatest value.
        upper: U in Finite,
    }
}

impl<T: Real> Formulas<T> for Uniform<T, T> {
    const REQUIREMENT: &'static str = "a lower bound that is less than its upper bound";

    fn is_consistent(self) -> T {
        self.lower.less_than(self.upper)
    }

    fn range(self) -> Support<T> {
        Support::continuous(Some(self.lower), Some(self.upper))
    }

    fn log_density_inside(self, _: T) -> T {
        -(self.upper - self.lower).ln()
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        let (below, above) = (x - self.lower, self.upper - x);
        -tail.choose(above / below, below / above).ln_1p()
    }
}

impl PlainFormulas for Uniform {
    fn invert(self, tail: Tail, log_probability: f64) -> Option<f64> {
        let distance = (self.upper - self.lower) * log_probability.exp();
        Some(tail.choose(self.lower + distance, self.upper - distance))
    }

    fn exact_moments(self) -> Moments {
        Moments::new(
            self.lower.midpoint(self.upper),
            (self.upper - self.lower).square() / 12.0,
        )
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok((self.lower + (self.upper - self.lower) * uniform(rng)).min(self.upper))
    }
}
