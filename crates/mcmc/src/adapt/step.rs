//! Tuning a step to an acceptance rate, by stochastic approximation (Robbins and Monro 1951).
//!
//! The gain falls only when the error changes sign (Kesten 1958), so a step that starts far off
//! gets there at a steady pace.

use credible_core::{LANES, LaneMask, Lanes};

/// Near the target rate a, acceptance falls by about this × a(1 − a) per unit of log step.
const SLOPE: f64 = 2.5;

/// How many iterations a fresh step is trusted as much as.
const FIRST_TRUST: f64 = 2.0;

/// Steps stay within this factor of 1, even on a density that accepts everything or nothing.
const STEP_RANGE: f64 = 1e100;

/// Multiplies a step by `factor`.
pub(super) fn rescale(step: &mut f64, factor: f64) {
    *step = (*step * factor).clamp(1.0 / STEP_RANGE, STEP_RANGE);
}

/// Tunes a step in each lane.
#[derive(Clone, Debug)]
pub(crate) struct StepTuner {
    target: f64,
    trust: Lanes,
    too_small: [bool; LANES],
}

impl StepTuner {
    /// A tuner that aims at the acceptance rate `target`. Make a new one when the metric changes.
    pub(crate) fn new(target: f64) -> Self {
        Self {
            target,
            trust: Lanes::splat(FIRST_TRUST),
            too_small: [false; LANES],
        }
    }

    /// Starts from steps that are as good as this many iterations would make them.
    pub(crate) fn trusting(mut self, iterations: f64) -> Self {
        self.trust = Lanes::splat(iterations);
        self
    }

    /// Moves the step of each of `lanes` by that lane's own acceptance.
    pub(crate) fn update(&mut self, step: &mut Lanes, acceptance: &Lanes, lanes: LaneMask) {
        for lane in lanes.lanes() {
            rescale(&mut step[lane], self.factor(lane, acceptance[lane]));
        }
    }

    /// Moves one step, which all lanes share, by the acceptance of each of `lanes`.
    pub(crate) fn update_shared(&mut self, step: &mut Lanes, acceptance: &Lanes, lanes: LaneMask) {
        for lane in lanes.lanes() {
            rescale(&mut step[0], self.factor(0, acceptance[lane]));
        }
        *step = Lanes::splat(step[0]);
    }

    fn factor(&mut self, lane: usize, acceptance: f64) -> f64 {
        let error = acceptance - self.target;
        let slope = SLOPE * self.target * (1.0 - self.target);
        let change = error / (slope * self.trust[lane]);
        if (error > 0.0) != self.too_small[lane] {
            self.too_small[lane] = error > 0.0;
            // The sign changes about every other iteration.
            self.trust[lane] += 2.0;
        }
        change.clamp(-1.0, 1.0).exp()
    }
}
