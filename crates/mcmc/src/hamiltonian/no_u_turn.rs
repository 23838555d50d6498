//! The transition of the no-U-turn sampler (Hoffman and Gelman 2014), with the multinomial choice
//! of Betancourt (2017).
//!
//! All lanes take one leapfrog step together, wherever each is in its own tree, so a lane whose
//! trajectory has ended begins the next without waiting.

use credible_core::{Evaluator, LaneMask, Lanes, Stream};
use credible_draws::{Chain, Statistic};
use credible_math::Vector;
use rand::Rng;

use super::flight::{Flight, natural_step};
use super::leapfrog::{Point, set_lanes};
use super::tree::Tree;
use crate::kernel::{Kernel, State};

/// The most doublings of a trajectory, unless the user says otherwise.
pub(super) const DEFAULT_DEPTH: usize = 10;

/// The logarithm of the largest weight of a point, so that sums of weights stay finite. Only a
/// chain far from equilibrium can reach it.
const LARGEST_LOG_WEIGHT: f64 = 600.0;

/// NUTS in each lane.
#[derive(Clone, Debug)]
pub(crate) struct NutsKernel {
    state: State,
    flight: Flight,
    tree: Tree,
    /// The end of the trajectory that is not being extended.
    rear: Point,
    /// The point chosen from the doubling under way, and its energy.
    candidate: Point,
    candidate_energy: Lanes,
    /// The summed weights of the points before the doubling under way, and of those in it.
    old_weight: Lanes,
    new_weight: Lanes,
    depth: Lanes,
    maximum_depth: usize,
    depth_limit: usize,
}

/// The random choices that one step may need.
#[derive(Default)]
struct Choices {
    /// Uniform numbers that decide within a doubling, and between it and the older points.
    within: Lanes,
    between: Lanes,
    reversing: LaneMask,
}

impl Choices {
    /// Cuts one 64-bit draw into two numbers of 31 bits and a flag.
    #[inline(always)]
    fn draw(streams: &mut [Stream], lanes: LaneMask) -> Self {
        let mut bits = [0; credible_core::LANES];
        for (lane, (bits, stream)) in bits.iter_mut().zip(streams).enumerate() {
            if lanes.contains(lane) {
                *bits = stream.next_u64();
            }
        }
        let unit = |bits: u32| (f64::from((bits >> 1) as i32) + 0.5) / f64::from(1_u32 << 31);
        Self {
            within: Lanes::from_fn(|lane| unit((bits[lane] >> 32) as u32)),
            between: Lanes::from_fn(|lane| unit(bits[lane] as u32)),
            reversing: LaneMask::from_fn(|lane| bits[lane] & 1 == 1),
        }
    }
}

impl NutsKernel {
    pub(crate) fn new(positions: Vec<Lanes>) -> Self {
        let dimension = positions.len();
        let state = State::new(positions, natural_step(dimension));
        Self {
            flight: Flight::new(&state.point),
            tree: Tree::new(dimension),
            rear: state.point.clone(),
            candidate: state.point.clone(),
            candidate_energy: Lanes::ZERO,
            old_weight: Lanes::ZERO,
            new_weight: Lanes::ZERO,
            depth: Lanes::ZERO,
            maximum_depth: DEFAULT_DEPTH,
            depth_limit: usize::MAX,
            state,
        }
    }

    pub(crate) fn with_maximum_depth(mut self, maximum_depth: usize) -> Self {
        self.maximum_depth = maximum_depth;
        self
    }

    /// The first doubling always runs forwards: the momentum is as likely as its negative.
    #[inline(always)]
    fn begin<V: Vector>(&mut self, streams: &mut [Stream], lanes: LaneMask) {
        self.flight.launch::<V>(&mut self.state, streams, lanes);
        self.rear.copy_lanes::<V>(&self.state.point, lanes);
        self.tree.plant::<V>(&self.flight.momentum, lanes);
        set_lanes(&mut self.old_weight, V::from(1.0), lanes);
        set_lanes(&mut self.new_weight, V::from(0.0), lanes);
        set_lanes(&mut self.depth, V::from(0.0), lanes);
    }

