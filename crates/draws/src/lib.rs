//! Named posterior draws, with convergence diagnostics and summaries.
//!
//! A sampler fills [`Chain`]s and wraps them in [`Draws`]. [`Draws::summary`] tabulates every
//! element, and [`Draws::verdict`] says in plain words whether the run can be trusted. The
//! [`diagnostics`] also work on plain slices.

mod chain;
mod columns;
mod convergence;
pub mod diagnostics;
mod draws;
mod error;
#[cfg(feature = "files")]
pub mod files;
mod finding;
pub mod importance;
pub mod moments;
mod names;
mod sorted;
mod summary;
pub mod text;
mod verdict;

pub use chain::{Chain, Statistic};
pub use credible_core::{Layout, Shape, Variable};
pub use draws::{Dependence, Draws};
pub use error::DrawsError;
pub use finding::{Cause, Finding, Severity};
pub use summary::{Marginal, Summary};
pub use verdict::Verdict;
