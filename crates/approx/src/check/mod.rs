//! Checking an approximation against the true posterior.

mod proposal;
mod ratios;
mod trust;
mod weigh;
mod width;

use proposal::Proposal;
pub(crate) use ratios::Evaluated;
pub use trust::{Objection, Trust};
pub(crate) use weigh::{Weighed, weigh};
