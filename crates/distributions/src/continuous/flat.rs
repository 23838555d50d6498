//! The flat prior.

use credible_math::Real;
use rand::Rng;

use crate::family::{both_tails, draw_one};
use crate::guard::if_valid;
use crate::limits::Limits;
use crate::{Density, DistributionError, Moments, Parameter, Sampler, Support, Tail, Univariate};

/// A density of one everywhere within optional bounds.
///
/// It is improper: it has no tails, moments or draws, and a model that uses it has no free energy.
/// That holds between two bounds too, where it differs from [`Uniform`](crate::Uniform) by not
/// dividing by a width that may depend on other parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flat<L = f64, U = f64>(Limits<L, U>);

impl Flat {
    /// Flat over all real numbers.
    pub const fn new() -> Self {
        Self(Limits::new(None, None))
    }

    /// Flat over the positive numbers.
    pub const fn positive() -> Self {
        Self::greater_than(0.0)
    }
}

impl Default for Flat {
    fn default() -> Self {
        Self::new()
    }
}

impl<L> Flat<L> {
    /// Flat from `lower` upwards.
    pub const fn greater_than(lower: L) -> Self {
        Self(Limits::new(Some(lower), None))
    }
}

impl<U> Flat<f64, U> {
    /// Flat from `upper` downwards.
    pub const fn less_than(upper: U) -> Self {
        Self(Limits::new(None, Some(upper)))
    }
}

impl<L, U> Flat<L, U> {
    /// Flat from `lower` to `upper`.
    pub const fn between(lower: L, upper: U) -> Self {
        Self(Limits::new(Some(lower), Some(upper)))
    }
}

impl<T: Real, L: Clone + Into<T>, U: Clone + Into<T>> Density<T> for Flat<L, U> {
    type Plain = Flat;

    fn log_density(&self, x: T) -> T {
        let limits = self.0.cast::<T>();
        if_valid(
            &limits.parameters(),
            limits.support().log_density(x, 0.0.into()),
        )
    }

    both_tails!();

    fn log_tail(&self, _: Tail, _: T) -> T {
        f64::NAN.into()
    }

    fn support(&self) -> Support<T> {
        self.0.cast().support()
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        self.0.cast().parameters()
    }

    fn template(&self) -> Flat {
        Flat(self.0.template())
    }
}

impl<L: Clone + Into<f64>, U: Clone + Into<f64>> Univariate for Flat<L, U> {
    fn tail_quantile(&self, _: Tail, _: f64) -> f64 {
        f64::NAN
    }

    fn moments(&self) -> Moments {
        Moments::UNDEFINED
    }

    fn draw<R: Rng + ?Sized>(&self, _: &mut R) -> Result<f64, DistributionError> {
        Err(DistributionError::Improper {
            distribution: "Flat",
        })
    }
}

impl Sampler for Flat {
    fn name(&self) -> &'static str {
        "Flat"
    }

    fn is_proper(&self) -> bool {
        false
    }

    fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
        self.0.assign(values);
    }

    draw_one!();
}