    /// Adds a point to every trajectory, and returns the lanes where that was the last.
    #[inline(always)]
    fn extend<V: Vector>(
        &mut self,
        evaluator: &mut dyn Evaluator,
        streams: &mut [Stream],
    ) -> LaneMask {
        let flying = self.flight.lanes;
        let choices = Choices::draw(streams, flying);
        let (energy, sound) = self.flight.step::<V>(&mut self.state, evaluator);
        let log_weight = V::load(&self.flight.initial_energy) - energy;
        let weight = V::blend(sound, log_weight, V::from(f64::NEG_INFINITY));
        let weight = weight.min(LARGEST_LOG_WEIGHT).exp();
        let outcome = &mut self.state.outcome;
        outcome.acceptance = (V::load(&outcome.acceptance) + weight.min(1.0)).store();

        let momentum = &mut self.flight.momentum;
        let growth = self.tree.grow::<V>(momentum, sound, choices.reversing);

        let new_weight = V::load(&self.new_weight) + weight;
        let chosen = sound
            & (V::load(&choices.within) * new_weight)
                .at_most(weight)
                .mask();
        self.candidate.copy_lanes::<V>(&self.flight.front, chosen);
        set_lanes(&mut self.candidate_energy, energy, chosen);
        self.new_weight = V::blend(growth.doubled, V::from(0.0), new_weight).store();

        let mut ended = (flying & !sound) | growth.turned;
        if growth.doubled.any() {
            // The new half is favoured, which carries the draw far from where it began.
            let old_weight = V::load(&self.old_weight);
            let threshold = V::load(&choices.between) * old_weight;
            let taken = growth.doubled & threshold.less_than(new_weight).mask();
            self.state.point.copy_lanes::<V>(&self.candidate, taken);
            let energy = V::load(&self.candidate_energy);
            set_lanes(&mut self.flight.chosen_energy, energy, taken);
            set_lanes(
                &mut self.old_weight,
                old_weight + new_weight,
                growth.doubled,
            );

            let depth = V::load(&self.depth) + 1.0;
            set_lanes(&mut self.depth, depth, growth.doubled);
            let limit = self.maximum_depth.min(self.depth_limit) as f64;
            let truncated = growth.doubled & !ended & depth.at_least(limit).mask();
            self.state.outcome.truncated = self.state.outcome.truncated | truncated;
            ended = ended | truncated;

            let reversing = growth.doubled & choices.reversing & !ended;
            if reversing.any() {
                self.flight.front.swap_lanes::<V>(&mut self.rear, reversing);
                let stride = -V::load(&self.flight.stride);
                set_lanes(&mut self.flight.stride, stride, reversing);
            }
        }
        ended
    }
}

impl Kernel for NutsKernel {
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

    #[inline]
    fn record(&self, lane: usize, chain: &mut Chain) {
        self.flight.record(&self.state, lane, chain);
        chain.record(Statistic::TreeDepth, self.depth[lane]);
    }

    #[inline(always)]
    fn advance_with<V: Vector>(
        &mut self,
        evaluator: &mut dyn Evaluator,
        streams: &mut [Stream],
        active: LaneMask,
    ) -> LaneMask {
        let waiting = active & !self.flight.lanes;
        if waiting.any() {
            self.begin::<V>(streams, waiting);
        }
        let ended = loop {
            let ended = self.extend::<V>(evaluator, streams);
            if ended.any() {
                break ended;
            }
        };
        let outcome = &mut self.state.outcome;
        let mean = V::load(&outcome.acceptance) / V::load(&outcome.evaluations);
        set_lanes(&mut outcome.acceptance, mean, ended);
        self.flight.land(ended);
        ended
    }
}
