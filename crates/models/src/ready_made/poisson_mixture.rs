//! A finite mixture of Poisson distributions.

use credible_core::{FullConditionals, Layout};
use credible_distributions::Domain;
use credible_graph::Number;

use super::data::{numbers, require_mixture, require_rows, require_scale};
use super::{ReadyMade, ReadyMadeMixture};
use crate::ModelError;
use crate::conditional::error::require;
use crate::conditional::mixture::MixtureConditionals;
use crate::conditional::mixture::poisson::{PoissonConditionals, membership};
use crate::conditional::{ConditionalError, Membership};
use crate::prelude::*;

/// Past this, rounding would blur the difference between two components' log masses.
const LARGEST_COUNT: f64 = 1e12;

/// Counts from a mixture of Poisson components, with variables `rate` and `weight`, sorted by
/// rate. The counts are called `count`.
///
/// The rates have independent gamma priors, and the weights a Dirichlet prior.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct PoissonMixture {
    counts: Vec<f64>,
    components: usize,
    rate_prior: (f64, f64),
    concentration: f64,
}

impl PoissonMixture {
    /// A mixture whose rates have an exponential prior with the mean of the counts, or with mean 1
    /// if they are all zero.
    pub fn new(counts: &[impl Number], components: usize) -> Self {
        let counts = numbers(counts);
        let inverse_mean = counts.len() as f64 / counts.iter().sum::<f64>();
        let usable = inverse_mean.is_finite() && inverse_mean > 0.0;
        Self {
            counts,
            components,
            rate_prior: (1.0, if usable { inverse_mean } else { 1.0 }),
            concentration: 1.0,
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

    /// Gives the weights a symmetric Dirichlet prior. The default concentration is 1.
    pub fn weight_prior(self, concentration: f64) -> Self {
        Self {
            concentration,
            ..self
        }
    }

    fn validate(&self) -> Result<(), ConditionalError> {
        require_rows("`count`", &self.counts, |what, count| {
            let valid = Domain::Count.contains(count) && count <= LARGEST_COUNT;
            require(
                valid,
                what,
                count,
                format_args!("a whole number from 0 to {LARGEST_COUNT:e}"),
            )
        })?;
        require_mixture(self.components, self.concentration)?;
        require_scale("the shape of `rate_prior`", self.rate_prior.0)?;
        require_scale("the rate of `rate_prior`", self.rate_prior.1)
    }
}

impl ReadyMade for PoissonMixture {
    fn model(&self) -> Result<Model, ModelError> {
        self.validate()?;
        let (components, (shape, rate)) = (self.components, self.rate_prior);
        let mut m = Model::builder();
        let rate = m.params("rate", components, Gamma::new(shape, rate));
        let weight = m.param(
            "weight",
            Dirichlet::new(vec![self.concentration; components]),
        );
        m.observe(
            "count",
            &self.counts,
            Mixture::new(weight, rate.iter().map(Poisson::new)),
        );
        m.build()
    }

    fn conditionals(&self) -> Result<impl FullConditionals, ModelError> {
        self.validate()?;
        let family = PoissonConditionals::new(
            &self.counts,
            self.components,
            self.rate_prior,
            self.concentration,
        );
        Ok(MixtureConditionals::new(family)?)
    }
}

impl ReadyMadeMixture for PoissonMixture {
    fn membership_under(
        &self,
        layout: &Layout,
        draws: &[&[f64]],
    ) -> Result<Membership, ModelError> {
        self.validate()?;
        Ok(membership(&self.counts, self.components, layout, draws)?)
    }
}
