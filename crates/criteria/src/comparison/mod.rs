//! Several models of the same observations, side by side.

mod answer;
mod remarks;
mod table;
mod words;

use std::collections::HashSet;

pub use answer::{Answer, Basis, Standing};

use crate::free_energy::FreeEnergy;
use crate::{Classical, CriteriaError, Generalisation, Loo, PredictiveLoss, Waic, Wbic};

/// One model's criteria. Set the fields that are known.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// What to call the model.
    pub name: String,
    /// Its WAIC.
    pub waic: Option<Waic>,
    /// Its leave-one-out loss.
    pub loo: Option<Loo>,
    /// Its loss by K-fold or leave-one-group-out cross-validation, which then decides the ranking
    /// for prediction. All models must have the same folds.
    pub cross_validation: Option<PredictiveLoss>,
    /// Its distance from the truth, where that is known.
    pub generalisation: Option<Generalisation>,
    /// Its WBIC and estimated learning coefficient.
    pub wbic: Option<Wbic>,
    /// Its free energy.
    pub free_energy: Option<FreeEnergy>,
    /// Its AIC and BIC.
    pub classical: Option<Classical>,
    /// Its [`singular_bic`](crate::singular_bic).
    pub singular_bic: Option<f64>,
    /// Its number of free parameters, d.
    pub parameters: Option<usize>,
    /// Why its fit cannot be trusted. A model that has such a reason is not ranked.
    pub failure: Option<String>,
    /// Anything else to tell the reader, such as why a criterion is missing, in whole sentences.
    pub notes: Vec<String>,
}

impl Candidate {
    /// A model with no criteria yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    fn predictive_loss(&self, basis: Basis) -> Option<&PredictiveLoss> {
        match basis {
            Basis::CrossValidation => self.cross_validation.as_ref(),
            Basis::Loo => self.loo.as_deref(),
            Basis::Waic => self.waic.as_deref(),
            Basis::FreeEnergy | Basis::Wbic => None,
        }
    }

    fn observation_counts(&self) -> impl Iterator<Item = usize> {
        let losses = [Basis::CrossValidation, Basis::Loo, Basis::Waic];
        let losses = losses.map(|basis| Some(self.predictive_loss(basis)?.observation_count()));
        let wbic = self.wbic.as_ref().map(Wbic::observation_count);
        losses.into_iter().chain([wbic]).flatten()
    }
}

/// The criteria of several models, and the answers to two questions: which predicts best, and
/// which most probably made the data. Printing it gives a table and both answers in words.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    candidates: Vec<Candidate>,
    prediction: Option<Answer>,
    evidence: Option<Answer>,
}

impl Ranking {
    /// Ranks models of the same observations, in the same order. Criteria do not show which
    /// observations they came from, so only their number can be checked here.
    ///
    /// # Errors
    /// If there is no model, two share a name, or their numbers of observations differ.
    pub fn new(candidates: impl IntoIterator<Item = Candidate>) -> Result<Self, CriteriaError> {
        let candidates: Vec<Candidate> = candidates.into_iter().collect();
        CriteriaError::require(1, "model", candidates.len())?;
        let (mut names, mut first) = (HashSet::new(), None);
        for candidate in &candidates {
            let name = &candidate.name;
            if !names.insert(name) {
                let message = format!("two models are called `{name}`: give each its own name");
                return Err(CriteriaError::Invalid(message));
            }
            for count in candidate.observation_counts() {
                let (first, expected) = *first.get_or_insert((name, count));
                if count != expected {
                    let (first, second) = (first.clone(), name.clone());
                    return Err(CriteriaError::DifferentObservations { first, second });
                }
            }
        }
        Ok(Self {
            prediction: Answer::prediction(&candidates)?,
            evidence: Answer::evidence(&candidates),
            candidates,
        })
    }

    /// Each model's criteria, in the order given.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The criteria of the model called `name`.
    pub fn candidate(&self, name: &str) -> Option<&Candidate> {
        self.candidates.iter().find(|known| known.name == name)
    }

    /// The number of observations, if any criterion tells it.
    pub fn observation_count(&self) -> Option<usize> {
        self.candidates
            .iter()
            .flat_map(Candidate::observation_counts)
            .next()
    }

    /// Which model predicts new observations best, by the first of cross-validation, LOO and WAIC
    /// that is known. It is `None` if no model can be ranked.
    pub fn prediction(&self) -> Option<&Answer> {
        self.prediction.as_ref()
    }

    /// Which model most probably made the data, by free energy or else WBIC. It is `None` if no
    /// model can be ranked.
    pub fn evidence(&self) -> Option<&Answer> {
        self.evidence.as_ref()
    }
}
