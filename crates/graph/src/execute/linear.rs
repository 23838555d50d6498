//! Products of a data matrix with vectors in lanes.
//!
//! Both directions hold a tile of rows in registers while they sweep the columns, so each entry of
//! the matrix costs one load and one fused multiply-add for all eight lanes.

use credible_math::Vector;

use super::{Slots, read, write};

/// Calls `$tile::<V, ROWS>(matrix, stride, columns, rows)` on tiles that cover `$rows`: the
/// largest that fit the registers first, then smaller ones.
macro_rules! by_tiles {
    ($tile:ident, $matrix:ident, $stride:ident, $columns:ident, $rows:ident) => {
        V::vectorize(#[inline(always)] move || {
            let mut done = 0;
            by_tiles!(@sizes $tile, $matrix, $stride, $columns, $rows, done, 16, 4, 2, 1);
        })
    };
    (@sizes $tile:ident, $matrix:ident, $stride:ident, $columns:ident, $rows:ident, $done:ident, $($size:literal),*) => {$(
        while 2 * $size <= V::REGISTERS && let Some(tile) = $rows[$done..].first_chunk::<$size>() {
            $tile::<V, $size>(&$matrix[$done..], $stride, $columns, tile);
            $done += $size;
        }
    )*};
}

/// Sets `product` to X·`factors`. The columns of X start `stride` apart in `matrix`.
pub(super) fn multiply<V: Vector>(
    matrix: &[f64],
    stride: usize,
    factors: Slots<'_>,
    product: Slots<'_>,
) {
    by_tiles!(multiply_tile, matrix, stride, factors, product);
}

/// Adds Xᵀ·`values` to `totals`.
pub(super) fn add_transposed<V: Vector>(
    matrix: &[f64],
    stride: usize,
    values: Slots<'_>,
    totals: Slots<'_>,
) {
    by_tiles!(add_transposed_tile, matrix, stride, totals, values);
}

type Tile<const ROWS: usize> = [std::cell::Cell<credible_math::Lanes>; ROWS];

#[inline(always)]
fn multiply_tile<V: Vector, const ROWS: usize>(
    matrix: &[f64],
    stride: usize,
    factors: Slots<'_>,
    product: &Tile<ROWS>,
) {
    let mut sums = [V::from(0.0); ROWS];
    for (column, factor) in factors.iter().enumerate() {
        let (entries, factor) = (&matrix[column * stride..][..ROWS], read::<V>(factor));
        for row in 0..ROWS {
            sums[row] = factor.mul_add(entries[row], sums[row]);
        }
    }
    for row in 0..ROWS {
        write(&product[row], sums[row]);
    }
}

#[inline(always)]
fn add_transposed_tile<V: Vector, const ROWS: usize>(
    matrix: &[f64],
    stride: usize,
    totals: Slots<'_>,
    values: &Tile<ROWS>,
) {
    let mut held = [V::from(0.0); ROWS];
    for row in 0..ROWS {
        held[row] = read(&values[row]);
    }
    for (column, total) in totals.iter().enumerate() {
        let entries = &matrix[column * stride..][..ROWS];
        let mut halves = [read::<V>(total), V::from(0.0)];
        for row in 0..ROWS {
            halves[row % 2] = held[row].mul_add(entries[row], halves[row % 2]);
        }
        write(total, halves[0] + halves[1]);
    }
}
