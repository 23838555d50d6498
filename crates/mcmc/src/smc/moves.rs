//! Spreading resampled particles out again, with a kernel that is tuned to them at every stage.

use credible_core::{Evaluator, LANES, LaneMask, Lanes, Observer, Stream, Target, Terms};
use rayon::prelude::*;

use crate::MetricKind;
use crate::adapt::{StepTuner, Window};
use crate::annealing::{Mover, Particle};
use crate::metric::{Geometry, Metric};

/// The metric is fitted to about this many particles, or four for each coordinate.
const FITTED_PARTICLES: usize = 256;

/// The groups of particles on copies of which the step is tried out.
const TRIAL_GROUPS: usize = 6;

/// How much of its first log likelihood a particle may remember halfway through a stage's moves.
const MEMORY_HALFWAY: f64 = 0.45;

/// The most moves in half a stage.
const MOST_MOVES: usize = 8;

/// What one stage's moves did.
pub(super) struct Moved {
    pub(super) acceptance: f64,
    pub(super) transitions: usize,
    pub(super) evaluations: u64,
}

/// A kernel and an evaluator for each thread, with the tuning that they share.
pub(super) struct Moves<'a, K> {
    workers: Vec<Worker<'a, K>>,
    dimension: usize,
    geometry: Geometry,
    step: f64,
    /// The transitions in each half of a stage.
    half: usize,
}

struct Worker<'a, K> {
    kernel: K,
    evaluator: Box<dyn Evaluator + 'a>,
}

/// Sums over the transitions of some particles.
#[derive(Clone, Copy, Default)]
struct Tally {
    acceptance: f64,
    evaluations: f64,
    /// How far the log likelihoods had moved halfway, and at the end.
    distances: [f64; 2],
}

impl<'a, K: Mover> Moves<'a, K> {
    pub(super) fn new(target: &'a dyn Target) -> Self {
        let dimension = target.dimension();
        let worker = |_| Worker {
            kernel: K::blank(dimension),
            evaluator: target.evaluator(),
        };
        Self {
            workers: (0..rayon::current_num_threads()).map(worker).collect(),
            dimension,
            geometry: Geometry::diagonal(vec![1.0; dimension]),
            step: K::natural_step(dimension),
            half: K::transitions_per_move(dimension),
        }
    }

    /// Moves each particle, by its own stream, under likelihood^`beta` × prior.
    pub(super) fn apply(
        &mut self,
        beta: f64,
        particles: &mut [Particle],
        streams: &mut [Stream],
        observer: &dyn Observer,
    ) -> Moved {
        self.tune(Terms::tempered(Lanes::splat(beta)), particles, streams);
        let (half, count) = (self.half, particles.len());
        let share = count.div_ceil(self.workers.len()).next_multiple_of(LANES);
        let shares = particles
            .par_chunks_mut(share)
            .zip(streams.par_chunks_mut(share));
        let tallies: Vec<Tally> = (self.workers.par_iter_mut().zip(shares))
            .flat_map_iter(|(worker, (particles, streams))| {
                let groups = particles.chunks_mut(LANES).zip(streams.chunks_mut(LANES));
                let wanted = groups.take_while(|_| !observer.cancelled());
                wanted.map(move |(group, streams)| worker.advance(group, streams, half))
            })
            .collect();

        let total = |part: fn(&Tally) -> f64| tallies.iter().map(part).sum::<f64>();
        self.adapt_length(total(|tally| tally.distances[1]) / total(|tally| tally.distances[0]));
        Moved {
            acceptance: total(|tally| tally.acceptance) / (2 * half * count) as f64,
            transitions: 2 * half,
            evaluations: total(|tally| tally.evaluations) as u64,
        }
    }

    fn tune(&mut self, weights: Terms, particles: &[Particle], streams: &mut [Stream]) {
        let stride = particles.len() / FITTED_PARTICLES.max(4 * self.dimension);
        let sample: Vec<Particle> = particles.iter().step_by(stride.max(1)).cloned().collect();
        let Worker { kernel, evaluator } = &mut self.workers[0];
        let mut window = Window::new(self.dimension);
        for group in sample.chunks(LANES) {
            let active = Particle::load(group, kernel.position_mut());
            window.push(kernel.position(), active);
        }
        if K::USES_GRADIENT {
            window.add_gradients(&mut **evaluator, &weights);
        }
        if let Some(geometry) = window.spread(LaneMask::ALL).geometry(MetricKind::Automatic) {
            self.geometry = geometry;
        }
        let metric = Metric::shared(&self.geometry);

        kernel.set_weights(weights);
        kernel.set_metric(metric.clone());
        *kernel.step_mut() = Lanes::splat(self.step);
        let mut tuner = StepTuner::new(K::natural_acceptance(self.dimension));
        let groups = sample.chunks(LANES);
        for group in groups.step_by(sample.len().div_ceil(LANES * TRIAL_GROUPS)) {
            let active = Particle::load(group, kernel.position_mut());
            kernel.refresh(&mut **evaluator, active);
            let outcome = kernel.transition(&mut **evaluator, streams, active);
            // The lanes all tried one step, so they are one trial of it.
            let accepted: f64 = active.lanes().map(|lane| outcome.acceptance[lane]).sum();
            let acceptance = Lanes::splat(accepted / group.len() as f64);
            tuner.update_shared(kernel.step_mut(), &acceptance, LaneMask::only(0));
        }
        self.step = kernel.step_mut()[0];

        for Worker { kernel, .. } in &mut self.workers {
            kernel.set_weights(weights);
            kernel.set_metric(metric.clone());
            *kernel.step_mut() = Lanes::splat(self.step);
        }
    }

    /// Sets the next stage's length from how much the second half of this one added to the
    /// distance moved. Unlike a correlation with the start, that falls to nothing even when the
    /// particles are held in separate modes.
    fn adapt_length(&mut self, growth: f64) {
        let memory = (growth * growth - 1.0).clamp(0.05, 0.95);
        let factor = (MEMORY_HALFWAY.ln() / memory.ln()).clamp(0.5, 2.0);
        let unit = K::transitions_per_move(self.dimension);
        if factor.is_finite() {
            let wanted = (self.half as f64 * factor).round() as usize;
            self.half = wanted.clamp(unit, MOST_MOVES * unit);
        }
    }
}

impl<K: Mover> Worker<'_, K> {
    /// Makes twice `half` transitions of up to eight particles.
    fn advance(&mut self, group: &mut [Particle], streams: &mut [Stream], half: usize) -> Tally {
        let Self { kernel, evaluator } = self;
        let mut active = Particle::load(group, kernel.position_mut());
        kernel.refresh(&mut **evaluator, active);
        let mut tally = Tally::default();
        let mut made = [0; LANES];
        while active.any() {
            for lane in kernel.advance(&mut **evaluator, streams, active).lanes() {
                let (outcome, particle) = (&kernel.state().outcome, &mut group[lane]);
                tally.acceptance += outcome.acceptance[lane];
                tally.evaluations += outcome.evaluations[lane];
                made[lane] += 1;
                if made[lane] % half == 0 {
                    let distance = kernel.terms().likelihood[lane] - particle.log_likelihood;
                    tally.distances[made[lane] / half - 1] += distance.abs();
                }
                if made[lane] == 2 * half {
                    Lanes::read_lane(kernel.position(), lane, &mut particle.position);
                    particle.take_likelihood(kernel.terms(), lane);
                    active = active & !LaneMask::only(lane);
                }
            }
        }
        tally
    }
}
