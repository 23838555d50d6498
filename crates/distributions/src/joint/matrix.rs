//! Positive definite matrices as parameters and as values, all stored by columns.

use std::f64::consts::PI;

use credible_math::{Elements, Real};
use nalgebra::DMatrix;

use super::CONSTRAINT_TOLERANCE;
use crate::guard::require;
use crate::special::total;
use crate::{DistributionError, Domain, Parameter};

/// The order of a square matrix with these elements.
pub(crate) fn order_of<T>(matrix: &[T]) -> usize {
    matrix.len().isqrt()
}

/// The sum of the logarithms of the diagonal: half the log determinant of a factor's matrix.
pub(crate) fn log_diagonal<T: Real>(factor: &[T]) -> T {
    total(
        factor
            .iter()
            .step_by(order_of(factor) + 1)
            .map(|entry| entry.ln()),
    )
}

/// The squared length of L⁻¹·`vector`.
pub(super) fn whitened_square<T: Real>(factor: &[T], vector: &[T]) -> T {
    total(
        T::forward_substitute(factor, vector)
            .into_iter()
            .map(Real::square),
    )
}

/// tr(A⁻¹·B), given the Cholesky factors of A and B.
pub(crate) fn relative_trace<T: Real>(a: &[T], b: &[T]) -> T {
    total(
        b.chunks(order_of(b))
            .map(|column| whitened_square(a, column)),
    )
}

/// The logarithm of the multivariate gamma function.
pub(crate) fn log_multivariate_gamma<T: Real>(order: usize, x: T) -> T {
    total((0..order).map(|row| (x - 0.5 * row as f64).log_gamma() + 0.5 * row as f64 * PI.ln()))
}

/// The indicator that a matrix is lower triangular, if it `is_factor`, or else symmetric.
///
/// A model checks only the elements next to the diagonal. That catches a transposed factor, or a
/// factor in place of its matrix, at a cost that is small beside the solve.
pub(super) fn has_form<T: Real>(matrix: &[T], is_factor: bool) -> T {
    let order = order_of(matrix);
    let at = |row: usize, column: usize| matrix[column * order + row];
    let mut holds = T::from(1.0);
    for column in 1..order {
        let first_row = if at(0, 0).plain().is_some() {
            0
        } else {
            column - 1
        };
        for row in first_row..column {
            let gap = if is_factor {
                at(row, column)
            } else {
                at(row, column) - at(column, row)
            };
            let size = at(row, row) * at(column, column);
            holds = holds * gap.square().at_most(size * CONSTRAINT_TOLERANCE.square());
        }
    }
    holds
}

/// `formula` of the Cholesky factor of `x` where that is symmetric and positive definite, and −∞
/// elsewhere.
pub(super) fn of_factor<T: Real>(x: &[T], formula: impl FnOnce(&[T]) -> T) -> T {
    let factor = T::cholesky_factor(x, order_of(x));
    let is_definite = factor[factor.len() - 1].greater_than(0.0);
    (has_form(x, false) * is_definite).select(formula(&factor), f64::NEG_INFINITY)
}

/// A square nalgebra matrix with these elements; empty if they do not form one.
pub(super) fn square(elements: Vec<f64>) -> DMatrix<f64> {
    match order_of(&elements) {
        order if order * order == elements.len() => DMatrix::from_vec(order, order, elements),
        _ => DMatrix::default(),
    }
}

/// A covariance or scale parameter, given as itself or as its lower Cholesky factor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spread<C> {
    pub(super) name: &'static str,
    pub(super) matrix: C,
    pub(super) is_factor: bool,
}

impl<C> Spread<C> {
    pub(super) const fn whole(name: &'static str, matrix: C) -> Self {
        Self {
            name,
            matrix,
            is_factor: false,
        }
    }

    pub(super) const fn factored(matrix: C) -> Self {
        Self {
            name: "factor",
            matrix,
            is_factor: true,
        }
    }

    pub(super) fn cast<T>(&self) -> Spread<Vec<T>>
    where
        C: Elements<T>,
    {
        Spread {
            name: self.name,
            matrix: self.matrix.elements(),
            is_factor: self.is_factor,
        }
    }
}

impl<T: Real> Spread<Vec<T>> {
    pub(super) fn parameters(self) -> Vec<Parameter<T>> {
        Parameter::each(self.name, self.matrix, Domain::Finite)
    }

    pub(super) fn template(&self) -> Spread<Vec<f64>> {
        Spread {
            name: self.name,
            matrix: vec![f64::NAN; self.matrix.len()],
            is_factor: self.is_factor,
        }
    }

    fn factor(&self) -> Vec<T> {
        if self.is_factor {
            self.matrix.clone()
        } else {
            T::cholesky_factor(&self.matrix, order_of(&self.matrix))
        }
    }

    /// `formula` of the lower Cholesky factor, or NaN if the matrix has the wrong form.
    pub(super) fn with_factor(&self, formula: impl FnOnce(&[T]) -> T) -> T {
        has_form(&self.matrix, self.is_factor).select(formula(&self.factor()), f64::NAN)
    }
}

impl Spread<Vec<f64>> {
    /// The lower Cholesky factor of a matrix that is known to be square.
    pub(super) fn checked_factor(
        &self,
        distribution: &'static str,
    ) -> Result<DMatrix<f64>, DistributionError> {
        let factor = self.factor();
        let is_sound =
            has_form(&self.matrix, self.is_factor) != 0.0 && log_diagonal(&factor).is_finite();
        let requirement = if self.is_factor {
            "a lower triangular factor with a positive diagonal"
        } else {
            "a symmetric, positive definite matrix"
        };
        require(is_sound, distribution, requirement)?;
        Ok(square(factor))
    }

    /// The matrix itself.
    pub(super) fn product(self) -> DMatrix<f64> {
        let matrix = square(self.matrix);
        if self.is_factor {
            &matrix * matrix.transpose()
        } else {
            matrix
        }
    }
}
