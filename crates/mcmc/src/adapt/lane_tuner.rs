//! Warm-up for lanes that sample different distributions, such as temperatures.

use credible_core::{Evaluator, LaneMask, Lanes};

use super::climb::{Climb, guess_scales};
use super::{StepTuner, Window};
use crate::kernel::{Kernel, Outcome};
use crate::metric::{Geometry, Metric, MetricKind};

/// Above this dimension, a matrix for each lane costs more than it is likely to save.
const LARGEST_CORRELATED: usize = 40;

/// The shares of the warm-up at which the rough tuning ends, and then each window of draws. What
/// is left tunes the step alone.
const MILESTONES: [f64; 4] = [0.15, 0.25, 0.45, 0.8];

/// The most draws of each lane that a window keeps.
const MOST_ROWS: usize = 1000;

/// Tunes each lane's step and metric from that lane's own draws.
#[derive(Clone, Debug)]
pub(crate) struct LaneTuner {
    iterations: usize,
    done: usize,
    acceptance: f64,
    climb: Option<Climb>,
    steps: StepTuner,
    window: Window,
    geometries: Vec<Geometry>,
}

impl LaneTuner {
    /// A tuner for this many transitions of a kernel whose metric is diagonal.
    pub(crate) fn new<K: Kernel>(kernel: &K, iterations: usize) -> Self {
        let dimension = kernel.position().len();
        let acceptance = K::natural_acceptance(dimension);
        Self {
            iterations: if dimension == 0 { 0 } else { iterations },
            done: 0,
            acceptance,
            climb: None,
            steps: StepTuner::new(acceptance),
            window: Window::new(dimension),
            geometries: Vec::new(),
        }
    }

    /// Learns from a transition of all the `active` lanes, and leaves the kernel refreshed. Once
    /// the warm-up is over, it does nothing.
    pub(crate) fn update<K: Kernel>(
        &mut self,
        kernel: &mut K,
        evaluator: &mut dyn Evaluator,
        outcome: &Outcome,
        active: LaneMask,
    ) {
        if self.done == self.iterations {
            return;
        }
        self.done += 1;
        let ends = MILESTONES.map(|share| (share * self.iterations as f64) as usize);
        if self.done == 1 && ends[0] > 1 {
            guess_scales(kernel.state_mut());
            kernel.limit_depth(5);
            self.climb = Some(Climb::begin(kernel));
        } else if let Some(climb) = &mut self.climb {
            climb.update(kernel.state_mut(), active);
            if let Some(climb) = self.climb.take_if(|_| self.done == ends[0]) {
                climb.end(kernel);
                kernel.limit_depth(usize::MAX);
            }
        } else {
            (self.steps).update(kernel.step_mut(), &outcome.acceptance, active);
            let stride = (ends[3] - ends[2]).div_ceil(MOST_ROWS).max(1);
            if self.done <= ends[3] && self.done.is_multiple_of(stride) {
                self.window.push(kernel.position(), active);
            }
            if ends[1..].contains(&self.done) {
                self.fit_metrics(kernel, evaluator, active);
            }
        }
    }

    fn fit_metrics<K: Kernel>(
        &mut self,
        kernel: &mut K,
        evaluator: &mut dyn Evaluator,
        active: LaneMask,
    ) {
        let dimension = kernel.position().len();
        let mut window = std::mem::replace(&mut self.window, Window::new(dimension));
        let dynamics = &kernel.state().dynamics;
        if K::USES_GRADIENT {
            window.add_gradients(evaluator, &dynamics.weights);
        }
        for lane in self.geometries.len()..credible_core::LANES {
            let scales = dynamics.metric.scales.iter().map(|scale| scale[lane]);
            self.geometries.push(Geometry::diagonal(scales.collect()));
        }
        let kind = match dimension <= LARGEST_CORRELATED {
            true => MetricKind::Automatic,
            false => MetricKind::Diagonal,
        };
        let natural = Lanes::splat(K::natural_step(dimension));
        for lane in active.lanes() {
            if let Some(geometry) = window.spread(LaneMask::only(lane)).geometry(kind) {
                self.geometries[lane] = geometry;
                let step = &mut kernel.step_mut()[lane];
                *step = (*step * natural[lane]).sqrt();
            }
        }
        kernel.set_metric(Metric::per_lane(&self.geometries));
        kernel.refresh(evaluator, active);
        self.steps = StepTuner::new(self.acceptance);
    }
}
