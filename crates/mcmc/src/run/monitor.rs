//! One group's line to the observer and the clock.

use std::time::Instant;

use credible_core::{LANES, Observer, Phase, Progress};

/// Passes a group's progress on in batches, and tells the group when to return.
pub(crate) struct Monitor<'a> {
    observer: &'a dyn Observer,
    deadline: Option<Instant>,
    pause: Option<Instant>,
    unreported: Progress,
}

impl<'a> Monitor<'a> {
    /// The run ends at `deadline`. It is to be saved at `pause`, and will then go on.
    pub(crate) fn new(
        observer: &'a dyn Observer,
        deadline: Option<Instant>,
        pause: Option<Instant>,
    ) -> Self {
        Self {
            observer,
            deadline,
            pause,
            unreported: nothing(Phase::WarmUp),
        }
    }

    /// Announces iterations, summed over chains, that the driver does not know of: the warm-up's,
    /// and any that are done again.
    pub(crate) fn plan(&self, iterations: usize) {
        self.observer.planned(iterations as u64);
    }

    /// Counts iterations, summed over chains. While sampling, count only those that are kept.
    #[inline]
    pub(crate) fn count(&mut self, phase: Phase, iterations: usize, divergences: usize) {
        if phase != self.unreported.phase || self.unreported.iterations >= LANES as u64 {
            self.report();
            self.unreported.phase = phase;
        }
        self.unreported.iterations += iterations as u64;
        self.unreported.divergences += divergences as u64;
    }

    /// Whether the run is over, because it was cancelled or its time is up.
    #[inline]
    pub(crate) fn stopped(&self) -> bool {
        self.observer.cancelled() || has_passed(self.deadline)
    }

    /// Whether the group should return at the next point from which it can go on.
    #[inline]
    pub(crate) fn interrupted(&self) -> bool {
        self.stopped() || has_passed(self.pause)
    }

    fn report(&mut self) {
        if self.unreported.iterations > 0 {
            self.observer.advanced(self.unreported);
            self.unreported = nothing(self.unreported.phase);
        }
    }
}

impl Drop for Monitor<'_> {
    fn drop(&mut self) {
        self.report();
    }
}

fn nothing(phase: Phase) -> Progress {
    Progress {
        phase,
        iterations: 0,
        divergences: 0,
    }
}

fn has_passed(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| Instant::now() >= moment)
}
