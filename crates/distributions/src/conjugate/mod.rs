//! Exact Bayesian updating, for priors that are conjugate to their likelihood.
//!
//! A [`Conjugate`] keeps the prior and a fixed-size summary of the data. From those come the
//! posterior, the predictive distribution and the free energy, at any inverse temperature.
//!
//! ```
//! use credible_distributions::prelude::*;
//!
//! let mut rate = Conjugate::gamma_poisson(Gamma::new(1.0, 1.0))?;
//! rate.observe(4.0)?;
//! rate.observe_all([2.0, 6.0])?;
//! assert_eq!(rate.posterior(), Gamma::new(13.0, 4.0));
//! assert_eq!(rate.predictive().mean(), 3.25);
//! assert_eq!(rate.tempered(0.5)?.posterior(), Gamma::new(7.0, 2.5));
//! # Ok::<(), credible_distributions::DistributionError>(())
//! ```

mod counts;
mod multivariate;
mod normal;
mod rates;
mod regression;

use std::borrow::Borrow;

pub use counts::{BinomialChance, MultinomialChances};
pub use multivariate::{MeanAndCovariance, NormalInverseWishart};
pub use normal::{MeanAndVariance, NormalInverseGamma, NormalMean, NormalVariance};
pub use rates::{ExponentialRate, PoissonRate};
pub use regression::{Coefficients, CoefficientsAndVariance, MultivariateNormalInverseGamma};

use crate::guard::{check_parameters, require, require_size};
use crate::special::{derivative, log_rising};
use crate::{DistributionError, Domain, Parameter};

const NAME: &str = "a conjugate update";

/// A prior, a likelihood that it is conjugate to, and the sufficient statistics so far.
///
/// The methods that take `beta` raise the likelihood to that power.
pub trait Pair: Clone {
    /// One observation.
    type Observation<'a>: Copy;

    /// The family of the prior and the posterior.
    type Belief;

    /// Adds an observation to the statistics.
    ///
    /// # Errors
    /// If the likelihood cannot give that observation, in which case nothing changes.
    fn absorb(&mut self, observation: Self::Observation<'_>) -> Result<(), DistributionError>;

    /// The distribution that is proportional to likelihood^β × prior.
    fn posterior(&self, beta: f64) -> Self::Belief;

    /// ln ∫ likelihood^β × prior.
    fn log_evidence(&self, beta: f64) -> f64;
}

/// A belief that is updated exactly, in memory that does not grow with the data.
///
/// Each constructor is named for its [`Pair`], and each pair has a `predictive` method.
#[derive(Clone, Debug, PartialEq)]
pub struct Conjugate<P> {
    pair: P,
    observations: u64,
    beta: f64,
}

impl<P: Pair> Conjugate<P> {
    /// Starts from a pair of your own that has seen no data.
    pub const fn new(pair: P) -> Self {
        Self {
            pair,
            observations: 0,
            beta: 1.0,
        }
    }

    /// Updates the belief with one observation.
    ///
    /// # Errors
    /// If the likelihood cannot give that observation, in which case nothing changes.
    pub fn observe(&mut self, observation: P::Observation<'_>) -> Result<(), DistributionError> {
        let number = self.observations + 1;
        let refusal = |cause| DistributionError::Observation {
            number,
            cause: Box::new(cause),
        };
        self.pair.absorb(observation).map_err(refusal)?;
        self.observations = number;
        Ok(())
    }

    /// Updates the belief with a batch, which may be a stream too long to hold.
    ///
    /// # Errors
    /// If an observation is refused, in which case none of the batch is taken.
    pub fn observe_all<'a>(
        &mut self,
        batch: impl IntoIterator<Item: Borrow<P::Observation<'a>>>,
    ) -> Result<(), DistributionError> {
        let mut updated = self.clone();
        for observation in batch {
            updated.observe(*observation.borrow())?;
        }
        *self = updated;
        Ok(())
    }

    /// The number of observations so far.
    pub fn observations(&self) -> u64 {
        self.observations
    }

    /// The same analysis with the likelihood of all observations, past and future, raised to the
    /// power `inverse_temperature`. Zero gives the prior and one the usual posterior.
    ///
    /// # Errors
    /// If the inverse temperature is negative or not finite.
    pub fn tempered(&self, inverse_temperature: f64) -> Result<Self, DistributionError> {
        check_value(
            "inverse temperature",
            inverse_temperature,
            Domain::NonNegative,
        )?;
        Ok(Self {
            beta: inverse_temperature,
            ..self.clone()
        })
    }

    /// The posterior, which is of the prior's family.
    pub fn posterior(&self) -> P::Belief {
        self.pair.posterior(self.beta)
    }

    /// −ln ∫ likelihood^β × prior: at β = 1, minus the log marginal likelihood.
    pub fn free_energy(&self) -> f64 {
        0.0 - self.pair.log_evidence(self.beta)
    }

    /// The mean of minus the log likelihood at β = 1 / ln n, which is the slope of the free energy
    /// there (Watanabe 2013, A widely applicable Bayesian information criterion).
    ///
    /// # Errors
    /// With fewer than two observations.
    pub fn wbic(&self) -> Result<f64, DistributionError> {
        require(self.observations >= 2, "WBIC", "at least two observations")?;
        let beta = (self.observations as f64).ln().recip();
        Ok(-derivative(|beta| self.pair.log_evidence(beta), beta, beta))
    }
}

fn check_value(name: &'static str, value: f64, domain: Domain) -> Result<(), DistributionError> {
    check_parameters(NAME, &[Parameter::new(name, value, domain)])
}

fn check_vector(
    name: &'static str,
    values: &[f64],
    size: usize,
    domain: Domain,
) -> Result<(), DistributionError> {
    require_size(NAME, "elements in each observation", size, values.len())?;
    values
        .iter()
        .try_for_each(|&value| check_value(name, value, domain))
}

/// ln E[λ^`power` · exp(−λ · `exposure`)], for λ ~ Gamma(`shape`, `rate`).
fn log_gamma_moment(shape: f64, rate: f64, power: f64, exposure: f64) -> f64 {
    log_rising(shape, power) - shape * (exposure / rate).ln_1p() - power * (rate + exposure).ln()
}
