//! An approximation with its draws, its evidence and the verdict on it.

use std::fmt;

use credible_core::{Stream, TargetError};
use credible_draws::text::paragraph;
use credible_draws::{Chain, Dependence, Draws, Finding, Statistic};

use crate::check::{Evaluated, Weighed, weigh};
use crate::method::Fitted;
use crate::surface::Surface;
use crate::{ApproxError, Estimate, Gaussian, LogEvidence, Optimum, Trust};

/// An approximation of a posterior that has been checked against it.
///
/// Its [`draws`](Self::draws) are corrected by importance resampling if the check allows, and
/// otherwise carry the failure into every summary made of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Approximation {
    fitted: Fitted,
    trust: Trust,
    uncorrected: Draws,
    corrected: Option<Draws>,
    /// The uncorrected draws that resampling chose, in random order.
    chosen: Vec<usize>,
    elbo: Estimate,
    log_integral: LogEvidence,
    /// Why the prior is not known to be normalised.
    improper: Option<String>,
}

impl Approximation {
    pub(crate) fn check(
        method: &str,
        fitted: Fitted,
        surface: &mut Surface,
        count: usize,
        mut stream: Stream,
    ) -> Result<Self, ApproxError> {
        let target = surface.target;
        let Weighed {
            draws,
            weights,
            trust,
            elbo,
        } = weigh(surface, &fitted, count, &mut stream)?;
        let chain = record(surface, &draws);
        let mut chosen = weights.resample(count, &mut stream);
        let correct = || {
            let name = format!("{method}, importance-corrected");
            let draws = Draws::new(
                name,
                target.layout(),
                vec![chain.select(chosen.iter().copied())],
            );
            let effective_size = worth_of(&chosen);
            draws.map(|draws| draws.with_dependence(Dependence::Resampled { effective_size }))
        };
        let corrected = trust.is_reliable().then(correct).transpose()?;
        let uncorrected = Draws::new(method, target.layout(), vec![chain.select(0..count)])?
            .with_dependence(Dependence::Independent)
            .with_findings(trust.finding().or_else(|| bias_warning(&trust)));

        chosen.retain(|&draw| draw < count);

        let labellings = target.log_relabellings();
        let log_integral = LogEvidence {
            corrected: trust.is_reliable().then(|| Estimate {
                value: weights.log_mean_ratio() + labellings,
                standard_error: weights.log_mean_ratio_error(),
            }),
            uncorrected: fitted.log_mass.unwrap_or(elbo.value) + labellings,
        };
        let prior_draw = target.draw_prior(&mut stream, &mut vec![0.0; target.dimension()]);
        let improper = prior_draw.err().map(|error| match error {
            TargetError::NoPriorDraws { reason } => reason,
            other => other.to_string(),
        });
        Ok(Self {
            fitted,
            trust,
            uncorrected,
            corrected,
            chosen,
            elbo,
            log_integral,
            improper,
        })
    }

    /// The verdict, with Pareto k.
    pub fn trust(&self) -> &Trust {
        &self.trust
    }

    /// The best draws to be had, on the constrained scale: the corrected ones if the approximation
    /// can be trusted, and otherwise the uncorrected ones, whose verdict then fails.
    pub fn draws(&self) -> &Draws {
        self.corrected.as_ref().unwrap_or(&self.uncorrected)
    }

    /// The draws from the approximation itself, on the constrained scale.
    pub fn uncorrected_draws(&self) -> &Draws {
        &self.uncorrected
    }

    /// The Gaussian over the unconstrained coordinates. For Pathfinder, it is the best path's.
    pub fn gaussian(&self) -> &Gaussian {
        &self.fitted.components[0]
    }

    /// The Gaussians that are mixed, in equal shares: one for each of Pathfinder's usable paths,
    /// best first, and just one for the other methods.
    pub fn components(&self) -> &[Gaussian] {
        &self.fitted.components
    }

    /// The mode at the centre of Laplace's approximation, Jacobian included.
    pub fn mode(&self) -> Option<&Optimum> {
        self.fitted.mode.as_deref()
    }

    /// The course of the fit: the ELBO after each step of ADVI or along Pathfinder's best path, or
    /// the log density on Laplace's way to the mode.
    pub fn trace(&self) -> &[f64] {
        &self.fitted.trace
    }

    /// The evidence lower bound, from the final draws.
    pub fn elbo(&self) -> Estimate {
        self.elbo
    }

    /// The log marginal likelihood.
    ///
    /// # Errors
    /// [`ApproxError::NoEvidence`] unless the target vouches for its prior by being able to draw
    /// from it. For a closure that you know to be normalised, use
    /// [`log_integral`](Self::log_integral).
    pub fn log_evidence(&self) -> Result<LogEvidence, ApproxError> {
        match self.improper.clone() {
            Some(reason) => Err(ApproxError::NoEvidence { reason }),
            None => Ok(self.log_integral),
        }
    }

    /// The logarithm of the integral of the target's density, whatever its constants. It is the
    /// log marginal likelihood only if prior and likelihood are normalised.
    pub fn log_integral(&self) -> LogEvidence {
        self.log_integral
    }

    /// Distinct unconstrained positions from which to start `count` chains, or as many as there
    /// are draws. Those that importance resampling chose come first, whatever the verdict.
    pub fn starts(&self, count: usize) -> Vec<Vec<f64>> {
        let chain = &self.uncorrected.chains()[0];
        let densities = chain.statistic(Statistic::LogDensity).unwrap_or_default();
        let mut taken = vec![false; chain.len()];
        (self.chosen.iter().copied().chain(0..chain.len()))
            .filter(|&draw| {
                densities[draw].is_finite() && !std::mem::replace(&mut taken[draw], true)
            })
            .filter_map(|draw| chain.position(draw).map(Vec::from))
            .take(count)
            .collect()
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.draws().summary())?;
        // A failure is already part of the summary.
        if self.trust.is_reliable() {
            write!(formatter, "\n{}", paragraph("", &self.trust.to_string()))?;
        }
        match self
            .log_evidence()
            .ok()
            .and_then(|evidence| evidence.corrected)
        {
            Some(evidence) => write!(formatter, "\nLog evidence: {evidence}"),
            None => Ok(()),
        }
    }
}

fn record(surface: &mut Surface, evaluated: &Evaluated) -> Chain {
    let positions = &evaluated.positions;
    let values = surface.report(positions);
    let mut chain = Chain::with_capacity(positions.ncols());
    for k in 0..positions.ncols() {
        chain.push(values.column(k).as_slice());
        chain.push_position(positions.column(k).as_slice());
        chain.record(Statistic::LogDensity, evaluated.log_density[k]);
        chain.record(Statistic::LogLikelihood, evaluated.log_likelihood[k]);
    }
    chain
}

/// How many independent draws a resample is worth, given its repeats.
fn worth_of(chosen: &[usize]) -> f64 {
    let mut repeats = vec![0.0_f64; chosen.iter().max().map_or(0, |last| last + 1)];
    chosen.iter().for_each(|&draw| repeats[draw] += 1.0);
    (chosen.len() as f64).powi(2) / repeats.iter().map(|times| times * times).sum::<f64>()
}

fn bias_warning(trust: &Trust) -> Option<Finding> {
    let problem = "These draws come from the approximation, not the posterior, and their Monte \
                   Carlo errors leave out the difference.";
    (trust.pareto_k).map(|_| Finding::warning(problem, "Use the corrected draws."))
}
