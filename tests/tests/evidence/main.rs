//! Free energies, parallel tempering and sequential Monte Carlo, against exact values.

mod calibration;
mod cases;
mod default;
mod estimators;
mod hard_cases;
mod smc;
mod tempering;
mod untuned;
