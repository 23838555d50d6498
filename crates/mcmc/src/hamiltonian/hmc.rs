//! The settings of Hamiltonian Monte Carlo with trajectories of a set length.

use credible_core::Target;
use credible_draws::Draws;

use super::fixed_length::{HmcKernel, Length};
use super::settings::hamiltonian_setters;
use crate::adapt::Tuning;
use crate::error::{require, require_positive};
use crate::run::{
    RunSettings, Sampler, TargetSettings, checkpoint_setter, run_setters, target_setters,
};
use crate::{McmcError, SamplingMethod};

/// A little over the quarter period of a standard normal, at which a draw forgets its start.
const DEFAULT_TIME: f64 = 2.0;

/// The most steps in a trajectory that may be set.
const MOST_STEPS: usize = 1 << 20;

/// Hamiltonian Monte Carlo, with trajectories whose length does not depend on where they go.
///
/// It can beat [`Nuts`](crate::Nuts) on a posterior that is nearly normal, and falls behind on one
/// that is not.
///
/// ```
/// use credible_core::LogDensity;
/// use credible_mcmc::Hmc;
///
/// let target = LogDensity::with_gradient(1, |x, gradient| {
///     gradient[0] = -x[0];
///     -0.5 * x[0] * x[0]
/// });
/// let draws = Hmc::default().step_size(0.2).steps(8).run(&target)?;
/// assert!((draws.sd("x")? - 1.0).abs() < 0.1);
/// # Ok::<(), credible_mcmc::McmcError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Hmc {
    run: RunSettings,
    target: TargetSettings,
    tuning: Tuning,
    length: Option<Length>,
}

impl Hmc {
    run_setters!();
    target_setters!();
    hamiltonian_setters!();
    checkpoint_setter!();

    /// Takes exactly this many leapfrog steps in each trajectory.
    pub fn steps(mut self, steps: usize) -> Self {
        self.length = Some(Length::Steps(steps));
        self
    }

    /// Draws each trajectory's steps × step size from a half to one and a half times this, with at
    /// most 1,024 steps. The default is 2, in the units of the tuned metric.
    pub fn integration_time(mut self, time: f64) -> Self {
        self.length = Some(Length::Time(time));
        self
    }

    /// Draws from `target`.
    ///
    /// # Errors
    /// If a setting is out of range, the target has no gradient or no usable start, or a
    /// checkpoint cannot be used.
    pub fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        let length = self.length.unwrap_or(Length::Time(DEFAULT_TIME));
        match length {
            Length::Time(time) => require_positive("integration_time", time)?,
            Length::Steps(steps) => {
                let range = format_args!("between 1 and {MOST_STEPS}");
                require((1..=MOST_STEPS).contains(&steps), "steps", steps, range)?;
            }
        }
        let sampler = Sampler {
            method: "HMC",
            run: &self.run,
            target: &self.target,
            tuning: self.tuning,
            thinning: 1,
            kernel_settings: format!("{length:?}"),
        };
        sampler.sample(target, |starts| HmcKernel::new(starts, length))
    }
}

impl SamplingMethod for Hmc {
    fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        self.run(target)
    }
}
