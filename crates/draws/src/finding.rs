//! One thing that is wrong with a run, and what to do about it.

use std::fmt;

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing; the results can still be used.
    Warning,
    /// The results should not be trusted.
    Failure,
}

/// What a [`Finding`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The run was stopped early.
    Incomplete,
    /// There are too few draws to judge.
    TooFewDraws,
    /// Some draws are infinite or NaN.
    NotFinite,
    /// A chain does not move.
    Stuck,
    /// Trajectories diverged.
    Divergences,
    /// Trajectories were cut short by the limit on tree depth.
    TreeDepth,
    /// Fresh momenta explore the energy too slowly.
    LowEnergyFraction,
    /// Each chain is settled, but they have settled in different places.
    SeparateModes,
    /// The chains wander without settling.
    Drift,
    /// The chains do not agree yet.
    NotMixed,
    /// The draws carry too little information.
    LowEffectiveSize,
    /// The tails are so heavy that means and standard deviations are unreliable.
    HeavyTails,
    /// Something that the method itself reported.
    Method,
}

/// One thing that is wrong with a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Whether the results can still be used.
    pub severity: Severity,
    /// What it is about.
    pub cause: Cause,
    /// What was seen and what it means, in whole sentences.
    pub problem: String,
    /// What to do, in whole sentences.
    pub remedy: String,
}

impl Finding {
    /// A method's own reason not to trust its draws, such as a bad Pareto k.
    pub fn failure(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            severity: Severity::Failure,
            cause: Cause::Method,
            problem: problem.into(),
            remedy: remedy.into(),
        }
    }

    /// A method's own remark on draws that can still be used.
    pub fn warning(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::failure(problem, remedy)
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.problem, self.remedy)
    }
}
