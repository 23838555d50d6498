//! What can go wrong in estimating a free energy.

use credible_core::TargetError;

/// Why a free energy could not be estimated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FreeEnergyError {
    /// The prior is improper, or is not known to be normalised.
    #[error("a free energy needs a proper, normalised prior: {0}")]
    Prior(#[from] TargetError),
    /// The draws do not belong to the target's posterior, or there are too few of them.
    #[error("the draws cannot give a free energy: {reason}")]
    UnusableDraws {
        /// What is wrong with them.
        reason: String,
    },
    /// The ladder or its log likelihoods are malformed.
    #[error("the tempered path cannot give a free energy: {reason}")]
    UnusablePath {
        /// What is wrong with it.
        reason: String,
    },
    /// The exact value was asked of a model that has parameters.
    #[error("only a model with no parameters has an exact free energy: choose another method")]
    NoClosedForm,
    /// A setting is out of range.
    #[error("`{name}` must be {expected}, not {value}")]
    Setting {
        /// The setter.
        name: &'static str,
        /// Its range.
        expected: &'static str,
        /// What was given.
        value: f64,
    },
}
