//! Starting positions that are dispersed, yet respect the prior.
//!
//! A draw from a vague prior can be absurd, and the usual (−2, 2) can be far outside a sharp one.
//! So each coordinate starts within the range of a few prior draws, in the part nearest to zero.

use credible_core::Stream;
use rand::RngExt;

use super::ancestry::Ancestry;
use super::{Definition, Parameter};

const PRIOR_DRAWS: usize = 9;
const MAX_RADIUS: f64 = 2.0;

/// After this many failures, and as many again, the window is doubled or halved once more.
const ATTEMPTS_PER_DOUBLING: usize = 6;

impl Definition {
    /// Fills `position`, and returns the parameter values that it has.
    pub(super) fn propose_start(
        &self,
        attempt: usize,
        stream: &mut Stream,
        position: &mut [f64],
    ) -> Vec<f64> {
        let doublings = (attempt / ATTEMPTS_PER_DOUBLING) as i32;
        let (limit, stretch) = match attempt % 3 {
            _ if doublings == 0 => (MAX_RADIUS, 1.0),
            0 => (f64::MAX, 1.0),
            1 => (MAX_RADIUS, 2_f64.powi(doublings)),
            _ => (MAX_RADIUS, 2_f64.powi(-doublings)),
        };
        let mut ancestry = Ancestry::new(self);
        let mut values = Vec::with_capacity(self.value_count());
        for parameter in &self.parameters {
            let coordinates = &mut position[parameter.coordinates.clone()];
            let ranges = prior_ranges(parameter, &mut ancestry, stream);
            for (coordinate, (low, high)) in coordinates.iter_mut().zip(ranges) {
                let (low, high) = if low < high {
                    (low, high)
                } else {
                    (-MAX_RADIUS, MAX_RADIUS)
                };
                let radius = limit.min(high / 2.0 - low / 2.0);
                let centre = 0_f64.max(low + radius).min(high - radius);
                *coordinate = centre + radius * stretch * stream.random_range(-1.0..1.0);
            }
            let constrained = ancestry.constrain(parameter, coordinates);
            ancestry.settle(&constrained);
            values.extend(constrained);
        }
        values
    }
}

/// The least and greatest of each coordinate over some prior draws; an empty range if there are none.
fn prior_ranges(
    parameter: &Parameter,
    ancestry: &mut Ancestry<'_>,
    stream: &mut Stream,
) -> Vec<(f64, f64)> {
    let mut coordinates = vec![0.0; parameter.coordinates.len()];
    let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); coordinates.len()];
    for _ in 0..PRIOR_DRAWS {
        let Ok(values) = ancestry.draw(parameter, stream) else {
            break;
        };
        ancestry.release(parameter, &values, &mut coordinates);
        for ((low, high), &coordinate) in ranges.iter_mut().zip(&coordinates) {
            if coordinate.is_finite() {
                (*low, *high) = (low.min(coordinate), high.max(coordinate));
            }
        }
    }
    ranges
}
