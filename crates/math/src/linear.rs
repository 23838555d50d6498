//! Small dense linear algebra on any [`Real`], for matrices stored by columns.
//!
//! These run on eight matrices at once and on recorded expressions, which nalgebra cannot do. For
//! one matrix of plain numbers, prefer nalgebra.

use crate::Real;

/// Overwrites a symmetric matrix, of which only the lower triangle is read, with its lower
/// Cholesky factor. The factor holds NaN if the matrix is not positive definite.
#[inline(always)]
pub fn cholesky_in_place<T: Real>(matrix: &mut [T], order: usize) {
    for j in 0..order {
        let (finished, rest) = matrix.split_at_mut(j * order);
        let (above, column) = rest[..order].split_at_mut(j);
        above.fill(T::from(0.0));
        for earlier in finished.chunks_exact(order) {
            add_multiple(column, -earlier[j], &earlier[j..]);
        }
        let inverse_pivot = column[0].sqrt().recip();
        for entry in column {
            *entry = *entry * inverse_pivot;
        }
    }
}

/// Turns the derivative with respect to a Cholesky `factor` into that with respect to the lower
/// triangle of the matrix it came from, by running [`cholesky_in_place`] backwards.
#[inline(always)]
pub fn cholesky_pullback_in_place<T: Real>(factor: &[T], adjoint: &mut [T], order: usize) {
    for j in (0..order).rev() {
        let column = &factor[j * order + j..(j + 1) * order];
        let (pending, rest) = adjoint.split_at_mut(j * order);
        let (above, current) = rest[..order].split_at_mut(j);
        above.fill(T::from(0.0));
        let inverse_pivot = column[0].recip();
        let through_pivot = dot(current, column) * inverse_pivot * 0.5;
        current[0] = current[0] - through_pivot;
        for entry in current.iter_mut() {
            *entry = *entry * inverse_pivot;
        }
        for (target, earlier) in pending
            .chunks_exact_mut(order)
            .zip(factor.chunks_exact(order))
        {
            add_multiple(&mut target[j..], -earlier[j], current);
            target[j] = target[j] - dot(current, &earlier[j..]);
        }
    }
}

/// Overwrites `right` with the x that solves L·x = `right`, reading only L's lower triangle.
#[inline(always)]
pub fn solve_lower_in_place<T: Real>(lower: &[T], right: &mut [T]) {
    let order = right.len();
    for j in 0..order {
        let column = &lower[j * order..(j + 1) * order];
        let solved = right[j] / column[j];
        right[j] = solved;
        add_multiple(&mut right[j + 1..], -solved, &column[j + 1..]);
    }
}

/// Overwrites `right` with the x that solves Lᵀ·x = `right`, reading only L's lower triangle.
#[inline(always)]
pub fn solve_lower_transposed_in_place<T: Real>(lower: &[T], right: &mut [T]) {
    let order = right.len();
    for j in (0..order).rev() {
        let column = &lower[j * order..(j + 1) * order];
        right[j] = (right[j] - dot(&column[j + 1..], &right[j + 1..])) / column[j];
    }
}

/// Changes a lower triangular L so that L·Lᵀ grows by `column`·`column`ᵀ, with rotations (Givens
/// 1958). If `factor` holds only the first columns of L, what they cannot take stays in `column`.
pub fn rotate_into(factor: &mut [f64], column: &mut [f64]) {
    for (pivot, kept) in factor.chunks_exact_mut(column.len().max(1)).enumerate() {
        if column[pivot] == 0.0 {
            continue;
        }
        let length = kept[pivot].hypot(column[pivot]);
        let (cosine, sine) = (kept[pivot] / length, column[pivot] / length);
        for (kept, added) in kept[pivot..].iter_mut().zip(&mut column[pivot..]) {
            (*kept, *added) = (
                cosine * *kept + sine * *added,
                cosine * *added - sine * *kept,
            );
        }
    }
}

/// Adds `factor` times `source` to `target`.
#[inline(always)]
pub fn add_multiple<T: Real>(target: &mut [T], factor: T, source: &[T]) {
    for (entry, &value) in target.iter_mut().zip(source) {
        *entry = factor.mul_add(value, *entry);
    }
}

/// The inner product.
#[inline(always)]
pub fn dot<T: Real>(left: &[T], right: &[T]) -> T {
    let mut total = T::from(0.0);
    for (&a, &b) in left.iter().zip(right) {
        total = a.mul_add(b, total);
    }
    total
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};

    use super::*;

    #[test]
    fn factor_and_solves_agree_with_nalgebra() {
        let root = DMatrix::from_fn(5, 5, |i, j| ((3 * i + 7 * j * j) as f64).sin());
        let matrix = &root * root.transpose() + DMatrix::identity(5, 5);
        let right = DVector::from_fn(5, |i, _| i as f64 - 1.5);
        let expected = matrix.clone().cholesky().unwrap();

        let factor = f64::cholesky_factor(matrix.as_slice(), 5);
        assert!((DMatrix::from_column_slice(5, 5, &factor) - expected.l()).norm() < 1e-14);
        let mut solution = f64::forward_substitute(&factor, right.as_slice());
        solve_lower_transposed_in_place(&factor, &mut solution);
        assert!((DVector::from_vec(solution) - expected.solve(&right)).norm() < 1e-14);
    }

    #[test]
    fn a_singular_matrix_gives_nan() {
        assert!(f64::cholesky_factor(&[1.0; 4], 2)[3].is_nan());
    }
}
