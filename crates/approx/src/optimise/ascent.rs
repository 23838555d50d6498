//! The record of one climb, whichever method takes its steps.

use nalgebra::DVector;

use crate::curvature::Curvature;
use crate::surface::Point;

/// No parameter is this large; a coordinate that gets here is running off.
const OUT_OF_SIGHT: f64 = 1e50;
/// No log density is this large.
const ABSURD: f64 = 1e15;
/// A slope that grows by this factor on the way up belongs to a spike, not to a peak.
const SPIKE: f64 = 1e5;
/// The sizes of x at which eˣ or its square leaves the range of `f64`.
const OVERFLOW: std::ops::Range<f64> = 350.0..750.0;
/// A climb that can go no further has arrived if it expected to gain less than this.
const NEGLIGIBLE_GAIN: f64 = 1e-6;

/// Why a climb ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Converged,
    Unbounded,
    Stalled,
    OutOfIterations,
    Diverged,
}

/// When to stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) iterations: usize,
    /// The gain in the objective that is not worth another step.
    pub(crate) tolerance: f64,
}

/// One climb so far.
#[derive(Clone, Debug)]
pub(crate) struct Ascent {
    pub(crate) point: Point,
    pub(crate) ending: Option<Ending>,
    /// The value at the start and after each step.
    pub(crate) trace: Vec<f64>,
    /// The positions behind the trace, which only gradient ascent keeps.
    pub(crate) path: Vec<Vec<f64>>,
    /// A guess at the peak's width along each coordinate.
    pub(crate) widths: DVector<f64>,
    /// What Newton's method last measured.
    pub(crate) curvature: Option<Curvature>,
    /// The coordinates whose maximum lies at infinity.
    pub(crate) boundary: Vec<usize>,
    gentlest: f64,
    steepening: f64,
}

impl Ascent {
    pub(crate) fn new(start: Point) -> Self {
        Self {
            ending: None,
            trace: vec![start.value],
            path: Vec::new(),
            widths: DVector::repeat(start.position.len(), 1.0),
            curvature: None,
            boundary: Vec::new(),
            gentlest: start.gradient.amax().max(1.0),
            steepening: 1.0,
            point: start,
        }
    }

    pub(crate) fn steps(&self) -> usize {
        self.trace.len() - 1
    }

    pub(crate) fn has_converged(&self) -> bool {
        self.ending == Some(Ending::Converged)
    }

    pub(crate) fn step_to(&mut self, point: Point) {
        let slope = point.gradient.amax().max(1.0);
        self.gentlest = self.gentlest.min(slope);
        self.steepening = self.steepening.max(slope / self.gentlest);
        if point.value > ABSURD || point.position.amax() > OUT_OF_SIGHT {
            self.ending = Some(Ending::Unbounded);
        }
        self.trace.push(point.value);
        self.point = point;
    }

    /// How a climb ends that expected to `gain` this much, but found no higher point.
    pub(crate) fn dead_end(&self, gain: f64) -> Ending {
        if gain < NEGLIGIBLE_GAIN + 1e3 * self.point.noise() {
            Ending::Converged
        } else {
            Ending::Stalled
        }
    }

    /// Whether the climb behaved as on an unbounded objective, which a maximum would disprove.
    pub(crate) fn looks_unbounded(&self) -> bool {
        let mut coordinates = self.point.position.iter().zip(&self.point.gradient);
        self.steepening > SPIKE
            || coordinates.any(|(x, slope)| OVERFLOW.contains(&x.abs()) && x * slope > 1.0)
    }

    /// The coordinate that runs off on an unbounded objective. A scale that collapses is at −30 or
    /// so on the log scale, and pulls outwards more gently than the locations that it pins down.
    pub(crate) fn runaway(&self) -> usize {
        let Point {
            position, gradient, ..
        } = &self.point;
        let pinned = |j: usize| {
            let sharpness = self.curvature.as_ref().map_or(0.0, |c| c.sharpness[j]);
            gradient[j].abs().max(sharpness) > SPIKE
        };
        let reach = |j: usize| {
            let pull = gradient[j].abs().clamp(1e-3, 1.0);
            if pinned(j) {
                0.0
            } else {
                position[j].abs() * pull
            }
        };
        DVector::from_fn(position.len(), |j, _| reach(j)).imax()
    }
}
