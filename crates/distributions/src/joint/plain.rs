//! Moments and draws of a joint distribution with plain parameters.

use nalgebra::DMatrix;
use rand::Rng;

use crate::guard::check_parameters;
use crate::{DistributionError, JointDensity, Sampler};

/// A distribution of a vector or matrix whose parameters are plain numbers.
///
/// Moments are NaN if a parameter is invalid, and [`check`](Multivariate::check) says why.
pub trait Multivariate: JointDensity<f64> {
    /// nalgebra's `DVector<f64>` or `DMatrix<f64>`.
    type Value;

    /// Checks the parameters.
    ///
    /// # Errors
    /// If one is outside its domain, or they do not fit each other.
    fn check(&self) -> Result<(), DistributionError> {
        check_each(self)
    }

    /// The mean.
    fn mean(&self) -> Self::Value;

    /// The covariance of the elements, taken column by column.
    fn covariance(&self) -> DMatrix<f64>;

    /// Draws one value.
    ///
    /// # Errors
    /// If [`check`](Multivariate::check) fails.
    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<Self::Value, DistributionError>;
}

/// Checks the sizes, and each parameter by itself.
pub(super) fn check_each<D: JointDensity<f64> + ?Sized>(
    distribution: &D,
) -> Result<(), DistributionError> {
    distribution.shape()?;
    check_parameters(distribution.template().name(), &distribution.parameters())
}

/// Gives a [`Multivariate`] rand's `Distribution`, and its plain twin a [`Sampler`] that assigns
/// the listed numbers.
macro_rules! joint_extras {
    ($name:ident<$($generic:ident),*>, $value:ident, |$this:ident| $targets:expr) => {
        /// A draw is empty where [`Multivariate::draw`](crate::Multivariate::draw) gives an error.
        impl<$($generic),*> rand::distr::Distribution<$value<f64>> for $name<$($generic),*>
        where
            Self: $crate::Multivariate<Value = $value<f64>>,
        {
            fn sample<G: rand::Rng + ?Sized>(&self, rng: &mut G) -> $value<f64> {
                $crate::Multivariate::draw(self, rng).unwrap_or_default()
            }
        }

        impl $crate::Sampler for $name {
            fn name(&self) -> &'static str {
                stringify!($name)
            }

            fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
                let $this = self;
                $crate::guard::assign_all($targets, values);
            }

            fn draw_into(
                &self,
                rng: &mut dyn rand::Rng,
                value: &mut [f64],
            ) -> Result<(), $crate::DistributionError> {
                let draw = $crate::Multivariate::draw(self, rng)?;
                $crate::guard::require_size(stringify!($name), "places for a draw", draw.len(), value.len())?;
                value.copy_from_slice(draw.as_slice());
                Ok(())
            }
        }
    };
}

pub(super) use joint_extras;
