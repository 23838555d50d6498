//! A progress bar for the terminal, which can also stop the run.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use credible_core::{Observer, Phase, Progress};
use indicatif::ProgressStyle;

const TEMPLATE: &str = "{prefix:>8} {wide_bar} {percent:>3}%, {eta} left{msg}";

/// Shows a run's progress, time left and divergences on standard error, if that is a terminal.
///
/// ```
/// use credible::prelude::*;
///
/// let mut m = Model::builder();
/// m.param("x", Normal::standard());
/// let bar = ProgressBar::new();
/// let fit = m.build()?.sample(Nuts::default().observer(bar.clone()))?;
/// assert!(fit.is_complete());
/// # Ok::<(), credible::Error>(())
/// ```
#[derive(Debug)]
pub struct ProgressBar {
    bar: indicatif::ProgressBar,
    sampling: AtomicBool,
    divergences: AtomicU64,
    cancelled: AtomicBool,
}

impl ProgressBar {
    /// A bar for one run at a time. It is erased when the run ends.
    pub fn new() -> Arc<Self> {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
        let bar = indicatif::ProgressBar::new(0).with_style(style);
        Arc::new(Self {
            bar: bar.with_prefix("warm-up"),
            sampling: AtomicBool::new(false),
            divergences: AtomicU64::new(0),
            cancelled: AtomicBool::new(false),
        })
    }

    /// Stops the run, which returns the draws so far, marked as incomplete. Call it from any
    /// thread, such as that of a Ctrl-C handler. Later runs under this bar stop at once.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }
}

impl Observer for ProgressBar {
    fn planned(&self, iterations: u64) {
        if self.bar.is_finished() {
            self.sampling.store(false, Relaxed);
            self.divergences.store(0, Relaxed);
            self.bar.set_length(0);
            self.bar.set_prefix("warm-up");
            self.bar.set_message("");
            self.bar.reset();
        }
        self.bar.inc_length(iterations);
    }

    fn advanced(&self, progress: Progress) {
        // Divergences during warm-up are part of tuning, and no cause for alarm.
        if progress.phase == Phase::Sampling {
            if !self.sampling.swap(true, Relaxed) {
                self.bar.set_prefix("sampling");
            }
            if progress.divergences > 0 {
                self.divergences.fetch_add(progress.divergences, Relaxed);
                let count = self.divergences.load(Relaxed);
                self.bar.set_message(format!(", {count} divergent"));
            }
        }
        self.bar.inc(progress.iterations);
    }

    fn finished(&self) {
        self.bar.finish_and_clear();
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
