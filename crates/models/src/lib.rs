//! A builder for Bayesian models, with constraints, prediction and formulas.

pub mod conditional;
pub mod formula;
