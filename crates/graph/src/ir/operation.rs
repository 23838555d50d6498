//! What a node computes from its arguments.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use credible_math::Differentiable;

use super::{Binary, Data, Indices, MatrixOp, Ternary, Unary};

/// An operation on flat arrays. Elementwise ones repeat an argument that has one element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// The input with this number.
    Input(u32),
    /// One number, as its bits.
    Constant(u64),
    Data(Data),
    Unary(Unary),
    Binary(Binary),
    Ternary(Ternary),
    Custom(Custom),
    /// result\[i\] = argument\[indices\[i\]\].
    Gather(Indices),
    /// result\[indices\[i\]\] += argument\[i\].
    Scatter(Indices),
    Concatenate,
    Sum,
    /// The sum of a product. Only lowered graphs hold this.
    Dot,
    /// Σ ln(1 + x), for x between 0 and 1. Only lowered graphs hold this.
    SumLn1p,
    /// Σ ln x or Σ ln(1 + x), for any x. Only lowered graphs hold this.
    SumLogarithms(Unary),
    /// X·β for a data matrix X.
    Linear(Data),
    /// Xᵀ·r for a data matrix X.
    LinearTransposed(Data),
    Matrix(MatrixOp),
}

impl Op {
    pub(crate) fn constant(value: f64) -> Self {
        Self::Constant(value.to_bits())
    }

    pub(crate) fn is_elementwise(&self) -> bool {
        matches!(
            self,
            Self::Unary(_) | Self::Binary(_) | Self::Ternary(_) | Self::Custom(_)
        )
    }

    /// Whether the value is the same whatever the inputs.
    pub(crate) fn is_fixed(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Data(_))
    }
}

/// A function that brings its own derivatives, or one of those derivatives.
#[derive(Clone)]
pub(crate) struct Custom {
    function: Arc<Box<dyn Differentiable>>,
    partial: Option<u16>,
}

impl Custom {
    pub(crate) fn new(function: impl Differentiable) -> Self {
        Self {
            function: Arc::new(Box::new(function)),
            partial: None,
        }
    }

    pub(crate) fn partial(&self, argument: usize) -> Self {
        Self {
            function: Arc::clone(&self.function),
            partial: Some(argument as u16),
        }
    }

    pub(crate) fn apply(&self, arguments: &[f64]) -> f64 {
        match self.partial {
            None => self.function.value(arguments),
            Some(argument) => self.function.partial(arguments, argument.into()),
        }
    }
}

impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.function, &other.function) && self.partial == other.partial
    }
}

impl Eq for Custom {}

impl Hash for Custom {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.function), self.partial).hash(state);
    }
}

impl fmt::Debug for Custom {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Custom({:?})", self.partial)
    }
}
