//! Every criterion of several models, from one call.

use std::ops::Deref;

use credible_criteria::{
    Candidate, CriteriaError, Generalisation, LearningCoefficient, Ranking, singular_bic,
};
use credible_draws::Cause;
use credible_mcmc::tempering::Tempering;
use credible_models::Model;
#[cfg(feature = "plots")]
use credible_report::Report;
use rayon::prelude::*;

use super::refit::check_folds;
use super::trust::posterior_failure;
use super::{Criteria, observation_count};
use crate::{Error, Fit, Sample};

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

    /// Adds the [`singular_bic`] of models that are nested, with the smallest first.
    /// `coefficient(model, truth)` gives the exact λ, with both counted from zero. The row ends at
    /// the first model that has no maximum likelihood.
    ///
    /// # Errors
    /// If `coefficient` fails.
    pub fn with_singular_bic(
        self,
        coefficient: impl Fn(usize, usize) -> Result<LearningCoefficient, CriteriaError>,
    ) -> Result<Self, Error> {
        let maxima = self.candidates().iter().map_while(|c| c.classical);
        let maxima: Vec<f64> = maxima.map(|both| both.log_likelihood()).collect();
        let values = singular_bic(
            &maxima,
            observation_count(self.fits[0].model()),
            coefficient,
        )?;
        self.amended(values, |candidate, value| {
            candidate.singular_bic = Some(value)
        })
    }

    /// Adds each model's generalisation loss and KL divergence from a known truth, which `measure`
    /// finds from the model's number and its fit: see [`Fit::pointwise_on`].
    ///
    /// # Errors
    /// If `measure` fails.
    pub fn with_truth(
        self,
        mut measure: impl FnMut(usize, &Fit) -> Result<Generalisation, Error>,
    ) -> Result<Self, Error> {
        let values = self
            .fits
            .iter()
            .enumerate()
            .map(|(number, fit)| measure(number, fit));
        let values = values.collect::<Result<_, _>>()?;
        self.amended(values, |candidate, value| {
            candidate.generalisation = Some(value)
        })
    }

    fn amended<T>(self, values: Vec<T>, set: fn(&mut Candidate, T)) -> Result<Self, Error> {
        let mut candidates = self.candidates().to_vec();
        for (candidate, value) in candidates.iter_mut().zip(values) {
            set(candidate, value);
        }
        let ranking = Ranking::new(candidates)?;
        Ok(Self { ranking, ..self })
    }

    /// One HTML page: the two answers, the criteria with their plots, and each model's verdict and
    /// estimates. More can be added before it is [saved](Report::save).
    #[cfg(feature = "plots")]
    pub fn report(&self, title: &str) -> Report {
        let named = self.candidates().iter().zip(&self.fits);
        named.fold(
            Report::new(title).comparison(self),
            |report, (model, fit)| report.estimates(&model.name, fit),
        )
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
        self.check_comparable(&names, &models)?;
        let fits: Vec<_> = models.par_iter().map(|model| self.fit(model)).collect();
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
        self.check_comparable(&names, &fits.iter().map(Fit::model).collect::<Vec<_>>())?;
        self.rank(names, fits)
    }

    /// Chains that settle apart cannot weigh their modes, so parallel tempering then takes over.
    fn fit(&self, model: &Model) -> Result<Fit, Error> {
        let fit = Fit::new(model.clone(), self.sampler.draw(model, self.seed, 1.0)?)?;
        let is_split = posterior_failure(&fit).is_some() && fit.verdict().has(Cause::SeparateModes);
        if !(is_split && fit.is_complete()) {
            return Ok(fit);
        }
        let tempered = model.sample(Tempering::default().seed(self.seed));
        Ok(tempered
            .ok()
            .filter(|fit| fit.verdict().passed())
            .unwrap_or(fit))
    }

    fn rank(&self, names: Vec<String>, fits: Vec<Fit>) -> Result<Comparison, Error> {
        let named = names.into_par_iter().zip(&fits);
        let candidates: Vec<_> = named.map(|(name, fit)| self.assess(name, fit)).collect();
        let ranking = Ranking::new(candidates)?;
        Ok(Comparison { ranking, fits })
    }

    /// Refuses, before any sampling, what could not be ranked after it.
    fn check_comparable(&self, names: &[String], models: &[&Model]) -> Result<(), CriteriaError> {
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
        self.folds
            .iter()
            .try_for_each(|folds| check_folds(models[0], folds))
    }
}
