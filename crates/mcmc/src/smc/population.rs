//! The particles of a run, and their passage from one distribution to the next.

use credible_core::{LANES, Phase, Progress, Stream, Target, Terms};
use credible_draws::{Chain, Dependence, Draws, Finding, Statistic};
use rand::RngExt;

use super::families::Families;
use super::moves::Moves;
use super::{METHOD, Smc, SmcRun, Stage};
use crate::McmcError;
use crate::annealing::{Mover, Particle, Weights, require_budget};
use crate::run::report_positions;

/// The most temperatures of one passage. A regular model of d parameters needs some tens of √d.
const MOST_STAGES: usize = 20_000;

/// With fewer effective families than this, the spread between them says little about the error.
const FEWEST_FAMILIES: f64 = 10.0;

/// Equally weighted particles, with what is needed to go on from them.
#[derive(Clone, Debug)]
pub(super) struct Population {
    pub(super) particles: Vec<Particle>,
    /// One for each place, which a particle's children do not inherit.
    streams: Vec<Stream>,
    families: Families,
    log_evidence: f64,
}

impl Population {
    pub(super) fn from_prior(
        target: &dyn Target,
        mut streams: Vec<Stream>,
    ) -> Result<Self, McmcError> {
        Ok(Self {
            particles: Particle::from_prior(target, &mut streams)?,
            families: Families::founded(streams.len()),
            streams,
            log_evidence: 0.0,
        })
    }

    /// Takes particles from the prior of `target` to its posterior.
    pub(super) fn anneal<K: Mover>(
        &mut self,
        target: &dyn Target,
        settings: &Smc,
    ) -> Result<Vec<Stage>, McmcError> {
        let (kept, observer) = (settings.kept_share, &*settings.observer);
        Particle::weigh(&mut self.particles, &mut *target.evaluator());
        Particle::require_alive(&self.particles, target)?;
        let mut moves = Moves::<K>::new(target);
        let mut stages = Vec::new();
        let (mut beta, mut evaluations) = (0.0, 0);
        while beta < 1.0 {
            if stages.len() == MOST_STAGES {
                return Err(McmcError::Unsuitable {
                    method: METHOD,
                    reason: format!(
                        "{MOST_STAGES} stages reached only β = {beta:.1e}; check that the \
                         likelihood is bounded, and lower `kept_share`"
                    ),
                });
            }
            let iterations = self.particles.len() as u64;
            observer.planned(iterations);
            let values = Particle::log_likelihoods(&self.particles);
            let rise = Weights::largest_rise(&values, kept, 1.0 - beta);
            beta = if rise < 1.0 - beta { beta + rise } else { 1.0 };
            let weights = Weights::new(&values, rise);
            self.resample(&weights);
            let moved = moves.apply(beta, &mut self.particles, &mut self.streams, observer);
            if observer.cancelled() {
                return Err(McmcError::Cancelled);
            }
            evaluations += moved.evaluations;
            require_budget(evaluations, settings.budget)?;
            observer.advanced(Progress {
                phase: Phase::Sampling,
                iterations,
                divergences: 0,
            });
            let moved_values = Particle::log_likelihoods(&self.particles);
            let (mean, variance) = Weights::new(&moved_values, 0.0).moments(&moved_values);
            stages.push(Stage {
                inverse_temperature: beta,
                mean_log_likelihood: mean,
                log_likelihood_variance: variance,
                effective_size: weights.effective_size(),
                transitions: moved.transitions,
                acceptance: moved.acceptance,
                evaluations: moved.evaluations,
            });
        }
        Ok(stages)
    }

    fn resample(&mut self, weights: &Weights) {
        let parents = weights.parents(self.streams[0].random());
        self.particles = parents.iter().map(|&p| self.particles[p].clone()).collect();
        self.families.descend(&parents);
        self.log_evidence += weights.log_mean;
    }

    /// Reports particles that have reached the posterior of `target`.
    pub(super) fn finish(
        mut self,
        target: &dyn Target,
        stages: Vec<Stage>,
    ) -> Result<SmcRun, McmcError> {
        let mut evaluator = target.evaluator();
        let mut chains = [Chain::with_capacity(self.particles.len())];
        let [chain] = &mut chains;
        for group in self.particles.chunks_mut(LANES) {
            let terms = Particle::terms(group, &mut *evaluator);
            let densities = terms.weighted(&Terms::POSTERIOR);
            for (lane, particle) in group.iter_mut().enumerate() {
                particle.take_likelihood(&terms, lane);
                chain.push_position(&particle.position);
                chain.record(Statistic::LogDensity, densities[lane]);
                chain.record(Statistic::LogLikelihood, particle.log_likelihood);
            }
        }
        let layout = target.layout();
        report_positions(&mut *evaluator, layout.len(), &mut chains);
        let sizes = (0..layout.len()).map(|j| self.families.effective_size(chains[0].column(j)));
        let effective_size = sizes.fold(self.particles.len() as f64, f64::min);
        let families = self.families.effective_count();
        let inbred = (families < FEWEST_FAMILIES).then(|| {
            Finding::failure(
                format!(
                    "The particles descend from about {families:.0} of the first ones, so modes \
                     may have been lost, and the errors are unreliable."
                ),
                "Raise `particles` or `kept_share`.",
            )
        });
        let draws = Draws::new(METHOD, layout, chains.into())?;
        Ok(SmcRun {
            draws: draws
                .with_dependence(Dependence::Resampled { effective_size })
                .with_findings(inbred),
            log_evidence: self.log_evidence,
            standard_error: self.families.evidence_error(),
            families,
            stages,
            population: self,
        })
    }
}
