//! What parallel tempering and sequential Monte Carlo share on the way from prior to posterior.

mod limits;
mod mover;
mod particle;
mod weights;

pub(crate) use limits::{require_budget, require_room};
pub(crate) use mover::Mover;
pub(crate) use particle::Particle;
pub(crate) use weights::Weights;
