//! Covariance and correlation matrices, through their Cholesky factors, stored by columns.
//!
//! A correlation factor is built from partial correlations (Lewandowski, Kurowicka and Joe 2009).

use std::f64::consts::LN_2;

use credible_math::Real;

use super::Constrained;
use super::interval::floored_ln;

/// The rows and columns on and below the diagonal, row by row.
fn lower_triangle(order: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..order).flat_map(|row| (0..=row).map(move |column| (row, column)))
}

fn times_own_transpose<T: Real>(factor: &[T], order: usize) -> Vec<T> {
    let mut product = factor.to_vec();
    for (row, column) in lower_triangle(order) {
        let terms = (0..=column).map(|k| factor[k * order + row] * factor[k * order + column]);
        let entry = terms.fold(T::from(0.0), |total, term| total + term);
        (product[column * order + row], product[row * order + column]) = (entry, entry);
    }
    product
}

pub(super) fn covariance<T: Real>(free: &[T], order: usize) -> Constrained<T> {
    let mut factor = vec![T::from(0.0); order * order];
    let mut log_jacobian = T::from(order as f64 * LN_2);
    for ((row, column), &coordinate) in lower_triangle(order).zip(free) {
        factor[column * order + row] = coordinate;
        if row == column {
            factor[column * order + row] = coordinate.exp();
            log_jacobian = log_jacobian + coordinate * (order - row + 1) as f64;
        }
    }
    Constrained {
        elements: times_own_transpose(&factor, order),
        log_jacobian,
    }
}

pub(super) fn release_covariance(matrix: &[f64], order: usize) -> Vec<f64> {
    let factor = f64::cholesky_factor(matrix, order);
    let release = |(row, column): (usize, usize)| match factor[column * order + row] {
        pivot if row == column => floored_ln(pivot),
        entry => entry,
    };
    lower_triangle(order).map(release).collect()
}

pub(super) fn correlation_factor<T: Real>(free: &[T], order: usize) -> Constrained<T> {
    let mut elements = vec![T::from(0.0); order * order];
    let mut log_jacobian = T::from(0.0);
    for row in 0..order {
        // The logarithm of the length that the row's later entries share.
        let mut log_rest = T::from(0.0);
        for (column, &coordinate) in free[row * row.saturating_sub(1) / 2..][..row]
            .iter()
            .enumerate()
        {
            let doubled = coordinate * 2.0;
            let partial = doubled.logistic() * 2.0 - 1.0;
            let log_complement = -doubled.softplus() - (-doubled).softplus() + 2.0 * LN_2;
            elements[column * order + row] = partial * log_rest.exp();
            log_jacobian = log_jacobian + log_complement + log_rest;
            log_rest = log_rest + log_complement * 0.5;
        }
        elements[row * order + row] = log_rest.exp();
    }
    Constrained {
        elements,
        log_jacobian,
    }
}

pub(super) fn release_correlation_factor(factor: &[f64], order: usize) -> Vec<f64> {
    let release = |(row, column): (usize, usize)| {
        let later = (column + 1..=row).map(|later| factor[later * order + row].square());
        (factor[column * order + row] / later.sum::<f64>().max(f64::MIN_POSITIVE).sqrt()).asinh()
    };
    lower_triangle(order)
        .filter(|(row, column)| row > column)
        .map(release)
        .collect()
}

pub(super) fn correlation<T: Real>(free: &[T], order: usize) -> Constrained<T> {
    let Constrained {
        elements: factor,
        mut log_jacobian,
    } = correlation_factor(free, order);
    let mut elements = times_own_transpose(&factor, order);
    for (row, diagonal) in (0..order * order).step_by(order + 1).enumerate() {
        elements[diagonal] = 1.0.into();
        log_jacobian = log_jacobian + factor[diagonal].ln() * (order - row - 1) as f64;
    }
    Constrained {
        elements,
        log_jacobian,
    }
}
