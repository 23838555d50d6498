//! Quick answers from a model: its mode, its maximum likelihood and approximations that check
//! themselves.

use std::fmt;
use std::ops::Deref;

use credible_approx::{Approximation, ApproximationMethod, LogEvidence, Optimiser, Optimum, Trust};
use credible_models::Model;

use crate::{Error, Fit};

/// Optimising and approximating a [`Model`].
///
/// ```
/// use credible::prelude::*;
///
/// let mut m = Model::builder();
/// let rate = m.param("rate", Gamma::new(2.0, 1.0));
/// m.observe("goals", [4, 7, 5, 6], Poisson::new(rate));
/// let model = m.build()?;
///
/// // The exact posterior is Gamma(24, 5).
/// assert!((model.posterior_mode()?.scalar("rate")? - 4.6).abs() < 1e-9);
/// let fit = model.approximate(Laplace::default().seed(1))?;
/// assert!(fit.trust().is_reliable());
/// assert!((fit.mean("rate")? - 4.8).abs() < 0.05);
/// # Ok::<(), credible::Error>(())
/// ```
pub trait Approximate {
    /// Approximates the posterior by `Laplace`, `Advi` or `Pathfinder`, and checks the result.
    ///
    /// # Errors
    /// If a setting is out of range, or the method finds no Gaussian. A poor approximation is not
    /// an error: its [`trust`](ApproximateFit::trust) says so, as does its summary.
    fn approximate(&self, method: impl ApproximationMethod) -> Result<ApproximateFit, Error>;

    /// The maximum of likelihood × prior, by the default [`Optimiser`].
    ///
    /// # Errors
    /// If there is no maximum, or it is not reached.
    fn posterior_mode(&self) -> Result<Optimum, Error>;

    /// The maximum of the likelihood, by the default [`Optimiser`].
    ///
    /// # Errors
    /// If there is no maximum, or it is not reached.
    fn maximum_likelihood(&self) -> Result<Optimum, Error>;
}

impl Approximate for Model {
    fn approximate(&self, method: impl ApproximationMethod) -> Result<ApproximateFit, Error> {
        let approximation = method.approximate(self)?;
        let fit = Fit::new(self.clone(), approximation.draws().clone())?;
        Ok(ApproximateFit { fit, approximation })
    }

    fn posterior_mode(&self) -> Result<Optimum, Error> {
        Ok(Optimiser::default().posterior_mode(self)?)
    }

    fn maximum_likelihood(&self) -> Result<Optimum, Error> {
        Ok(Optimiser::default().maximum_likelihood(self)?)
    }
}

/// A [`Fit`] whose draws come from an approximation, and are corrected if its check allows.
///
/// It has all the methods of a `Fit`, so it summarises, predicts and is compared like any other.
#[derive(Clone, Debug)]
pub struct ApproximateFit {
    fit: Fit,
    approximation: Approximation,
}

impl ApproximateFit {
    /// The verdict on the approximation, with Pareto k.
    pub fn trust(&self) -> &Trust {
        self.approximation.trust()
    }

    /// The log marginal likelihood, which is minus the free energy.
    ///
    /// # Errors
    /// If a prior is improper. The message names it.
    pub fn log_evidence(&self) -> Result<LogEvidence, Error> {
        Ok(self.approximation.log_evidence()?)
    }

    /// The approximation itself: its Gaussian, its trace and its starts for MCMC.
    pub fn approximation(&self) -> &Approximation {
        &self.approximation
    }

    /// The fit with the approximation's own draws, before any correction.
    pub fn uncorrected(&self) -> Fit {
        let draws = self.approximation.uncorrected_draws().clone();
        Fit::new(self.model().clone(), draws).expect("both sets of draws have the model's layout")
    }

    /// The fit, without the approximation.
    pub fn into_fit(self) -> Fit {
        self.fit
    }
}

impl Deref for ApproximateFit {
    type Target = Fit;

    fn deref(&self) -> &Fit {
        &self.fit
    }
}

impl fmt::Display for ApproximateFit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.approximation.fmt(formatter)
    }
}
