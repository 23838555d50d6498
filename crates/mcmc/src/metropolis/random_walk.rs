//! The settings of random-walk Metropolis.

use credible_core::Target;
use credible_draws::Draws;

use super::WalkKernel;
use crate::adapt::Tuning;
use crate::run::{
    RunSettings, Sampler, TargetSettings, checkpoint_setter, run_setters, target_setters,
};
use crate::{McmcError, SamplingMethod};

/// Random-walk Metropolis, which needs no gradient. It suits up to a few dozen coordinates.
///
/// By default the warm-up learns the step and the covariance of the proposal, which are then
/// frozen, and one draw is kept in 2 × dimension iterations. With a
/// [`step_size`](Self::step_size) it is the textbook method.
///
/// ```
/// use credible_core::LogDensity;
/// use credible_mcmc::Metropolis;
///
/// let target = LogDensity::new(1, |x| -(x[0] - 3.0).abs());
/// let tuned = Metropolis::default().run(&target)?;
/// assert!((tuned.mean("x")? - 3.0).abs() < 0.2);
///
/// let timid = Metropolis::default().step_size(0.01).warmup(100).draws(1000).run(&target)?;
/// assert!(timid.acceptance_rate() > Some(0.95) && !timid.verdict().passed());
/// # Ok::<(), credible_mcmc::McmcError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Metropolis {
    run: RunSettings,
    target: TargetSettings,
    tuning: Tuning,
}

impl Metropolis {
    run_setters!();
    target_setters!();
    checkpoint_setter!();

    /// Moves each unconstrained coordinate by its own normal increment of this standard deviation,
    /// and tunes nothing. The warm-up is then a plain burn-in, of 1,000 iterations by default, and
    /// the default thinning is 1.
    pub fn step_size(mut self, step_size: f64) -> Self {
        self.tuning.step = Some(step_size);
        self
    }

    /// Tunes the step to this acceptance rate. The default falls from 0.44 for one coordinate
    /// towards 0.234.
    pub fn target_acceptance(mut self, rate: f64) -> Self {
        self.tuning.acceptance = Some(rate);
        self
    }

    /// Draws from `target`.
    ///
    /// # Errors
    /// If a setting is out of range, the target has no usable start, or a checkpoint cannot be
    /// used.
    pub fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        let sampler = Sampler {
            method: "Metropolis",
            run: &self.run,
            target: &self.target,
            tuning: self.tuning,
            thinning: self.tuning.step.map_or(2 * target.dimension(), |_| 1),
            kernel_settings: String::new(),
        };
        sampler.sample(target, WalkKernel::new)
    }
}

impl SamplingMethod for Metropolis {
    fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        self.run(target)
    }
}
