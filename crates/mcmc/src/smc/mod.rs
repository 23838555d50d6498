//! Sequential Monte Carlo (Del Moral, Doucet and Jasra 2006), with adaptive tempering.
//!
//! Particles start as exact draws from the prior. Each stage raises β as far as their weights
//! allow, resamples them, and moves them by NUTS, or by a random walk if there is no gradient.

mod families;
mod moves;
mod population;
mod revision;

use std::sync::Arc;

use credible_core::{LANES, Observer, Target, TargetError, streams};
use credible_draws::Draws;

use self::population::Population;
use self::revision::Revision;
use crate::annealing::{Particle, require_room};
use crate::error::require;
use crate::hamiltonian::NutsKernel;
use crate::metropolis::WalkKernel;
use crate::run::{Shared, SharedObserver};
use crate::{McmcError, SamplingMethod};

const METHOD: &str = "SMC";
const FEWEST_PARTICLES: usize = 16;
const MOST_PARTICLES: usize = 10_000_000;

/// Settings for sequential Monte Carlo, which gives draws and the evidence in one pass, finds
/// separate modes, and can take in more data later.
///
/// ```
/// use credible_core::LogDensity;
/// use credible_mcmc::smc::Smc;
/// use rand::RngExt;
/// use rand_distr::StandardNormal;
///
/// let log_normal = |x: f64| -0.5 * (x * x + std::f64::consts::TAU.ln());
/// let given = |data: &'static [f64]| {
///     LogDensity::new(1, move |mean| data.iter().map(|y| log_normal(y - mean[0])).sum())
///         .prior(move |mean| log_normal(mean[0]))
///         .prior_draws(|stream, mean| mean[0] = stream.sample(StandardNormal))
/// };
/// let (so_far, all) = (given(&[-1.0, 0.0]), given(&[-1.0, 0.0, 0.5, 1.0, 2.0]));
///
/// let smc = Smc::default().seed(1);
/// let first = smc.run(&so_far)?;
/// let second = smc.update(&first, &so_far, &all)?;
/// assert!((second.log_evidence + 8.094739).abs() < 4.0 * second.standard_error);
/// # Ok::<(), credible_mcmc::McmcError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Smc {
    particles: usize,
    kept_share: f64,
    budget: Option<u64>,
    seed: u64,
    observer: SharedObserver,
}

/// The particles at the end of a run of [`Smc`], and the evidence that they found.
#[derive(Clone, Debug)]
pub struct SmcRun {
    /// One equally weighted draw for each particle.
    pub draws: Draws,
    /// The log marginal likelihood of all the data so far, which is minus the free energy.
    pub log_evidence: f64,
    /// Its Monte Carlo standard error, from the particles' genealogy.
    pub standard_error: f64,
    /// The effective number of first particles that still have descendants. Below 10, the
    /// errors are unreliable and the draws fail their verdict.
    pub families: f64,
    /// The stages of this run or update.
    pub stages: Vec<Stage>,
    population: Population,
}

/// One rise in temperature, and the moves that followed it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stage {
    /// The β that was reached. In an update it tempers the new data alone.
    pub inverse_temperature: f64,
    /// The mean log likelihood there; in an update, that of the new data.
    pub mean_log_likelihood: f64,
    /// Its variance.
    pub log_likelihood_variance: f64,
    /// What the weighted particles were worth before they were resampled.
    pub effective_size: f64,
    /// How many transitions each particle made.
    pub transitions: usize,
    /// Their mean probability of acceptance.
    pub acceptance: f64,
    /// How many times they evaluated the target.
    pub evaluations: u64,
}

impl SmcRun {
    /// How many times the moves of this run or update evaluated the target.
    pub fn evaluations(&self) -> u64 {
        self.stages.iter().map(|stage| stage.evaluations).sum()
    }
}

impl Default for Smc {
    fn default() -> Self {
        Self {
            particles: 4000,
            kept_share: 0.7,
            budget: None,
            seed: 1,
            observer: SharedObserver::default(),
        }
    }
}

impl Smc {
    /// The number of particles, from 16 to ten million. The default is 4,000.
    pub fn particles(self, particles: usize) -> Self {
        Self { particles, ..self }
    }

