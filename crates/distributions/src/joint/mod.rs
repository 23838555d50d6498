//! Distributions of a vector or a matrix.

mod dirichlet;
mod lkj;
mod matrix;
mod multinomial;
mod normal;
mod plain;
mod sum_to_zero;
mod wishart;

pub use dirichlet::Dirichlet;
pub(crate) use lkj::Vine;
pub use lkj::{Lkj, LkjCholesky};
pub(crate) use matrix::{log_diagonal, log_multivariate_gamma, relative_trace};
pub use multinomial::{DirichletMultinomial, Multinomial};
pub(crate) use multinomial::{log_arrangements, log_polya};
pub use normal::{MultivariateNormal, MultivariateStudentT};
pub use plain::Multivariate;
pub use sum_to_zero::SumToZeroNormal;
pub use wishart::{InverseWishart, Wishart};

use credible_math::Real;

use crate::JointDensity;
use crate::guard::if_valid;

/// How far rounding may take a plain value from a constraint, such as a sum of one.
const CONSTRAINT_TOLERANCE: f64 = 1e-8;

/// The value of `formula`, or NaN if the sizes do not fit or a parameter is outside its domain.
fn guarded<T: Real>(
    distribution: &impl JointDensity<T>,
    x: &[T],
    formula: impl FnOnce() -> T,
) -> T {
    match distribution.shape() {
        Ok(shape) if shape.len() == x.len() => if_valid(&distribution.parameters(), formula()),
        _ => f64::NAN.into(),
    }
}

/// `log_density` where `gap` is zero to within rounding, and −∞ elsewhere.
fn if_zero<T: Real>(gap: T, log_density: T) -> T {
    gap.abs()
        .greater_than(CONSTRAINT_TOLERANCE)
        .select(f64::NEG_INFINITY, log_density)
}

/// A factor for moments: one, or NaN if the parameters are invalid.
fn validity(distribution: &impl Multivariate) -> f64 {
    distribution.check().map_or(f64::NAN, |()| 1.0)
}
