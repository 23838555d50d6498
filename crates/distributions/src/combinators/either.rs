//! One type for distributions of two families, so that they can be mixed.

use credible_math::Real;
use rand::Rng;

use crate::family::both_tails;
use crate::{Density, DistributionError, Moments, Parameter, Sampler, Support, Tail, Univariate};

/// A distribution of one family or another, for the components of a [`Mixture`](crate::Mixture).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Either<A, B> {
    /// One of the first family.
    First(A),
    /// One of the second.
    Second(B),
}

macro_rules! forward {
    ($either:expr, $($call:tt)*) => {
        match $either {
            Either::First(first) => first.$($call)*,
            Either::Second(second) => second.$($call)*,
        }
    };
}

impl<T: Real, A: Density<T>, B: Density<T>> Density<T> for Either<A, B> {
    type Plain = Either<A::Plain, B::Plain>;

    fn log_density(&self, x: T) -> T {
        forward!(self, log_density(x))
    }

    both_tails!();

    fn log_tail(&self, tail: Tail, x: T) -> T {
        forward!(self, log_tail(tail, x))
    }

    fn check_structure(&self) -> Result<(), DistributionError> {
        forward!(self, check_structure())
    }

    fn support(&self) -> Support<T> {
        forward!(self, support())
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        forward!(self, parameters())
    }

    fn template(&self) -> Self::Plain {
        match self {
            Self::First(first) => Either::First(first.template()),
            Self::Second(second) => Either::Second(second.template()),
        }
    }
}

impl<A: Univariate, B: Univariate> Univariate for Either<A, B> {
    fn check(&self) -> Result<(), DistributionError> {
        forward!(self, check())
    }

    fn moments(&self) -> Moments {
        forward!(self, moments())
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<f64, DistributionError> {
        forward!(self, draw(rng))
    }
}

impl<A: Sampler, B: Sampler> Sampler for Either<A, B> {
    fn name(&self) -> &'static str {
        forward!(self, name())
    }

    fn is_proper(&self) -> bool {
        forward!(self, is_proper())
    }

    fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
        forward!(self, assign(values));
    }

    fn draw_into(&self, rng: &mut dyn Rng, value: &mut [f64]) -> Result<(), DistributionError> {
        forward!(self, draw_into(rng, value))
    }
}
