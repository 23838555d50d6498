//! The inverse temperatures of a ladder, spaced so that every swap is equally likely to fail
//! (Syed, Bouchard-Côté, Deligiannidis and Doucet 2022, section 5).

use credible_core::LANES;

/// The rungs of the first ladder, when their number is left to the sampler.
pub(super) const FIRST_RUNGS: usize = 16;

/// The most rungs that the sampler gives itself.
const MOST_AUTOMATIC_RUNGS: usize = 256;

/// The longest gap that an automatic ladder has: about four swaps in ten fail across it.
const LONGEST_GAP: f64 = 0.5;

/// A gap that no swap crosses could be of any length. It counts as if this share had failed.
const HIGHEST_REJECTION: f64 = 0.98;

/// Keeps the rungs apart where the likelihood is flat.
const SHORTEST_GAP: f64 = 1e-3;

/// The prior, and then `rungs` − 1 inverse temperatures that rise in even ratios from about
/// `lowest` to 1.
pub(super) fn geometric(rungs: usize, lowest: f64) -> Vec<f64> {
    let steps = (rungs - 2).max(1) as f64;
    let lowest = lowest.clamp(1e-100, 1.0 / rungs as f64);
    let above_prior = (0..rungs - 1).rev().map(|k| lowest.powf(k as f64 / steps));
    [0.0].into_iter().chain(above_prior).collect()
}

/// A ladder with even gaps, given the share of swaps that failed across each gap of the `old` one.
/// Unless `rungs` is given, it has as many whole groups of lanes as it needs.
pub(super) fn respaced(old: &[f64], rejections: &[f64], rungs: Option<usize>) -> Vec<f64> {
    let length = |rejection: &f64| SHORTEST_GAP - (-rejection.min(HIGHEST_REJECTION)).ln_1p();
    let lengths: Vec<f64> = rejections.iter().map(length).collect();
    let total: f64 = lengths.iter().sum();
    let needed = ((total / LONGEST_GAP).ceil() as usize + 1).next_multiple_of(LANES);
    let rungs = rungs.unwrap_or(needed.min(MOST_AUTOMATIC_RUNGS));

    let (mut gap, mut passed) = (0, 0.0);
    let inner = (1..rungs - 1).map(|rung| {
        let distance = total * rung as f64 / (rungs - 1) as f64;
        while gap + 1 < lengths.len() && passed + lengths[gap] < distance {
            passed += lengths[gap];
            gap += 1;
        }
        let share = (distance - passed) / lengths[gap];
        match (old[gap], old[gap + 1]) {
            (0.0, above) => above * share,
            (below, above) => below * (above / below).powf(share),
        }
    });
    [0.0].into_iter().chain(inner).chain([1.0]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_ladder_stays_as_it_is() {
        let ladder = geometric(8, 1e-4);
        for (new, old) in respaced(&ladder, &[0.3; 7], None).iter().zip(&ladder) {
            assert!((new - old).abs() <= 1e-12 * old);
        }
    }

    #[test]
    fn rungs_gather_where_swaps_fail() {
        let ladder = respaced(&[0.0, 0.1, 0.5, 1.0], &[0.0, 1.0, 0.0], None);
        assert_eq!(ladder.len(), 16);
        assert!(ladder.is_sorted_by(|a, b| a < b));
        assert!(ladder[1] > 0.1 && ladder[14] < 0.5);
    }
}
