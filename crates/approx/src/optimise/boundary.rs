//! Maxima on the boundary, such as a rate of exactly zero.
//!
//! The boundary is at infinity in unconstrained coordinates, and the objective levels off towards
//! it. It does so whether the boundary is a maximum or a minimum, so a climb that ends on such a
//! plateau has to look back inwards.

use credible_core::LANES;

use super::Ascent;
use crate::surface::{Point, Surface};

/// A coordinate may be on a plateau if the peak is wider than this along it.
const WIDE: f64 = 10.0;
/// The multiples of such a coordinate that are tried; the first is outwards.
const MULTIPLES: [f64; LANES] = [1.25, 0.75, 0.5, 0.25, 0.12, 0.06, 0.03, 0.0];
/// A change in the objective that matters.
const VISIBLE: f64 = 1e-7;

/// Marks the coordinates whose maximum is on the boundary, or returns a higher point.
pub(crate) fn inspect(surface: &mut Surface, ascent: &mut Ascent) -> Option<Point> {
    let (here, basis) = (&ascent.point, &ascent.curvature.as_ref()?.basis);
    let wide: Vec<_> = (0..basis.nrows())
        .filter(|&j| basis.row(j).norm() > WIDE)
        .collect();
    // Some boundaries are reached only by several coordinates together.
    let together = (wide.len() > 1).then_some(wide.as_slice());
    let visible = VISIBLE + 1e3 * here.noise();
    ascent.boundary.clear();
    for group in wide.chunks(1).chain(together) {
        let positions = MULTIPLES.map(|multiple| {
            let mut position = here.position.clone();
            group.iter().for_each(|&j| position[j] *= multiple);
            position
        });
        let points = surface.points(positions.into());
        let falls = |point: &Point| point.value.is_nan() || point.value < here.value - visible;
        let levels_off = !falls(&points[0]) && points[1..].iter().any(falls);
        if levels_off && (group.len() == 1 || ascent.boundary.is_empty()) {
            ascent.boundary.extend(group);
        }
        let usable = points.into_iter().filter(Point::is_finite);
        let highest = usable.max_by(|a, b| a.value.total_cmp(&b.value));
        if let Some(higher) = highest.filter(|point| point.value > here.value + visible) {
            return Some(higher);
        }
    }
    None
}
