//! The samplers' runs of one estimation, each with its own seed and all within one budget.

use std::sync::Arc;

use credible_core::{Stream, Target, TargetError, stream};
use credible_draws::{Draws, Statistic};
use credible_mcmc::smc::{Smc, SmcRun};
use credible_mcmc::tempering::{Tempering, TemperingRun};
use credible_mcmc::{McmcError, Metropolis, Nuts};
use rand::Rng;

use super::Evidence;

pub(super) const CHAINS: usize = 8;

/// The particles that look for missed modes, and the share of them that each stage keeps.
const SCOUTS: usize = 512;
const SCOUTS_KEPT: f64 = 0.5;

/// Makes runs, and counts what they spend.
pub(super) struct Runs<'a> {
    settings: &'a Evidence,
    target: &'a dyn Target,
    /// No run shares its numbers with another, or with the user's draws.
    seeds: Stream,
    spent: u64,
}

impl<'a> Runs<'a> {
    /// Fails unless the prior is proper.
    pub(super) fn new(settings: &'a Evidence, target: &'a dyn Target) -> Result<Self, TargetError> {
        let mut seeds = stream(settings.seed);
        target.draw_prior(&mut seeds, &mut vec![0.0; target.dimension()])?;
        Ok(Self {
            settings,
            target,
            seeds,
            spent: 0,
        })
    }

    pub(super) fn seed(&mut self) -> u64 {
        self.seeds.next_u64()
    }

    /// The evaluations that the budget still allows.
    pub(super) fn left(&self) -> u64 {
        self.settings.budget.saturating_sub(self.spent)
    }

    /// Counts what `draws` cost, whoever made them.
    pub(super) fn charge(&mut self, draws: &Draws) {
        self.spent += (draws.total(Statistic::Gradients)).map_or(draws.len() as u64, |n| n as u64);
    }

    /// About `size` draws from the posterior.
    pub(super) fn sample(&mut self, size: usize) -> Result<Draws, McmcError> {
        let (seed, observer) = (self.seed(), Arc::clone(&self.settings.observer));
        let length = size / CHAINS;
        let draws = if self.target.has_gradient() {
            let nuts = Nuts::default().chains(CHAINS).draws(length);
            nuts.seed(seed).observer(observer).run(self.target)?
        } else {
            let walk = Metropolis::default().chains(CHAINS).draws(length);
            walk.seed(seed).observer(observer).run(self.target)?
        };
        require_complete(&draws)?;
        Ok(draws)
    }

    pub(super) fn temper(&mut self, size: usize) -> Result<TemperingRun, McmcError> {
        let tempering = Tempering::default().chains(CHAINS).draws(size / CHAINS);
        let tempering = tempering.thinning(1).budget(self.left()).seed(self.seed());
        let observer = Arc::clone(&self.settings.observer);
        let run = tempering.observer(observer).run(self.target)?;
        self.spent += run.ladder.evaluations;
        require_complete(&run.draws)?;
        Ok(run)
    }

    pub(super) fn smc(&mut self, smc: Smc) -> Result<SmcRun, McmcError> {
        let smc = smc.budget(self.left()).seed(self.seed());
        let observer = Arc::clone(&self.settings.observer);
        let run = smc.observer(observer).run(self.target)?;
        self.spent += run.evaluations();
        Ok(run)
    }

    /// A short run of SMC, to look for modes.
    pub(super) fn scout(&mut self) -> Result<SmcRun, McmcError> {
        self.smc(Smc::default().particles(SCOUTS).kept_share(SCOUTS_KEPT))
    }
}

fn require_complete(draws: &Draws) -> Result<(), McmcError> {
    match draws.is_complete() {
        true => Ok(()),
        false => Err(McmcError::Cancelled),
    }
}
