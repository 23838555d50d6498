//! The random-walk Metropolis transition (Metropolis and others 1953), with normal increments.

use credible_core::{Evaluator, LaneMask, Lanes, Stream};
use credible_math::Vector;
use rand::RngExt;

use crate::hamiltonian::{Point, draw_momentum};
use crate::kernel::{Kernel, State};

/// A random walk in each lane, whose increments are step × metric × standard normal.
#[derive(Clone, Debug)]
pub(crate) struct WalkKernel {
    state: State,
    proposal: Point,
    noise: Vec<Lanes>,
}

impl WalkKernel {
    pub(crate) fn new(positions: Vec<Lanes>) -> Self {
        let dimension = positions.len();
        let state = State::new(positions, Self::natural_step(dimension));
        Self {
            proposal: state.point.clone(),
            noise: vec![Lanes::ZERO; dimension],
            state,
        }
    }

    /// The positions that [`decide`](Self::decide) will judge.
    pub(super) fn proposal_mut(&mut self) -> &mut [Lanes] {
        &mut self.proposal.position
    }

    /// Accepts or rejects the proposal in each of the `active` lanes. `log_correction` is the log
    /// of the backward proposal density over the forward one (Hastings 1970).
    #[inline(always)]
    pub(super) fn decide<V: Vector>(
        &mut self,
        evaluator: &mut dyn Evaluator,
        streams: &mut [Stream],
        active: LaneMask,
        log_correction: V,
    ) {
        let mut uniform = Lanes::ONE;
        for lane in active.lanes() {
            uniform[lane] = streams[lane].random();
        }
        let state = &mut self.state;
        self.proposal.terms = evaluator.density(&self.proposal.position, active);
        let proposed = state.dynamics.log_density::<V>(&self.proposal.terms);
        let current = state.dynamics.log_density::<V>(&state.point.terms);
        let ratio = (proposed - current + log_correction).min(0.0).exp();
        let usable = proposed.abs().less_than(f64::INFINITY).mask() & ratio.at_least(0.0).mask();
        let probability = V::blend(usable, ratio, V::from(0.0));
        let accepted = active & V::load(&uniform).less_than(probability).mask();
        let accepted = state.admits(evaluator, &self.proposal, accepted);
        state.point.copy_lanes::<V>(&self.proposal, accepted);
        state.outcome.acceptance = probability.store();
        state.outcome.evaluations = Lanes::ONE;
    }
}

impl Kernel for WalkKernel {
    const USES_GRADIENT: bool = false;

    fn state(&self) -> &State {
        &self.state
    }

    fn state_mut(&mut self) -> &mut State {
        &mut self.state
    }

    /// From Gelman, Roberts and Gilks (1996, "Efficient Metropolis jumping rules").
    fn natural_step(dimension: usize) -> f64 {
        2.38 / (dimension.max(1) as f64).sqrt()
    }

    /// Falls from 0.44 in one dimension towards 0.234.
    fn natural_acceptance(dimension: usize) -> f64 {
        0.234 + 0.206 / dimension.max(1) as f64
    }

    #[inline(always)]
    fn advance_with<V: Vector>(
        &mut self,
        evaluator: &mut dyn Evaluator,
        streams: &mut [Stream],
        active: LaneMask,
    ) -> LaneMask {
        draw_momentum(&mut self.noise, streams, active);
        let (metric, proposal) = (&mut self.state.dynamics.metric, &mut self.proposal.position);
        metric.correlate::<V>(&self.noise, proposal);
        let step = V::load(&self.state.step);
        let origins = self.state.point.position.iter().zip(&metric.scales);
        for (slot, (origin, scale)) in proposal.iter_mut().zip(origins) {
            let stride = step * V::load(scale);
            *slot = stride.mul_add(V::load(slot), V::load(origin)).store();
        }
        self.decide(evaluator, streams, active, V::from(0.0));
        active
    }
}
