#![doc = include_str!("../README.md")]

mod classical;
mod comparison;
mod error;
mod estimate;
pub mod free_energy;
mod predictive;
mod scan;
mod singular;
mod table;

pub use classical::Classical;
pub use comparison::{Answer, Basis, Candidate, Ranking, Standing};
pub use credible_core::PointwiseLikelihood;
pub use error::CriteriaError;
pub use estimate::Estimate;
pub use predictive::{
    Difference, Folds, Generalisation, HeldOut, Loo, LooSource, PredictiveLoss, Waic, loo,
    stacking_weights, waic, waic_and_loo,
};
pub use singular::{LearningCoefficient, Monomial, Wbic, singular_bic, wbic};
pub use table::LogLikelihood;
