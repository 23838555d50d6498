//! Standard normal draws, one in each column, arranged to give small Monte Carlo errors.

use std::f64::consts::SQRT_2;

use credible_core::Stream;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand::distr::Open01;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;
use statrs::function::erf::erfc_inv;

use crate::surface::either_side;

/// Matching all the second moments costs too much above this many coordinates.
const MOST_MATCHED: usize = 1000;

/// A stream of `seed` that is far from those of its starts.
pub(crate) fn stream(seed: u64) -> Stream {
    let mut stream = credible_core::stream(seed);
    stream.jump();
    stream
}

pub(crate) fn independent(dimension: usize, count: usize, stream: &mut Stream) -> DMatrix<f64> {
    DMatrix::from_fn(dimension, count, |_, _| stream.sample(StandardNormal))
}

/// A Latin hypercube: each coordinate has one draw in each of `count` equally likely slices.
///
/// Averages over it are unbiased, and vary at most count/(count − 1) times as much as those over
/// independent draws (Owen 1997), so the usual standard errors stay safe.
pub(crate) fn stratified(dimension: usize, count: usize, stream: &mut Stream) -> DMatrix<f64> {
    let mut by_coordinate = DMatrix::zeros(count, dimension);
    for values in by_coordinate.as_mut_slice().chunks_mut(count) {
        for (slice, value) in values.iter_mut().enumerate() {
            // Counting from the nearer end keeps the probability clear of 1.
            let mirrored = count - 1 - slice;
            let within: f64 = stream.sample(Open01);
            let tail = (slice.min(mirrored) as f64 + within) / count as f64;
            *value = erfc_inv(2.0 * tail) * if slice < mirrored { -SQRT_2 } else { SQRT_2 };
        }
        values.shuffle(stream);
    }
    by_coordinate.transpose()
}

/// Mirrored pairs of draws with variance exactly 1 and, if there are enough, correlation exactly 0.
/// Their average of a cubic polynomial is then its expectation.
pub(crate) fn balanced(dimension: usize, count: usize, stream: &mut Stream) -> DMatrix<f64> {
    let pairs = count / 2;
    let mut by_coordinate = stratified(dimension, pairs, stream).transpose();
    if dimension <= pairs.min(MOST_MATCHED) {
        by_coordinate = by_coordinate.qr().q();
    }
    for mut values in by_coordinate.column_iter_mut() {
        values *= (pairs as f64).sqrt() / values.norm();
    }
    either_side(&DVector::zeros(dimension), &by_coordinate.transpose())
}
