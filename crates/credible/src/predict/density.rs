//! The posterior predictive density p*(x) = E p(x given the parameters).

use credible_core::PointwiseLikelihood;
use credible_draws::diagnostics::mcse_mean;
use credible_math::log_mean_exp;
use credible_models::Model;
use rayon::prelude::*;

use super::as_rows;
use crate::{Error, Fit};

/// The predictive density, or mass, of one observation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PredictiveDensity {
    /// Its natural logarithm.
    pub log_density: f64,
    /// The Monte Carlo error of that, which is the relative error of the density. It is absent if
    /// the draws are too few to tell, or all give the same density.
    pub mcse: Option<f64>,
}

impl PredictiveDensity {
    /// The density itself.
    pub fn density(&self) -> f64 {
        self.log_density.exp()
    }
}

impl Fit {
    /// The predictive density of each observation of `model`, which is this fit's model or the
    /// same one built on other data. The seed serves only to draw the effects of unseen groups.
    ///
    /// # Errors
    /// If `model` has a parameter that the fit lacks.
    pub fn predictive_density(
        &self,
        model: &Model,
        seed: u64,
    ) -> Result<Vec<PredictiveDensity>, Error> {
        if self.is_empty() {
            return Err(credible_draws::DrawsError::NoDraws.into());
        }
        let adopted = model.adopt_draws(self.model(), &self.rows(), seed)?;
        let table = model.pointwise(&as_rows(&adopted))?;
        let (columns, block, chain_lengths) = (
            table.column_count(),
            table.block_size(),
            self.chain_lengths(),
        );
        let blocks = (0..columns)
            .into_par_iter()
            .step_by(block)
            .flat_map_iter(|start| {
                let range = start..columns.min(start + block);
                let mut logarithms = vec![0.0; range.len() * adopted.len()];
                table.fill(range, &mut logarithms);
                let columns = logarithms.chunks_mut(adopted.len());
                columns
                    .map(|column| average(column, &chain_lengths))
                    .collect::<Vec<_>>()
            });
        let densities: Vec<PredictiveDensity> = blocks.collect();
        Ok(table
            .observation_columns()
            .into_iter()
            .map(|column| densities[column])
            .collect())
    }
}

fn average(column: &mut [f64], chain_lengths: &[usize]) -> PredictiveDensity {
    let log_density = log_mean_exp(column);
    column
        .iter_mut()
        .for_each(|value| *value = (*value - log_density).exp());
    let mut rest = &*column;
    let chains: Vec<&[f64]> = chain_lengths
        .iter()
        .filter_map(|&len| rest.split_off(..len))
        .collect();
    PredictiveDensity {
        log_density,
        mcse: mcse_mean(&chains).ok(),
    }
}
