//! Plain gradient ascent: a fixed number of steps, each a fixed multiple of the gradient.

use super::{Ascent, Ending};
use crate::surface::{Point, Surface};

/// Takes all the steps from each start, and keeps every position. A climb that has not diverged
/// is left without an ending.
pub(crate) fn climb(
    surface: &mut Surface,
    starts: Vec<Point>,
    step_size: f64,
    iterations: usize,
) -> Vec<Ascent> {
    let mut ascents: Vec<_> = starts.into_iter().map(Ascent::new).collect();
    let keep = |ascent: &mut Ascent| ascent.path.push(ascent.point.position.as_slice().into());
    ascents.iter_mut().for_each(keep);
    for _ in 0..iterations {
        let moving: Vec<_> = ascents.iter_mut().filter(|a| a.ending.is_none()).collect();
        let here = moving.iter().map(|ascent| &ascent.point);
        let positions = here.map(|here| &here.position + &here.gradient * step_size);
        let points = surface.points(positions.collect());
        for (ascent, point) in moving.into_iter().zip(points) {
            ascent.step_to(point);
            keep(ascent);
            if !ascent.point.is_finite() {
                ascent.ending.get_or_insert(Ending::Diverged);
            }
        }
    }
    for ascent in &mut ascents {
        let highest = ascent.trace.iter().copied().fold(f64::MIN, f64::max);
        if highest - ascent.point.value > 1e-9 * (1.0 + highest.abs()) {
            ascent.ending = Some(Ending::Diverged);
        }
    }
    ascents
}
