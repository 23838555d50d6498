//! Hamiltonian dynamics in eight lanes, and the transitions that are built on it.

mod fixed_length;
mod flight;
mod halving;
mod hmc;
#[cfg(test)]
mod laws;
mod leapfrog;
mod no_u_turn;
mod nuts;
mod settings;
mod tree;

pub use hmc::Hmc;
pub(crate) use leapfrog::{Dynamics, Point, draw_momentum};
pub(crate) use no_u_turn::{DEFAULT_HALVINGS, NutsKernel};
pub use nuts::Nuts;
