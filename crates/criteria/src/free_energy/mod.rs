//! Estimators of the free energy, with standard errors.
