//! One chain of parallel tempering: a replica on every rung, with the rungs in lanes.

use credible_core::{Evaluator, LANES, LaneMask, Lanes, Stream, Target, Terms, find_starts};
use credible_draws::Chain;
use rand::RngExt;

use super::traffic::Traffic;
use crate::McmcError;
use crate::adapt::LaneTuner;
use crate::annealing::{Mover, Particle};
use crate::run::{Monitor, report_positions};

/// The state of one chain.
pub(super) struct Replicas<'a, K> {
    target: &'a dyn Target,
    /// The number of reported values.
    width: usize,
    evaluator: Box<dyn Evaluator + 'a>,
    /// One for each lane, which all the kernels share.
    streams: Vec<Stream>,
    ladder: Vec<f64>,
    /// What is on each rung.
    replicas: Vec<Particle>,
    /// For every eight rungs.
    kernels: Vec<(K, LaneTuner)>,
    scans: usize,
    pub(super) traffic: Traffic,
    pub(super) evaluations: u64,
    /// The log likelihood on each rung at each kept draw.
    pub(super) log_likelihoods: Vec<Vec<f64>>,
}

impl<'a, K: Mover> Replicas<'a, K> {
    /// Replicas at dispersed starts. They need to be [placed](Self::place) on a ladder.
    pub(super) fn new(target: &'a dyn Target, mut stream: Stream) -> Result<Self, McmcError> {
        let next = |_| {
            stream.jump();
            stream.clone()
        };
        let mut streams: Vec<Stream> = (0..LANES).map(next).collect();
        let mut evaluator = target.evaluator();
        let starts = find_starts(target, &mut *evaluator, &Terms::POSTERIOR, &mut streams)?;
        let start = |lane: usize| Particle::at(starts.iter().map(|x| x[lane]).collect());
        Ok(Self {
            target,
            width: target.layout().len(),
            evaluator,
            streams,
            ladder: Vec::new(),
            replicas: (0..LANES).map(start).collect(),
            kernels: Vec::new(),
            scans: 0,
            traffic: Traffic::new(LANES),
            evaluations: 0,
            log_likelihoods: Vec::new(),
        })
    }

    /// Moves to a new ladder, on which the kernels tune themselves for the next `tuning` scans.
    pub(super) fn place(&mut self, ladder: &[f64], tuning: usize) {
        // The prior's replica may have no likelihood, so it is never copied.
        let source = |rung: usize| match self.ladder.as_slice() {
            [] => rung % LANES,
            old => old.partition_point(|&beta| beta < ladder[rung]).max(1),
        };
        let sources = (0..ladder.len()).map(source);
        self.replicas = sources.map(|old| self.replicas[old].clone()).collect();
        self.ladder = ladder.to_vec();
        self.log_likelihoods = vec![Vec::new(); ladder.len()];
        self.traffic = Traffic::new(ladder.len());

        let dimension = self.target.dimension();
        let kernel = |betas: &[f64]| {
            let mut kernel = K::blank(dimension);
            let betas = Lanes::from_fn(|lane| *betas.get(lane).unwrap_or(&1.0));
            kernel.set_weights(Terms::tempered(betas));
            let tuner = LaneTuner::new(&kernel, tuning * K::transitions_per_move(dimension));
            (kernel, tuner)
        };
        self.kernels = ladder.chunks(LANES).map(kernel).collect();
    }

    /// Makes scans that are not kept. A scan moves every replica and then offers swaps.
    pub(super) fn pass(&mut self, scans: usize, monitor: &Monitor) -> Result<(), McmcError> {
        for _ in (0..scans).take_while(|_| !monitor.interrupted()) {
            self.explore()?;
            self.swap();
        }
        Ok(())
    }

    /// Adds up to `draws` draws to `chain`. Returns how many it added, and how many diverged.
    pub(super) fn sample(
        &mut self,
        draws: usize,
        thinning: usize,
        chain: &mut Chain,
        monitor: &Monitor,
    ) -> Result<(usize, usize), McmcError> {
        let top = self.ladder.len() - 1;
        let (before, mut divergences) = (chain.len(), 0);
        for _ in 0..draws {
            self.pass(thinning - 1, monitor)?;
            if monitor.interrupted() {
                break;
            }
            self.explore()?;
            let (kernel, lane) = (&self.kernels[top / LANES].0, top % LANES);
            kernel.record(lane, chain);
            divergences += usize::from(kernel.state().outcome.divergent.contains(lane));
            for (record, replica) in self.log_likelihoods.iter_mut().zip(&self.replicas) {
                record.push(replica.log_likelihood);
            }
            self.swap();
        }
        report_positions(
            &mut *self.evaluator,
            self.width,
            std::slice::from_mut(chain),
        );
        Ok((chain.len() - before, divergences))
    }

    fn explore(&mut self) -> Result<(), McmcError> {
        let (evaluator, streams) = (&mut *self.evaluator, &mut self.streams);
        self.target
            .draw_prior(&mut streams[0], &mut self.replicas[0].position)?;
        // That exact draw needs no move.
        let mut exact = LaneMask::only(0);
        for ((kernel, tuner), group) in self.kernels.iter_mut().zip(self.replicas.chunks_mut(LANES))
        {
            let active = Particle::load(group, kernel.position_mut());
            kernel.refresh(evaluator, active);
            self.evaluations += group.len() as u64;
            for lane in exact.lanes() {
                group[lane].take_likelihood(kernel.terms(), lane);
            }
            let moving = active & !std::mem::take(&mut exact);
            for _ in 0..K::transitions_per_move(self.target.dimension()) {
                let outcome = kernel.transition(evaluator, streams, moving);
                tuner.update(kernel, evaluator, &outcome, moving);
                let spent = moving.lanes().map(|lane| outcome.evaluations[lane] as u64);
                self.evaluations += spent.sum::<u64>();
            }
            for lane in moving.lanes() {
                Lanes::read_lane(kernel.position(), lane, &mut group[lane].position);
                group[lane].take_likelihood(kernel.terms(), lane);
            }
        }
        Ok(())
    }

    /// Taking the even and the odd gaps in turn keeps a replica going the way it was.
    fn swap(&mut self) {
        let values = Particle::log_likelihoods(&self.replicas);
        for (gap, (betas, values)) in self.ladder.windows(2).zip(values.windows(2)).enumerate() {
            // No spacing would let in a prior draw of no likelihood, so it must not count.
            if values[0] == f64::NEG_INFINITY {
                continue;
            }
            let acceptance = ((betas[1] - betas[0]) * (values[0] - values[1]))
                .min(0.0)
                .exp();
            self.traffic.offered(gap, acceptance);
            if gap % 2 == self.scans % 2 && self.streams[0].random::<f64>() < acceptance {
                self.replicas.swap(gap, gap + 1);
                self.traffic.swapped(gap);
            }
        }
        self.traffic.turn();
        self.scans += 1;
    }
}
