//! Checking an approximation against the true posterior.

mod ratios;
mod trust;
mod width;

pub(crate) use ratios::Ratios;
pub use trust::{Objection, Trust};
pub(crate) use width::widest;
