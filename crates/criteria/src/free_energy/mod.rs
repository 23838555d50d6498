//! The free energy, −log marginal likelihood, with a standard error.

mod estimate;

pub use estimate::{CrossCheck, CurvePoint, Doubt, FreeEnergy, Method};
