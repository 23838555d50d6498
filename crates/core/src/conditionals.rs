//! A posterior given by its full conditional distributions, for Gibbs sampling.

use crate::{Layout, Stream, TargetError};

/// A posterior that can redraw each block of its variables given all the others.
pub trait FullConditionals: Sync {
    /// One chain's variables, with any latent labels and working memory.
    type State: Send;

    /// The names and shapes of the reported values.
    fn layout(&self) -> Layout;

    /// A random starting state. It may tune itself during its first `warmup` sweeps, which are
    /// never kept.
    ///
    /// # Errors
    /// If no usable start is found.
    fn start(&self, warmup: usize, stream: &mut Stream) -> Result<Self::State, TargetError>;

    /// Redraws every block once, leaving the posterior invariant.
    ///
    /// # Errors
    /// [`TargetError::Conditional`] if a block has no distribution in this state.
    fn sweep(&self, state: &mut Self::State, stream: &mut Stream) -> Result<(), TargetError>;

    /// Fills `values` in the order of the layout, with exchangeable components sorted.
    fn report(&self, state: &Self::State, values: &mut [f64]);

    /// Hears that `state` is a kept draw: the place to average what is too large to report.
    fn keep(&self, _state: &mut Self::State) {}

    /// How many trajectories of this chain have diverged so far, if any block follows them.
    fn divergences(&self, _state: &Self::State) -> Option<usize> {
        None
    }

    /// How long to run where the sampler's settings do not say.
    fn schedule(&self) -> Schedule {
        Schedule::default()
    }
}

/// The run that suits the cost and the mixing of a posterior's sweeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// The sweeps that a chain needs to forget its start, if it mixes well.
    pub warmup: usize,
    /// The most sweeps to spend on one kept draw when a chain mixes slowly.
    pub most_thinning: usize,
    /// The draws to keep from each chain. `None` goes on until the diagnostics are met.
    pub draws: Option<usize>,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            warmup: 100,
            most_thinning: 64,
            draws: None,
        }
    }
}
