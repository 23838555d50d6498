//! What every Markov transition in lanes offers to the samplers that are built on it.

use credible_core::{Evaluator, LaneMask, Lanes, Stream, Terms};
use credible_draws::{Chain, Statistic};
use credible_math::{Real, SimdLevel, SimdTask, Vector};

use crate::hamiltonian::{Dynamics, Point};
use crate::metric::Metric;

/// How the latest transition of each lane went.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcome {
    /// The probability of acceptance, averaged over a trajectory's points.
    pub(crate) acceptance: Lanes,
    pub(crate) divergent: LaneMask,
    /// The lanes whose trajectory was cut short by a limit.
    pub(crate) truncated: LaneMask,
    /// How many times the target was evaluated.
    pub(crate) evaluations: Lanes,
}

/// Where each lane's chain is, and how it is tuned.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) point: Point,
    pub(crate) dynamics: Dynamics,
    /// A transition reads its lane's step once, as it begins.
    pub(crate) step: Lanes,
    /// Meaningful in a lane from the end of one transition to the beginning of the next.
    pub(crate) outcome: Outcome,
    /// Whether the chains of a mixture keep their components sorted. Nothing is lost, since every
    /// labelling is alike, and a metric that was fitted to one labelling suits no other. HMC
    /// ignores this: where components overlap, it would lose whole trajectories.
    pub(crate) keeps_labels: bool,
}

impl State {
    /// Chains of the posterior at `positions`, under the unit metric.
    pub(crate) fn new(positions: Vec<Lanes>, step: f64) -> Self {
        let metric = Metric::diagonal(vec![Lanes::ONE; positions.len()]);
        Self {
            point: Point::at(positions),
            dynamics: Dynamics::new(metric, Terms::POSTERIOR),
            step: Lanes::splat(step),
            outcome: Outcome::default(),
            keeps_labels: false,
        }
    }

    /// Those of `lanes` in which a chain may move to `point`.
    #[inline(always)]
    pub(crate) fn admits(
        &self,
        evaluator: &mut dyn Evaluator,
        point: &Point,
        lanes: LaneMask,
    ) -> LaneMask {
        match self.keeps_labels && lanes.any() {
            true => lanes & !evaluator.unsorted(&point.position, lanes),
            false => lanes,
        }
    }

    /// The tempered log density in one lane.
    #[inline]
    pub(crate) fn log_density(&self, lane: usize) -> f64 {
        let (terms, weights) = (&self.point.terms, &self.dynamics.weights);
        weights.prior[lane].times_or_zero(terms.prior[lane])
            + weights.jacobian[lane].times_or_zero(terms.jacobian[lane])
            + weights.likelihood[lane].times_or_zero(terms.likelihood[lane])
    }

    /// Records the position of `lane`, and the statistics that every kernel has.
    #[inline]
    pub(crate) fn record(&self, lane: usize, chain: &mut Chain) {
        chain.push_position_lane(&self.point.position, lane);
        chain.record(Statistic::LogDensity, self.log_density(lane));
        chain.record(Statistic::LogLikelihood, self.point.terms.likelihood[lane]);
        chain.record(Statistic::Acceptance, self.outcome.acceptance[lane]);
        chain.record(Statistic::StepSize, self.step[lane]);
    }
}

/// A Markov transition for a chain in each lane.
///
/// A lane's draws depend on its own state and stream alone, and not on when its neighbours begin
/// or end. Call [`refresh`](Self::refresh) before the first transition, and after changing the
/// positions, the weights, the metric or the target.
pub(crate) trait Kernel: Send + Sized {
    /// Whether the kernel follows the gradient.
    const USES_GRADIENT: bool;

    fn state(&self) -> &State;

    fn state_mut(&mut self) -> &mut State;

    /// The step that suits a standard normal target.
    fn natural_step(dimension: usize) -> f64;

    /// The acceptance rate at which the kernel is most efficient.
    fn natural_acceptance(dimension: usize) -> f64;

    /// Allows a transition at most 2^`depth` evaluations, on top of the kernel's own limit.
    fn limit_depth(&mut self, _depth: usize) {}

    /// Records the draw that `lane` has just made, with its statistics.
    #[inline]
    fn record(&self, lane: usize, chain: &mut Chain) {
        self.state().record(lane, chain);
    }

    /// [`advance`](Self::advance) on one instruction set. Mark it `#[inline(always)]`.
    fn advance_with<V: Vector>(
        &mut self,
        evaluator: &mut dyn Evaluator,
        streams: &mut [Stream],
        active: LaneMask,
    ) -> LaneMask;

    /// Begins a transition in each of the `active` lanes that has none under way, and works until
    /// at least one ends. Returns the lanes that ended; the others must stay active.
    fn advance(
        &mut self,
        evaluator: &mut dyn Evaluator,
        streams: &mut [Stream],
        active: LaneMask,
    ) -> LaneMask {
        SimdLevel::best().run(Advance(self, evaluator, streams, active))
    }

    /// Makes one transition in each of the `active` lanes.
    fn transition(
        &mut self,
        evaluator: &mut dyn Evaluator,
        streams: &mut [Stream],
        mut active: LaneMask,
    ) -> Outcome {
        while active.any() {
            active = active & !self.advance(evaluator, streams, active);
        }
        self.state().outcome
    }

    /// Evaluates the target at the current positions.
    fn refresh(&mut self, evaluator: &mut dyn Evaluator, active: LaneMask) {
        let state = self.state_mut();
        if Self::USES_GRADIENT {
            SimdLevel::best().run(Refresh(state, evaluator, active));
        } else {
            state.point.terms = evaluator.density(&state.point.position, active);
        }
    }

    fn position(&self) -> &[Lanes] {
        &self.state().point.position
    }

    fn position_mut(&mut self) -> &mut [Lanes] {
        &mut self.state_mut().point.position
    }

    fn terms(&self) -> &Terms {
        &self.state().point.terms
    }

    fn set_weights(&mut self, weights: Terms) {
        self.state_mut().dynamics.weights = weights;
    }

    fn set_metric(&mut self, metric: Metric) {
        self.state_mut().dynamics.metric = metric;
    }

    fn step_mut(&mut self) -> &mut Lanes {
        &mut self.state_mut().step
    }
}

struct Advance<'a, K>(&'a mut K, &'a mut dyn Evaluator, &'a mut [Stream], LaneMask);

impl<K: Kernel> SimdTask for Advance<'_, K> {
    type Output = LaneMask;

    fn run<V: Vector>(self) -> LaneMask {
        let Self(kernel, evaluator, streams, active) = self;
        V::vectorize(
            #[inline(always)]
            || kernel.advance_with::<V>(evaluator, streams, active),
        )
    }
}

struct Refresh<'a>(&'a mut State, &'a mut dyn Evaluator, LaneMask);

impl SimdTask for Refresh<'_> {
    type Output = ();

    fn run<V: Vector>(self) {
        let Self(state, evaluator, active) = self;
        V::vectorize(
            #[inline(always)]
            || (state.dynamics).evaluate::<V>(evaluator, &mut state.point, active),
        );
    }
}
