//! Free energies, parallel tempering and sequential Monte Carlo, against exact values.

mod calibration;
mod cases;
mod default;
mod estimators;
mod smc;
mod tempering;
