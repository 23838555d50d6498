//! Laws and reference values for the distributions on plain numbers.

mod conjugate;
mod divergence;
mod edge_cases;
mod joint;
mod reference;
mod univariate;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

/// How many Monte Carlo errors an estimate may be off by. Several hundred are checked.
const ERRORS: f64 = 4.5;

fn stream() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

/// The error relative to the expected value, or absolute where that is under one.
fn discrepancy(actual: f64, expected: f64) -> f64 {
    if actual == expected {
        0.0
    } else {
        (actual - expected).abs() / expected.abs().max(1.0)
    }
}

#[track_caller]
fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        discrepancy(actual, expected) <= tolerance,
        "{actual} is not {expected}"
    );
}

#[track_caller]
fn assert_average(values: impl IntoIterator<Item = f64>, expected: f64) {
    let values: Vec<f64> = values.into_iter().collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let error = values
        .iter()
        .map(|x| (x - mean).powi(2))
        .sum::<f64>()
        .sqrt()
        / count;
    assert!(
        (mean - expected).abs() <= ERRORS * error + 1e-12,
        "{mean} ± {error} is not {expected}"
    );
}
