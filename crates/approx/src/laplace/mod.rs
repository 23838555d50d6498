//! Laplace's approximation: the Gaussian that matches the posterior's mode and its curvature there
//! (Tierney and Kadane 1986).

mod hessian;
mod peaks;

use credible_core::Target;
pub(crate) use peaks::Peaks;

use crate::error::check_dimension;
use crate::method::{Fitted, Sampling, sampling_setters};
use crate::optimise::MOST_DENSE;
use crate::{ApproxError, Approximation, ApproximationMethod, Optimiser};

/// Laplace's approximation, for up to 3,000 coordinates.
///
/// The Gaussian lives on the unconstrained coordinates, so its centre is the mode of their density,
/// Jacobian included. Where the starts find several modes, it takes the one with the most mass.
///
/// ```
/// use credible_approx::Laplace;
/// use credible_core::LogDensity;
///
/// // The logarithm of a Gamma(30, 1) variable.
/// let target = LogDensity::with_gradient(1, |x, gradient| {
///     gradient[0] = 30.0 - x[0].exp();
///     30.0 * x[0] - x[0].exp()
/// });
/// let laplace = Laplace::default().seed(1).run(&target)?;
/// assert!((laplace.gaussian().covariance()[(0, 0)] - 1.0 / 30.0).abs() < 1e-10);
/// assert!(laplace.trust().is_reliable());
/// # Ok::<(), credible_approx::ApproxError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Laplace {
    sampling: Sampling,
    optimiser: Optimiser,
}

impl Laplace {
    sampling_setters!();

    /// How to climb to the mode. The optimiser's own seed gives way to [`seed`](Self::seed).
    pub fn optimiser(mut self, optimiser: Optimiser) -> Self {
        self.optimiser = optimiser;
        self
    }

    /// Fits the Gaussian, and checks it against the target.
    ///
    /// # Errors
    /// Those of [`Optimiser::posterior_mode`], and
    /// [`NotNegativeDefinite`](ApproxError::NotNegativeDefinite) or
    /// [`NotSmooth`](ApproxError::NotSmooth) if no Gaussian fits the mode.
    pub fn run(&self, target: &impl Target) -> Result<Approximation, ApproxError> {
        self.approximate(target)
    }
}

impl ApproximationMethod for Laplace {
    fn approximate(&self, target: &dyn Target) -> Result<Approximation, ApproxError> {
        let remedy = "use Pathfinder or mean-field ADVI";
        check_dimension("Laplace", target.dimension(), MOST_DENSE, remedy)?;
        self.sampling.run("Laplace", target, |surface, _| {
            let peaks = Peaks::find(surface, &self.optimiser.clone().seed(self.sampling.seed))?;
            Ok(Fitted {
                missed_mass: peaks.missed_by(&peaks.main.gaussian),
                trace: peaks.main.optimum.trace().into(),
                log_mass: Some(peaks.main.log_mass),
                mode: Some(peaks.main.optimum),
                components: vec![peaks.main.gaussian],
            })
        })
    }
}
