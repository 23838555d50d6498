#![doc = include_str!("../README.md")]

mod adapt;
mod annealing;
mod error;
pub mod gibbs;
mod hamiltonian;
mod kernel;
mod method;
mod metric;
mod metropolis;
mod run;
pub mod smc;
pub mod tempering;

pub use error::McmcError;
pub use hamiltonian::{Hmc, Nuts};
pub use method::SamplingMethod;
pub use metric::MetricKind;
pub use metropolis::{Metropolis, MetropolisHastings, Proposal};
