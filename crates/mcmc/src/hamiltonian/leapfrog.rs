//! The leapfrog integrator (Neal 2011, "MCMC using Hamiltonian dynamics").
//!
//! Every lane has its own step, metric and weights. A step moves all the lanes, and leaves those
//! that are not active holding rubbish.

use credible_core::{Evaluator, LaneMask, Lanes, Stream, Terms};
use credible_math::Vector;
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::metric::Metric;

/// A position in each lane, with what the target says about it.
#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub(crate) position: Vec<Lanes>,
    /// The gradient of the log density in the metric's round coordinates.
    pub(crate) force: Vec<Lanes>,
    pub(crate) terms: Terms,
}

impl Point {
    /// A point that is yet to be [evaluated](Dynamics::evaluate).
    pub(crate) fn at(position: Vec<Lanes>) -> Self {
        Self {
            force: vec![Lanes::ZERO; position.len()],
            position,
            terms: Terms::default(),
        }
    }

    /// Takes `source`'s state in the given lanes.
    #[inline(always)]
    pub(crate) fn copy_lanes<V: Vector>(&mut self, source: &Self, lanes: LaneMask) {
        copy_lanes::<V>(&mut self.position, &source.position, lanes);
        copy_lanes::<V>(&mut self.force, &source.force, lanes);
        let (terms, new) = (&mut self.terms, &source.terms);
        set_lanes(&mut terms.prior, V::load(&new.prior), lanes);
        set_lanes(&mut terms.jacobian, V::load(&new.jacobian), lanes);
        set_lanes(&mut terms.likelihood, V::load(&new.likelihood), lanes);
    }

    /// Trades positions and forces with `other` in the given lanes. The terms stay behind.
    #[inline(always)]
    pub(super) fn swap_lanes<V: Vector>(&mut self, other: &mut Self, lanes: LaneMask) {
        swap_lanes::<V>(&mut self.position, &mut other.position, lanes);
        swap_lanes::<V>(&mut self.force, &mut other.force, lanes);
    }
}

/// Writes `value` into the given lanes of `slot`.
#[inline(always)]
pub(crate) fn set_lanes<V: Vector>(slot: &mut Lanes, value: V, lanes: LaneMask) {
    *slot = V::blend(lanes, value, V::load(slot)).store();
}

/// Copies the given lanes of one vector into another.
#[inline(always)]
pub(crate) fn copy_lanes<V: Vector>(target: &mut [Lanes], source: &[Lanes], lanes: LaneMask) {
    for (slot, value) in target.iter_mut().zip(source) {
        set_lanes(slot, V::load(value), lanes);
    }
}

#[inline(always)]
fn swap_lanes<V: Vector>(left: &mut [Lanes], right: &mut [Lanes], lanes: LaneMask) {
    for (left, right) in left.iter_mut().zip(right) {
        let held = V::load(left);
        set_lanes(left, V::load(right), lanes);
        set_lanes(right, held, lanes);
    }
}

/// Fills each of `lanes` with standard normal draws from its own stream, and returns half their
/// sum of squares: the kinetic energy.
pub(crate) fn draw_momentum(
    momentum: &mut [Lanes],
    streams: &mut [Stream],
    lanes: LaneMask,
) -> Lanes {
    let mut kinetic = Lanes::ZERO;
    for lane in lanes.lanes() {
        // A local copy stays in registers.
        let mut stream = streams[lane].clone();
        let mut squares = 0.0;
        for coordinate in momentum.iter_mut() {
            let draw: f64 = stream.sample(StandardNormal);
            coordinate[lane] = draw;
            squares += draw * draw;
        }
        kinetic[lane] = 0.5 * squares;
        streams[lane] = stream;
    }
    kinetic
}

/// The Hamiltonian of a tempered target under a metric. After changing either, evaluate the
/// points again.
#[derive(Clone, Debug)]
pub(crate) struct Dynamics {
    pub(crate) metric: Metric,
    pub(crate) weights: Terms,
    scratch: Vec<Lanes>,
}

impl Dynamics {
    pub(crate) fn new(metric: Metric, weights: Terms) -> Self {
        Self {
            scratch: metric.scales.clone(),
            metric,
            weights,
        }
    }

    /// Sets the force and the terms of `point` from its position.
    #[inline(always)]
    pub(crate) fn evaluate<V: Vector>(
        &mut self,
        evaluator: &mut dyn Evaluator,
        point: &mut Point,
        active: LaneMask,
    ) {
        let diagonal = self.metric.is_diagonal();
        let gradient = if diagonal {
            &mut point.force
        } else {
            &mut self.scratch
        };
        point.terms = evaluator.gradient(&point.position, &self.weights, active, gradient);
        for (slope, scale) in gradient.iter_mut().zip(&self.metric.scales) {
            *slope = (V::load(slope) * V::load(scale)).store();
        }
        if !diagonal {
            self.metric
                .correlate_transposed::<V>(&self.scratch, &mut point.force);
        }
    }

    /// The log density of `terms` under these weights.
    #[inline(always)]
    pub(crate) fn log_density<V: Vector>(&self, terms: &Terms) -> V {
        let weights = &self.weights;
        V::load(&weights.prior).times_or_zero(V::load(&terms.prior))
            + V::load(&weights.jacobian).times_or_zero(V::load(&terms.jacobian))
            + V::load(&weights.likelihood).times_or_zero(V::load(&terms.likelihood))
    }

    /// Takes one step, backwards where `step` is negative, and returns the new energy. Call it
    /// inside [`Vector::vectorize`].
    #[inline(always)]
    pub(crate) fn leapfrog<V: Vector>(
        &mut self,
        evaluator: &mut dyn Evaluator,
        point: &mut Point,
        momentum: &mut [Lanes],
        step: V,
        active: LaneMask,
    ) -> V {
        kick(momentum, &point.force, step * 0.5);
        let velocity = if self.metric.is_diagonal() {
            &*momentum
        } else {
            self.metric.correlate::<V>(momentum, &mut self.scratch);
            &self.scratch
        };
        let moves = velocity.iter().zip(&self.metric.scales);
        for (coordinate, (speed, scale)) in point.position.iter_mut().zip(moves) {
            let stride = step * V::load(scale);
            *coordinate = stride.mul_add(V::load(speed), V::load(coordinate)).store();
        }
        self.evaluate::<V>(evaluator, point, active);
        kick(momentum, &point.force, step * 0.5) - self.log_density::<V>(&point.terms)
    }
}

/// Lets `force` act on `momentum` for a `time`, and returns the new kinetic energy.
#[inline(always)]
fn kick<V: Vector>(momentum: &mut [Lanes], force: &[Lanes], time: V) -> V {
    let mut squares = V::from(0.0);
    for (coordinate, force) in momentum.iter_mut().zip(force) {
        let pushed = time.mul_add(V::load(force), V::load(coordinate));
        squares = pushed.mul_add(pushed, squares);
        *coordinate = pushed.store();
    }
    squares * 0.5
}
