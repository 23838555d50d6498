//! Distributions of a vector or a matrix.

mod dirichlet;
mod plain;

pub use dirichlet::Dirichlet;
pub use plain::Multivariate;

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
