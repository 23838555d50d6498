#![doc = include_str!("../README.md")]

mod advi;
mod approximation;
mod check;
mod curvature;
mod direction;
mod error;
mod evidence;
mod gaussian;
mod laplace;
mod method;
mod noise;
mod optimise;
mod pathfinder;
mod surface;

pub use advi::Advi;
pub use approximation::Approximation;
pub use check::{Objection, Trust};
pub use direction::Direction;
pub use error::ApproxError;
pub use evidence::{Estimate, LogEvidence};
pub use gaussian::Gaussian;
pub use laplace::Laplace;
pub use method::ApproximationMethod;
pub use optimise::{Optimiser, Optimum};
pub use pathfinder::Pathfinder;
