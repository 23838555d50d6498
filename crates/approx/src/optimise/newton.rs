//! Newton's method, with the Hessian's eigenvalues made positive and eight step lengths tried at
//! once (Nocedal and Wright 2006, section 3.4).
//!
//! The gain that it expects from a step does not depend on how the parameters are scaled, so it
//! also has the last word on whether another method has converged.

use credible_core::LANES;
use nalgebra::{DMatrix, DVector};

use super::{Ascent, Budget, Ending};
use crate::curvature::Curvature;
use crate::surface::{Point, Surface};

/// The multiples of Newton's step that are tried together; the full step comes first.
const LENGTHS: [f64; LANES] = [1.0, 4.0, 2.0, 0.5, 0.25, 0.06, 0.01, 0.001];
/// If none of them gains, they are tried again at these scales.
const RETREATS: [f64; 4] = [1.0, 1e-4, 1e-8, 1e-12];
/// A peak that is this many times narrower than its distance from zero is too thin for `f64` to
/// resolve: it is a spike that would go on rising.
const UNRESOLVABLE: f64 = 1e13;

/// Continues `ascent` until it ends afresh.
pub(crate) fn climb(surface: &mut Surface, ascent: &mut Ascent, budget: Budget) {
    ascent.ending = None;
    let mut was_quiet = false;
    for _ in 0..budget.iterations {
        match step(surface, ascent, budget.tolerance) {
            // The first quiet step may have been measured in a poor basis.
            Ok(quiet) if quiet && was_quiet => ascent.ending = Some(Ending::Converged),
            Ok(quiet) => was_quiet = quiet,
            Err(ending) => ascent.ending = Some(ending),
        }
        if ascent.ending.is_some() {
            return;
        }
    }
    ascent.ending = Some(Ending::OutOfIterations);
}

/// Takes one step, and says whether it expected to gain less than `tolerance`.
fn step(surface: &mut Surface, ascent: &mut Ascent, tolerance: f64) -> Result<bool, Ending> {
    let here = &ascent.point;
    let basis = match &ascent.curvature {
        Some(last) => last.basis.clone(),
        None => DMatrix::from_diagonal(&ascent.widths),
    };
    let curvature = Curvature::measure(surface, &here.position, basis).ok_or(Ending::Stalled)?;
    let curvature = &*ascent.curvature.insert(curvature);
    if curvature.sharpness.component_mul(&here.position).amax() > UNRESOLVABLE {
        return Err(Ending::Unbounded);
    }
    let whitened = curvature.basis.tr_mul(&here.gradient);
    let gain = 0.5 * whitened.norm_squared();
    let direction = &curvature.basis * whitened;
    if gain >= tolerance + here.noise() {
        let mut retreats = RETREATS.iter();
        let higher = retreats.find_map(|scale| search(surface, here, &(&direction * *scale), 0.0));
        let higher = higher.ok_or_else(|| ascent.dead_end(gain))?;
        ascent.step_to(higher);
        return Ok(false);
    }
    // At a saddle the gradient vanishes too, and the way on is where the objective curves up.
    let upward = curvature
        .upward
        .map(|k| curvature.basis.column(k).into_owned());
    if let Some(higher) = upward.and_then(|way| search(surface, here, &way, tolerance)) {
        ascent.step_to(higher);
        return Ok(false);
    }
    // The gain is now too small to see, but the full step still doubles the position's digits.
    let polished = surface.point(&here.position + direction);
    if polished.is_finite() && polished.value >= here.value - tolerance - here.noise() {
        ascent.step_to(polished);
    }
    Ok(true)
}

/// The highest of eight points along `direction`, if it gains more than `least`.
fn search(
    surface: &mut Surface,
    here: &Point,
    direction: &DVector<f64>,
    least: f64,
) -> Option<Point> {
    let positions = LENGTHS.map(|length| &here.position + direction * length);
    let points = surface.points(positions.into()).into_iter();
    points
        .filter(|point| point.is_finite() || point.value == f64::INFINITY)
        .max_by(|a, b| a.value.total_cmp(&b.value))
        .filter(|best| best.value > here.value + least + here.noise())
}
