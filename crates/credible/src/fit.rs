//! A model together with draws from its posterior.

use std::ops::Deref;

use credible_core::Target;
use credible_draws::Draws;
use credible_mcmc::SamplingMethod;
use credible_models::{Model, Pointwise};

use crate::{Error, predict};

/// Draws from a model's posterior, with the model, so that they can predict and be compared.
///
/// A fit has all the methods of [`Draws`], such as `summary`, `verdict`, `mean` and `values`.
#[derive(Clone, Debug)]
pub struct Fit {
    model: Model,
    draws: Draws,
}

impl Fit {
    /// Pairs `model` with draws of it, whatever method made them.
    ///
    /// # Errors
    /// If the draws have other variables than the model reports.
    pub fn new(model: Model, draws: Draws) -> Result<Self, Error> {
        let layout = model.layout();
        if draws.layout() != &layout {
            let mut pairs = draws.layout().element_names().zip(layout.element_names());
            let reason = match pairs.find(|(found, expected)| found != expected) {
                Some((found, expected)) => format!("they have `{found}` where it has `{expected}`"),
                None => format!(
                    "they hold {} values, and it reports {}",
                    draws.layout().len(),
                    layout.len()
                ),
            };
            return Err(Error::ForeignDraws { reason });
        }
        Ok(Self { model, draws })
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The draws.
    pub fn draws(&self) -> &Draws {
        &self.draws
    }

    /// The draws, without the model.
    pub fn into_draws(self) -> Draws {
        self.draws
    }

    /// Each observation's log likelihood at each draw, computed in blocks as it is asked for.
    pub fn pointwise(&self) -> Pointwise<'_> {
        let table = self.model.pointwise(&self.rows());
        table
            .expect("the draws have the model's layout")
            .in_chains(self.chain_lengths())
    }

    pub(crate) fn rows(&self) -> Vec<&[f64]> {
        self.draws.iter().collect()
    }
}

impl Deref for Fit {
    type Target = Draws;

    fn deref(&self) -> &Draws {
        &self.draws
    }
}

/// Drawing from a [`Model`].
pub trait Sample {
    /// Draws from the posterior. `Nuts::default()` suits most models.
    ///
    /// # Errors
    /// If a setting is out of range, or no starting point is found. A run that went badly is not
    /// an error: its [verdict](Draws::verdict) says so, as does its summary.
    fn sample(&self, method: impl SamplingMethod) -> Result<Fit, Error>;

    /// `count` independent draws from the prior, each with outcomes drawn given it.
    ///
    /// # Errors
    /// If a prior is improper, or the draws would not fit in memory.
    fn sample_prior(&self, count: usize, seed: u64) -> Result<Draws, Error>;
}

impl Sample for Model {
    fn sample(&self, method: impl SamplingMethod) -> Result<Fit, Error> {
        Fit::new(self.clone(), method.run(self)?)
    }

    fn sample_prior(&self, count: usize, seed: u64) -> Result<Draws, Error> {
        predict::prior_draws(self.simulate_prior(count, seed)?)
    }
}
