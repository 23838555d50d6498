//! What a model needs to know about a distribution.
//!
//! A distribution is generic over the type of each parameter, so `Normal::new(0.0, 1.0)` holds
//! plain numbers and `Normal::new(mu, &errors)` holds an expression and data. It has a
//! [`Density`] for every [`Real`] that all its parameters convert into.

use credible_math::{Real, Shape};
use rand::Rng;

use crate::{DistributionError, Univariate};

/// A distribution of one number, evaluated on numbers of type `T`.
///
/// Logarithms are natural and keep every constant. The density is −∞ outside the support, and
/// everything is NaN if a parameter is outside its domain.
pub trait Density<T: Real> {
    /// The same distribution with plain numbers as parameters.
    type Plain: Sampler + Univariate + Clone;

    /// The log density at `x`, or the log mass if the distribution is discrete.
    fn log_density(&self, x: T) -> T;

    /// ln P(X ≤ x).
    fn log_cdf(&self, x: T) -> T;

    /// ln P(X > x).
    fn log_survival(&self, x: T) -> T;

    /// [`log_cdf`](Density::log_cdf) or [`log_survival`](Density::log_survival).
    fn log_tail(&self, tail: Tail, x: T) -> T {
        match tail {
            Tail::Lower => self.log_cdf(x),
            Tail::Upper => self.log_survival(x),
        }
    }

    /// Checks what does not depend on the parameters' values.
    ///
    /// # Errors
    /// If the parts do not fit each other, as when a mixture has more weights than components.
    fn check_structure(&self) -> Result<(), DistributionError> {
        Ok(())
    }

    /// Where the distribution has its mass.
    fn support(&self) -> Support<T>;

    /// Every parameter, in the order that [`Sampler::assign`] takes them.
    fn parameters(&self) -> Vec<Parameter<T>>;

    /// A plain twin, whose parameters are still to be [assigned](Sampler::assign).
    fn template(&self) -> Self::Plain;
}

/// A distribution of a vector or a matrix, evaluated on numbers of type `T`.
///
/// Values are listed by columns. The conventions are those of [`Density`].
pub trait JointDensity<T: Real> {
    /// The same distribution with plain numbers as parameters.
    type Plain: Sampler + Clone;

    /// The shape of one value.
    ///
    /// # Errors
    /// If the sizes of the parameters do not fit each other.
    fn shape(&self) -> Result<Shape, DistributionError>;

    /// The log density at `x`, with respect to the free elements that [`JointSupport`] names.
    fn log_density(&self, x: &[T]) -> T;

    /// Where the distribution has its mass.
    fn support(&self) -> JointSupport;

    /// Every element of every parameter, in the order that [`Sampler::assign`] takes them.
    fn parameters(&self) -> Vec<Parameter<T>>;

    /// A plain twin, whose parameters are still to be [assigned](Sampler::assign).
    fn template(&self) -> Self::Plain;
}

/// A distribution with plain parameters, which a model can set and draw from.
pub trait Sampler: Send + Sync + 'static {
    /// The name of the family, for messages.
    fn name(&self) -> &'static str;

    /// Whether the density integrates to one.
    fn is_proper(&self) -> bool {
        true
    }

    /// Takes this distribution's parameters from the front of `values`.
    fn assign(&mut self, values: &mut dyn Iterator<Item = f64>);

    /// Draws one value into `value`, which has one element unless the distribution is joint.
    ///
    /// # Errors
    /// If a parameter is outside its domain, or the distribution is improper.
    fn draw_into(&self, rng: &mut dyn Rng, value: &mut [f64]) -> Result<(), DistributionError>;
}

/// One side of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tail {
    /// X ≤ x.
    Lower,
    /// X > x.
    Upper,
}

impl Tail {
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Lower => Self::Upper,
            Self::Upper => Self::Lower,
        }
    }

    /// The direction in which the tail extends.
    pub(crate) fn sign(self) -> f64 {
        self.choose(-1.0, 1.0)
    }

    pub(crate) fn choose<A>(self, lower: A, upper: A) -> A {
        match self {
            Self::Lower => lower,
            Self::Upper => upper,
        }
    }
}

/// One number that a distribution depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter<T> {
    /// What the constructor calls it.
    pub name: &'static str,
    /// Its value.
    pub value: T,
    /// The values that it may take.
    pub domain: Domain,
}

/// The values that a parameter may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Domain {
    /// Any number but NaN, the infinities included.
    Extended,
    /// Any finite number.
    Finite,
    /// A finite number above zero.
    Positive,
    /// Zero, or a finite number above it.
    NonNegative,
    /// From zero to one, both included.
    Probability,
    /// 0, 1, 2, and so on.
    Count,
    /// Zero or one.
    Flag,
}

impl Domain {
    /// Whether `value` is allowed.
    pub fn contains(self, value: f64) -> bool {
        match self {
            Self::Extended => !value.is_nan(),
            Self::Finite => value.is_finite(),
            Self::Positive => value.is_finite() && value > 0.0,
            Self::NonNegative => value.is_finite() && value >= 0.0,
            Self::Probability => (0.0..=1.0).contains(&value),
            Self::Count => value >= 0.0 && value.fract() == 0.0,
            Self::Flag => value == 0.0 || value == 1.0,
        }
    }
}

impl std::fmt::Display for Domain {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Extended => "a number",
            Self::Finite => "finite",
            Self::Positive => "positive and finite",
            Self::NonNegative => "finite and not negative",
            Self::Probability => "between 0 and 1",
            Self::Count => "a whole number that is not negative",
            Self::Flag => "0 or 1",
        })
    }
}

/// The range of a distribution of one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Support<T> {
    /// The lower bound, if there is one.
    pub lower: Option<T>,
    /// The upper bound, if there is one.
    pub upper: Option<T>,
    /// Whether only whole numbers occur.
    pub discrete: bool,
    /// Whether some single values have positive probability: always if discrete, and also under
    /// censoring or zero-inflation. Such a distribution cannot be a parameter's prior.
    pub has_atoms: bool,
}

impl<T: Real> Support<T> {
    pub(crate) fn continuous(lower: Option<T>, upper: Option<T>) -> Self {
        Self {
            lower,
            upper,
            discrete: false,
            has_atoms: false,
        }
    }

    pub(crate) fn real() -> Self {
        Self::continuous(None, None)
    }

    pub(crate) fn positive() -> Self {
        Self::continuous(Some(0.0.into()), None)
    }

    pub(crate) fn counts(most: Option<T>) -> Self {
        Self {
            lower: Some(0.0.into()),
            upper: most,
            discrete: true,
            has_atoms: true,
        }
    }
}

/// The range of a distribution of a vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointSupport {
    /// Any real numbers; all are free.
    Real,
    /// Positive numbers that sum to one; all but the last are free.
    Simplex,
    /// Real numbers that sum to zero; the density is per unit of volume within that plane.
    SumToZero,
    /// Symmetric positive definite matrices; the lower triangle is free.
    Covariance,
    /// Those with a unit diagonal; the elements below it are free.
    Correlation,
    /// Lower Cholesky factors of correlation matrices; the elements below the diagonal are free.
    CorrelationFactor,
    /// Whole numbers that are not negative.
    Counts,
}
