//! The multivariate normal and t distributions.

use credible_math::{Elements, HALF_LN_TWO_PI, Real, Shape};
use nalgebra::{DMatrix, DVector};
use rand::Rng;

use super::matrix::{Spread, log_diagonal, whitened_square};
use super::plain::{check_each, joint_extras};
use super::{guarded, validity};
use crate::continuous::{student_factor, student_inflation};
use crate::guard::{require, require_size};
use crate::random::standard_normal;
use crate::special::log_rising_excess;
use crate::{DistributionError, Domain, JointDensity, JointSupport, Multivariate, Parameter};

/// A location and a spread: what the elliptical distributions share.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Ellipsoid<M, C> {
    location: M,
    spread: Spread<C>,
}

impl<M, C> Ellipsoid<M, C> {
    fn cast<T>(&self) -> Ellipsoid<Vec<T>, Vec<T>>
    where
        M: Elements<T>,
        C: Elements<T>,
    {
        Ellipsoid {
            location: self.location.elements(),
            spread: self.spread.cast(),
        }
    }
}

impl<T: Real> Ellipsoid<Vec<T>, Vec<T>> {
    fn shape(&self, name: &'static str) -> Result<Shape, DistributionError> {
        let size = self.location.len();
        require(size > 0, name, "a location with at least one element")?;
        let what = "elements in its matrix, the square of the location's length";
        require_size(
            name,
            what,
            size.saturating_mul(size),
            self.spread.matrix.len(),
        )?;
        Ok(Shape::Vector(size))
    }

    /// The log density, where `profile` gives that of the squared Mahalanobis distance.
    fn log_density(&self, x: &[T], profile: impl FnOnce(T) -> T) -> T {
        let offset: Vec<T> = x
            .iter()
            .zip(&self.location)
            .map(|(&x, &centre)| x - centre)
            .collect();
        self.spread.with_factor(|factor| {
            profile(whitened_square(factor, &offset))
                - (log_diagonal(factor) + x.len() as f64 * HALF_LN_TWO_PI)
        })
    }

    fn parameters(self) -> Vec<Parameter<T>> {
        [
            Parameter::each("location", self.location, Domain::Finite),
            self.spread.parameters(),
        ]
        .concat()
    }

    fn template(&self) -> Ellipsoid<Vec<f64>, Vec<f64>> {
        Ellipsoid {
            location: vec![f64::NAN; self.location.len()],
            spread: self.spread.template(),
        }
    }
}

impl Ellipsoid<Vec<f64>, Vec<f64>> {
    fn slots(&mut self) -> impl Iterator<Item = &mut f64> {
        self.location.iter_mut().chain(&mut self.spread.matrix)
    }

    fn draw<R: Rng + ?Sized>(self, factor: DMatrix<f64>, rng: &mut R) -> DVector<f64> {
        let noise = DVector::from_fn(self.location.len(), |_, _| standard_normal(rng));
        DVector::from_vec(self.location) + factor * noise
    }
}

/// The multivariate normal distribution.
///
/// ```
/// use credible_distributions::prelude::*;
///
/// let pair = MultivariateNormal::new([0.0, 0.0], [1.0, 0.6, 0.6, 1.0]);
/// let same = MultivariateNormal::from_cholesky([0.0, 0.0], [1.0, 0.6, 0.0, 0.8]);
/// assert!((pair.log_density(&[1.0, 2.0]) - same.log_density(&[1.0, 2.0])).abs() < 1e-14);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MultivariateNormal<M = Vec<f64>, C = Vec<f64>>(Ellipsoid<M, C>);

impl<M, C> MultivariateNormal<M, C> {
    const NAME: &str = "MultivariateNormal";

    /// `location` is the mean. The covariance is a nalgebra matrix, a matrix expression, or a list
    /// of the elements by columns.
    pub const fn new(location: M, covariance: C) -> Self {
        Self(Ellipsoid {
            location,
            spread: Spread::whole("covariance", covariance),
        })
    }

    /// With covariance L·Lᵀ, for a lower triangular `factor` L. This saves a factorisation.
    pub const fn from_cholesky(location: M, factor: C) -> Self {
        Self(Ellipsoid {
            location,
            spread: Spread::factored(factor),
        })
    }
}

impl<M: Elements<f64>, C: Elements<f64>> MultivariateNormal<M, C> {
    /// The lower Cholesky factor of the covariance.
    ///
    /// # Errors
    /// If [`check`](Multivariate::check) fails.
    pub fn cholesky_factor(&self) -> Result<DMatrix<f64>, DistributionError> {
        check_each(self)?;
        self.0.spread.cast().checked_factor(Self::NAME)
    }
}

impl<T: Real, M: Elements<T>, C: Elements<T>> JointDensity<T> for MultivariateNormal<M, C> {
    type Plain = MultivariateNormal;

    fn shape(&self) -> Result<Shape, DistributionError> {
        self.0.cast::<T>().shape(Self::NAME)
    }

