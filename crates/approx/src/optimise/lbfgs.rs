//! L-BFGS with a line search for the weak Wolfe conditions (Nocedal and Wright 2006, chapters 3
//! and 7).
//!
//! A climber asks for one point at a time and never evaluates anything itself, so that eight of
//! them share each call of the evaluator, whatever stage of its line search each has reached.

use nalgebra::DVector;

use super::{Ascent, Budget, Ending, Memory};
use crate::curvature::relative_reach;
use crate::surface::{Point, Surface};

/// A step must gain this share of what the slope promises.
const SUFFICIENT_GAIN: f64 = 1e-4;
/// A step must leave at most this share of the slope.
const SUFFICIENT_BEND: f64 = 0.9;
/// The most points that one line search tries.
const TRIALS: usize = 40;
/// A first trial moves no coordinate by more than this multiple of its size, since a wild step
/// can land on a plateau where a constrained parameter has all but reached its bound.
const FIRST_REACH: f64 = 2.0;
/// So many steps in a row must expect no gain, since one of them may be badly scaled.
const QUIET_STEPS: usize = 3;

/// One L-BFGS climb.
pub(crate) struct Lbfgs {
    pub(crate) ascent: Ascent,
    pub(crate) memory: Memory,
    budget: Budget,
    line: Line,
    quiet_steps: usize,
    /// A coordinate that stays where it is.
    held: Option<usize>,
}

/// A line search in progress. The step sought is between `short` and `long`.
#[derive(Default)]
struct Line {
    direction: DVector<f64>,
    slope: f64,
    step: f64,
    short: Option<(f64, Point)>,
    long: Option<f64>,
    trials: usize,
}

impl Lbfgs {
    pub(crate) fn new(start: Point, budget: Budget) -> Self {
        let mut climber = Self {
            memory: Memory::new(start.position.len()),
            ascent: Ascent::new(start),
            budget,
            line: Line::default(),
            quiet_steps: 0,
            held: None,
        };
        climber.aim();
        climber
    }

    /// A climb that expects a peak of these `widths`, and may hold one coordinate still.
    pub(crate) fn within(
        widths: &DVector<f64>,
        held: Option<usize>,
        start: Point,
        budget: Budget,
    ) -> Self {
        let mut climber = Self {
            held,
            ..Self::new(start, budget)
        };
        if let Some(coordinate) = held {
            climber.ascent.point.gradient[coordinate] = 0.0;
        }
        climber.memory.diagonal = widths.component_mul(widths);
        climber.aim();
        climber
    }

    /// The position to evaluate next, unless the climb has ended.
    pub(crate) fn trial(&self) -> Option<DVector<f64>> {
        let next = || &self.ascent.point.position + &self.line.direction * self.line.step;
        self.ascent.ending.is_none().then(next)
    }

    /// Takes the evaluated trial, and says whether the climber moved.
    pub(crate) fn receive(&mut self, mut trial: Point) -> bool {
        if let Some(coordinate) = self.held {
            trial.gradient[coordinate] = 0.0;
        }
        let (line, here) = (&mut self.line, &self.ascent.point);
        if trial.value == f64::INFINITY {
            self.ascent.step_to(trial);
            return false;
        }
        let (gain, promise) = (trial.value - here.value, line.step * line.slope);
        if !trial.is_finite() || gain < SUFFICIENT_GAIN * promise {
            line.long = Some(line.step);
        } else if trial.gradient.dot(&line.direction) > SUFFICIENT_BEND * line.slope {
            line.short = Some((line.step, trial));
        } else {
            self.accept(trial);
            return true;
        }
        line.trials += 1;
        line.step = match (&line.short, line.long) {
            (Some((short, _)), Some(long)) => 0.5 * (short + long),
            (_, None) => 4.0 * line.step,
            // The top of the parabola through both ends, kept well inside the interval.
            (None, Some(long)) if gain.is_finite() => {
                long * (0.5 * promise / (promise - gain)).clamp(0.05, 0.5)
            }
            (None, Some(long)) => 0.1 * long,
        };
        let lost_in_noise = line.long.is_some() && line.step * line.slope <= here.noise();
        if line.trials < TRIALS && !lost_in_noise {
            return false;
        }
        if let Some((_, point)) = line.short.take() {
            self.accept(point);
            return true;
        }
        let ending = self.ascent.dead_end(0.5 * line.slope);
        if ending == Ending::Converged || self.memory.secants.is_empty() {
            self.ascent.ending = Some(ending);
        } else {
            self.memory.secants.clear();
            self.aim();
        }
        false
    }

    pub(crate) fn finish(mut self) -> Ascent {
        self.ascent.widths = self.memory.diagonal.map(f64::sqrt);
        self.ascent
    }

    fn accept(&mut self, point: Point) {
        let here = &self.ascent.point;
        let step = &point.position - &here.position;
        self.memory.remember(step, &here.gradient - &point.gradient);
        self.ascent.step_to(point);
        if self.ascent.ending.is_none() {
            self.aim();
        }
    }

    /// Starts the next line search, or ends the climb.
    fn aim(&mut self) {
        let here = &self.ascent.point;
        let direction = self.memory.times(here.gradient.clone());
        let slope = direction.dot(&here.gradient);
        let quiet = 0.5 * slope < self.budget.tolerance + here.noise();
        self.quiet_steps = if quiet { self.quiet_steps + 1 } else { 0 };
        if slope == 0.0 || self.quiet_steps >= QUIET_STEPS {
            self.ascent.ending = Some(Ending::Converged);
        } else if self.ascent.steps() >= self.budget.iterations {
            self.ascent.ending = Some(Ending::OutOfIterations);
        }
        let reach = relative_reach(direction.as_slice(), &here.position);
        self.line = Line {
            step: (FIRST_REACH / reach).min(1.0),
            direction,
            slope,
            ..Line::default()
        };
    }
}

/// Runs the climbers side by side to their ends. `moved` sees each after every step.
pub(crate) fn climb_together(
    surface: &mut Surface,
    climbers: &mut [Lbfgs],
    mut moved: impl FnMut(&mut Surface, usize, &mut Lbfgs),
) {
    loop {
        let trials = climbers.iter().enumerate();
        let (askers, positions): (Vec<_>, Vec<_>) = trials
            .filter_map(|(k, climber)| Some((k, climber.trial()?)))
            .unzip();
        if askers.is_empty() {
            return;
        }
        for (k, point) in askers.into_iter().zip(surface.points(positions)) {
            if climbers[k].receive(point) {
                moved(surface, k, &mut climbers[k]);
            }
        }
    }
}

/// Climbs from each start.
pub(crate) fn climb(surface: &mut Surface, starts: Vec<Point>, budget: Budget) -> Vec<Ascent> {
    let climbers = starts.into_iter().map(|start| Lbfgs::new(start, budget));
    let mut climbers: Vec<_> = climbers.collect();
    climb_together(surface, &mut climbers, |_, _, _| {});
    climbers.into_iter().map(Lbfgs::finish).collect()
}
