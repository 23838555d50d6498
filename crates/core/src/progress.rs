//! Watching a long run, and stopping it.

/// What a run is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Tuning; these draws are not kept.
    WarmUp,
    /// Collecting draws.
    Sampling,
}

/// The work done since the last report, summed over the chains of one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The phase that the work belongs to.
    pub phase: Phase,
    /// Iterations completed.
    pub iterations: u64,
    /// How many of them diverged.
    pub divergences: u64,
}

/// Follows a run. Its methods are called often and from several threads, so keep them quick.
pub trait Observer: Send + Sync {
    /// The run has planned this many more iterations, over all chains.
    fn planned(&self, _iterations: u64) {}

    /// Some chains have moved on.
    fn advanced(&self, _progress: Progress) {}

    /// The run has ended, for whatever reason.
    fn finished(&self) {}

    /// Whether the run should stop now and return the draws that it has.
    fn cancelled(&self) -> bool {
        false
    }
}

/// The observer that shows nothing and never cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unobserved;

impl Observer for Unobserved {}