    /// The effective share of the particles that each rise in β leaves, from 0.01 to 0.99. A larger
    /// share takes more stages and gives a smaller error. The default is 0.7.
    pub fn kept_share(self, kept_share: f64) -> Self {
        Self { kept_share, ..self }
    }

    /// Gives up, with [`McmcError::OverBudget`], after the stage in which a run or update passes
    /// this many evaluations of the target. By default there is no limit.
    pub fn budget(self, evaluations: u64) -> Self {
        let budget = Some(evaluations);
        Self { budget, ..self }
    }

    /// The seed of the random streams. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Reports progress to `observer`. If it cancels, there are no draws to return.
    pub fn observer(self, observer: Arc<dyn Observer>) -> Self {
        let observer = Shared(observer);
        Self { observer, ..self }
    }

    /// Takes particles from the prior of `target` to its posterior.
    ///
    /// # Errors
    /// If a setting is out of range; if the prior is improper, naming the variable; or if the
    /// likelihood is zero at every draw from the prior.
    pub fn run(&self, target: &dyn Target) -> Result<SmcRun, McmcError> {
        let valid = (FEWEST_PARTICLES..=MOST_PARTICLES).contains(&self.particles);
        let range = format_args!("between {FEWEST_PARTICLES} and {MOST_PARTICLES}");
        require(valid, "particles", self.particles, range)?;
        // A position is held before and after resampling, and in the draws.
        let width = 3 * target.dimension() + target.layout().len();
        require_room(self.particles as f64 * width as f64)?;
        let streams = streams(self.seed).take(self.particles).collect();
        self.pass(Population::from_prior(target, streams)?, target, target)
    }

    /// Takes the particles of `run`, which is of the target `before`, to the posterior of `after`:
    /// the same model with more data. The particles keep their number and their random streams.
    ///
    /// That takes far fewer stages than starting again. The log evidence becomes that of all the
    /// data, so its change is the log predictive density of the new batch.
    ///
    /// # Errors
    /// If `run` is not of `before`, or `after` has other parameters, or rules out every particle.
    pub fn update(
        &self,
        run: &SmcRun,
        before: &dyn Target,
        after: &dyn Target,
    ) -> Result<SmcRun, McmcError> {
        let unsuitable = |reason| McmcError::Unsuitable {
            method: METHOD,
            reason,
        };
        let sample = &run.population.particles[..LANES];
        let given = sample[0].position.len();
        for expected in [before.dimension(), after.dimension()] {
            if expected != given {
                return Err(TargetError::WrongDimension { expected, given }.into());
            }
        }
        let mut names = (0..given).map(|j| [before, after].map(|t| t.coordinate_name(j)));
        if let Some([old, new]) = names.find(|[old, new]| old != new) {
            return Err(unsuitable(format!(
                "it has {new} where the earlier one has {old}; an update keeps the parameters"
            )));
        }
        let found = Particle::terms(sample, &mut *before.evaluator())
            .likelihood
            .0;
        let same = |(p, found): (&Particle, f64)| {
            (p.log_likelihood - found).abs() <= 1e-9 * (1.0 + p.log_likelihood.abs())
        };
        if !sample.iter().zip(found).all(same) {
            return Err(unsuitable(
                "the particles were not drawn from `before`; give the target of the latest run \
                 or update"
                    .into(),
            ));
        }
        self.pass(run.population.clone(), &Revision { before, after }, after)
    }

    /// Anneals along `path`, which ends at the posterior of `target`.
    fn pass(
        &self,
        mut population: Population,
        path: &dyn Target,
        target: &dyn Target,
    ) -> Result<SmcRun, McmcError> {
        let kept = self.kept_share;
        let valid = (0.01..=0.99).contains(&kept);
        require(valid, "kept_share", kept, "between 0.01 and 0.99")?;
        let run = rayon::scope(|_| {
            let stages = match path.has_gradient() {
                true => population.anneal::<NutsKernel>(path, self),
                false => population.anneal::<WalkKernel>(path, self),
            };
            population.finish(target, stages?)
        });
        self.observer.finished();
        run
    }
}

impl SamplingMethod for Smc {
    fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        Ok(self.run(target)?.draws)
    }
}
