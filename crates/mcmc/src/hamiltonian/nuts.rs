//! The no-U-turn sampler's settings.

use credible_core::{LANES, Target};
use credible_draws::Draws;

use super::no_u_turn::{DEFAULT_DEPTH, DEFAULT_HALVINGS, NutsKernel};
use super::settings::hamiltonian_setters;
use crate::adapt::Tuning;
use crate::error::require;
use crate::run::{
    RunSettings, Sampler, TargetSettings, checkpoint_setter, run_setters, target_setters,
};
use crate::{McmcError, SamplingMethod};

/// The greatest limit on the tree depth, or on the halvings of a step, that may be set.
const DEEPEST: usize = 20;

/// The no-U-turn sampler: the first choice for any target with a gradient.
///
/// It follows Hamiltonian trajectories until they turn back, and tunes its own step and metric.
/// Where the posterior curves too sharply for that step, it takes it in smaller parts.
///
/// ```
/// use credible_core::LogDensity;
/// use credible_mcmc::Nuts;
///
/// let target = LogDensity::with_gradient(1, |x, gradient| {
///     gradient[0] = 3.0 - x[0];
///     -0.5 * (x[0] - 3.0).powi(2)
/// });
/// let draws = Nuts::default().seed(1).run(&target)?;
/// assert!((draws.mean("x")? - 3.0).abs() < 0.1);
/// assert!(draws.verdict().passed());
/// # Ok::<(), credible_mcmc::McmcError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Nuts {
    run: RunSettings,
    target: TargetSettings,
    tuning: Tuning,
    maximum_depth: Option<usize>,
    maximum_halvings: Option<usize>,
}

impl Default for Nuts {
    fn default() -> Self {
        Self {
            // Two groups of lanes keep two threads busy on any model.
            run: RunSettings {
                chains: 2 * LANES,
                ..RunSettings::default()
            },
            target: TargetSettings::default(),
            tuning: Tuning::default(),
            maximum_depth: None,
            maximum_halvings: None,
        }
    }
}

impl Nuts {
    run_setters!();
    target_setters!();
    hamiltonian_setters!();
    checkpoint_setter!();

    /// The most doublings of a trajectory. The default is 10, which allows 1,023 steps.
    pub fn maximum_depth(mut self, depth: usize) -> Self {
        self.maximum_depth = Some(depth);
        self
    }

    /// How often a step may be halved where the posterior curves sharply. With 0 this is the
    /// textbook method. The default is 8, or 0 if the [`step_size`](Self::step_size) is set.
    pub fn maximum_halvings(mut self, halvings: usize) -> Self {
        self.maximum_halvings = Some(halvings);
        self
    }

    /// Draws from `target`.
    ///
    /// # Errors
    /// If a setting is out of range, the target has no gradient or no usable start, or a
    /// checkpoint cannot be used.
    pub fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        let depth = self.maximum_depth.unwrap_or(DEFAULT_DEPTH);
        let range = format_args!("between 1 and {DEEPEST}");
        require(
            (1..=DEEPEST).contains(&depth),
            "maximum_depth",
            depth,
            range,
        )?;
        let usual = self.tuning.step.map_or(DEFAULT_HALVINGS, |_| 0);
        let halvings = self.maximum_halvings.unwrap_or(usual);
        let range = format_args!("at most {DEEPEST}");
        require(halvings <= DEEPEST, "maximum_halvings", halvings, range)?;
        let sampler = Sampler {
            method: "NUTS",
            run: &self.run,
            target: &self.target,
            tuning: self.tuning,
            thinning: 1,
            kernel_settings: format!("`maximum_depth` {depth} and `maximum_halvings` {halvings}"),
        };
        sampler.sample(target, |starts| {
            NutsKernel::new(starts)
                .with_maximum_depth(depth)
                .with_maximum_halvings(halvings)
        })
    }
}

impl SamplingMethod for Nuts {
    fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        self.run(target)
    }
}
