//! The free energy, −log marginal likelihood, with a standard error.
//!
//! [`BridgeSampling`] needs a target and draws from its posterior. [`TemperedPath`] needs only the
//! log likelihoods of chains at several temperatures, from any sampler. Both give a [`FreeEnergy`].

mod bridge;
mod bridge_equation;
mod component;
mod error;
mod estimate;
mod missed_mass;
mod path;
mod points;
mod proposal;
mod series;

pub use bridge::BridgeSampling;
pub use error::FreeEnergyError;
pub use estimate::{CrossCheck, CurvePoint, Doubt, FreeEnergy, Method};
pub use path::TemperedPath;
