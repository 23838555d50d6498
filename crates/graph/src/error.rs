//! What can be wrong with an expression.

use credible_math::Shape;

/// Why an expression cannot be evaluated.
///
/// Operators cannot return errors, so a faulty expression passes its fault on to whatever is
/// computed from it, and [`Expr::check`](crate::Expr::check) reports it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// Two operands do not fit each other.
    #[error("cannot {action} {left} and {right}")]
    Mismatch {
        /// What was asked, such as `add`.
        action: &'static str,
        /// The shape of the first operand.
        left: Shape,
        /// The shape of the second operand.
        right: Shape,
    },
    /// An operation was given an operand of a shape that it does not take.
    #[error("`{operation}` needs {needed}, but was given {given}")]
    WrongShape {
        /// The name of the method.
        operation: &'static str,
        /// What it takes.
        needed: &'static str,
        /// What it was given.
        given: Shape,
    },
    /// An index is past the end.
    #[error(
        "index {index}{} is out of range for {shape}; indices start at 0",
        .position.map(|row| format!(" (row {row} of the indices)")).unwrap_or_default()
    )]
    OutOfRange {
        /// The index.
        index: usize,
        /// Where it stands in its list, if it came in one.
        position: Option<usize>,
        /// What it indexes.
        shape: Shape,
    },
    /// An array is larger than [`MAX_ELEMENTS`](crate::MAX_ELEMENTS), or than
    /// [`MAX_VARYING_ELEMENTS`](crate::MAX_VARYING_ELEMENTS) if it depends on an input.
    #[error("{shape} is past the limit of {limit} elements")]
    TooLarge {
        /// Its shape.
        shape: Shape,
        /// How many elements it may have.
        limit: usize,
    },
    /// The expression belongs to another recording.
    #[error("the expression comes from another model or thread; build it from this model's own")]
    Foreign,
}
