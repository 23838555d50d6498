//! A posterior given by its full conditional distributions, for Gibbs sampling.

use crate::{Layout, Stream};

/// A posterior that can redraw each block of its variables given all the others.
pub trait FullConditionals: Sync {
    /// One chain's variables, with any latent labels and working memory.
    type State: Send;

    /// The names and shapes of the reported values.
    fn layout(&self) -> Layout;

    /// A random starting state.
    fn start(&self, stream: &mut Stream) -> Self::State;

    /// Redraws every block once, leaving the posterior invariant.
    fn sweep(&self, state: &mut Self::State, stream: &mut Stream);

    /// Fills `values` in the order of the layout, with exchangeable components sorted.
    fn report(&self, state: &Self::State, values: &mut [f64]);
}