    fn log_density(&self, x: &[T]) -> T {
        guarded(self, x, || {
            self.0.cast().log_density(x, |square| square * -0.5)
        })
    }

    fn support(&self) -> JointSupport {
        JointSupport::Real
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        self.0.cast().parameters()
    }

    fn template(&self) -> MultivariateNormal {
        MultivariateNormal(self.0.cast::<T>().template())
    }
}

impl<M: Elements<f64>, C: Elements<f64>> Multivariate for MultivariateNormal<M, C> {
    type Value = DVector<f64>;

    fn check(&self) -> Result<(), DistributionError> {
        self.cholesky_factor().map(drop)
    }

    fn mean(&self) -> DVector<f64> {
        DVector::from_vec(self.0.location.elements()) * validity(self)
    }

    fn covariance(&self) -> DMatrix<f64> {
        self.0.spread.cast().product() * validity(self)
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<DVector<f64>, DistributionError> {
        Ok(self.0.cast().draw(self.cholesky_factor()?, rng))
    }
}

joint_extras!(MultivariateNormal<M, C>, DVector, |this| this.0.slots());

/// The multivariate t distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MultivariateStudentT<N = f64, M = Vec<f64>, C = Vec<f64>> {
    degrees_of_freedom: N,
    ellipsoid: Ellipsoid<M, C>,
}

impl<N, M, C> MultivariateStudentT<N, M, C> {
    const NAME: &str = "MultivariateStudentT";

    /// With ν degrees of freedom, the covariance is `scale` · ν / (ν − 2).
    pub const fn new(degrees_of_freedom: N, location: M, scale: C) -> Self {
        Self {
            degrees_of_freedom,
            ellipsoid: Ellipsoid {
                location,
                spread: Spread::whole("scale", scale),
            },
        }
    }

    /// With scale L·Lᵀ, for a lower triangular `factor` L.
    pub const fn from_cholesky(degrees_of_freedom: N, location: M, factor: C) -> Self {
        Self {
            degrees_of_freedom,
            ellipsoid: Ellipsoid {
                location,
                spread: Spread::factored(factor),
            },
        }
    }

    fn freedom<T>(&self) -> T
    where
        N: Clone + Into<T>,
    {
        self.degrees_of_freedom.clone().into()
    }
}

impl<N: Clone + Into<f64>, M: Elements<f64>, C: Elements<f64>> MultivariateStudentT<N, M, C> {
    /// The lower Cholesky factor of the scale.
    ///
    /// # Errors
    /// If [`check`](Multivariate::check) fails.
    pub fn cholesky_factor(&self) -> Result<DMatrix<f64>, DistributionError> {
        check_each(self)?;
        self.ellipsoid.spread.cast().checked_factor(Self::NAME)
    }
}

impl<T: Real, N: Clone + Into<T>, M: Elements<T>, C: Elements<T>> JointDensity<T>
    for MultivariateStudentT<N, M, C>
{
    type Plain = MultivariateStudentT;

    fn shape(&self) -> Result<Shape, DistributionError> {
        self.ellipsoid.cast::<T>().shape(Self::NAME)
    }

    fn log_density(&self, x: &[T]) -> T {
        let (freedom, half_size) = (self.freedom::<T>(), 0.5 * x.len() as f64);
        let constant = log_rising_excess(freedom * 0.5, half_size.into());
        let profile =
            |square: T| constant - (square / freedom).ln_1p() * (freedom * 0.5 + half_size);
        guarded(self, x, || self.ellipsoid.cast().log_density(x, profile))
    }

    fn support(&self) -> JointSupport {
        JointSupport::Real
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        let freedom = Parameter::new("degrees_of_freedom", self.freedom(), Domain::Positive);
        [vec![freedom], self.ellipsoid.cast().parameters()].concat()
    }

    fn template(&self) -> MultivariateStudentT {
        MultivariateStudentT {
            degrees_of_freedom: f64::NAN,
            ellipsoid: self.ellipsoid.cast::<T>().template(),
        }
    }
}

impl<N: Clone + Into<f64>, M: Elements<f64>, C: Elements<f64>> Multivariate
    for MultivariateStudentT<N, M, C>
{
    type Value = DVector<f64>;

    fn check(&self) -> Result<(), DistributionError> {
        self.cholesky_factor().map(drop)
    }

    fn mean(&self) -> DVector<f64> {
        let exists = self
            .freedom::<f64>()
            .greater_than(1.0)
            .select(validity(self), f64::NAN);
        DVector::from_vec(self.ellipsoid.location.elements()) * exists
    }

    fn covariance(&self) -> DMatrix<f64> {
        self.ellipsoid.spread.cast().product()
            * (student_inflation(self.freedom()) * validity(self))
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<DVector<f64>, DistributionError> {
        let factor = self.cholesky_factor()? * student_factor(self.freedom(), rng);
        Ok(self.ellipsoid.cast().draw(factor, rng))
    }
}

joint_extras!(MultivariateStudentT<N, M, C>, DVector, |this| {
    std::iter::once(&mut this.degrees_of_freedom).chain(this.ellipsoid.slots())
});
