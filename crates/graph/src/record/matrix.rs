//! Linear algebra on expressions.

use std::ops::Mul;

use credible_math::Shape;
use nalgebra::DMatrix;

use super::Expr;
use crate::GraphError;
use crate::ir::{MatrixOp, Op};

/// The matrix product, as everywhere in nalgebra: `&x * beta`.
impl Mul<Expr> for &DMatrix<f64> {
    type Output = Expr;

    fn mul(self, right: Expr) -> Expr {
        match right.shape() {
            Shape::Scalar => Expr::from(self) * right,
            _ => Expr::from(self).dot(right),
        }
    }
}

impl Expr {
    /// The matrix product. A vector counts as a row on the left and as a column on the right, so
    /// two vectors give their inner product.
    pub fn dot(self, right: impl Into<Self>) -> Self {
        let right = right.into();
        Self::try_record(&[self, right], || {
            let (rows, inner) = match self.shape() {
                Shape::Matrix { rows, columns } => (Some(rows), columns),
                other => (None, other.len()),
            };
            if inner != right.shape().rows() {
                return Err(GraphError::Mismatch {
                    action: "take the matrix product of",
                    left: self.shape(),
                    right: right.shape(),
                });
            }
            let shape = match (rows, right.shape()) {
                (Some(rows), Shape::Matrix { columns, .. }) => Shape::Matrix { rows, columns },
                (None, Shape::Matrix { columns, .. }) => Shape::Vector(columns),
                (Some(rows), _) => Shape::Vector(rows),
                (None, _) => Shape::Scalar,
            };
            let rows = rows.unwrap_or(1) as u32;
            Ok((Op::Matrix(MatrixOp::Product { rows }), shape))
        })
    }

    /// The transpose. A vector becomes a matrix of one row.
    pub fn transpose(self) -> Self {
        let (columns, rows) = (self.shape().rows(), self.shape().columns());
        self.gather(Shape::Matrix { rows, columns }, || {
            Ok((0..self.len()).map(|element| element % rows * columns + element / rows))
        })
    }

    /// The diagonal of a square matrix.
    pub fn diagonal(self) -> Self {
        self.gather(Shape::Vector(self.shape().rows()), || {
            let order = self.order("diagonal")?;
            Ok((0..order).map(move |row| row * (order + 1)))
        })
    }

    /// The square matrix with these elements on its diagonal, and zeros elsewhere.
    pub fn diagonal_matrix(self) -> Self {
        let order = self.len();
        let shape = Shape::Matrix {
            rows: order,
            columns: order,
        };
        let diagonal = (0..order).map(|row| row * (order + 1));
        Self::record(Op::Scatter(diagonal.collect()), &[self], shape)
    }

    /// diag(`factors`) times this matrix: each row multiplied by its factor.
    pub fn scale_rows(self, factors: impl Into<Self>) -> Self {
        self * factors.into().broadcast(self.shape())
    }

    /// The lower Cholesky factor of a symmetric matrix, whose lower triangle is read. It holds
    /// NaN where the matrix is not positive definite, which rejects that point.
    pub fn cholesky(self) -> Self {
        Self::try_record(&[self], || {
            self.order("cholesky")?;
            Ok((Op::Matrix(MatrixOp::Cholesky), self.shape()))
        })
    }

    /// L⁻¹·`right`, where L is the lower triangle of this matrix.
    pub fn solve_lower(self, right: impl Into<Self>) -> Self {
        self.solve(MatrixOp::SolveLower, right.into())
    }

    /// L⁻ᵀ·`right`, where L is the lower triangle of this matrix.
    pub fn solve_lower_transposed(self, right: impl Into<Self>) -> Self {
        self.solve(MatrixOp::SolveLowerTransposed, right.into())
    }

    /// The states of a linear recurrence that is rescaled at every step, as in the forward pass of
    /// a hidden Markov model. This matrix has a row of gains g for each step, and the result a row
    /// for each state x. The first is `start`, and the next is (x ∘ g)·`matrix` / Σ (x ∘ g).
    pub fn rescaled_recurrence(self, start: impl Into<Self>, matrix: impl Into<Self>) -> Self {
        let (start, matrix) = (start.into(), matrix.into());
        Self::try_record(&[start, matrix, self], || {
            let order = matrix.order("rescaled_recurrence")?;
            for (other, width) in [(start, start.len()), (self, self.shape().columns())] {
                if width != order {
                    return Err(GraphError::Mismatch {
                        action: "make a recurrence of",
                        left: matrix.shape(),
                        right: other.shape(),
                    });
                }
            }
            Ok((Op::Matrix(MatrixOp::Recurrence), self.shape()))
        })
    }

    fn solve(self, op: MatrixOp, right: Self) -> Self {
        Self::try_record(&[self, right], || {
            if self.order("solve_lower")? != right.shape().rows() {
                return Err(GraphError::Mismatch {
                    action: "solve the system of",
                    left: self.shape(),
                    right: right.shape(),
                });
            }
            Ok((Op::Matrix(op), right.shape()))
        })
    }

    fn order(self, operation: &'static str) -> Result<usize, GraphError> {
        let given = self.shape();
        if given.rows() == given.columns() {
            return Ok(given.rows());
        }
        Err(GraphError::WrongShape {
            operation,
            needed: "a square matrix",
            given,
        })
    }
}
