//! Normal effects that are constrained to sum to zero.

use credible_math::{HALF_LN_TWO_PI, Real, Shape};
use nalgebra::{DMatrix, DVector};
use rand::Rng;

use super::plain::joint_extras;
use super::{guarded, if_zero, validity};
use crate::guard::require;
use crate::random::standard_normal;
use crate::special::total;
use crate::{DistributionError, Domain, JointDensity, JointSupport, Multivariate, Parameter};

const LARGEST_SIZE: usize = 100_000_000;

/// Independent normal variables with mean zero, less their average.
///
/// It identifies group effects beside an intercept. Each element has standard deviation
/// `scale · √(1 − 1 / size)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SumToZeroNormal<S = f64> {
    /// The number of elements.
    pub size: usize,
    /// The standard deviation before the average is taken away.
    pub scale: S,
}

impl<S> SumToZeroNormal<S> {
    /// The scale is a number or an expression.
    pub const fn new(size: usize, scale: S) -> Self {
        Self { size, scale }
    }
}

impl<T: Real, S: Clone + Into<T>> JointDensity<T> for SumToZeroNormal<S> {
    type Plain = SumToZeroNormal;

    fn shape(&self) -> Result<Shape, DistributionError> {
        require(
            (1..=LARGEST_SIZE).contains(&self.size),
            "SumToZeroNormal",
            "a size from 1 to 100 million",
        )?;
        Ok(Shape::Vector(self.size))
    }

    fn log_density(&self, x: &[T]) -> T {
        guarded(self, x, || {
            let scale: T = self.scale.clone().into();
            let squares = total(x.iter().map(|x| x.square())) / scale.square();
            let inside = squares * -0.5 - (scale.ln() + HALF_LN_TWO_PI) * (self.size - 1) as f64;
            if_zero(
                total(x.iter().copied()) / (scale * (squares + 1.0).sqrt()),
                inside,
            )
        })
    }

    fn support(&self) -> JointSupport {
        JointSupport::SumToZero
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        vec![Parameter::new(
            "scale",
            self.scale.clone().into(),
            Domain::Positive,
        )]
    }

    fn template(&self) -> SumToZeroNormal {
        SumToZeroNormal::new(self.size, f64::NAN)
    }
}

impl<S: Clone + Into<f64>> Multivariate for SumToZeroNormal<S> {
    type Value = DVector<f64>;

    fn mean(&self) -> DVector<f64> {
        DVector::zeros(self.shape().map_or(0, Shape::len)) * validity(self)
    }

    fn covariance(&self) -> DMatrix<f64> {
        let size = self.shape().map_or(0, Shape::len);
        let variance = self.scale.clone().into().square() * validity(self);
        DMatrix::identity(size, size).add_scalar(-(size as f64).recip()) * variance
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<DVector<f64>, DistributionError> {
        self.check()?;
        let noise = DVector::from_fn(self.size, |_, _| standard_normal(rng));
        Ok(noise.add_scalar(-noise.mean()) * self.scale.clone().into())
    }
}

joint_extras!(SumToZeroNormal<S>, DVector, |this| [&mut this.scale]);
