//! Metropolis-Hastings, Gibbs, HMC, NUTS, tempering and SMC, with chains in SIMD lanes.

#![allow(dead_code, unused_imports, unused_macros)]

mod error;
pub mod gibbs;
mod hamiltonian;
mod method;
mod metric;
mod run;
pub mod smc;
pub mod tempering;

pub use error::McmcError;
pub use method::SamplingMethod;
