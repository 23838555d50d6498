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
use super::halving::Halving;
use super::leapfrog::{Point, set_lanes};
use super::tree::Tree;
use crate::kernel::{Kernel, State};

/// The most doublings of a trajectory, unless the user says otherwise.
pub(super) const DEFAULT_DEPTH: usize = 10;

/// The most halvings of a step, unless the user says otherwise.
pub(crate) const DEFAULT_HALVINGS: usize = 8;

/// Trajectories that are held to this depth, as in the early warm-up, do not halve their steps.
const SHALLOW: usize = 6;

/// The logarithm of the largest weight of a point, so that sums of weights stay finite. Only a
/// chain far from equilibrium can reach it.
const LARGEST_LOG_WEIGHT: f64 = 600.0;

/// NUTS in each lane.
#[derive(Clone, Debug)]
pub(crate) struct NutsKernel {
    state: State,
    flight: Flight,
    tree: Tree,
    halving: Halving,
    /// The end of the trajectory that is not being extended, and its energy.
    rear: Point,
    rear_energy: Lanes,
    /// The point chosen from the doubling under way, and its energy.
    candidate: Point,
    candidate_energy: Lanes,
    /// The summed weights of the points before the doubling under way, and of those in it.
    old_weight: Lanes,
    new_weight: Lanes,
    /// The parts of steps outside the doubling under way, and between its points. A trajectory's
    /// length is limited by these, in a way that does not depend on where in it the chain began.
    old_parts: Lanes,
    new_parts: Lanes,
    /// The lanes whose doubling has no point yet.
    opening: LaneMask,
    points: Lanes,
    depth: Lanes,
    maximum_halvings: usize,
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
            halving: Halving::new(&state.point),
            rear: state.point.clone(),
            rear_energy: Lanes::ZERO,
            candidate: state.point.clone(),
            candidate_energy: Lanes::ZERO,
            old_weight: Lanes::ZERO,
            new_weight: Lanes::ZERO,
            old_parts: Lanes::ZERO,
            new_parts: Lanes::ZERO,
            opening: LaneMask::NONE,
            points: Lanes::ZERO,
            depth: Lanes::ZERO,
            maximum_halvings: 0,
            maximum_depth: DEFAULT_DEPTH,
            depth_limit: usize::MAX,
            state,
        }
    }

    pub(crate) fn with_maximum_depth(mut self, maximum_depth: usize) -> Self {
        self.maximum_depth = maximum_depth;
        self
    }

    pub(crate) fn with_maximum_halvings(mut self, halvings: usize) -> Self {
        (self.maximum_halvings, self.halving.most) = (halvings, halvings);
        self
    }

    /// The first doubling always runs forwards: the momentum is as likely as its negative.
    #[inline(always)]
    fn begin<V: Vector>(&mut self, streams: &mut [Stream], lanes: LaneMask) {
        self.flight.launch::<V>(&mut self.state, streams, lanes);
        self.rear.copy_lanes::<V>(&self.state.point, lanes);
        self.tree.plant::<V>(&self.flight.momentum, lanes);
        set_lanes(&mut self.old_weight, V::from(1.0), lanes);
        let energy = V::load(&self.flight.initial_energy);
        set_lanes(&mut self.halving.energy, energy, lanes);
        set_lanes(&mut self.rear_energy, energy, lanes);
        for sum in [
            &mut self.new_weight,
            &mut self.old_parts,
            &mut self.new_parts,
            &mut self.points,
            &mut self.depth,
        ] {
            set_lanes(sum, V::from(0.0), lanes);
        }
        self.opening = self.opening | lanes;
    }

    /// Evaluates the target once, which adds a point to each trajectory unless its step is being
    /// halved. Returns the lanes whose trajectory is over.
    #[inline(always)]
    fn extend<V: Vector>(
        &mut self,
        evaluator: &mut dyn Evaluator,
        streams: &mut [Stream],
    ) -> LaneMask {
        let choices = Choices::draw(streams, self.flight.lanes);
        self.halving.prepare::<V>(&self.flight);
        let energy = self.flight.step::<V>(&mut self.state, evaluator);
        let step = self.halving.review(&mut self.flight, energy);
        let (energy, parts) = (V::load(&self.halving.energy), V::load(&step.parts));
        let sound = self.flight.sound(&mut self.state, energy, step.arrived);
        let log_weight = V::load(&self.flight.initial_energy) - energy;
        let weight = V::blend(sound, log_weight, V::from(f64::NEG_INFINITY));
        let weight = weight.min(LARGEST_LOG_WEIGHT).exp();

        // A step that had to be halved counts as rejected, so that the warm-up keeps them few.
        let whole = sound & parts.equals(1.0).mask();
        add_to_lanes(&mut self.state.outcome.acceptance, weight.min(1.0), whole);
        let finished = step.arrived | step.irreversible;
        add_to_lanes(&mut self.points, V::from(1.0), finished);

        add_to_lanes(&mut self.old_parts, parts, sound & self.opening);
        add_to_lanes(&mut self.new_parts, parts, sound & !self.opening);
        let too_long = sound & V::load(&self.new_parts).at_least(self.most_parts()).mask();
        self.state.outcome.truncated = self.state.outcome.truncated | too_long;
        let sound = sound & !too_long;

        let momentum = &mut self.flight.momentum;
        let growth = self.tree.grow::<V>(momentum, sound, choices.reversing);
        self.opening = (self.opening & !sound) | growth.doubled;

        let admitted = self.state.admits(evaluator, &self.flight.front, sound);
        add_to_lanes(&mut self.new_weight, weight, admitted);
        let threshold = V::load(&choices.within) * V::load(&self.new_weight);
        let chosen = admitted & threshold.at_most(weight).mask();
        self.candidate.copy_lanes::<V>(&self.flight.front, chosen);
        set_lanes(&mut self.candidate_energy, energy, chosen);

        let mut ended = (finished & !sound) | growth.turned;
        if growth.doubled.any() {
            let full = self.merge::<V>(growth.doubled, &choices) & !ended;
            self.state.outcome.truncated = self.state.outcome.truncated | full;
            ended = ended | full;
            self.reverse::<V>(growth.doubled & choices.reversing & !ended);
        }
        ended
    }

    #[inline(always)]
    fn most_parts(&self) -> f64 {
        f64::from((1 << self.maximum_depth.min(self.depth_limit)) - 1)
    }

    /// Joins the finished doublings of `lanes` to their trajectories, and returns the lanes that
    /// may not double again.
    #[inline(always)]
    fn merge<V: Vector>(&mut self, lanes: LaneMask, choices: &Choices) -> LaneMask {
        // The new half is favoured, which carries the draw far from where it began.
        let threshold = V::load(&choices.between) * V::load(&self.old_weight);
        let taken = lanes & threshold.less_than(V::load(&self.new_weight)).mask();
        self.state.point.copy_lanes::<V>(&self.candidate, taken);
        let energy = V::load(&self.candidate_energy);
        set_lanes(&mut self.flight.chosen_energy, energy, taken);

        for (old, new) in [
            (&mut self.old_weight, &mut self.new_weight),
            (&mut self.old_parts, &mut self.new_parts),
        ] {
            add_to_lanes(old, V::load(new), lanes);
            set_lanes(new, V::from(0.0), lanes);
        }
        add_to_lanes(&mut self.depth, V::from(1.0), lanes);
        lanes & V::load(&self.old_parts).at_least(self.most_parts()).mask()
    }

    /// Goes on from the other end in `lanes`. The tree has already handed over its momentum.
    #[inline(always)]
    fn reverse<V: Vector>(&mut self, lanes: LaneMask) {
        if lanes.any() {
            self.flight.front.swap_lanes::<V>(&mut self.rear, lanes);
            let (front, rear) = (V::load(&self.halving.energy), V::load(&self.rear_energy));
            set_lanes(&mut self.halving.energy, rear, lanes);
            set_lanes(&mut self.rear_energy, front, lanes);
            let stride = -V::load(&self.flight.stride);
            set_lanes(&mut self.flight.stride, stride, lanes);
        }
    }
}

#[inline(always)]
fn add_to_lanes<V: Vector>(sum: &mut Lanes, term: V, lanes: LaneMask) {
    set_lanes(sum, V::load(sum) + term, lanes);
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
        self.halving.most = self.maximum_halvings.min(depth.saturating_sub(SHALLOW));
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
        let mean = V::load(&outcome.acceptance) / V::load(&self.points);
        set_lanes(&mut outcome.acceptance, mean, ended);
        self.flight.land(ended);
        ended
    }
}
