//! Predictive draws, on the fitted data and on new data.

mod check;
mod density;
mod table;

use credible_draws::{Chain, Dependence, Draws};
use credible_models::{Model, Simulation};

pub use check::PredictiveCheck;
pub use density::PredictiveDensity;

use crate::{Error, Fit};

pub(crate) fn prior_draws(simulation: Simulation) -> Result<Draws, Error> {
    let draws = Draws::new(
        "prior simulation",
        simulation.layout,
        vec![Chain::from_iter(simulation.draws)],
    )?;
    Ok(draws
        .with_dependence(Dependence::Independent)
        .with_inverse_temperature(0.0))
}

impl Fit {
    /// Each draw, extended with new values of the observed variables drawn given it. Summaries,
    /// quantiles and intervals of the result are those of the posterior predictive distribution.
    ///
    /// # Errors
    /// If the draws would not fit in memory.
    pub fn predict(&self, seed: u64) -> Result<Draws, Error> {
        self.in_own_chains(self.model().simulate(&self.rows(), seed)?)
    }

    /// Like [`predict`](Self::predict), for the same model built on other data, of any size.
    ///
    /// Parameters are matched by name, and their elements by label or else by position. Those of
    /// groups that the fit has not seen are drawn from their prior, given the other parameters.
    ///
    /// ```
    /// use credible::prelude::*;
    ///
    /// fn line(x: &[f64], y: Option<&[f64]>) -> Result<Model, credible::Error> {
    ///     let mut m = Model::builder();
    ///     let slope = m.param("slope", Normal::new(0.0, 10.0));
    ///     m.observe("y", y, Normal::new(slope * x, 0.1));
    ///     Ok(m.build()?)
    /// }
    ///
    /// let fit = line(&[1.0, 2.0, 3.0], Some(&[2.0, 4.0, 6.0]))?.sample(Nuts::default())?;
    /// let forecast = fit.predict_new(&line(&[4.0, 5.0], None)?, 1)?;
    /// assert!((forecast.mean("y[1]")? - 10.0).abs() < 0.05);
    /// # Ok::<(), credible::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `model` has a parameter that the fit lacks, or the draws would not fit in memory.
    pub fn predict_new(&self, model: &Model, seed: u64) -> Result<Draws, Error> {
        let adopted = model.adopt_draws(self.model(), &self.rows(), seed)?;
        self.in_own_chains(model.simulate(&as_rows(&adopted), seed)?)
    }

    /// Simulated draws in the chains of this fit, and with its failures.
    fn in_own_chains(&self, simulation: Simulation) -> Result<Draws, Error> {
        let mut rows = simulation.draws.into_iter();
        let chains = self
            .chain_lengths()
            .into_iter()
            .map(|len| rows.by_ref().take(len).collect());
        Ok(
            Draws::new(self.method(), simulation.layout, chains.collect())?
                .with_dependence(self.dependence())
                .with_inverse_temperature(self.inverse_temperature())
                .with_findings(self.verdict().findings().iter().cloned()),
        )
    }
}

fn as_rows(draws: &[Vec<f64>]) -> Vec<&[f64]> {
    draws.iter().map(Vec::as_slice).collect()
}
