//! A resumed run equals one that was never interrupted.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use credible_core::{Checkpoints, Target};
use credible_draws::Draws;
use credible_mcmc::{Hmc, McmcError, MetricKind, Metropolis, Nuts};

use crate::long_runs::Counter;
use crate::targets::{autoregression, mild_funnel, normals};

/// Keeps every state, and asks for one at every chance.
#[derive(Default)]
struct History {
    states: Mutex<Vec<Vec<u8>>>,
    interval: Duration,
    capacity: Option<usize>,
}

impl History {
    fn holding(state: &[u8]) -> Arc<Self> {
        Arc::new(Self {
            states: Mutex::new(vec![state.to_vec()]),
            interval: Duration::MAX,
            capacity: None,
        })
    }

    fn states(&self) -> Vec<Vec<u8>> {
        self.states.lock().unwrap().clone()
    }
}

impl Checkpoints for History {
    fn interval(&self) -> Duration {
        self.interval
    }

    fn load(&self) -> Result<Option<Vec<u8>>, String> {
        Ok(self.states.lock().unwrap().last().cloned())
    }

    fn save(&self, state: &[u8]) -> Result<(), String> {
        let mut states = self.states.lock().unwrap();
        if Some(states.len()) == self.capacity {
            return Err("the disk is full".into());
        }
        states.push(state.to_vec());
        Ok(())
    }
}

/// Resumes from early, late and last states, as if the process had been killed at each.
fn assert_resumes(run: impl Fn(Arc<History>) -> Result<Draws, McmcError>) {
    let unbroken = Arc::new(History {
        interval: Duration::MAX,
        ..History::default()
    });
    let whole = run(unbroken).unwrap();
    let history = Arc::new(History::default());
    assert_eq!(run(history.clone()).unwrap(), whole);
    let states = history.states();
    assert!(states.len() > 20);
    for state in states[..8].iter().chain(states.iter().rev().step_by(9)) {
        assert_eq!(run(History::holding(state)).unwrap(), whole);
    }
}

#[test]
fn every_sampler_resumes_bit_for_bit() {
    let target = autoregression(4, 0.9);
    for kind in [MetricKind::Diagonal, MetricKind::Dense, MetricKind::LowRank] {
        let nuts = Nuts::default().chains(10).draws(25).metric(kind);
        assert_resumes(|store| nuts.clone().checkpoints(store).run(&target));
    }
    let hmc = Hmc::default().warmup(60).thinning(2).draws(20);
    assert_resumes(|store| hmc.clone().checkpoints(store).run(&target));
    let walk = Metropolis::default().draws(12);
    assert_resumes(|store| walk.clone().checkpoints(store).run(&target));
}

#[test]
fn a_run_that_retunes_and_grows_survives_being_cancelled_again_and_again() {
    let whole = Nuts::default().run(&mild_funnel()).unwrap();
    let store = Arc::new(History {
        interval: Duration::MAX,
        ..History::default()
    });
    let attempts = (0..).map(|attempt| {
        let nuts = Nuts::default().observer(Counter::cancelling_after(100 + 150 * attempt));
        nuts.checkpoints(store.clone()).run(&mild_funnel()).unwrap()
    });
    assert!(attempts.take(40).any(|draws| draws == whole));
}

#[test]
fn a_state_that_does_not_fit_is_refused() {
    let (nuts, target) = (Nuts::default().draws(5), normals(2, 0.0, 1.0));
    let history = Arc::new(History::default());
    nuts.clone()
        .checkpoints(history.clone())
        .run(&target)
        .unwrap();
    let state = history.states().pop().unwrap();
    let refusal = |nuts: Nuts, target: &dyn Target, state: &[u8]| {
        let result = nuts.checkpoints(History::holding(state)).run(target);
        result.unwrap_err().to_string()
    };
    assert!(refusal(nuts.clone().seed(2), &target, &state).contains("`seed` 1"));
    assert!(refusal(nuts.clone().maximum_depth(5), &target, &state).contains("`maximum_depth`"));
    assert!(refusal(nuts.clone(), &normals(3, 0.0, 1.0), &state).contains("2 coordinates"));
    assert!(refusal(nuts.clone(), &normals(2, 0.1, 1.0), &state).contains("another model"));
    for length in (0..state.len()).step_by(37) {
        assert!(refusal(nuts.clone(), &target, &state[..length]).contains("checkpoint"));
    }
}

#[test]
fn a_store_that_fails_stops_a_new_run_but_costs_no_draws_later() {
    let run = |capacity| {
        let store = Arc::new(History {
            capacity: Some(capacity),
            ..History::default()
        });
        Nuts::default()
            .draws(20)
            .checkpoints(store)
            .run(&normals(2, 0.0, 1.0))
    };
    assert!(run(0).unwrap_err().to_string().contains("the disk is full"));
    let draws = run(3).unwrap();
    assert!(draws.len() == 320 && draws.findings()[0].problem.contains("the disk is full"));
}
