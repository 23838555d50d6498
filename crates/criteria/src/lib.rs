//! WAIC, LOO, WBIC, free energy and learning coefficients, with standard errors.

pub mod free_energy;
