//! Metropolis-Hastings with the user's own proposal (Hastings 1970).

use credible_core::{Evaluator, LaneMask, Lanes, Stream, Target};
use credible_draws::Draws;
use credible_math::Vector;

use super::WalkKernel;
use crate::adapt::Tuning;
use crate::kernel::{Kernel, State};
use crate::run::{
    RunSettings, Sampler, TargetSettings, checkpoint_setter, run_setters, target_setters,
};
use crate::{McmcError, SamplingMethod};

/// A way to propose a move between unconstrained positions.
pub trait Proposal: Sync {
    /// Draws `to`, which starts as a copy of `from`. Take all randomness from `stream`.
    fn propose(&self, from: &[f64], stream: &mut Stream, to: &mut [f64]);

    /// The log density of proposing `to` at `from`, up to a constant. A symmetric proposal can
    /// return 0.
    fn log_density(&self, from: &[f64], to: &[f64]) -> f64;
}

/// Metropolis-Hastings with a [`Proposal`] of your own, corrected for its asymmetry.
///
/// Nothing is tuned. The warm-up is a plain burn-in, of 1,000 iterations by default.
///
/// ```
/// use credible_core::{LogDensity, Stream};
/// use credible_mcmc::{MetropolisHastings, Proposal};
/// use rand::RngExt;
///
/// /// Multiplies by a factor whose logarithm is uniform.
/// struct Rescale;
///
/// impl Proposal for Rescale {
///     fn propose(&self, _from: &[f64], stream: &mut Stream, to: &mut [f64]) {
///         to[0] *= stream.random_range(-2.0..2.0_f64).exp();
///     }
///
///     fn log_density(&self, _from: &[f64], to: &[f64]) -> f64 {
///         -to[0].ln()
///     }
/// }
///
/// let gamma = LogDensity::new(1, |x| 2.0 * x[0].ln() - x[0]);
/// let draws = MetropolisHastings::new(Rescale).run(&gamma)?;
/// assert!((draws.mean("x")? - 3.0).abs() < 0.3);
/// # Ok::<(), credible_mcmc::McmcError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct MetropolisHastings<P> {
    run: RunSettings,
    target: TargetSettings,
    proposal: P,
}

impl<P: Proposal> MetropolisHastings<P> {
    /// The sampler that moves by `proposal`.
    pub fn new(proposal: P) -> Self {
        Self {
            run: RunSettings::default(),
            target: TargetSettings::default(),
            proposal,
        }
    }

    run_setters!();
    target_setters!();
    checkpoint_setter!();

    /// Draws from `target`.
    ///
    /// # Errors
    /// If a setting is out of range, the target has no usable start, or a checkpoint cannot be
    /// used.
    pub fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        let sampler = Sampler {
            method: "Metropolis-Hastings",
            run: &self.run,
            target: &self.target,
            tuning: Tuning {
                step: Some(1.0),
                ..Tuning::default()
            },
            thinning: 1,
            kernel_settings: String::new(),
        };
        sampler.sample(target, |starts| ProposalKernel {
            proposal: &self.proposal,
            from: vec![0.0; starts.len()],
            to: vec![0.0; starts.len()],
            walk: WalkKernel::new(starts),
        })
    }
}

impl<P: Proposal> SamplingMethod for MetropolisHastings<P> {
    fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        self.run(target)
    }
}

/// Proposes lane by lane, and judges all lanes together.
struct ProposalKernel<'a> {
    proposal: &'a dyn Proposal,
    walk: WalkKernel,
    from: Vec<f64>,
    to: Vec<f64>,
}

impl Kernel for ProposalKernel<'_> {
    const USES_GRADIENT: bool = false;

    fn state(&self) -> &State {
        self.walk.state()
    }

    fn state_mut(&mut self) -> &mut State {
        self.walk.state_mut()
    }

    fn natural_step(dimension: usize) -> f64 {
        WalkKernel::natural_step(dimension)
    }

    fn natural_acceptance(dimension: usize) -> f64 {
        WalkKernel::natural_acceptance(dimension)
    }

    #[inline(always)]
    fn advance_with<V: Vector>(
        &mut self,
        evaluator: &mut dyn Evaluator,
        streams: &mut [Stream],
        active: LaneMask,
    ) -> LaneMask {
        let (proposal, from, to) = (self.proposal, &mut self.from, &mut self.to);
        let mut correction = Lanes::ZERO;
        for lane in active.lanes() {
            Lanes::read_lane(self.walk.position(), lane, from);
            to.copy_from_slice(from);
            proposal.propose(from, &mut streams[lane], to);
            correction[lane] = proposal.log_density(to, from) - proposal.log_density(from, to);
            Lanes::write_lane(self.walk.proposal_mut(), lane, to);
        }
        (self.walk).decide(evaluator, streams, active, V::load(&correction));
        active
    }
}
