//! Replacing draws by the normal scores of their ranks (Blom 1958).

use std::f64::consts::SQRT_2;

use statrs::function::erf::erfc_inv;

/// A draw's value, or whatever it is ranked by, and its position among all draws.
pub(super) type Entry = (f64, usize);

/// The normal score of each rank among a fixed number of draws.
pub(super) struct NormalScores(Vec<f64>);

impl NormalScores {
    pub(super) fn new(count: usize) -> Self {
        let mut scores = vec![0.0; count];
        for index in 0..count / 2 {
            scores[index] = score(index as f64, count);
            scores[count - 1 - index] = -scores[index];
        }
        Self(scores)
    }

    /// The scores of `rising` entries, each at its position. Ties share their average rank.
    pub(super) fn assign(&self, rising: &[Entry], position_count: usize) -> Vec<f64> {
        let mut scores = vec![0.0; position_count];
        let mut below = 0;
        for tied in rising.chunk_by(|a, b| a.0 == b.0) {
            let middle = below + tied.len() / 2;
            let shared = if tied.len() % 2 == 1 {
                self.0[middle]
            } else {
                score(middle as f64 - 0.5, self.0.len())
            };
            for &(_, position) in tied {
                scores[position] = shared;
            }
            below += tied.len();
        }
        scores
    }
}

/// The normal score of a rank counted from zero.
fn score(rank: f64, count: usize) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * (rank + 0.625) / (count as f64 + 0.25))
}

/// The distances of `rising` entries from `centre`, rising. The two sides are already in order, so
/// they are merged from the outside in.
pub(super) fn fold(rising: &[Entry], centre: f64) -> Vec<Entry> {
    let mut folded = vec![(0.0, 0); rising.len()];
    let (mut left, mut right) = (0, rising.len());
    for slot in folded.iter_mut().rev() {
        let take_left = centre - rising[left].0 > rising[right - 1].0 - centre;
        let (value, position) = rising[std::hint::select_unpredictable(take_left, left, right - 1)];
        *slot = ((value - centre).abs(), position);
        left += usize::from(take_left);
        right -= usize::from(!take_left);
    }
    folded
}
