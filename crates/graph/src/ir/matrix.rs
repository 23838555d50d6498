//! The operations that need their whole operands at once. Matrices are stored by columns.

use credible_math::{Real, linear};

use super::recurrence;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MatrixOp {
    /// The product of two matrices, the first of which has this many rows.
    Product {
        rows: u32,
    },
    CumulativeSum,
    Cholesky,
    /// From a Cholesky factor and its adjoint to the adjoint of the matrix.
    CholeskyPullback,
    /// L⁻¹·B, from L and B.
    SolveLower,
    /// L⁻ᵀ·B, from L and B.
    SolveLowerTransposed,
    /// The states of a rescaled recurrence, from its start, its matrix and its gains.
    Recurrence,
    /// From the matrix, the gains, the states and their adjoint to the adjoints of the operands.
    RecurrencePullback,
}

impl MatrixOp {
    /// Fills `result`, which is not empty.
    #[inline(always)]
    pub(crate) fn apply<T: Real>(self, operands: &[&[T]], result: &mut [T]) {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        match self {
            Self::Product { rows } => multiply(first, last, rows as usize, result),
            Self::Recurrence => recurrence::advance(first, operands[1], last, result),
            Self::RecurrencePullback => {
                recurrence::pull_back(first, operands[1], operands[2], last, result);
            }
            _ => {
                result.copy_from_slice(last);
                self.apply_in_place(first, result);
            }
        }
    }

    /// Overwrites a copy of the last operand.
    #[inline(always)]
    fn apply_in_place<T: Real>(self, first: &[T], result: &mut [T]) {
        let order = first.len().isqrt();
        match self {
            Self::Product { .. } | Self::Recurrence | Self::RecurrencePullback => {}
            Self::CumulativeSum => {
                for position in 1..result.len() {
                    result[position] = result[position - 1] + result[position];
                }
            }
            Self::Cholesky => linear::cholesky_in_place(result, order),
            Self::CholeskyPullback => linear::cholesky_pullback_in_place(first, result, order),
            Self::SolveLower => {
                for column in result.chunks_exact_mut(order) {
                    linear::solve_lower_in_place(first, column);
                }
            }
            Self::SolveLowerTransposed => {
                for column in result.chunks_exact_mut(order) {
                    linear::solve_lower_transposed_in_place(first, column);
                }
            }
        }
    }
}

#[inline(always)]
fn multiply<T: Real>(left: &[T], right: &[T], rows: usize, product: &mut [T]) {
    let inner = left.len() / rows;
    product.fill(T::from(0.0));
    for (column, target) in product.chunks_exact_mut(rows).enumerate() {
        for (source, &factor) in left.chunks_exact(rows).zip(&right[column * inner..]) {
            linear::add_multiple(target, factor, source);
        }
    }
}
