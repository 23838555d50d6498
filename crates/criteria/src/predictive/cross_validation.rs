//! K-fold and leave-one-group-out cross-validation, by refitting.

use std::collections::HashMap;
use std::hash::Hash;

use credible_core::{PointwiseLikelihood, stream};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::PredictiveLoss;
use super::density::LogPredictive;
use crate::CriteriaError;
use crate::scan::Scanner;

/// The log predictive densities of observations that a fit did not see.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldOut {
    observations: Vec<usize>,
    pub(super) pointwise_elpd: Vec<f64>,
    pub(super) elpd_mcse: f64,
}

impl HeldOut {
    /// Scores `observations` of a table that lists *all* observations, at draws from a fit that
    /// left those out. The other columns are not computed.
    ///
    /// # Errors
    /// If the table lacks an observation, or one of their log likelihoods is NaN or +∞.
    pub fn new(
        table: &dyn PointwiseLikelihood,
        observations: &[usize],
    ) -> Result<Self, CriteriaError> {
        let scanner = Scanner::new(table)?;
        let count = scanner.columns.len();
        if let Some(stray) = observations.iter().find(|&&index| index >= count) {
            let reason = format!("it has {count} observations, so none is number {stray}");
            return Err(CriteriaError::MalformedTable { reason });
        }
        let weights = scanner.weigh(observations.iter().map(|&index| (index, 1.0)));
        let (densities, [influences]) = scanner.scan(&weights, &LogPredictive)?;
        let density = |&index: &usize| densities[scanner.columns[index]];
        Ok(Self {
            observations: observations.to_vec(),
            pointwise_elpd: observations.iter().map(density).collect(),
            elpd_mcse: scanner.error(&influences),
        })
    }

    /// Checks that a caller's refit answered for the observations that it was asked about.
    pub(super) fn of(self, observations: &[usize]) -> Result<Self, CriteriaError> {
        let mismatch = "a refit scored other observations than those that it was to leave out";
        let checked = Some(self).filter(|held_out| held_out.observations == observations);
        checked.ok_or_else(|| CriteriaError::Invalid(mismatch.into()))
    }
}

/// A division of the observations into folds, each of which is left out in turn.
///
/// Give every model the same folds, so that their losses can be paired.
///
/// ```
/// use credible_criteria::Folds;
///
/// let by_school = Folds::by_group(["north", "south", "north", "east"])?;
/// assert_eq!(by_school.members(), [vec![0, 2], vec![1], vec![3]]);
/// assert_eq!(Folds::random(100, 10, 1)?.members()[0].len(), 10);
/// # Ok::<(), credible_criteria::CriteriaError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folds {
    members: Vec<Vec<usize>>,
    groups: Option<Vec<usize>>,
}

impl Folds {
    /// Deals shuffled observations into `folds` folds of nearly equal size.
    ///
    /// # Errors
    /// If there are fewer than two folds, or more folds than observations.
    pub fn random(observations: usize, folds: usize, seed: u64) -> Result<Self, CriteriaError> {
        CriteriaError::require(2, "folds", folds)?;
        CriteriaError::require(folds, "observations, one for each fold", observations)?;
        let mut assigned: Vec<usize> = (0..observations).map(|index| index % folds).collect();
        assigned.shuffle(&mut stream(seed));
        Ok(Self {
            members: members(&assigned, folds),
            groups: None,
        })
    }

    /// One fold for each distinct label, to ask how well a new group is predicted. Standard errors
    /// then treat the groups, not the observations, as independent.
    ///
    /// # Errors
    /// If there are fewer than two groups.
    pub fn by_group(
        labels: impl IntoIterator<Item = impl Eq + Hash>,
    ) -> Result<Self, CriteriaError> {
        let mut numbers = HashMap::new();
        let number = |label| {
            let next = numbers.len();
            *numbers.entry(label).or_insert(next)
        };
        let groups: Vec<usize> = labels.into_iter().map(number).collect();
        CriteriaError::require(2, "groups", numbers.len())?;
        Ok(Self {
            members: members(&groups, numbers.len()),
            groups: Some(groups),
        })
    }

    /// The observations of each fold.
    pub fn members(&self) -> &[Vec<usize>] {
        &self.members
    }

    /// The number of observations in all folds together.
    pub fn observation_count(&self) -> usize {
        self.members.iter().map(Vec::len).sum()
    }

    /// The cross-validated loss. `refit` gets each fold's number and observations, in parallel,
    /// fits the model to the rest and scores the fold.
    ///
    /// # Errors
    /// The first error of `refit`, or if it answers for other observations.
    pub fn cross_validate<E: From<CriteriaError> + Send>(
        &self,
        refit: impl Fn(usize, &[usize]) -> Result<HeldOut, E> + Sync,
    ) -> Result<PredictiveLoss, E> {
        let folds = self.members.par_iter().enumerate();
        let results: Vec<_> = folds.map(|(number, fold)| refit(number, fold)).collect();
        let (mut pointwise, mut error) = (vec![0.0; self.observation_count()], 0.0_f64);
        for (fold, held_out) in self.members.iter().zip(results) {
            let held_out = held_out?.of(fold)?;
            error = error.hypot(held_out.elpd_mcse);
            for (&observation, elpd) in fold.iter().zip(held_out.pointwise_elpd) {
                pointwise[observation] = elpd;
            }
        }
        let name = self
            .groups
            .as_ref()
            .map_or("K-fold", |_| "Leave-one-group-out");
        Ok(PredictiveLoss {
            groups: self.groups.clone(),
            ..PredictiveLoss::new(name, pointwise, error)
        })
    }
}

fn members(assigned: &[usize], folds: usize) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); folds];
    for (observation, &fold) in assigned.iter().enumerate() {
        members[fold].push(observation);
    }
    members
}
