//! What can stop a sampler.

use std::fmt::Display;

use credible_core::TargetError;
use credible_draws::DrawsError;

/// Why a sampler returned no draws. Draws that exist but are poor fail their verdict instead.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum McmcError {
    /// The target lacks something that the sampler needs, such as a start or a gradient.
    #[error(transparent)]
    Target(#[from] TargetError),
    /// The draws could not be assembled, as when two variables share a name.
    #[error(transparent)]
    Draws(#[from] DrawsError),
    /// A setting is out of range.
    #[error("`{name}` must be {requirement}, not {value}")]
    InvalidSetting {
        /// The name of the setter.
        name: &'static str,
        /// What it was given.
        value: String,
        /// What it accepts.
        requirement: String,
    },
    /// The draws that were asked for would not fit in memory.
    #[error(
        "the draws would hold {numbers:.1e} numbers, and the limit is {limit:.1e}: \
         keep fewer draws or chains"
    )]
    TooLarge {
        /// How many numbers the run would store.
        numbers: f64,
        /// The most that a run may store.
        limit: f64,
    },
    /// The method cannot sample this target.
    #[error("{method} cannot sample this target: {reason}")]
    Unsuitable {
        /// The name of the method.
        method: &'static str,
        /// What stands in the way, and what to do.
        reason: String,
    },
    /// A checkpoint could not be read or written, or belongs to another run.
    #[error("the checkpoint cannot be used: {reason}")]
    Checkpoint {
        /// What is wrong with it.
        reason: String,
    },
    /// The run would need more evaluations of the target than it was allowed.
    #[error("the run needs more than its `budget` of {budget} evaluations")]
    OverBudget {
        /// The evaluations that were allowed.
        budget: u64,
    },
    /// The run was cancelled before the method had anything to return.
    #[error("the run was cancelled before it had any draws")]
    Cancelled,
}

/// Refuses the `value` of the setting `name` unless it is `valid`.
pub(crate) fn require(
    valid: bool,
    name: &'static str,
    value: impl Display,
    requirement: impl Display,
) -> Result<(), McmcError> {
    if valid {
        return Ok(());
    }
    Err(McmcError::InvalidSetting {
        name,
        value: value.to_string(),
        requirement: requirement.to_string(),
    })
}

/// Refuses the `value` of the setting `name` unless it is positive and finite.
pub(crate) fn require_positive(name: &'static str, value: f64) -> Result<(), McmcError> {
    let valid = value > 0.0 && value.is_finite();
    require(valid, name, value, "positive and finite")
}
