//! Gamma priors on the rate of events, seen as counts or as waiting times.

use super::{Conjugate, Pair, check_value, log_gamma_moment};
use crate::special::log_factorial;
use crate::{DistributionError, Domain, Gamma, Lomax, NegativeBinomial, Univariate};

/// A gamma prior, and the events seen in some time.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Events {
    prior: Gamma,
    count: f64,
    exposure: f64,
}

impl Events {
    fn new(prior: Gamma) -> Result<Self, DistributionError> {
        prior.check().map(|()| Self {
            prior,
            count: 0.0,
            exposure: 0.0,
        })
    }

    fn add(&mut self, count: f64, exposure: f64) {
        self.count += count;
        self.exposure += exposure;
    }

    fn posterior(self, beta: f64) -> Gamma {
        Gamma::new(
            self.prior.shape + beta * self.count,
            self.prior.rate + beta * self.exposure,
        )
    }

    fn log_evidence(self, beta: f64) -> f64 {
        log_gamma_moment(
            self.prior.shape,
            self.prior.rate,
            beta * self.count,
            beta * self.exposure,
        )
    }
}

/// A gamma prior on a Poisson rate. An observation is a count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoissonRate {
    events: Events,
    log_factorials: f64,
}

impl Pair for PoissonRate {
    type Observation<'a> = f64;
    type Belief = Gamma;

    fn absorb(&mut self, count: f64) -> Result<(), DistributionError> {
        check_value("count", count, Domain::Count)?;
        self.events.add(count, 1.0);
        self.log_factorials += log_factorial(count);
        Ok(())
    }

    fn posterior(&self, beta: f64) -> Gamma {
        self.events.posterior(beta)
    }

    fn log_evidence(&self, beta: f64) -> f64 {
        self.events.log_evidence(beta) - beta * self.log_factorials
    }
}

impl Conjugate<PoissonRate> {
    /// Poisson counts with a gamma prior on their rate.
    ///
    /// # Errors
    /// If the prior is invalid.
    pub fn gamma_poisson(prior: Gamma) -> Result<Self, DistributionError> {
        Ok(Self::new(PoissonRate {
            events: Events::new(prior)?,
            log_factorials: 0.0,
        }))
    }

    /// The next count.
    pub fn predictive(&self) -> NegativeBinomial {
        let Gamma { shape, rate } = self.posterior();
        NegativeBinomial::new(shape / rate, shape)
    }
}

/// A gamma prior on an exponential rate. An observation is a waiting time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExponentialRate(Events);

impl Pair for ExponentialRate {
    type Observation<'a> = f64;
    type Belief = Gamma;

    fn absorb(&mut self, time: f64) -> Result<(), DistributionError> {
        check_value("waiting time", time, Domain::NonNegative)?;
        self.0.add(1.0, time);
        Ok(())
    }

    fn posterior(&self, beta: f64) -> Gamma {
        self.0.posterior(beta)
    }

    fn log_evidence(&self, beta: f64) -> f64 {
        self.0.log_evidence(beta)
    }
}

impl Conjugate<ExponentialRate> {
    /// Exponential waiting times with a gamma prior on their rate.
    ///
    /// # Errors
    /// If the prior is invalid.
    pub fn gamma_exponential(prior: Gamma) -> Result<Self, DistributionError> {
        Ok(Self::new(ExponentialRate(Events::new(prior)?)))
    }

    /// The next waiting time.
    pub fn predictive(&self) -> Lomax {
        let Gamma { shape, rate } = self.posterior();
        Lomax::new(shape, rate)
    }
}
