//! Draws, their diagnostics and their summaries, as users meet them.

mod diagnostics;
mod importance;
mod summary;
mod verdict;

use credible_draws::{Chain, Draws, Layout, Shape, Variable};
use rand::RngExt;
use rand_distr::StandardNormal;

/// A stationary autoregression with unit variance.
fn autoregression(seed: u64, correlation: f64, length: usize) -> Vec<f64> {
    let mut stream = credible_core::stream(seed);
    let mut state: f64 = stream.sample(StandardNormal);
    let step = |_| {
        let noise: f64 = stream.sample(StandardNormal);
        state = correlation * state + (1.0 - correlation * correlation).sqrt() * noise;
        state
    };
    (0..length).map(step).collect()
}

fn four_chains(correlation: f64, length: usize) -> Vec<Vec<f64>> {
    let seeds = 1..=4;
    seeds
        .map(|s| autoregression(s, correlation, length))
        .collect()
}

fn chain_of(values: &[f64]) -> Chain {
    values.iter().map(|&value| [value]).collect()
}

fn scalar_draws(chains: Vec<Chain>) -> Draws {
    let layout = Layout::from_iter([Variable::new("x", Shape::Scalar)]);
    Draws::new("test", layout, chains).unwrap()
}

fn draws_of(chains: &[Vec<f64>]) -> Draws {
    scalar_draws(chains.iter().map(|chain| chain_of(chain)).collect())
}
