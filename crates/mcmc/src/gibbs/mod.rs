//! Gibbs sampling over blocks of variables.
