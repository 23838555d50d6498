//! The samplers of independent chains, on closures.

mod accuracy;
mod long_runs;
mod resuming;
mod settings;
mod targets;
