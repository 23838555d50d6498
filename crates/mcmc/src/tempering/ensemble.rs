//! All the chains of a run, which share one ladder and tune it together.

use std::sync::Mutex;

use credible_core::{Phase, Stream, Target, streams};
use credible_draws::Chain;
use rayon::prelude::*;

use super::replicas::Replicas;
use super::traffic::Traffic;
use super::{Ladder, Tempering, schedule};
use crate::McmcError;
use crate::annealing::{Mover, Particle, Weights, require_budget};
use crate::run::{Group, Monitor};

const DEFAULT_WARMUP: usize = 300;
const DEFAULT_THINNING: usize = 4;

/// The tenths of the warm-up that each round takes. The ladder is respaced between them.
const ROUNDS: [usize; 4] = [1, 1, 2, 6];

/// The draws from the prior that place the first rung above it, and the share that it keeps.
const PRIOR_DRAWS: usize = 256;
const FIRST_KEPT_SHARE: f64 = 0.5;

/// The chains report their progress after about this many scans.
const BLOCK: usize = 32;

/// The chains and their ladder.
pub(super) struct Ensemble<'a, K> {
    settings: &'a Tempering,
    chains: Vec<Replicas<'a, K>>,
    ladder: Vec<f64>,
    warm: bool,
    /// Where the account of the ladder is left, since the driver returns only draws.
    account: &'a Mutex<Option<Ladder>>,
}

impl<'a, K: Mover> Ensemble<'a, K> {
    pub(super) fn new(
        settings: &'a Tempering,
        target: &'a dyn Target,
        chain_streams: Vec<Stream>,
        account: &'a Mutex<Option<Ladder>>,
    ) -> Result<Self, McmcError> {
        let mut streams: Vec<Stream> = streams(settings.run.seed).take(PRIOR_DRAWS).collect();
        let mut particles = Particle::from_prior(target, &mut streams)?;
        Particle::weigh(&mut particles, &mut *target.evaluator());
        Particle::require_alive(&particles, target)?;
        let values = Particle::log_likelihoods(&particles);
        let lowest = Weights::largest_rise(&values, FIRST_KEPT_SHARE, 1.0);
        let chains = chain_streams.into_iter().map(|s| Replicas::new(target, s));
        Ok(Self {
            settings,
            chains: chains.collect::<Result<_, _>>()?,
            ladder: schedule::geometric(settings.rungs.unwrap_or(schedule::FIRST_RUNGS), lowest),
            warm: false,
            account,
        })
    }

    fn warm_up(&mut self, monitor: &mut Monitor) -> Result<(), McmcError> {
        let scans = self.settings.run.warmup.unwrap_or(DEFAULT_WARMUP);
        monitor.plan(scans * self.chains.len());
        let mut left = scans;
        for (round, tenths) in ROUNDS.into_iter().enumerate() {
            let is_last = round + 1 == ROUNDS.len();
            let length = if is_last { left } else { scans / 10 * tenths };
            left -= length;
            self.chains
                .iter_mut()
                .for_each(|c| c.place(&self.ladder, length));
            // Swaps tell nothing until the replicas have settled on their new rungs.
            self.tune(length / 2, monitor)?;
            self.chains.iter_mut().for_each(|c| c.traffic.restart());
            self.tune(length - length / 2, monitor)?;
            if !is_last && length > 0 && !monitor.interrupted() {
                self.ladder =
                    schedule::respaced(&self.ladder, &self.rejections(), self.settings.rungs);
            }
        }
        self.chains.iter_mut().for_each(|c| c.traffic.restart());
        Ok(())
    }

    /// Makes scans that are not kept.
    fn tune(&mut self, scans: usize, monitor: &mut Monitor) -> Result<(), McmcError> {
        for done in (0..scans).step_by(BLOCK) {
            if monitor.interrupted() {
                break;
            }
            let block = BLOCK.min(scans - done);
            let chains = self.chains.par_iter_mut();
            let results: Vec<_> = chains.map(|chain| chain.pass(block, monitor)).collect();
            results.into_iter().collect::<Result<(), _>>()?;
            monitor.count(Phase::WarmUp, block * self.chains.len(), 0);
            require_budget(self.evaluations(), self.settings.budget)?;
        }
        Ok(())
    }

    fn evaluations(&self) -> u64 {
        self.chains.iter().map(|chain| chain.evaluations).sum()
    }

    fn rejections(&self) -> Vec<f64> {
        let traffic: Vec<&Traffic> = self.chains.iter().map(|chain| &chain.traffic).collect();
        Traffic::rejection_rates(&traffic)
    }

    fn describe(&self) -> Ladder {
        let chains = self.chains.iter();
        let on_rung = |rung: usize| {
            chains
                .clone()
                .map(|c| c.log_likelihoods[rung].clone())
                .collect()
        };
        Ladder {
            inverse_temperatures: self.ladder.clone(),
            log_likelihoods: (0..self.ladder.len()).map(on_rung).collect(),
            swap_rates: self.rejections().iter().map(|rate| 1.0 - rate).collect(),
            round_trips: chains.clone().map(|c| c.traffic.round_trips).collect(),
            evaluations: self.evaluations(),
        }
    }
}

impl<K: Mover> Group for Ensemble<'_, K> {
    fn advance(
        &mut self,
        length: usize,
        chains: &mut [Chain],
        monitor: &mut Monitor,
    ) -> Result<(), McmcError> {
        if !std::mem::replace(&mut self.warm, true) {
            self.warm_up(monitor)?;
        }
        let thinning = self.settings.run.thinning.unwrap_or(DEFAULT_THINNING);
        while chains[0].len() < length && !monitor.interrupted() {
            let draws = BLOCK.div_ceil(thinning).min(length - chains[0].len());
            let before = self.evaluations();
            let pairs = self.chains.par_iter_mut().zip(&mut *chains);
            let sample = |(replicas, chain): (&mut Replicas<K>, &mut Chain)| {
                replicas.sample(draws, thinning, chain, monitor)
            };
            for result in pairs.map(sample).collect::<Vec<_>>() {
                let (kept, divergences) = result?;
                monitor.count(Phase::Sampling, kept, divergences);
            }
            let (spent, blocks) = (self.evaluations(), (length - chains[0].len()) / draws);
            let to_come = (spent - before).saturating_mul(blocks as u64);
            require_budget(spent.saturating_add(to_come), self.settings.budget)?;
        }
        *self.account.lock().expect("nothing panics with the lock") = Some(self.describe());
        Ok(())
    }
}
