//! The Gibbs samplers, through the facade. Each one's Geweke test lies beside its conditionals.

mod agreement;
mod blocks;
mod exact;
mod input;
mod mixtures;
mod topics;

use credible::draws::diagnostics::mcse_mean;
use credible::prelude::*;

/// Asserts that the mean of `chains` is within four Monte Carlo errors of `exact`.
#[track_caller]
fn assert_mean(what: &str, chains: &[Vec<f64>], exact: f64) {
    let values = chains.concat();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let error = mcse_mean(chains).unwrap_or(1e-12);
    assert!(
        (mean - exact).abs() <= 4.0 * error,
        "{what} is {mean} ± {error}, not {exact}"
    );
}

/// A function of each draw, chain by chain.
fn each_draw(draws: &Draws, function: impl Fn(&[f64]) -> f64) -> Vec<Vec<f64>> {
    let chains = draws.chains().iter();
    chains
        .map(|chain| chain.iter().map(&function).collect())
        .collect()
}

/// Asserts that `work` gives the same on one thread as on three.
#[track_caller]
fn assert_same_on_any_threads<T: PartialEq + Send>(work: impl Fn() -> T + Sync) {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(&work)
    });
    assert!(one == three);
}

fn numbers(draws: &Draws) -> Vec<f64> {
    draws.iter().flatten().copied().collect()
}

/// `count` draws from a normal distribution.
fn normal_sample(mean: f64, sd: f64, count: usize, seed: u64) -> Vec<f64> {
    let stream = &mut credible::target::stream(seed);
    (0..count)
        .map(|_| Normal::new(mean, sd).draw(stream).unwrap())
        .collect()
}

/// Two clusters in the plane, of 40 and 60 points, the second of which is tilted.
fn two_clusters() -> DMatrix<f64> {
    let noise = normal_sample(0.0, 1.0, 200, 1);
    DMatrix::from_fn(100, 2, |row, j| match (row < 40, j) {
        (true, _) => noise[2 * row + j],
        (false, 0) => 7.0 + noise[2 * row],
        (false, _) => 3.0 + 0.8 * noise[2 * row] + 0.4 * noise[2 * row + 1],
    })
}
