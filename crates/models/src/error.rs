//! What can be wrong with a model.

use credible_core::{Shape, TargetError};
use credible_distributions::DistributionError;
use credible_graph::GraphError;

/// Why a model cannot be built or used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// An expression is faulty.
    #[error("in `{variable}`: {cause}")]
    Expression {
        /// The first variable that uses the expression.
        variable: String,
        /// What is wrong with it.
        cause: GraphError,
    },
    /// A distribution cannot be used.
    #[error("in `{variable}`: {cause}")]
    Distribution {
        /// The variable, or the element of it, that has this distribution.
        variable: String,
        /// What is wrong with it.
        cause: DistributionError,
    },
    /// A variable and something that belongs to it differ in size.
    #[error("`{variable}` is {shape}, but {part} is {found}")]
    Mismatch {
        /// The variable.
        variable: String,
        /// Its shape.
        shape: Shape,
        /// What does not fit it.
        part: String,
        /// The shape of that.
        found: Shape,
    },
    /// An observed value, or its weight, is not one that can occur.
    #[error(
        "row {row} of `{variable}` is {value}, but it must be {requirement}; rows count from 0"
    )]
    Data {
        /// The variable.
        variable: String,
        /// The row, counted from 0.
        row: usize,
        /// What the row holds.
        value: f64,
        /// What it may hold.
        requirement: String,
    },
    /// A variable cannot be declared or used in this way.
    #[error("`{variable}` {problem}")]
    Variable {
        /// The variable, or the setting of a ready-made model.
        variable: String,
        /// What is wrong, and what to do.
        problem: String,
    },
    /// The model has nothing to infer.
    #[error("the model has no free parameter; declare one with `param`")]
    NoParameters,
    /// A request is past a limit.
    #[error("{requested} {what} are past the limit of {limit}")]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// How many were asked for.
        requested: usize,
        /// How many are allowed.
        limit: usize,
    },
    /// A draw is not one of this model.
    #[error("a draw holds {given} values, but the model reports {expected}")]
    ForeignDraw {
        /// The length of the model's layout.
        expected: usize,
        /// The length of the draw.
        given: usize,
    },
    /// An observation's number is past the last.
    #[error("there is no observation {index}: the model has {count}, numbered from 0")]
    NoSuchObservation {
        /// The number asked for.
        index: usize,
        /// How many observations there are.
        count: usize,
    },
    /// The data or a prior of a ready-made model are out of range.
    #[error(transparent)]
    ReadyMade(#[from] crate::conditional::ConditionalError),
    /// The prior cannot be drawn from.
    #[error(transparent)]
    Target(#[from] TargetError),
}

impl ModelError {
    pub(crate) fn variable(variable: &str, problem: impl Into<String>) -> Self {
        Self::Variable {
            variable: variable.into(),
            problem: problem.into(),
        }
    }

    pub(crate) fn expression(variable: &str) -> impl FnOnce(GraphError) -> Self {
        move |cause| Self::Expression {
            variable: variable.into(),
            cause,
        }
    }

    pub(crate) fn distribution(variable: &str) -> impl FnOnce(DistributionError) -> Self {
        move |cause| Self::Distribution {
            variable: variable.into(),
            cause,
        }
    }
}
