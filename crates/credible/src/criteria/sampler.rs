//! Samplers that criteria can run again, on other data and at other temperatures.

use credible_draws::Draws;
use credible_mcmc::{Hmc, Metropolis, Nuts};
use credible_models::Model;

use crate::Error;

/// A sampler whose seed and temperature [`Criteria`](super::Criteria) can choose.
pub trait Sampler: Send + Sync {
    /// Draws from likelihood^β × prior, where β is `inverse_temperature`.
    ///
    /// # Errors
    /// If the sampler cannot run on the model.
    fn draw(&self, model: &Model, seed: u64, inverse_temperature: f64) -> Result<Draws, Error>;
}

macro_rules! samplers {
    ($($sampler:ty),*) => {$(
        impl Sampler for $sampler {
            fn draw(&self, model: &Model, seed: u64, beta: f64) -> Result<Draws, Error> {
                Ok(self.clone().seed(seed).inverse_temperature(beta).run(model)?)
            }
        }
    )*};
}

samplers!(Nuts, Hmc, Metropolis);
