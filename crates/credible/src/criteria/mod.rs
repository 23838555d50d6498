//! Criteria for choosing between models: all of `credible-criteria`, joined to models and samplers.
//!
//! [`compare`] computes every criterion for several models. For one at a time, see [`Fit::waic`],
//! [`Fit::loo`] and [`Assess`]. [`Criteria`] holds the settings of them all.

mod candidate;
mod classical;
mod comparison;
mod refit;
mod sampler;
mod trust;

use std::fmt;
use std::sync::Arc;

pub use credible_criteria::*;
use credible_mcmc::Nuts;
use credible_models::{Model, Pointwise};

pub use self::comparison::{Comparison, compare};
pub use self::sampler::Sampler;
use crate::free_energy::Evidence;
use crate::{Error, Fit};

/// Settings for the criteria that run a sampler or an optimiser.
///
/// ```
/// use credible::prelude::*;
///
/// let mut m = Model::builder();
/// let mu = m.param("mu", Normal::standard());
/// m.observe("y", [-1.0, 0.0, 0.5, 1.0, 2.0], Normal::new(mu, 1.0));
/// let model = m.build()?;
///
/// let criteria = Criteria::default().seed(7).sampler(Metropolis::default());
/// let wbic = criteria.wbic(&model)?;
/// assert!((wbic.value() - 7.740517).abs() < 4.0 * wbic.mcse());
/// # Ok::<(), credible::Error>(())
/// ```
#[derive(Clone)]
pub struct Criteria {
    seed: u64,
    sampler: Arc<dyn Sampler>,
    refits: usize,
    folds: Option<Folds>,
    evidence: Option<Evidence>,
}

impl Default for Criteria {
    fn default() -> Self {
        Self {
            seed: 1,
            sampler: Arc::new(Nuts::default()),
            refits: 20,
            folds: None,
            evidence: Some(Evidence::default()),
        }
    }
}

impl Criteria {
    /// The seed from which every run gets its own. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The sampler of every fit and refit, and of WBIC. Its seed and inverse temperature are
    /// replaced. The default is `Nuts::default()`.
    pub fn sampler(self, sampler: impl Sampler + 'static) -> Self {
        let sampler = Arc::new(sampler);
        Self { sampler, ..self }
    }

    /// The most refits that LOO makes for observations with a high Pareto k. The default is 20. If
    /// more observations need one, they are left out several at a time.
    pub fn refits(self, refits: usize) -> Self {
        Self { refits, ..self }
    }

    /// Makes a comparison rank predictions by cross-validation on these folds, instead of by LOO.
    /// With [`Folds::by_group`] it then asks which model predicts a new group best.
    pub fn folds(self, folds: Folds) -> Self {
        let folds = Some(folds);
        Self { folds, ..self }
    }

    /// The settings of a comparison's free energies, whose seed is replaced. `None` saves their
    /// cost, and leaves the question of evidence to WBIC.
    pub fn evidence(self, evidence: impl Into<Option<Evidence>>) -> Self {
        let evidence = evidence.into();
        Self { evidence, ..self }
    }
}

impl fmt::Debug for Criteria {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Criteria")
            .field("seed", &self.seed)
            .field("refits", &self.refits)
            .field("evidence", &self.evidence)
            .finish_non_exhaustive()
    }
}

impl Fit {
    /// WAIC, with the empirical loss and the functional variance. It is only as good as the
    /// draws, so read their [verdict](credible_draws::Draws::verdict) first.
    ///
    /// # Errors
    /// If the draws are tempered or too few, there is no observation, or a log likelihood is not
    /// finite.
    pub fn waic(&self) -> Result<Waic, Error> {
        Ok(waic(&self.posterior_table()?)?)
    }

    /// PSIS-LOO, in which observations with a high Pareto k are left out and the model refitted.
    /// [`Criteria::loo`] has the settings.
    ///
    /// # Errors
    /// As for [`waic`](Self::waic), or if a refit cannot run.
    pub fn loo(&self) -> Result<Loo, Error> {
        Criteria::default().loo(self)
    }

    /// The log likelihoods, at these draws, of the observations of `other`: the same model built
    /// on other data. Give them to [`HeldOut`] or, if the truth is known, to [`Generalisation`].
    /// `seed` draws the effects of any new groups.
    ///
    /// # Errors
    /// If `other` has a parameter that this model lacks.
    pub fn pointwise_on<'a>(&self, other: &'a Model, seed: u64) -> Result<Pointwise<'a>, Error> {
        let adopted = other.adopt_draws(self.model(), &self.rows(), seed)?;
        let rows: Vec<&[f64]> = adopted.iter().map(Vec::as_slice).collect();
        Ok(other.pointwise(&rows)?.in_chains(self.chain_lengths()))
    }

    fn posterior_table(&self) -> Result<Pointwise<'_>, CriteriaError> {
        match self.inverse_temperature() {
            1.0 => Ok(self.pointwise()),
            beta => Err(CriteriaError::Invalid(format!(
                "WAIC and LOO need draws from the posterior, not at inverse temperature {beta}"
            ))),
        }
    }
}

/// The criteria that start from a [`Model`], at the default settings of [`Criteria`].
pub trait Assess {
    /// WBIC and the estimated learning coefficient.
    ///
    /// # Errors
    /// As for [`Criteria::wbic`].
    fn wbic(&self) -> Result<Wbic, Error>;

    /// The loss by K-fold or leave-one-group-out cross-validation.
    ///
    /// # Errors
    /// As for [`Criteria::cross_validate`].
    fn cross_validate(&self, folds: &Folds) -> Result<PredictiveLoss, Error>;

    /// AIC and BIC.
    ///
    /// # Errors
    /// As for [`Criteria::aic_and_bic`].
    fn aic_and_bic(&self) -> Result<Classical, Error>;
}

impl Assess for Model {
    fn wbic(&self) -> Result<Wbic, Error> {
        Criteria::default().wbic(self)
    }

    fn cross_validate(&self, folds: &Folds) -> Result<PredictiveLoss, Error> {
        Criteria::default().cross_validate(self, folds)
    }

    fn aic_and_bic(&self) -> Result<Classical, Error> {
        Criteria::default().aic_and_bic(self)
    }
}

fn observation_count(model: &Model) -> usize {
    credible_core::Target::observation_count(model).unwrap_or(0)
}
