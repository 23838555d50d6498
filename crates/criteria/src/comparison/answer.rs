//! Ranking models by one criterion, and deciding whether the lead is real.

use credible_math::log_sum_exp;

use super::Candidate;
use crate::{CriteriaError, PredictiveLoss, stacking_weights};

/// A lead counts if it is more than this many standard errors.
pub(super) const STANDARD_ERRORS: f64 = 2.0;

/// Below this difference in elpd, its standard error is itself unreliable (Sivula, Magnusson,
/// Matamoros and Vehtari 2020).
pub(super) const SMALLEST_ELPD_LEAD: f64 = 4.0;

/// A Bayes factor below this is barely worth a mention (Kass and Raftery 1995).
const SMALLEST_BAYES_FACTOR: f64 = 3.0;

/// The criterion that an [`Answer`] rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The loss by K-fold or leave-one-group-out cross-validation.
    CrossValidation,
    /// The leave-one-out loss.
    Loo,
    /// WAIC, because no model has LOO.
    Waic,
    /// The free energy.
    FreeEnergy,
    /// WBIC, because fewer than two models have a reliable free energy.
    Wbic,
}

/// One model's place in an [`Answer`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The model's name.
    pub name: String,
    /// How far it is behind the leader, summed over observations: the loss in elpd, or the log
    /// Bayes factor of the leader against it.
    pub behind: f64,
    /// The standard error of that. For prediction it is paired over observations and includes the
    /// Monte Carlo error; for evidence it is the Monte Carlo error.
    pub standard_error: f64,
    /// Its stacking weight, or its posterior probability if all were equally probable beforehand.
    pub weight: f64,
    /// Whether it is the leader, or too close to the leader to call.
    pub in_contention: bool,
}

impl Standing {
    /// The Bayes factor of the leader against this model, in an answer about evidence.
    pub fn bayes_factor(&self) -> f64 {
        self.behind.exp()
    }
}

/// The models in order of one criterion. Printing it gives the answer in words.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    basis: Basis,
    standings: Vec<Standing>,
    unranked: Vec<String>,
}

impl Answer {
    /// The criterion.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// The ranked models, best first. There is at least one.
    pub fn standings(&self) -> &[Standing] {
        &self.standings
    }

    /// The place of the model called `name`, if it is ranked.
    pub fn standing(&self, name: &str) -> Option<&Standing> {
        self.standings.iter().find(|standing| standing.name == name)
    }

    /// The model that is clearly ahead of the other ranked ones, or `None` if it is too close to
    /// call or there is no other.
    pub fn winner(&self) -> Option<&str> {
        let (leader, rest) = self.standings.split_first()?;
        let is_clear = !rest.is_empty() && !rest.iter().any(|other| other.in_contention);
        is_clear.then_some(&leader.name)
    }

    /// The models that are left out, because their fit or this criterion cannot be trusted.
    pub fn unranked(&self) -> &[String] {
        &self.unranked
    }

    pub(super) fn prediction(candidates: &[Candidate]) -> Result<Option<Self>, CriteriaError> {
        let is_known = |basis: &Basis| {
            candidates
                .iter()
                .any(|c| c.predictive_loss(*basis).is_some())
        };
        let basis = [Basis::CrossValidation, Basis::Loo]
            .into_iter()
            .find(is_known);
        let basis = basis.unwrap_or(Basis::Waic);
        let (ranked, unranked) = rank(candidates, |candidate| {
            let is_sound = basis != Basis::Loo || candidate.loo.as_ref()?.is_reliable();
            let loss = candidate.predictive_loss(basis).filter(|_| is_sound)?;
            Some((loss.loss(), loss))
        });
        let losses: Vec<&PredictiveLoss> = ranked.iter().map(|entry| entry.detail).collect();
        let Some(leader) = losses.first() else {
            return Ok(None);
        };
        let count = leader.observation_count() as f64;
        let mut standings = Vec::new();
        for (entry, weight) in ranked.iter().zip(stacking_weights(&losses)?) {
            let gap = entry.detail.minus(leader)?;
            let error = gap.standard_error.hypot(gap.mcse) * count;
            let margin = (STANDARD_ERRORS * error).max(SMALLEST_ELPD_LEAD);
            standings.push(entry.standing(gap.loss * count, error, margin, weight));
        }
        Ok(Self::new(basis, standings, unranked))
    }

    pub(super) fn evidence(candidates: &[Candidate]) -> Option<Self> {
        let count = |answer: &Option<Self>| answer.as_ref().map_or(0, |a| a.standings.len());
        let [exact, rough] =
            [Basis::FreeEnergy, Basis::Wbic].map(|b| Self::marginal(candidates, b));
        let is_enough = count(&exact) >= count(&rough).min(2);
        if is_enough { exact } else { rough }
    }

    fn marginal(candidates: &[Candidate], basis: Basis) -> Option<Self> {
        let (ranked, unranked) = rank(candidates, |candidate| {
            if basis == Basis::FreeEnergy {
                let energy = candidate.free_energy.as_ref().filter(|f| f.is_reliable())?;
                return Some((energy.value, (energy.standard_error, 0.0)));
            }
            let wbic = candidate.wbic.as_ref().filter(|wbic| wbic.is_reliable())?;
            let bias = (wbic.observation_count() as f64).ln().sqrt();
            Some((wbic.value(), (wbic.mcse(), bias)))
        });
        let leader = ranked.first()?;
        let log_factors: Vec<f64> = ranked.iter().map(|e| leader.value - e.value).collect();
        let log_total = log_sum_exp(&log_factors);
        let standing = |entry: &Entry<(f64, f64)>| {
            let (behind, (error, bias)) = (entry.value - leader.value, entry.detail);
            let error = error.hypot(leader.detail.0);
            let margin = (STANDARD_ERRORS * error).max(SMALLEST_BAYES_FACTOR.ln()) + bias;
            entry.standing(behind, error, margin, (-behind - log_total).exp())
        };
        Self::new(basis, ranked.iter().map(standing).collect(), unranked)
    }

    fn new(basis: Basis, mut standings: Vec<Standing>, unranked: Vec<String>) -> Option<Self> {
        // The leader is level with itself, exactly.
        standings.first_mut()?.standard_error = 0.0;
        Some(Self {
            basis,
            standings,
            unranked,
        })
    }
}

/// A model that can be ranked, with its criterion.
struct Entry<'a, T> {
    name: &'a str,
    value: f64,
    detail: T,
}

impl<T> Entry<'_, T> {
    fn standing(&self, behind: f64, standard_error: f64, margin: f64, weight: f64) -> Standing {
        Standing {
            name: self.name.into(),
            behind,
            standard_error,
            weight,
            in_contention: behind <= margin,
        }
    }
}

/// The sound models that have a finite `criterion`, smallest first, and the names of the others.
fn rank<'a, T>(
    candidates: &'a [Candidate],
    criterion: impl Fn(&'a Candidate) -> Option<(f64, T)>,
) -> (Vec<Entry<'a, T>>, Vec<String>) {
    let (mut ranked, mut unranked) = (Vec::new(), Vec::new());
    for candidate in candidates {
        let name = candidate.name.as_str();
        match criterion(candidate) {
            Some((value, detail)) if candidate.failure.is_none() && value.is_finite() => {
                ranked.push(Entry {
                    name,
                    value,
                    detail,
                });
            }
            _ => unranked.push(name.into()),
        }
    }
    ranked.sort_by(|a, b| a.value.total_cmp(&b.value));
    (ranked, unranked)
}
