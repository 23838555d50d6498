//! Progress, cancelling, and runs that choose their own length.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use credible_core::{Observer, Phase, Progress};
use credible_draws::{Cause, Verdict};
use credible_mcmc::{Metropolis, Nuts};

use crate::targets::{mild_funnel, normals, two_modes};

/// Counts iterations, and cancels after `limit` of them.
#[derive(Default)]
pub(crate) struct Counter {
    limit: Option<u64>,
    planned: AtomicU64,
    warming: AtomicU64,
    kept: AtomicU64,
    finished: AtomicBool,
}

impl Counter {
    pub(crate) fn cancelling_after(limit: u64) -> Arc<Self> {
        let limit = Some(limit);
        Arc::new(Self {
            limit,
            ..Self::default()
        })
    }

    pub(crate) fn done(&self) -> u64 {
        self.warming.load(Relaxed) + self.kept.load(Relaxed)
    }
}

impl Observer for Counter {
    fn planned(&self, iterations: u64) {
        self.planned.fetch_add(iterations, Relaxed);
    }

    fn advanced(&self, progress: Progress) {
        let count = match progress.phase {
            Phase::WarmUp => &self.warming,
            Phase::Sampling => &self.kept,
        };
        count.fetch_add(progress.iterations, Relaxed);
    }

    fn finished(&self) {
        self.finished.store(true, Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.limit.is_some_and(|limit| self.done() >= limit)
    }
}

#[test]
fn the_observer_sees_exactly_the_iterations_that_were_set() {
    for warmup in [0, 1, 2, 7, 40, 333, 3000] {
        let counter = Arc::new(Counter::default());
        let nuts = Nuts::default().chains(11).warmup(warmup).draws(30);
        let draws = nuts.observer(counter.clone()).run(&normals(2, 0.0, 1.0));
        assert_eq!(draws.unwrap().chain_lengths(), [30; 11]);
        assert_eq!(counter.warming.load(Relaxed), 11 * warmup as u64);
        assert_eq!(counter.kept.load(Relaxed), 11 * 30);
        assert_eq!(counter.planned.load(Relaxed), counter.done());
        assert!(counter.finished.load(Relaxed));
    }
}

#[test]
fn cancelling_keeps_every_draw_so_far() {
    let nuts = Nuts::default().chains(8).warmup(100).draws(500);
    let whole = nuts.run(&mild_funnel()).unwrap();
    let counter = Counter::cancelling_after(800 + 400);
    let part = nuts.observer(counter.clone()).run(&mild_funnel()).unwrap();
    assert!(!part.is_complete() && part.verdict().has(Cause::Incomplete));
    assert_eq!(part.len() as u64, counter.kept.load(Relaxed));
    assert!(part.chain_lengths().iter().min() < part.chain_lengths().iter().max());
    for (part, whole) in part.chains().iter().zip(whole.chains()) {
        assert!(part.iter().eq(whole.iter().take(part.len())));
    }
}

#[test]
fn cancelling_the_warm_up_gives_no_draws() {
    let nuts = Nuts::default()
        .target_ess(100.0)
        .observer(Counter::cancelling_after(20));
    let draws = nuts.run(&normals(2, 0.0, 1.0)).unwrap();
    assert!(draws.is_empty() && !draws.verdict().passed());
}

#[test]
fn a_slow_default_run_grows_until_its_verdict_is_clean() {
    let slow = Metropolis::default().step_size(0.5);
    let draws = slow.run(&normals(2, 0.0, 1.0)).unwrap();
    assert!(
        draws.len() > 4000 && draws.verdict().is_clean(),
        "{}",
        draws.summary()
    );
    let fixed = slow.draws(500).run(&normals(2, 0.0, 1.0)).unwrap();
    assert!(fixed.len() == 4000 && fixed.verdict().smallest_ess() < Some(Verdict::ESS_WARNING));
}

#[test]
fn a_run_stops_soon_after_its_target() {
    let draws = Nuts::default()
        .target_ess(10_000.0)
        .run(&normals(3, 0.0, 1.0))
        .unwrap();
    let size = draws.verdict().smallest_ess().unwrap();
    assert!((10_000.0..20_000.0).contains(&size), "{size}");
}

#[test]
fn a_target_out_of_reach_is_given_up_and_reported() {
    let target = two_modes([(0.5, -20.0, 1.0), (0.5, 20.0, 1.0)]);
    let nuts = Nuts::default().starts([[-20.0], [20.0]]).target_ess(1000.0);
    let draws = nuts.run(&target).unwrap();
    assert!(draws.findings()[0].problem.contains("short of its target"));
}

#[test]
fn a_time_budget_ends_a_run_that_would_not_end() {
    let endless = Metropolis::default().thinning(1_000_000_000);
    let draws = endless
        .time_budget(Duration::from_millis(20))
        .run(&normals(2, 0.0, 1.0));
    assert!(!draws.unwrap().is_complete());
}
