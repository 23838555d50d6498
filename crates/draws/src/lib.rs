//! Named posterior draws, with convergence diagnostics and summaries.

mod chain;
mod draws;
mod error;
#[cfg(feature = "files")]
pub mod files;
mod finding;
mod names;

pub use chain::{Chain, Statistic};
pub use credible_core::{Layout, Shape, Variable};
pub use draws::{Dependence, Draws};
pub use error::DrawsError;
pub use finding::{Cause, Finding, Severity};
