//! The optimal bridge of Meng and Wong (1996), with the error of Frühwirth-Schnatter (2004).

use credible_math::Real;

use super::series::{Average, moments};
use super::{FreeEnergy, Method};

const MOST_ITERATIONS: usize = 100;
const TOLERANCE: f64 = 1e-8;

/// An estimate, and the part of its standard error that more proposals cannot remove.
pub(super) struct Solution {
    pub estimate: FreeEnergy,
    pub error_from_draws: f64,
}

/// Solves for the free energy, given the log ratio of the unnormalised posterior to the proposal
/// at the posterior's `draws`, by chain, and at independent `proposals`.
///
/// `repeats` is how many draws are worth one, beyond what their autocorrelation shows.
pub(super) fn solve(draws: &[Vec<f64>], proposals: &[f64], repeats: f64) -> Solution {
    let ratios = Average::of(draws);
    let count = draws.iter().map(Vec::len).sum::<usize>() as f64;
    let log_odds = (ratios.effective.min(count) / repeats / proposals.len() as f64).ln();
    // The bridge balances the probabilities that each kind of point came from the other source.
    let as_draw = |ratio: f64, log_evidence: f64| (ratio - log_evidence + log_odds).logistic();
    let as_proposal = |ratio: f64, log_evidence: f64| (log_evidence - ratio - log_odds).logistic();

    let mut log_evidence = ratios.mean;
    let mut terms = vec![0.0; proposals.len()];
    let mut chains = draws.to_vec();
    let mut iteration = 0;
    let (from_proposals, from_draws) = loop {
        for (term, &ratio) in terms.iter_mut().zip(proposals) {
            *term = as_draw(ratio, log_evidence);
        }
        for (term, &ratio) in chains.iter_mut().flatten().zip(draws.iter().flatten()) {
            *term = as_proposal(ratio, log_evidence);
        }
        let sides = [
            moments(terms.iter().copied()),
            moments(chains.iter().flatten().copied()),
        ];
        let imbalance = (sides[0].0 / sides[1].0).ln() - log_odds;
        // Newton's step, kept short where the slope all but vanishes.
        let slope: f64 = sides
            .iter()
            .map(|(mean, variance)| 1.0 - mean - variance / mean)
            .sum();
        iteration += 1;
        if !imbalance.is_finite() || imbalance.abs() < TOLERANCE || iteration == MOST_ITERATIONS {
            let [proposals, draws] =
                sides.map(|(mean, variance)| relative_variance(mean, variance));
            break (proposals, draws);
        }
        log_evidence += imbalance / slope.max(0.5);
    };

    let average = Average::of(&chains);
    let error_from_draws = (from_draws * repeats / average.effective).sqrt();
    let error_from_proposals = (from_proposals / terms.len() as f64).sqrt();
    let weighty = f64::min(
        terms.len() as f64 / (1.0 + from_proposals),
        count / repeats / (1.0 + from_draws),
    );
    let error = error_from_draws.hypot(error_from_proposals);
    Solution {
        estimate: FreeEnergy {
            doubts: ratios.doubts(weighty),
            ..FreeEnergy::new(-log_evidence, error, Method::BridgeSampling)
        },
        error_from_draws,
    }
}

/// Infinite where the terms are too small to square: the two samples then do not overlap.
fn relative_variance(mean: f64, variance: f64) -> f64 {
    if (mean * mean).is_normal() {
        variance / (mean * mean)
    } else {
        f64::INFINITY
    }
}
