//! Well spread observations on which to start a mixture's components.

use credible_core::Stream;
use rand::RngExt;

use super::Rows;

/// Rows that lie far apart, and the nearest of them to every row.
pub(super) struct Centres {
    pub(super) rows: Vec<usize>,
    pub(super) nearest: Vec<usize>,
}

impl Centres {
    /// Greedy k-means++ (Arthur and Vassilvitskii 2007), under the squared `distance` of two rows.
    /// Each of the `count` centres is the best of some `candidates`.
    pub(super) fn spread(
        rows: &Rows,
        count: usize,
        candidates: usize,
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
            for _ in 0..candidates {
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
