//! A finite mixture of Poisson distributions.

use credible_graph::Number;

use crate::ModelError;
use crate::prelude::*;

/// Counts from a mixture of Poisson components, with variables `rate` and `weight`.
///
/// The rates have independent gamma priors, and the weights are Dirichlet(1, …, 1).
#[derive(Clone, Debug, PartialEq)]
pub struct PoissonMixture {
    counts: Vec<f64>,
    components: usize,
    rate_prior: (f64, f64),
}

impl PoissonMixture {
    /// A mixture whose rates have an exponential prior with the mean of the counts, or with mean 1
    /// if they are all zero.
    pub fn new(counts: &[impl Number], components: usize) -> Self {
        let counts: Vec<f64> = counts.iter().map(|count| count.to_f64()).collect();
        let inverse_mean = counts.len() as f64 / counts.iter().sum::<f64>();
        let usable = inverse_mean.is_finite() && inverse_mean > 0.0;
        Self {
            counts,
            components,
            rate_prior: (1.0, if usable { inverse_mean } else { 1.0 }),
        }
    }

    /// Gives each rate a gamma prior with this shape and rate.
    pub fn rate_prior(self, shape: f64, rate: f64) -> Self {
        Self {
            rate_prior: (shape, rate),
            ..self
        }
    }

    /// The shape and the rate of the rates' prior.
    pub fn rate_prior_parameters(&self) -> (f64, f64) {
        self.rate_prior
    }

    /// The model, with the components' labels summed out. The counts are called `count`.
    ///
    /// # Errors
    /// If a count is not a whole number from zero up, the prior is invalid, or there is no component.
    pub fn model(&self) -> Result<Model, ModelError> {
        let mut m = Model::builder();
        let rate = m.params(
            "rate",
            self.components,
            Gamma::new(self.rate_prior.0, self.rate_prior.1),
        );
        let weight = m.param("weight", Dirichlet::new(vec![1.0; rate.len()]));
        m.observe(
            "count",
            &self.counts,
            Mixture::new(weight, rate.iter().map(Poisson::new)),
        );
        m.build()
    }
}
