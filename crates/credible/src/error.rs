//! One error type for the whole library.

use std::fmt;

/// Any error of any part of credible. `?` converts each of them.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A distribution cannot be used.
    #[error(transparent)]
    Distribution(#[from] credible_distributions::DistributionError),
    /// A model cannot be built or used.
    #[error(transparent)]
    Model(#[from] credible_models::ModelError),
    /// A formula cannot be read, or does not suit its table.
    #[error(transparent)]
    Formula(#[from] credible_models::formula::FormulaError),
    /// A method cannot work on a model.
    #[error(transparent)]
    Target(#[from] credible_core::TargetError),
    /// A sampler cannot run.
    #[error(transparent)]
    Mcmc(#[from] credible_mcmc::McmcError),
    /// A free energy cannot be estimated.
    #[error(transparent)]
    FreeEnergy(#[from] credible_criteria::free_energy::FreeEnergyError),
    /// Draws lack what was asked of them.
    #[error(transparent)]
    Draws(#[from] credible_draws::DrawsError),
    /// An optimiser or an approximation has no answer.
    #[error(transparent)]
    Approx(#[from] credible_approx::ApproxError),
    /// A criterion cannot be computed, or models cannot be compared.
    #[error(transparent)]
    Criteria(#[from] credible_criteria::CriteriaError),
    /// A fit of cross-validation failed its diagnostics.
    #[error("the fit without fold {fold} cannot be trusted. {finding}")]
    UntrustedRefit {
        /// The fold, counted from zero.
        fold: usize,
        /// What was wrong.
        finding: credible_draws::Finding,
    },
    /// A calibration has no result.
    #[error(transparent)]
    Calibration(#[from] crate::calibration::CalibrationError),
    /// A table cannot be read or used.
    #[error(transparent)]
    Table(#[from] credible_table::TableError),
    /// A file of draws cannot be written or read.
    #[cfg(feature = "files")]
    #[error(transparent)]
    File(#[from] credible_draws::files::FileError),
    /// A plot or report cannot be made or saved.
    #[cfg(feature = "plots")]
    #[error(transparent)]
    Report(#[from] credible_report::ReportError),
    /// Draws were paired with a model that they do not come from.
    #[error("the draws are not of this model: {reason}")]
    ForeignDraws {
        /// What differs.
        reason: String,
    },
    /// A predictive check names something that is not observed.
    #[error("`{name}` is not an observed variable of the model that can be predicted")]
    NotObserved {
        /// The name that was given.
        name: String,
    },
    /// A predictive check would set censored data beside uncensored replications.
    #[error(
        "`{name}` is censored row by row, but its replications are not, so they cannot be compared; \
         censor the draws of `predict` as the study did, or state the limits with `censored_above`"
    )]
    CensoredRows {
        /// The observed variable.
        name: String,
    },
}

impl From<credible_models::conditional::ConditionalError> for Error {
    fn from(error: credible_models::conditional::ConditionalError) -> Self {
        Self::Model(error.into())
    }
}

// A `main` that returns an error prints this form, so it is the message too.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
