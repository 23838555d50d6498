//! Rough tuning that follows each chain on its way from a poor start, where scales may change by
//! many powers of ten within a few iterations.

use credible_core::{LANES, LaneMask, Lanes};

use super::round::Round;
use super::step::rescale;
use crate::kernel::{Kernel, State};
use crate::run::{LaneChains, Monitor};

/// The most that one iteration changes a scale by.
const LARGEST_CHANGE: f64 = 8.0;

/// Scales stay within this factor of 1, so that their squares are finite.
pub(super) const SCALE_RANGE: f64 = 1e100;

/// A walk along one coordinate aims at this acceptance rate, which a step of this many standard
/// deviations gives. It is well below the half that a slope accepts, so steps grow on a slope.
const COORDINATE_ACCEPTANCE: f64 = 0.3;
const COORDINATE_STEP: f64 = 4.0;

/// Climbs for one round of `length` transitions, after this many `earlier` ones. Returns `None` if
/// the run was stopped.
pub(super) fn climb<K: Kernel>(
    chains: &mut LaneChains<K>,
    monitor: &mut Monitor,
    earlier: usize,
    length: usize,
) -> Option<Round> {
    // Short trajectories are enough to go uphill, and cannot overshoot by much.
    chains.kernel.limit_depth((3 + earlier / 2).min(6));
    let mut climb = Climb::begin(&mut chains.kernel);
    let round = Round::run(chains, monitor, length, true, |state, lanes| {
        climb.update(state, lanes)
    })?;
    climb.end(&mut chains.kernel);
    Some(round)
}

/// Tunes a diagonal metric and a step in each lane, from that lane's latest moves alone.
#[derive(Clone, Debug)]
pub(super) enum Climb {
    Secant(Secant),
    Coordinates(Coordinates),
}

impl Climb {
    /// Takes over a refreshed kernel whose metric is diagonal.
    pub(super) fn begin<K: Kernel>(kernel: &mut K) -> Self {
        let state = kernel.state_mut();
        match K::USES_GRADIENT {
            true => Self::Secant(Secant::new(state)),
            false => Self::Coordinates(Coordinates::new(state)),
        }
    }

    /// Learns from the transitions that have just ended in `lanes`.
    pub(super) fn update(&mut self, state: &mut State, lanes: LaneMask) {
        match self {
            Self::Secant(secant) => lanes.lanes().for_each(|lane| secant.update(state, lane)),
            Self::Coordinates(coordinates) => coordinates.update(state, lanes),
        }
    }

    /// Leaves the kernel with what was learnt.
    pub(super) fn end<K: Kernel>(self, kernel: &mut K) {
        if let Self::Coordinates(coordinates) = self {
            *kernel.step_mut() = Lanes::splat(K::natural_step(coordinates.scales.len()));
            kernel.state_mut().dynamics.metric.scales = coordinates.scales;
        }
    }
}

/// Shrinks the unit scale of each coordinate whose gradient is steep, as a first guess.
pub(super) fn guess_scales(state: &mut State) {
    let scales = &mut state.dynamics.metric.scales;
    for (scale, force) in scales.iter_mut().zip(&mut state.point.force) {
        for lane in 0..LANES {
            let factor = force[lane].abs().max(1.0).sqrt().recip();
            scale[lane] *= factor;
            force[lane] *= factor;
        }
    }
}

/// Moves each scale towards the curvature that the last move met: |Δx / Δgradient|^½.
#[derive(Clone, Debug)]
pub(super) struct Secant {
    position: Vec<Lanes>,
    force: Vec<Lanes>,
    /// How many transitions in a row have accepted nothing.
    failures: [i32; LANES],
}

impl Secant {
    fn new(state: &State) -> Self {
        Self {
            position: state.point.position.clone(),
            force: state.point.force.clone(),
            failures: [0; LANES],
        }
    }

    fn update(&mut self, state: &mut State, lane: usize) {
        let acceptance = state.outcome.acceptance[lane];
        let factor = if acceptance < 0.01 {
            self.failures[lane] += 1;
            0.4_f64.powi(self.failures[lane])
        } else {
            self.failures[lane] = 0;
            let eager = if acceptance > 0.99 { 1.3 } else { 1.0 };
            eager * (acceptance - 0.7).exp()
        };
        rescale(&mut state.step[lane], factor);

        let point = &mut state.point;
        let mut pairs = point.position.iter().zip(&self.position);
        if pairs.all(|(now, before)| now[lane] == before[lane]) {
            return;
        }
        for (j, scale) in state.dynamics.metric.scales.iter_mut().enumerate() {
            let (position, force) = (point.position[j][lane], &mut point.force[j][lane]);
            let moved = (position - self.position[j][lane]).abs() / scale[lane];
            let ratio = moved / (*force - self.force[j][lane]).abs();
            // A quarter of the way, in logarithms. A move lost to rounding calls for a longer one.
            let factor = match moved > 0.0 && !ratio.is_nan() {
                true => ratio.sqrt().sqrt().sqrt(),
                false => LARGEST_CHANGE,
            };
            let factor = factor.clamp(1.0 / LARGEST_CHANGE, LARGEST_CHANGE);
            let new_scale = (scale[lane] * factor).clamp(1.0 / SCALE_RANGE, SCALE_RANGE);
            *force *= new_scale / scale[lane];
            scale[lane] = new_scale;
            (self.position[j][lane], self.force[j][lane]) = (position, *force);
        }
    }
}

/// Without a gradient: walks along one coordinate at a time, and tunes its scale by acceptance.
#[derive(Clone, Debug)]
pub(super) struct Coordinates {
    scales: Vec<Lanes>,
    /// How many moves in a row were too long (negative) or too short.
    streaks: Vec<Lanes>,
    current: usize,
}

impl Coordinates {
    fn new(state: &mut State) -> Self {
        let scales = state.dynamics.metric.scales.clone();
        state.dynamics.metric.scales[1..].fill(Lanes::ZERO);
        state.step = Lanes::splat(COORDINATE_STEP);
        Self {
            streaks: vec![Lanes::ZERO; scales.len()],
            scales,
            current: 0,
        }
    }

    fn update(&mut self, state: &mut State, lanes: LaneMask) {
        let (scale, streak) = (
            &mut self.scales[self.current],
            &mut self.streaks[self.current],
        );
        for lane in lanes.lanes() {
            let error = state.outcome.acceptance[lane] - COORDINATE_ACCEPTANCE;
            let same_way = (error > 0.0) == (streak[lane] > 0.0);
            streak[lane] = error.signum() + if same_way { streak[lane] } else { 0.0 };
            let gain = (0.3 * streak[lane].abs()).min(3.0);
            rescale(&mut scale[lane], (gain * error).exp());
        }
        let live = &mut state.dynamics.metric.scales;
        live[self.current] = Lanes::ZERO;
        self.current = (self.current + 1) % live.len();
        live[self.current] = self.scales[self.current];
    }
}
