//! Checking a target's gradient against finite differences.

use std::fmt;

use credible_math::{LANES, LaneMask, Lanes};

use crate::{Evaluator, Target, TargetError, Terms};

/// The relative disagreement that is always allowed.
const TOLERANCE: f64 = 1e-6;

/// The first steps of the differences, relative to the coordinate's size. A short one serves a
/// steep density, and a long one a density whose rounding errors are large.
const FIRST_STEPS: [f64; 4] = [1e-1, 1e-3, 1e-6, 1e-10];

/// One partial derivative, computed in two ways.
#[derive(Clone, Debug, PartialEq)]
pub struct Partial {
    /// The name of the coordinate.
    pub name: String,
    /// What the target says.
    pub claimed: f64,
    /// What finite differences of its density say.
    pub numerical: f64,
    /// The estimated error of the finite differences.
    pub numerical_error: f64,
}

impl Partial {
    /// Whether the two agree, to six digits or to the accuracy of the differences.
    pub fn agrees(&self) -> bool {
        let allowed = TOLERANCE * self.numerical.abs() + 4.0 * self.numerical_error;
        allowed.is_finite() && (self.claimed - self.numerical).abs() <= allowed
    }
}

/// The result of [`check_gradient`]. Printing it lists the derivatives that disagree.
#[derive(Clone, Debug, PartialEq)]
pub struct GradientCheck {
    /// Every partial derivative, in the order of the coordinates.
    pub partials: Vec<Partial>,
}

impl GradientCheck {
    /// Whether every partial derivative agrees.
    pub fn passed(&self) -> bool {
        self.partials.iter().all(Partial::agrees)
    }
}

impl fmt::Display for GradientCheck {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.passed() {
            return write!(formatter, "The gradient agrees with finite differences.");
        }
        write!(formatter, "The gradient disagrees with finite differences:")?;
        for partial in self.partials.iter().filter(|partial| !partial.agrees()) {
            let Partial {
                name,
                claimed,
                numerical,
                numerical_error,
            } = partial;
            write!(
                formatter,
                "\n  {name}: {claimed:e}, not {numerical:e} ± {numerical_error:.0e}"
            )?;
        }
        Ok(())
    }
}

/// Compares the gradient of the log posterior at `position` with extrapolated central differences.
///
/// # Errors
/// If the target has no gradient, or `position` has the wrong length.
pub fn check_gradient(
    target: &(impl Target + ?Sized),
    position: &[f64],
) -> Result<GradientCheck, TargetError> {
    if !target.has_gradient() {
        return Err(TargetError::NoGradient);
    }
    let (expected, given) = (target.dimension(), position.len());
    if expected != given {
        return Err(TargetError::WrongDimension { expected, given });
    }
    let mut evaluator = target.evaluator();
    let mut positions = Lanes::splat_vector(position);
    let mut gradient = positions.clone();
    evaluator.gradient(
        &positions,
        &Terms::POSTERIOR,
        LaneMask::only(0),
        &mut gradient,
    );

    let partials = gradient.iter().enumerate().map(|(coordinate, claimed)| {
        let size = position[coordinate].abs().max(1.0);
        let (numerical, numerical_error) = FIRST_STEPS
            .map(|step| differentiate(&mut *evaluator, &mut positions, coordinate, step * size))
            .into_iter()
            .filter(|(_, error)| error.is_finite())
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((f64::NAN, f64::NAN));
        let name = target.coordinate_name(coordinate);
        Partial {
            name,
            claimed: claimed[0],
            numerical,
            numerical_error,
        }
    });
    Ok(GradientCheck {
        partials: partials.collect(),
    })
}

/// Richardson's extrapolation of central differences at four halving steps, with its error.
fn differentiate(
    evaluator: &mut dyn Evaluator,
    positions: &mut [Lanes],
    coordinate: usize,
    first_step: f64,
) -> (f64, f64) {
    const STEPS: usize = LANES / 2;
    let centre = positions[coordinate];
    let moved = Lanes::from_fn(|lane| {
        let direction = if lane < STEPS { 1.0 } else { -1.0 };
        centre[lane] + direction * first_step / f64::from(1 << (lane % STEPS))
    });
    positions[coordinate] = moved;
    let terms = evaluator.density(positions, LaneMask::ALL);
    positions[coordinate] = centre;

    let density = terms.weighted(&Terms::POSTERIOR);
    let width = |k: usize| moved[k] - moved[k + STEPS];
    let mut slopes: [f64; STEPS] =
        std::array::from_fn(|k| (density[k] - density[k + STEPS]) / width(k));
    for order in 1..STEPS {
        let gain = 4_f64.powi(order as i32) - 1.0;
        for k in 0..STEPS - order {
            slopes[k] = slopes[k + 1] + (slopes[k + 1] - slopes[k]) / gain;
        }
    }
    let size = terms.prior[0].abs() + terms.jacobian[0].abs() + terms.likelihood[0].abs();
    let rounding = 16.0 * f64::EPSILON * size / width(STEPS - 1);
    (slopes[0], (slopes[0] - slopes[1]).abs() + rounding)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LogDensity;

    fn check(slip: f64) -> GradientCheck {
        let target = LogDensity::with_gradient(2, |x, gradient| {
            gradient[0] = -1e4 * (1e4 * x[0]).sin();
            gradient[1] = -x[1].exp() * slip;
            (1e4 * x[0]).cos() - x[1].exp()
        });
        check_gradient(&target.names(["steep", "gentle"]), &[0.1, 0.5]).unwrap()
    }

    #[test]
    fn a_right_gradient_passes_at_any_scale() {
        assert!(check(1.0).passed(), "{}", check(1.0));
    }

    #[test]
    fn a_small_slip_is_named() {
        let report = check(1.0001).to_string();
        assert!(
            report.contains("gentle") && !report.contains("steep"),
            "{report}"
        );
    }
}
