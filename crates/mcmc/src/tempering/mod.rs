//! Non-reversible parallel tempering (Syed, Bouchard-Côté, Deligiannidis and Doucet 2022).
//!
//! Each chain is a ladder of replicas that sample likelihood^β × prior, from exact draws of the
//! prior at β = 0 to the posterior at β = 1. Neighbours swap, so that what the hot replicas find
//! reaches the posterior. Replicas move by NUTS, or by a random walk if there is no gradient.

mod ensemble;
mod outcome;
mod replicas;
mod schedule;
mod traffic;

use std::sync::Mutex;

use credible_core::Target;
use credible_draws::Draws;

use self::ensemble::Ensemble;
pub use self::outcome::{Ladder, TemperingRun};
use crate::annealing::{Mover, require_room};
use crate::error::require;
use crate::hamiltonian::NutsKernel;
use crate::metropolis::WalkKernel;
use crate::run::{Run, RunSettings, run_setters};
use crate::{McmcError, SamplingMethod};

const MOST_RUNGS: usize = 4096;

/// About how many copies of its position a replica's kernel and tuner hold.
const COPIES: f64 = 200.0;

/// Settings for parallel tempering: the sampler for posteriors with separate modes, and a way to
/// the free energy.
///
/// The ladder tunes itself. An iteration is a move of every replica and a round of swaps; by
/// default there are 300 of warm-up, and one in four is kept.
///
/// ```
/// use credible_core::LogDensity;
/// use credible_mcmc::tempering::Tempering;
/// use rand::RngExt;
///
/// // Narrow modes at ±5, which no plain chain would cross between.
/// let target = LogDensity::new(1, |x| -50.0 * (x[0].abs() - 5.0).powi(2))
///     .prior(|x| if x[0].abs() < 10.0 { -f64::ln(20.0) } else { f64::NEG_INFINITY })
///     .prior_draws(|stream, x| x[0] = stream.random_range(-10.0..10.0));
///
/// let run = Tempering::default().seed(1).run(&target)?;
/// println!("{}", run.ladder);
/// assert!(run.draws.verdict().passed());
/// assert!(run.draws.mean("x[0]")?.abs() < 0.5);
/// # Ok::<(), credible_mcmc::McmcError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Tempering {
    run: RunSettings,
    rungs: Option<usize>,
    budget: Option<u64>,
}

impl Tempering {
    run_setters!();

    /// The number of temperatures, counting the prior and the posterior: from 2 to 4,096. Eight
    /// cost about as much as one. By default there are enough for six swaps in ten to succeed, up
    /// to 256.
    pub fn rungs(mut self, rungs: usize) -> Self {
        self.rungs = Some(rungs);
        self
    }

    /// Gives up, with [`McmcError::OverBudget`], as soon as the run is seen to need more than this
    /// many evaluations of the target. By default there is no limit.
    pub fn budget(mut self, evaluations: u64) -> Self {
        self.budget = Some(evaluations);
        self
    }

    /// Tunes a ladder for `target`, and draws from every rung of it.
    ///
    /// # Errors
    /// If a setting is out of range; if the prior is improper, naming the variable; or if the
    /// likelihood is zero at every draw from the prior.
    pub fn run(&self, target: &dyn Target) -> Result<TemperingRun, McmcError> {
        let rungs = self.rungs.unwrap_or(schedule::FIRST_RUNGS);
        let range = format_args!("between 2 and {MOST_RUNGS}");
        require((2..=MOST_RUNGS).contains(&rungs), "rungs", rungs, range)?;
        self.run.validate()?;
        let per_replica = COPIES * target.dimension() as f64 + self.run.draws.unwrap_or(0) as f64;
        require_room(self.run.chains as f64 * rungs as f64 * per_replica)?;
        match target.has_gradient() {
            true => self.run_with::<NutsKernel>(target),
            false => self.run_with::<WalkKernel>(target),
        }
    }

    fn run_with<K: Mover>(&self, target: &dyn Target) -> Result<TemperingRun, McmcError> {
        let run = Run {
            method: "parallel tempering",
            settings: &self.run,
            layout: target.layout(),
            dimension: target.dimension(),
            group_size: self.run.chains,
        };
        let account = Mutex::new(None);
        let draws = run.drive(|_, streams| Ensemble::<K>::new(self, target, streams, &account))?;
        let ladder = account.into_inner().ok().flatten();
        let ladder = ladder.ok_or(McmcError::Cancelled)?;
        Ok(TemperingRun {
            draws: draws.with_findings(ladder.finding()),
            ladder,
        })
    }
}

impl SamplingMethod for Tempering {
    fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        Ok(self.run(target)?.draws)
    }
}
