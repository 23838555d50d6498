//! The trajectories that are under way: what HMC and NUTS have in common.

use credible_core::{Evaluator, LaneMask, Lanes, Stream};
use credible_draws::{Chain, Statistic};
use credible_math::Vector;

use super::leapfrog::{Point, draw_momentum, set_lanes};
use crate::kernel::State;

/// A trajectory has diverged once its energy has risen by this much.
const DIVERGENT_ENERGY: f64 = 1000.0;

/// The step at which a standard normal target accepts about four moves in five. The power is that
/// of Beskos and others (2013, "Optimal tuning of the hybrid Monte Carlo algorithm").
pub(super) fn natural_step(dimension: usize) -> f64 {
    1.5 / (dimension as f64 + 1.0).powf(0.25)
}

/// The moving end of a trajectory in each of `lanes`.
#[derive(Clone, Debug)]
pub(super) struct Flight {
    pub(super) lanes: LaneMask,
    pub(super) front: Point,
    pub(super) momentum: Vec<Lanes>,
    /// The step, negative while time runs backwards.
    pub(super) stride: Lanes,
    pub(super) initial_energy: Lanes,
    /// The energy at the point that the chain would move to now.
    pub(super) chosen_energy: Lanes,
}

impl Flight {
    pub(super) fn new(point: &Point) -> Self {
        Self {
            lanes: LaneMask::NONE,
            front: point.clone(),
            momentum: vec![Lanes::ZERO; point.position.len()],
            stride: Lanes::ZERO,
            initial_energy: Lanes::ZERO,
            chosen_energy: Lanes::ZERO,
        }
    }

    /// Sets off from the chains' points in `lanes`, with fresh momenta and a blank outcome.
    #[inline(always)]
    pub(super) fn launch<V: Vector>(
        &mut self,
        state: &mut State,
        streams: &mut [Stream],
        lanes: LaneMask,
    ) {
        let kinetic = draw_momentum(&mut self.momentum, streams, lanes);
        self.lanes = self.lanes | lanes;
        self.front.copy_lanes::<V>(&state.point, lanes);
        let energy = V::load(&kinetic) - state.dynamics.log_density::<V>(&state.point.terms);
        set_lanes(&mut self.initial_energy, energy, lanes);
        set_lanes(&mut self.chosen_energy, energy, lanes);
        set_lanes(&mut self.stride, V::load(&state.step), lanes);
        let outcome = &mut state.outcome;
        set_lanes(&mut outcome.acceptance, V::from(0.0), lanes);
        set_lanes(&mut outcome.evaluations, V::from(0.0), lanes);
        outcome.divergent = outcome.divergent & !lanes;
        outcome.truncated = outcome.truncated & !lanes;
    }

    /// Takes a leapfrog step, and returns the energy.
    #[inline(always)]
    pub(super) fn step<V: Vector>(
        &mut self,
        state: &mut State,
        evaluator: &mut dyn Evaluator,
    ) -> V {
        let evaluations = &mut state.outcome.evaluations;
        set_lanes(evaluations, V::load(evaluations) + 1.0, self.lanes);
        let (front, momentum) = (&mut self.front, &mut self.momentum);
        let stride = V::load(&self.stride);
        (state.dynamics).leapfrog(evaluator, front, momentum, stride, self.lanes)
    }

    /// Notes which of `lanes` have diverged at this `energy`, and returns the others.
    #[inline(always)]
    pub(super) fn sound<V: Vector>(
        &self,
        state: &mut State,
        energy: V,
        lanes: LaneMask,
    ) -> LaneMask {
        let error = energy - V::load(&self.initial_energy);
        let finite = error.greater_than(f64::NEG_INFINITY).mask();
        let sound = lanes & finite & error.less_than(DIVERGENT_ENERGY).mask();
        state.outcome.divergent = state.outcome.divergent | (lanes & !sound);
        sound
    }

    /// Ends the trajectories of `lanes`. Left to coast, they would reach numbers that are slow to
    /// compute with.
    #[inline(always)]
    pub(super) fn land(&mut self, lanes: LaneMask) {
        self.lanes = self.lanes & !lanes;
        self.stride = Lanes::from_fn(|lane| match lanes.contains(lane) {
            true => 0.0,
            false => self.stride[lane],
        });
    }

    /// Records the draw that `lane` has just made.
    #[inline]
    pub(super) fn record(&self, state: &State, lane: usize, chain: &mut Chain) {
        let outcome = &state.outcome;
        state.record(lane, chain);
        chain.record(Statistic::Divergent, outcome.divergent.contains(lane));
        chain.record(Statistic::HitMaximumDepth, outcome.truncated.contains(lane));
        chain.record(Statistic::Gradients, outcome.evaluations[lane]);
        chain.record(Statistic::Energy, self.chosen_energy[lane]);
    }
}
