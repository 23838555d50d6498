//! Means and spreads of plain numbers, in loops that the compiler can vectorise.
//!
//! They are always inlined, so that a caller under SIMD dispatch gets its own instruction set.

use credible_core::LANES;

/// Folds `values` into eight independent accumulators.
#[inline(always)]
fn fold_lanes(values: &[f64], start: f64, step: impl Fn(f64, f64) -> f64) -> [f64; LANES] {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for chunk in chunks {
        lanes = std::array::from_fn(|lane| step(lanes[lane], chunk[lane]));
    }
    for (lane, &value) in lanes.iter_mut().zip(rest) {
        *lane = step(*lane, value);
    }
    lanes
}

/// The sum of `term` over `values`.
#[inline(always)]
pub fn sum_of(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let sums = fold_lanes(values, 0.0, |sum, value| sum + term(value));
    sums.iter().sum()
}

/// The sum of products, as far as the shorter reaches.
#[inline(always)]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    let length = left.len().min(right.len());
    let (left, left_rest) = left[..length].as_chunks::<LANES>();
    let (right, right_rest) = right[..length].as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (a, b) in left.iter().zip(right) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let rest = left_rest.iter().zip(right_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}

/// The smallest and the largest value, ignoring NaN.
#[inline(always)]
pub fn extremes(values: &[f64]) -> (f64, f64) {
    let lows = fold_lanes(values, f64::INFINITY, |a, b| if b < a { b } else { a });
    let highs = fold_lanes(values, -f64::INFINITY, |a, b| if b > a { b } else { a });
    (
        lows.into_iter().fold(f64::INFINITY, f64::min),
        highs.into_iter().fold(-f64::INFINITY, f64::max),
    )
}

/// Whether no value is infinite or NaN.
#[inline(always)]
pub fn all_finite(values: &[f64]) -> bool {
    sum_of(values, |value| value * 0.0) == 0.0
}

/// The mean, which is exact for equal values; NaN for none.
#[inline(always)]
pub fn mean(values: &[f64]) -> f64 {
    let origin = values.first().copied().filter(|first| first.is_finite());
    let origin = origin.unwrap_or(0.0);
    origin + sum_of(values, |value| value - origin) / values.len() as f64
}

/// The standard deviation with divisor n − 1, in units that keep the squares from overflowing.
#[inline(always)]
pub fn standard_deviation(values: &[f64]) -> f64 {
    let (low, high) = extremes(values);
    let (centre, unit) = (mean(values), (high - low).max(f64::MIN_POSITIVE));
    let scale = unit.recip();
    let squares = sum_of(values, |value| ((value - centre) * scale).powi(2));
    unit * (squares / values.len().saturating_sub(1) as f64).sqrt()
}
