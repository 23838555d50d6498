//! Metropolis-Hastings.

mod walk;

pub(crate) use walk::WalkKernel;
