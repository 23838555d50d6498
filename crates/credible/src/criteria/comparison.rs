//! Every criterion of several models, from one call.

use std::ops::Deref;

use credible_core::{Target, stream};
use credible_criteria::{Candidate, CriteriaError, Ranking, waic_and_loo};
use credible_models::Model;
use rayon::prelude::*;

use super::{Criteria, observation_count};
use crate::{Error, Fit};

/// A comparison leaves AIC and BIC out for models with more parameters than this.
const MOST_CLASSICAL_PARAMETERS: usize = 200;

/// Several models' fits and criteria. Printing it gives a table and two answers in words.
///
/// It dereferences to a [`Ranking`], which has the criteria and the answers as data.
#[derive(Clone, Debug)]
pub struct Comparison {
    ranking: Ranking,
    fits: Vec<Fit>,
}

/// Fits each model and compares them by every criterion. [`Criteria::compare`] has the settings.
///
/// ```
/// use credible::prelude::*;
///
/// let counts = [0, 1, 0, 2, 1, 1, 0, 9, 12, 8, 11, 10, 1, 0, 13, 9];
/// let one = PoissonMixture::new(&counts, 1).model()?;
/// let two = PoissonMixture::new(&counts, 2).model()?;
///
/// let comparison = compare([("one rate", &one), ("two rates", &two)])?;
/// println!("{comparison}");
/// assert_eq!(comparison.evidence().and_then(|answer| answer.winner()), Some("two rates"));
/// # Ok::<(), credible::Error>(())
/// ```
///
/// # Errors
/// If the models' observations differ, two share a name, or a sampler cannot run. A fit that fails
/// its diagnostics, or a criterion that a model does not have, is reported in the result.
pub fn compare<'a>(
    models: impl IntoIterator<Item = (impl Into<String>, &'a Model)>,
) -> Result<Comparison, Error> {
    Criteria::default().compare(models)
}

impl Comparison {
    /// Each model's fit, in the order given.
    pub fn fits(&self) -> &[Fit] {
        &self.fits
    }

    /// The fit of the model called `name`.
    pub fn fit(&self, name: &str) -> Option<&Fit> {
        let index = self.candidates().iter().position(|c| c.name == name)?;
        Some(&self.fits[index])
    }
}

impl Deref for Comparison {
    type Target = Ranking;

    fn deref(&self) -> &Ranking {
        &self.ranking
    }
}

impl std::fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.ranking.fmt(formatter)
    }
}

impl Criteria {
    /// Like [`compare`], with these settings.
    ///
    /// # Errors
    /// As for [`compare`].
    pub fn compare<'a>(
        &self,
        models: impl IntoIterator<Item = (impl Into<String>, &'a Model)>,
    ) -> Result<Comparison, Error> {
        let named = models.into_iter().map(|(name, model)| (name.into(), model));
        let (names, models): (Vec<String>, Vec<&Model>) = named.unzip();
        check_comparable(&names, &models)?;
        let sample = |model: &&Model| {
            let draws = self.sampler.draw(model, self.seed, 1.0)?;
            Fit::new(Model::clone(model), draws)
        };
        let fits: Vec<_> = models.par_iter().map(sample).collect();
        self.rank(names, fits.into_iter().collect::<Result<_, _>>()?)
    }

    /// Like [`compare`](Self::compare), for models that are already fitted, by any method.
    ///
    /// # Errors
    /// As for [`compare`].
    pub fn compare_fits<'a>(
        &self,
        fits: impl IntoIterator<Item = (impl Into<String>, &'a Fit)>,
    ) -> Result<Comparison, Error> {
        let named = fits
            .into_iter()
            .map(|(name, fit)| (name.into(), fit.clone()));
        let (names, fits): (Vec<String>, Vec<Fit>) = named.unzip();
        check_comparable(&names, &fits.iter().map(Fit::model).collect::<Vec<_>>())?;
        self.rank(names, fits)
    }

    fn rank(&self, names: Vec<String>, fits: Vec<Fit>) -> Result<Comparison, Error> {
        let named = names.into_par_iter().zip(&fits);
        let candidates: Vec<_> = named.map(|(name, fit)| self.assess(name, fit)).collect();
        let ranking = Ranking::new(candidates)?;
        Ok(Comparison { ranking, fits })
    }

    /// All of one model's criteria. One that cannot be had costs a note, not the others.
    fn assess(&self, name: String, fit: &Fit) -> Candidate {
        let model = fit.model();
        let mut candidate = Candidate::new(name);
        candidate.parameters = Some(model.dimension());
        candidate.failure = fit.verdict().failures().next().map(ToString::to_string);
        let notes = &mut candidate.notes;
        let predictive = || Ok(waic_and_loo(&fit.posterior_table()?)?);
        (candidate.waic, candidate.loo) = noting(notes, "WAIC or LOO", predictive()).unzip();
        // More runs would be wasted on a model that is not ranked, or unwelcome after a stop.
        if candidate.failure.is_some() || !fit.is_complete() {
            return candidate;
        }

        // The marginal likelihood, and so any approximation of it, needs a proper prior.
        let prior = model.draw_prior(&mut stream(self.seed), &mut vec![0.0; model.dimension()]);
        let is_proper = noting(notes, "free energy or WBIC", prior.map_err(Error::from)).is_some();
        let is_small = model.dimension() <= MOST_CLASSICAL_PARAMETERS;
        let loo = || Some(self.mend(candidate.loo.clone()?, model));
        let free_energy = || None;
        let wbic = || is_proper.then(|| self.wbic(model));
        let classical = || is_small.then(|| self.aic_and_bic(model));
        let ((free_energy, classical), (loo, wbic)) = rayon::join(
            || rayon::join(free_energy, classical),
            || rayon::join(loo, wbic),
        );
        let loo = loo.and_then(|loo| noting(notes, "refits for LOO", loo));
        candidate.loo = loo.or(candidate.loo);
        candidate.free_energy = free_energy.and_then(|f| noting(notes, "free energy", f));
        candidate.wbic = wbic.and_then(|wbic| noting(notes, "WBIC", wbic));
        candidate.classical = classical.and_then(|both| noting(notes, "AIC or BIC", both));
        candidate
    }
}

/// The criterion, or else a note of why there is none.
fn noting<T>(notes: &mut Vec<String>, criterion: &str, result: Result<T, Error>) -> Option<T> {
    let note = |error| notes.push(format!("No {criterion}: {error}."));
    result.map_err(note).ok()
}

/// Refuses, before any sampling, what could not be ranked after it.
fn check_comparable(names: &[String], models: &[&Model]) -> Result<(), CriteriaError> {
    Ranking::new(names.iter().map(Candidate::new))?;
    let expected = models[0].observation_fingerprint();
    if let Some(other) = models
        .iter()
        .position(|m| m.observation_fingerprint() != expected)
    {
        let (first, second) = (names[0].clone(), names[other].clone());
        return Err(CriteriaError::DifferentObservations { first, second });
    }
    if observation_count(models[0]) == 0 {
        let message = "models are compared on their observations, and these have none";
        return Err(CriteriaError::Invalid(message.into()));
    }
    Ok(())
}
