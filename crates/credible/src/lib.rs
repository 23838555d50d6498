//! Bayesian inference: write a model once, then sample it, predict from it and compare it.
