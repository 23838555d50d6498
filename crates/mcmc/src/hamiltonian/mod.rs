//! Hamiltonian dynamics in eight lanes, and the transitions that are built on it.

mod leapfrog;

pub(crate) use leapfrog::{Dynamics, Point, draw_momentum};
