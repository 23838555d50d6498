//! The transition of plain Hamiltonian Monte Carlo (Duane and others 1987; Neal 2011): a
//! trajectory whose length is settled beforehand, and whose end is accepted or rejected.

use credible_core::{Evaluator, LaneMask, Lanes, Stream};
use credible_draws::Chain;
use credible_math::Vector;
use rand::RngExt;

use super::flight::{Flight, natural_step};
use super::leapfrog::set_lanes;
use super::no_u_turn::DEFAULT_DEPTH;
use crate::kernel::{Kernel, State};

/// How long a trajectory is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Length {
    /// Exactly this many steps.
    Steps(usize),
    /// Uniform between a half and one and a half times this time, so that no period can resonate.
    Time(f64),
}

/// HMC in each lane.
#[derive(Clone, Debug)]
pub(super) struct HmcKernel {
    state: State,
    flight: Flight,
    length: Length,
    depth_limit: usize,
    /// The steps of the trajectory under way, and the fall in log weight that it may end with.
    steps: Lanes,
    allowance: Lanes,
}

impl HmcKernel {
    pub(super) fn new(positions: Vec<Lanes>, length: Length) -> Self {
        let step = natural_step(positions.len());
        let state = State::new(positions, step);
        Self {
            flight: Flight::new(&state.point),
            state,
            length,
            depth_limit: usize::MAX,
            steps: Lanes::ZERO,
            allowance: Lanes::ZERO,
        }
    }

    fn plan(&mut self, lane: usize, stream: &mut Stream) {
        self.allowance[lane] = stream.sample(rand_distr::Exp1);
        self.steps[lane] = match self.length {
            Length::Steps(steps) => steps as f64,
            Length::Time(time) => {
                let steps = time * stream.random_range(0.5..1.5) / self.state.step[lane];
                let most = f64::from(1 << self.depth_limit.min(DEFAULT_DEPTH));
                if steps > most {
                    let outcome = &mut self.state.outcome;
                    outcome.truncated = outcome.truncated | LaneMask::only(lane);
                }
                steps.round().clamp(1.0, most)
            }
        };
    }
}

impl Kernel for HmcKernel {
    const USES_GRADIENT: bool = true;

    fn state(&self) -> &State {
        &self.state
    }

    fn state_mut(&mut self) -> &mut State {
        &mut self.state
    }

    fn natural_step(dimension: usize) -> f64 {
        natural_step(dimension)
    }

    fn natural_acceptance(_: usize) -> f64 {
        0.8
    }

    fn limit_depth(&mut self, depth: usize) {
        self.depth_limit = depth;
    }

    fn record(&self, lane: usize, chain: &mut Chain) {
        self.flight.record(&self.state, lane, chain);
    }

    #[inline(always)]
    fn advance_with<V: Vector>(
        &mut self,
        evaluator: &mut dyn Evaluator,
        streams: &mut [Stream],
        active: LaneMask,
    ) -> LaneMask {
        let waiting = active & !self.flight.lanes;
        self.flight.launch::<V>(&mut self.state, streams, waiting);
        for lane in waiting.lanes() {
            self.plan(lane, &mut streams[lane]);
        }
        loop {
            let energy = self.flight.step::<V>(&mut self.state, evaluator);
            let sound = (self.flight).sound(&mut self.state, energy, self.flight.lanes);
            let taken = V::load(&self.state.outcome.evaluations);
            let arrived = sound & taken.at_least(V::load(&self.steps)).mask();
            let ended = arrived | (self.flight.lanes & !sound);
            if !ended.any() {
                continue;
            }
            let error = energy - V::load(&self.flight.initial_energy);
            let accepted = arrived & error.less_than(V::load(&self.allowance)).mask();
            let probability = (-error).min(0.0).exp();
            set_lanes(&mut self.state.outcome.acceptance, probability, arrived);
            set_lanes(&mut self.flight.chosen_energy, energy, accepted);
            (self.state.point).copy_lanes::<V>(&self.flight.front, accepted);
            self.flight.land(ended);
            return ended;
        }
    }
}
