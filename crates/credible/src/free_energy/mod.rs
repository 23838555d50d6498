//! The free energy of a model, by the method that suits it.
//!
//! The samplers of `credible-mcmc` and the estimators of `credible-criteria` do not know each
//! other. This module joins them.

mod runs;
mod search;
mod sources;

use std::fmt;
use std::sync::Arc;

use credible_core::{Observer, Target, Unobserved};
pub use credible_criteria::free_energy::{
    BridgeSampling, CrossCheck, CurvePoint, Doubt, FreeEnergy, FreeEnergyError, Method,
    TemperedPath,
};
use credible_draws::Draws;

use self::search::Search;
pub use self::sources::HasFreeEnergy;
use crate::Error;

/// Settings for estimating a free energy, −log marginal likelihood.
///
/// By default it uses bridge sampling, which is the most precise, after a short run of SMC has
/// looked for modes that the posterior draws missed. Where bridging cannot be trusted it turns to
/// parallel tempering. It goes on until the standard error meets its target or the budget is spent.
///
/// ```
/// use credible::prelude::*;
///
/// let mut m = Model::builder();
/// let mu = m.param("mu", Normal::standard());
/// m.observe("y", [-1.0, 0.0, 0.5, 1.0, 2.0], Normal::new(mu, 1.0));
/// let model = m.build()?;
///
/// let estimate = Evidence::default().seed(1).target_error(0.01).run(&model)?;
/// assert!(estimate.is_reliable());
/// assert!((estimate.value - 8.094739).abs() < 0.01);
/// # Ok::<(), credible::Error>(())
/// ```
#[derive(Clone)]
pub struct Evidence {
    method: Option<Method>,
    target_error: f64,
    budget: u64,
    seed: u64,
    observer: Arc<dyn Observer>,
}

impl Default for Evidence {
    fn default() -> Self {
        Self {
            method: None,
            target_error: 0.05,
            budget: 50_000_000,
            seed: 1,
            observer: Arc::new(Unobserved),
        }
    }
}

impl Evidence {
    /// Uses this method and no other. Bridge sampling is still checked for missed modes.
    pub fn method(self, method: Method) -> Self {
        let method = Some(method);
        Self { method, ..self }
    }

    /// The standard error to reach. The default, 0.05, gives a Bayes factor to about 7%.
    pub fn target_error(self, target_error: f64) -> Self {
        Self {
            target_error,
            ..self
        }
    }

    /// About the most evaluations of the target that the samplers may make. The default is 50
    /// million. Bridge sampling makes its first estimate whatever that costs.
    pub fn budget(self, evaluations: u64) -> Self {
        Self {
            budget: evaluations,
            ..self
        }
    }

    /// The seed of every run that is made. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Reports the progress of every run that is made to `observer`, which can also cancel.
    pub fn observer(self, observer: Arc<dyn Observer>) -> Self {
        Self { observer, ..self }
    }

    /// Estimates the free energy of `target`.
    ///
    /// # Errors
    /// [`FreeEnergyError::Prior`] if a prior is improper, naming the variable. Also if a setting is
    /// out of range, a sampler cannot start, the observer cancels, or the budget is too small for
    /// one run of a method that was asked for.
    pub fn run(&self, target: &dyn Target) -> Result<FreeEnergy, Error> {
        Search::new(self, target)?.run(None)
    }

    /// Like [`run`](Self::run), but saves time by starting from `draws` of the same target.
    ///
    /// They are used only if they are at least 1,000 untempered draws of Markov chains: those of
    /// an approximation would bias the estimate.
    ///
    /// # Errors
    /// As for [`run`](Self::run), and if the draws belong to another target.
    pub fn run_from(&self, target: &dyn Target, draws: &Draws) -> Result<FreeEnergy, Error> {
        Search::new(self, target)?.run(Some(draws))
    }
}

impl fmt::Debug for Evidence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Evidence"))
            .field("method", &self.method)
            .field("target_error", &self.target_error)
            .field("budget", &self.budget)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
