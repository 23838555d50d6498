//! Finding the largest importance ratios and replacing them by the quantiles of a fitted tail.

use super::pareto::{MINIMUM_TAIL, Pareto};
use crate::sorted::Sorted;

/// The smoothed upper tail of a set of importance ratios.
///
/// This is the step inside [`Weights`](super::Weights), for callers who smooth thousands of sets
/// and want only the few ratios that change.
#[derive(Clone, Debug, PartialEq)]
pub struct Tail {
    /// The shape of the tail, as in [`Weights::pareto_k`](super::Weights::pareto_k).
    pub pareto_k: Option<f64>,
    /// The position and new value of each ratio that was smoothed.
    pub replacements: Vec<(usize, f64)>,
}

impl Tail {
    /// Smooths finite `ratios` that are not negative, and are not logarithms.
    ///
    /// `relative_efficiency` is the effective sample size over the number of draws: 1 for
    /// independent draws. Correlated draws get a longer tail.
    pub fn smooth(ratios: &[f64], relative_efficiency: f64) -> Self {
        /// Ratios closer than this, relatively, are equal but for rounding.
        const ROUNDING: f64 = 1e-10;
        let unsmoothed = |pareto_k| Self {
            pareto_k,
            replacements: Vec::new(),
        };
        let length = tail_length(ratios.len(), relative_efficiency);
        let candidates = candidates(ratios, length + 1);
        let sorted = Sorted::new(&candidates.iter().map(|&i| ratios[i]).collect::<Vec<_>>());
        let rising = sorted.values();
        let Some(&largest) = rising.last() else {
            return unsmoothed(None);
        };
        let cutoff = rising[rising.len().saturating_sub(length + 1)];
        if largest - cutoff <= ROUNDING * largest {
            return unsmoothed(None);
        }

        let first = rising.partition_point(|&ratio| ratio <= cutoff);
        let excesses: Vec<f64> = rising[first..].iter().map(|ratio| ratio - cutoff).collect();
        let Some(pareto) = Pareto::fit(&excesses) else {
            // Ties left nothing to fit. That is harmless if no ratio stands out from the ties.
            let harmless = length >= MINIMUM_TAIL && largest < 2.0 * cutoff;
            return unsmoothed((!harmless).then_some(f64::INFINITY));
        };
        let replace = |(above, &candidate): (usize, &usize)| {
            let survival = (above as f64 + 0.5) / excesses.len() as f64;
            let smoothed = cutoff + pareto.upper_quantile(survival);
            (candidates[candidate], smoothed.min(largest))
        };
        let falling = sorted.positions()[first..].iter().rev();
        Self {
            pareto_k: Some(pareto.shape),
            replacements: falling.enumerate().map(replace).collect(),
        }
    }
}

/// How many of `draws` count as the tail.
pub(crate) fn tail_length(draws: usize, relative_efficiency: f64) -> usize {
    let draws = draws as f64;
    let length = (0.2 * draws).min(3.0 * (draws / relative_efficiency).sqrt());
    length.ceil() as usize
}

/// The positions of the `wanted` largest ratios and of a few more, found without sorting.
fn candidates(ratios: &[f64], wanted: usize) -> Vec<usize> {
    const STRIDE: usize = 13;
    let mut sample: Vec<f64> = ratios.iter().step_by(STRIDE).copied().collect();
    // Going two standard deviations past the expected rank nearly always takes in enough.
    let expected = wanted / STRIDE + 1;
    let mut rank = expected + 2 * expected.isqrt();
    while rank < sample.len() {
        let (_, &mut threshold, _) = sample.select_nth_unstable_by(rank, |a, b| b.total_cmp(a));
        let mut positions = vec![0; ratios.len()];
        let mut found = 0;
        for (position, &ratio) in ratios.iter().enumerate() {
            positions[found] = position;
            found += usize::from(ratio >= threshold);
        }
        if found >= wanted {
            positions.truncate(found);
            return positions;
        }
        rank *= 2;
    }
    (0..ratios.len()).collect()
}
