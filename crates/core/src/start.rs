//! Finding dispersed starting positions at which a target can be evaluated.

use credible_math::{LANES, LaneMask, Lanes};

use crate::{Evaluator, Stream, Target, TargetError, Terms};

/// How many starts a chain tries before it gives up.
pub const START_ATTEMPTS: usize = 200;

/// Finds a start for each of up to eight `streams`, in its own lane, where the density under
/// `weights` is finite, and so is the gradient if the target has one.
///
/// Lanes beyond the streams get a copy of the first start.
///
/// # Errors
/// [`TargetError::NoStart`], with the variable or row at fault where the target can name it.
pub fn find_starts(
    target: &(impl Target + ?Sized),
    evaluator: &mut dyn Evaluator,
    weights: &Terms,
    streams: &mut [Stream],
) -> Result<Vec<Lanes>, TargetError> {
    let mut position = vec![0.0; target.dimension()];
    let mut positions = Lanes::splat_vector(&position);
    let mut gradient = positions.clone();
    let mut pending = LaneMask::first(streams.len());
    let mut first_failure = None;
    for attempt in 0..START_ATTEMPTS {
        for lane in pending.lanes() {
            target.propose_start(attempt, &mut streams[lane], &mut position);
            Lanes::write_lane(&mut positions, lane, &position);
        }
        let terms = if target.has_gradient() {
            evaluator.gradient(&positions, weights, pending, &mut gradient)
        } else {
            evaluator.density(&positions, pending)
        };
        let density = terms.weighted(weights);
        let usable = |lane| {
            density[lane].is_finite() && gradient.iter().all(|slope| slope[lane].is_finite())
        };
        pending = pending & !LaneMask::from_fn(usable);
        let Some(failed) = pending.lanes().next() else {
            for coordinate in &mut positions {
                let first = coordinate[0];
                coordinate.0[streams.len().min(LANES)..].fill(first);
            }
            return Ok(positions);
        };
        first_failure.get_or_insert_with(|| {
            Lanes::read_lane(&positions, failed, &mut position);
            let steep = gradient.iter().position(|slope| !slope[failed].is_finite());
            (position.clone(), density[failed], steep)
        });
    }
    let (position, density, steep) = first_failure.unwrap_or_default();
    let reason = target.explain(&position).unwrap_or_else(|| match steep {
        Some(coordinate) if density.is_finite() => {
            format!(
                "the gradient in {} is not finite",
                target.coordinate_name(coordinate)
            )
        }
        _ => format!("the log density is {density}"),
    });
    Err(TargetError::NoStart {
        attempts: START_ATTEMPTS,
        reason,
    })
}
