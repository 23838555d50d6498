//! Metropolis-Hastings.

mod hastings;
mod random_walk;
mod walk;

pub use hastings::{MetropolisHastings, Proposal};
pub use random_walk::Metropolis;
pub(crate) use walk::WalkKernel;
