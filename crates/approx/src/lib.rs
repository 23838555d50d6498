//! Optimisers and Laplace and variational approximations that check themselves.

mod curvature;
mod direction;
mod error;
mod optimise;
mod surface;

pub use direction::Direction;
pub use error::ApproxError;
pub use optimise::{Optimiser, Optimum};
