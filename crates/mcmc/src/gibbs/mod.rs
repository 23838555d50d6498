//! Gibbs sampling (Geman and Geman 1984; Gelfand and Smith 1990).
//!
//! [`Gibbs`] runs anything that has [`FullConditionals`]. [`Blocks`] makes them out of closures,
//! and takes a Metropolis or NUTS step for a block whose conditional cannot be drawn from.

mod blocks;
mod chain;
mod sampler;
mod step;

pub use blocks::{Blocks, BlocksState, Coordinates};
pub use credible_core::{FullConditionals, Schedule};
pub use sampler::Gibbs;
