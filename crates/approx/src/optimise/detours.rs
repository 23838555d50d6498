//! Further climbs for a mixture, which set out from its best point so far.
//!
//! Its highest points often have a rate or a scale near zero, or a tiny component on an outlier.
//! Random starts seldom lead there, so each coordinate in turn is moved and held while the others
//! follow, and is then let go.

use super::lbfgs::{Lbfgs, climb_together};
use super::{Ascent, Budget};
use crate::surface::Surface;

/// The moves of the held coordinate, usually a logarithm. It is free after the last of them.
const ROUTES: [&[f64]; 4] = [
    // Straight to a boundary.
    &[-6.0],
    // To the outliers on either side.
    &[-1.0, 0.0],
    &[1.0, 0.0],
    // A shrinking component stays on top of an observation only if it shrinks by stages.
    &[-2.0; 5],
];
/// The other coordinates need only follow roughly.
const FOLLOWING: Budget = Budget {
    iterations: 25,
    tolerance: 1e-3,
};
/// The most coordinates that are moved.
const MOST_MOVED: usize = 64;

/// The climbs at the ends of all the routes from `best`.
pub(super) fn climb(surface: &mut Surface, best: &Ascent, budget: Budget) -> Vec<Ascent> {
    ROUTES
        .iter()
        .flat_map(|route| follow(surface, best, route, budget))
        .collect()
}

fn follow(surface: &mut Surface, best: &Ascent, route: &[f64], budget: Budget) -> Vec<Ascent> {
    let mut widths = best.widths.map(|width| width.min(1.0));
    let moved = 0..widths.len().min(MOST_MOVED);
    let mut reached: Vec<_> = moved
        .map(|j| (j, Ascent::new(best.point.clone())))
        .collect();
    for (stage, stride) in route.iter().enumerate() {
        // If the coordinate is a log scale, the peak narrows with it.
        widths *= stride.min(0.0).exp();
        let (coordinates, positions): (Vec<_>, Vec<_>) = (reached.into_iter())
            .map(|(j, mut ascent)| {
                ascent.point.position[j] += stride;
                (j, ascent.point.position)
            })
            .unzip();
        let climber = |j, start| match stage + 1 < route.len() {
            true => Lbfgs::within(&widths, Some(j), start, FOLLOWING),
            false => Lbfgs::within(&widths, None, start, budget),
        };
        let starts = coordinates.into_iter().zip(surface.points(positions));
        let (coordinates, mut climbers): (Vec<_>, Vec<_>) = starts
            .filter(|(_, start)| start.is_finite())
            .map(|(j, start)| (j, climber(j, start)))
            .unzip();
        climb_together(surface, &mut climbers, |_, _, _| {});
        reached = coordinates
            .into_iter()
            .zip(climbers.into_iter().map(Lbfgs::finish))
            .collect();
    }
    reached.into_iter().map(|(_, ascent)| ascent).collect()
}
