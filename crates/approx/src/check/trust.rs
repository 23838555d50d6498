//! The verdict on an approximation (Yao, Vehtari, Simpson and Gelman 2018).

use std::fmt;

use credible_draws::Finding;
use credible_draws::importance::{Weights, pareto_k_limit};

use crate::Direction;

/// A posterior this many times as wide along some line has a true Pareto k of 0.7.
const TOO_WIDE: f64 = 1.826;
/// The share of the posterior that may lie in other modes.
const MISSABLE: f64 = 0.02;
/// The weighted draws must be worth this many, or a tenth of the draws if that is fewer.
const FEWEST_EFFECTIVE: f64 = 100.0;
/// Above this Pareto k the ratios have no variance, so their standard errors are in doubt.
const DOUBTFUL_K: f64 = 0.5;
/// Weights whose effective size is this share of the draws are even.
const EVEN: f64 = 0.5;
/// Only weights as even as this are believed without a look further out.
const NEARLY_EXACT: f64 = 0.85;

/// Whether an approximation is close enough to the posterior for importance weights to correct it.
///
/// It displays as a verdict in plain words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trust {
    /// The shape of the tail of the importance ratios: below 0.5 is good, and above
    /// [`pareto_k_limit`](Self::pareto_k_limit) is unusable. It is `None` if the largest ratios are
    /// all alike, as when the approximation is exact.
    pub pareto_k: Option<f64>,
    /// The largest k that this many draws can cope with: 0.7, or less for fewer than 2,200.
    pub pareto_k_limit: f64,
    /// How many independent draws from the posterior the weighted draws are worth.
    pub effective_size: f64,
    /// How many draws were weighted. They outnumber those asked for, up to twelve times, if k was
    /// doubtful or the weights were uneven.
    pub weighted_draws: usize,
    /// What stands against the approximation.
    pub objections: Vec<Objection>,
}

/// A reason not to trust an approximation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Objection {
    /// Pareto k is above its limit.
    HeavyTail,
    /// The posterior is much wider than the approximation along some line.
    TooNarrow {
        /// The line.
        direction: Direction,
        /// The posterior's width over the approximation's.
        ratio: f64,
    },
    /// Some starts climbed to other modes, which the approximation does not reach.
    MissedModes {
        /// Their share of the posterior, by Laplace's estimate.
        share: f64,
    },
    /// Very few draws carry all the weight.
    FewEffectiveDraws,
}

impl Trust {
    pub(crate) fn new(
        weights: &Weights,
        widest: Option<(Direction, f64)>,
        missed_mass: f64,
    ) -> Self {
        let (draws, effective_size) = (weights.normalised().len(), weights.effective_size());
        let too_narrow = widest.filter(|&(_, ratio)| ratio > TOO_WIDE);
        let too_few = effective_size < FEWEST_EFFECTIVE.min(0.1 * draws as f64);
        let objections = [
            (!weights.is_reliable()).then_some(Objection::HeavyTail),
            too_narrow.map(|(direction, ratio)| Objection::TooNarrow { direction, ratio }),
            (missed_mass > MISSABLE).then_some(Objection::MissedModes { share: missed_mass }),
            too_few.then_some(Objection::FewEffectiveDraws),
        ];
        Self {
            pareto_k: weights.pareto_k(),
            pareto_k_limit: pareto_k_limit(draws),
            effective_size,
            weighted_draws: draws,
            objections: objections.into_iter().flatten().collect(),
        }
    }

    /// Whether the corrected draws and evidence can be trusted.
    pub fn is_reliable(&self) -> bool {
        self.objections.is_empty()
    }

    /// Whether all hangs on a tail that draws from further out could settle.
    ///
    /// Pareto k takes no notice of how large the tail is. So it can fail a nearly exact
    /// approximation for a sliver of mass, which looks just like the edge of a broad, faint mode.
    pub(crate) fn hangs_on_the_tail(&self) -> bool {
        let evenness = self.effective_size / self.weighted_draws as f64;
        match self.objections[..] {
            [] => self.has_doubtful_k() || evenness < NEARLY_EXACT,
            [Objection::HeavyTail] => evenness > EVEN,
            _ => false,
        }
    }

    pub(crate) fn has_doubtful_k(&self) -> bool {
        self.pareto_k.is_some_and(|k| k > DOUBTFUL_K)
    }

    /// The verdict as a finding for the draws to carry, unless it is favourable.
    pub(crate) fn finding(&self) -> Option<Finding> {
        let missed = |objection: &Objection| matches!(objection, Objection::MissedModes { .. });
        let remedy = if self.objections.iter().any(missed) {
            "Use Pathfinder, or sample with tempering."
        } else {
            "Sample with NUTS, or reparameterise the model so that its posterior is nearer a Gaussian."
        };
        let reasons: Vec<_> = self.objections.iter().map(|o| self.explain(o)).collect();
        let problem = format!("Do not trust this approximation: {}.", reasons.join("; "));
        (!self.is_reliable()).then(|| Finding::failure(problem, remedy))
    }

    fn explain(&self, objection: &Objection) -> String {
        match objection {
            Objection::HeavyTail => format!(
                "Pareto k is {:.2}, above {:.2}, so the posterior has mass where it rarely draws",
                self.pareto_k.unwrap_or(f64::NAN),
                self.pareto_k_limit
            ),
            Objection::TooNarrow { direction, ratio } if ratio.is_finite() => {
                format!("the posterior is {ratio:.1} times as wide along {direction}")
            }
            Objection::TooNarrow { direction, .. } => {
                format!("the posterior does not fall off along {direction}")
            }
            Objection::MissedModes { share } => {
                format!(
                    "about {:.0}% of the posterior lies in other modes",
                    100.0 * share
                )
            }
            Objection::FewEffectiveDraws => {
                format!(
                    "its weighted draws are worth only {:.0}",
                    self.effective_size
                )
            }
        }
    }
}

impl fmt::Display for Trust {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(finding) = self.finding() {
            return finding.fmt(formatter);
        }
        let shape = match self.pareto_k {
            Some(k) => format!("Pareto k is {k:.2}"),
            None => "the importance ratios have no tail".into(),
        };
        write!(
            formatter,
            "The corrected approximation can be trusted: {shape}, and its weighted draws are worth {:.0}.",
            self.effective_size
        )
    }
}
