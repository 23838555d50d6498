//! What the approximations share: each fits Gaussians, which are then drawn from and checked.

use credible_core::{Stream, Target, Terms};

use crate::error::{MOST_NUMBERS, check_count};
use crate::surface::Surface;
use crate::{ApproxError, Approximation, Gaussian, Optimum, noise};

/// With fewer draws than this, Pareto k says nothing.
const FEWEST_DRAWS: usize = 100;

/// [`Laplace`](crate::Laplace), [`Advi`](crate::Advi) or [`Pathfinder`](crate::Pathfinder), for
/// code that takes any of them.
pub trait ApproximationMethod {
    /// The same as the method's own `run`.
    ///
    /// # Errors
    /// As for `run`.
    fn approximate(&self, target: &dyn Target) -> Result<Approximation, ApproxError>;
}

/// What a method found, before it is checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fitted {
    /// The parts of an equally weighted mixture, best first.
    pub(crate) components: Vec<Gaussian>,
    pub(crate) trace: Vec<f64>,
    pub(crate) mode: Option<Box<Optimum>>,
    /// The method's own estimate of the log mass around one labelling, if that is not the ELBO.
    pub(crate) log_mass: Option<f64>,
    /// The share of the posterior that the method saw in modes that the components do not reach.
    pub(crate) missed_mass: f64,
}

/// The settings that every approximation has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sampling {
    pub(crate) seed: u64,
    pub(crate) draws: usize,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            seed: 1,
            draws: 4000,
        }
    }
}

impl Sampling {
    pub(crate) fn run(
        &self,
        method: &'static str,
        target: &dyn Target,
        fit: impl FnOnce(&mut Surface, &mut Stream) -> Result<Fitted, ApproxError> + Send,
    ) -> Result<Approximation, ApproxError> {
        check_count("draws", self.draws, FEWEST_DRAWS, most_draws(target))?;
        rayon::scope(|_| {
            let mut surface = Surface::new(target, Terms::POSTERIOR)?;
            let mut stream = noise::stream(self.seed);
            let fitted = fit(&mut surface, &mut stream)?;
            Approximation::check(method, fitted, &mut surface, self.draws, stream)
        })
    }
}

/// How many draws may be held, each with its ratio, its weight and a few statistics.
pub(crate) fn most_draws(target: &dyn Target) -> usize {
    MOST_NUMBERS / (target.dimension().max(target.layout().len()) + 4)
}

/// The setters of a field `sampling`.
macro_rules! sampling_setters {
    () => {
        /// The seed of the starts and the draws. The default is 1.
        pub fn seed(mut self, seed: u64) -> Self {
            self.sampling.seed = seed;
            self
        }

        /// The number of draws, which also serve to check and correct the approximation. The
        /// default is 4,000, and the least is 100.
        pub fn draws(mut self, count: usize) -> Self {
            self.sampling.draws = count;
            self
        }
    };
}
pub(crate) use sampling_setters;
