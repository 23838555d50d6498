//! Starting a mixture's chain with a component on each cluster.
//!
//! A Gibbs sampler cannot move a component across empty space, so a chain that starts with two on
//! one cluster and none on another stays in a mode of no posterior mass.

use credible_core::{FullConditionals, Stream, TargetError};
use rand::RngExt;

use super::Rows;

/// The starts that each chain tries, and the sweeps that each of them gets.
const TRIALS: usize = 4;
const TRIAL_SWEEPS: usize = 10;

/// The rows that compete to be each centre.
const CANDIDATES: usize = 4;

/// Tries a few states from `seed`, and keeps the one of the highest `log_likelihood` after a few
/// sweeps. That is noisy enough for modes of like mass all to be chosen.
pub(super) fn best_start<C: FullConditionals>(
    conditionals: &C,
    stream: &mut Stream,
    seed: impl Fn(&mut Stream) -> C::State,
    log_likelihood: impl Fn(&C::State) -> f64,
) -> Result<C::State, TargetError> {
    let mut trial = || {
        let mut state = seed(stream);
        for _ in 0..TRIAL_SWEEPS {
            conditionals.sweep(&mut state, stream)?;
        }
        Ok::<_, TargetError>(state)
    };
    let mut best = trial()?;
    for _ in 1..TRIALS {
        let rival = trial()?;
        if log_likelihood(&rival) > log_likelihood(&best) {
            best = rival;
        }
    }
    Ok(best)
}

/// Rows that lie far apart, and the nearest of them to every row.
pub(super) struct Centres {
    pub(super) rows: Vec<usize>,
    pub(super) nearest: Vec<usize>,
}

impl Centres {
    /// Greedy k-means++ (Arthur and Vassilvitskii 2007), under the squared `distance` of two rows.
    pub(super) fn spread(
        rows: &Rows,
        count: usize,
        distance: impl Fn(usize, usize) -> f64,
        stream: &mut Stream,
    ) -> Self {
        let mut centres = Self {
            rows: Vec::new(),
            nearest: vec![0; rows.len],
        };
        let multiplicities: Vec<f64> = (0..rows.len).map(|row| rows.multiplicity(row)).collect();
        let cost = |row: usize, centre| multiplicities[row] * distance(row, centre);
        let first = pick(&multiplicities, stream);
        let mut costs: Vec<f64> = (0..rows.len).map(|row| cost(row, first)).collect();
        centres.rows.push(first);
        for index in 1..count {
            let mut best = (f64::INFINITY, first);
            for _ in 0..CANDIDATES {
                let candidate = pick(&costs, stream);
                let total = (0..rows.len)
                    .map(|row| costs[row].min(cost(row, candidate)))
                    .sum();
                if total < best.0 {
                    best = (total, candidate);
                }
            }
            for (row, least) in costs.iter_mut().enumerate() {
                let new = cost(row, best.1);
                if new < *least {
                    (*least, centres.nearest[row]) = (new, index);
                }
            }
            centres.rows.push(best.1);
        }
        centres
    }
}

/// An index drawn in proportion to `weights`; the last if they are all zero.
fn pick(weights: &[f64], stream: &mut Stream) -> usize {
    let mut rest = stream.random::<f64>() * weights.iter().sum::<f64>();
    let reached = weights.iter().position(|weight| {
        rest -= weight;
        rest < 0.0
    });
    reached.unwrap_or(weights.len() - 1)
}
