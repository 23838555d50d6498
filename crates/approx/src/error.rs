//! Why an optimiser or an approximation has no answer.

use credible_core::TargetError;
use credible_draws::DrawsError;

use crate::{Direction, Optimum};

/// The most numbers that one table of draws or of steps may hold: 2 GiB of them.
pub(crate) const MOST_NUMBERS: usize = 1 << 28;

/// Why an optimiser or an approximation has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ApproxError {
    /// A setting is out of range.
    #[error("`{setting}` must be {expected}, not {given}")]
    InvalidSetting {
        /// The name of the setting.
        setting: &'static str,
        /// What it may be.
        expected: String,
        /// What it was.
        given: String,
    },
    /// The method does not work in this many dimensions.
    #[error("{method} takes 1 to {limit} coordinates, but the target has {dimension}: {remedy}")]
    Dimension {
        /// The method.
        method: &'static str,
        /// The target's dimension.
        dimension: usize,
        /// The most that the method takes.
        limit: usize,
        /// What to do instead.
        remedy: &'static str,
    },
    /// The given start cannot be climbed from.
    #[error("cannot climb from the given start: {reason}")]
    BadStart {
        /// What is wrong there.
        reason: String,
    },
    /// The objective has no maximum, because it rises for ever.
    #[error(
        "the {objective} is unbounded: it rises without limit as `{coordinate}` runs off. A scale \
         that can shrink to zero does this, as in a Gaussian mixture or a centred hierarchy: keep \
         it from zero, write the hierarchy non-centred, or sample with NUTS"
    )]
    Unbounded {
        /// What was climbed.
        objective: &'static str,
        /// The coordinate that runs off.
        coordinate: String,
        /// The highest finite local maximum, if some start found one.
        local: Option<Box<Optimum>>,
    },
    /// Gradient ascent went downhill.
    #[error(
        "gradient ascent diverged: a step size of {step_size} overshoots the maximum. Take a \
         smaller one, or use L-BFGS"
    )]
    Diverged {
        /// The step size.
        step_size: f64,
        /// Where it ended, with the whole trace.
        reached: Box<Optimum>,
    },
    /// The iterations ran out on the way up.
    #[error(
        "the optimiser did not converge in {} iterations: the {objective} is {} and still rising. \
         Allow more `iterations`",
        reached.iterations(), reached.value()
    )]
    NotConverged {
        /// What was climbed.
        objective: &'static str,
        /// Where it ended, with the whole trace.
        reached: Box<Optimum>,
    },
    /// No step goes uphill, although the gradient says that one should.
    #[error(
        "the optimiser did not converge: no step raises the {objective}, although its slope in \
         `{coordinate}` is {slope:.3e}. It has a kink or a wall there, or its gradient is wrong \
         (see `check_gradient`)"
    )]
    Stalled {
        /// What was climbed.
        objective: &'static str,
        /// The steepest coordinate.
        coordinate: String,
        /// The derivative in that coordinate.
        slope: f64,
        /// Where it ended.
        reached: Box<Optimum>,
    },
    /// No Gaussian fits the mode.
    #[error(
        "the Hessian at the mode is not negative definite: the log density is flat along {}. \
         Give these parameters a proper prior or remove one of them, or sample with NUTS",
        list(flat)
    )]
    NotNegativeDefinite {
        /// The directions in which the log density does not curve down.
        flat: Vec<Direction>,
    },
    /// The mode is a kink, which has no curvature.
    #[error(
        "the log density has a kink at its mode along {direction}, so it has no curvature for a \
         Gaussian to match. Use ADVI, or sample with NUTS"
    )]
    NotSmooth {
        /// The direction that crosses the kink.
        direction: Direction,
    },
    /// Variational inference found no best Gaussian.
    #[error("variational inference did not converge: {reason}")]
    NoVariationalFit {
        /// What happened, and what to do.
        reason: String,
    },
    /// The density has no meaningful integral.
    #[error("the evidence needs a proper prior, but {reason}")]
    NoEvidence {
        /// What stands in the way, naming the variable.
        reason: String,
    },
    /// The target cannot be used.
    #[error(transparent)]
    Target(#[from] TargetError),
    /// Draws could not be built or read.
    #[error(transparent)]
    Draws(#[from] DrawsError),
}

fn list(directions: &[Direction]) -> String {
    const SHOWN: usize = 5;
    let mut parts: Vec<_> = directions
        .iter()
        .take(SHOWN)
        .map(|d| d.to_string())
        .collect();
    if directions.len() > SHOWN {
        parts.push(format!("{} more directions", directions.len() - SHOWN));
    }
    parts.join(" and ")
}

/// Checks that a count lies between `least` and `most`.
pub(crate) fn check_count(
    setting: &'static str,
    count: usize,
    least: usize,
    most: usize,
) -> Result<(), ApproxError> {
    if (least..=most).contains(&count) {
        return Ok(());
    }
    Err(ApproxError::InvalidSetting {
        setting,
        expected: format!("between {least} and {most} for this target"),
        given: count.to_string(),
    })
}

/// Checks that a number is positive and finite.
pub(crate) fn check_positive(setting: &'static str, value: f64) -> Result<(), ApproxError> {
    if value > 0.0 && value.is_finite() {
        return Ok(());
    }
    Err(ApproxError::InvalidSetting {
        setting,
        expected: "positive and finite".into(),
        given: value.to_string(),
    })
}

/// Checks that `method` can work in `dimension` coordinates.
pub(crate) fn check_dimension(
    method: &'static str,
    dimension: usize,
    limit: usize,
    remedy: &'static str,
) -> Result<(), ApproxError> {
    let remedy = match dimension {
        0 => "give it a parameter",
        _ if dimension > limit => remedy,
        _ => return Ok(()),
    };
    Err(ApproxError::Dimension {
        method,
        dimension,
        limit,
        remedy,
    })
}
