//! Named posterior draws, with convergence diagnostics and summaries.

pub mod files;
