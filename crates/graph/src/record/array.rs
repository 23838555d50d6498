//! Joining, repeating and reducing expressions.

use credible_math::{Real, Shape};

use super::Expr;
use crate::GraphError;
use crate::ir::{MatrixOp, Op};

impl Expr {
    /// The vector of all the elements of `parts`, which may be scalars or arrays.
    pub fn stack(parts: impl IntoIterator<Item: Into<Self>>) -> Self {
        let parts: Vec<Self> = parts.into_iter().map(Into::into).collect();
        let len = parts.iter().map(|part| part.len()).sum();
        Self::record(Op::Concatenate, &parts, Shape::Vector(len))
    }

    /// The matrix with these columns.
    pub fn from_columns(columns: impl IntoIterator<Item: Into<Self>>) -> Self {
        let columns: Vec<Self> = columns.into_iter().map(Into::into).collect();
        Self::try_record(&columns, || {
            let left = columns
                .first()
                .map_or(Shape::Vector(0), |first| first.shape());
            if let Some(odd) = columns.iter().find(|column| column.len() != left.len()) {
                return Err(GraphError::Mismatch {
                    action: "make a matrix of",
                    left,
                    right: odd.shape(),
                });
            }
            let (rows, columns) = (left.len(), columns.len());
            Ok((Op::Concatenate, Shape::Matrix { rows, columns }))
        })
    }

    /// The matrix with these rows.
    pub fn from_rows(rows: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::from_columns(rows).transpose()
    }

    /// A scalar repeated to fill `shape`, or a vector repeated as each of its columns.
    pub fn broadcast(self, shape: Shape) -> Self {
        let own = self.shape();
        if (own.rows(), own.columns()) == (shape.rows(), shape.columns()) {
            return self.reshape(shape);
        }
        self.gather(shape, || {
            if own != Shape::Scalar && own != Shape::Vector(shape.rows()) {
                return Err(GraphError::Mismatch {
                    action: "match",
                    left: own,
                    right: shape,
                });
            }
            Ok((0..shape.len()).map(|element| element % own.len()))
        })
    }

    /// The sum of the elements.
    pub fn sum(self) -> Self {
        Self::record(Op::Sum, &[self], Shape::Scalar)
    }

    /// The mean of the elements.
    pub fn mean(self) -> Self {
        self.sum() / self.len()
    }

    /// The running totals of the elements.
    pub fn cumulative_sum(self) -> Self {
        Self::record(Op::Matrix(MatrixOp::CumulativeSum), &[self], self.shape())
    }

    /// ln Σ eˣ over the elements, without overflow; −∞ if there are none.
    pub fn log_sum_exp(self) -> Self {
        if self.is_empty() {
            return self.sum() + f64::NEG_INFINITY;
        }
        // Halving keeps the graph shallow and its operations wide.
        let mut rest = self;
        while rest.len() > 1 {
            let half = rest.len() / 2;
            let pairs = rest.at(..half).log_add_exp(rest.at(half..2 * half));
            rest = Self::stack([pairs, rest.at(2 * half..)]);
        }
        rest.reshape(Shape::Scalar)
    }

    /// eˣ / Σ eˣ: positive elements that sum to one.
    pub fn softmax(self) -> Self {
        (self - self.log_sum_exp()).exp()
    }
}
