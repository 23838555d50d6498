//! One chain of sweeps: its warm-up, its choice of thinning, and its draws.

use std::sync::{Mutex, PoisonError};

use credible_core::{FullConditionals, Phase, Stream};
use credible_draws::{Chain, Statistic};

use crate::McmcError;
use crate::run::{Group, Monitor, RunSettings};

/// The draws from which a chain judges how fast it moves.
const PILOT_DRAWS: usize = 64;

/// Neighbouring draws may be this strongly correlated: each is then worth a quarter of an
/// independent one.
const MOST_CORRELATION: f64 = 0.6;

pub(super) struct GibbsChain<'a, C: FullConditionals> {
    conditionals: &'a C,
    state: C::State,
    stream: Stream,
    values: Vec<f64>,
    /// The warm-up sweeps that are still to do.
    warmup: usize,
    thinning: usize,
    /// The thinning may still rise to this.
    most_thinning: usize,
}

impl<'a, C: FullConditionals> GibbsChain<'a, C> {
    pub(super) fn start(
        conditionals: &'a C,
        settings: &RunSettings,
        mut stream: Stream,
    ) -> Result<Self, McmcError> {
        let schedule = conditionals.schedule();
        let warmup = settings.warmup.unwrap_or(schedule.warmup);
        let automatic = settings.warmup.is_none() && settings.thinning.is_none();
        Ok(Self {
            conditionals,
            state: conditionals.start(warmup, &mut stream)?,
            stream,
            values: vec![0.0; conditionals.layout().len()],
            warmup,
            thinning: settings.thinning.unwrap_or(1),
            most_thinning: if automatic { schedule.most_thinning } else { 1 },
        })
    }

    pub(super) fn into_state(self) -> C::State {
        self.state
    }

    /// Makes `sweeps` sweeps and reports the last. Returns false if the run stopped first.
    fn move_on(&mut self, sweeps: usize, monitor: &Monitor) -> Result<bool, McmcError> {
        for _ in 0..sweeps {
            if monitor.stopped() {
                return Ok(false);
            }
            self.conditionals.sweep(&mut self.state, &mut self.stream)?;
        }
        self.conditionals.report(&self.state, &mut self.values);
        Ok(true)
    }

    fn warm_up(&mut self, monitor: &mut Monitor) -> Result<(), McmcError> {
        monitor.plan(self.warmup);
        while self.warmup > 0 && !monitor.stopped() {
            self.conditionals.sweep(&mut self.state, &mut self.stream)?;
            self.warmup -= 1;
            monitor.count(Phase::WarmUp, 1, 0);
        }
        Ok(())
    }

    /// Doubles the thinning until the draws of a pilot run differ enough from their neighbours.
    /// The pilots serve as further warm-up, so a slower chain gets a longer one.
    fn choose_thinning(&mut self, monitor: &mut Monitor) -> Result<(), McmcError> {
        while self.thinning < self.most_thinning {
            let mut pilot = Chain::with_capacity(PILOT_DRAWS);
            monitor.plan(PILOT_DRAWS);
            for _ in 0..PILOT_DRAWS {
                if !self.move_on(self.thinning, monitor)? {
                    return Ok(());
                }
                pilot.push(&self.values);
                monitor.count(Phase::WarmUp, 1, 0);
            }
            let mut columns = (0..self.values.len()).map(|element| pilot.column(element));
            if columns.any(|column| neighbour_correlation(column) > MOST_CORRELATION) {
                self.thinning = self.most_thinning.min(2 * self.thinning);
            } else {
                self.most_thinning = self.thinning;
            }
        }
        Ok(())
    }

    fn draw(
        &mut self,
        length: usize,
        chain: &mut Chain,
        monitor: &mut Monitor,
    ) -> Result<(), McmcError> {
        while chain.len() < length {
            let before = self.conditionals.divergences(&self.state);
            if !self.move_on(self.thinning, monitor)? {
                break;
            }
            chain.push(&self.values);
            self.conditionals.keep(&mut self.state);
            let divergent = self.conditionals.divergences(&self.state) != before;
            if before.is_some() {
                chain.record(Statistic::Divergent, divergent);
            }
            monitor.count(Phase::Sampling, 1, usize::from(divergent));
        }
        Ok(())
    }
}

impl<C: FullConditionals> Group for &Mutex<GibbsChain<'_, C>> {
    fn advance(
        &mut self,
        length: usize,
        chains: &mut [Chain],
        monitor: &mut Monitor,
    ) -> Result<(), McmcError> {
        let mut sweeper = self.lock().unwrap_or_else(PoisonError::into_inner);
        sweeper.warm_up(monitor)?;
        sweeper.choose_thinning(monitor)?;
        sweeper.draw(length, &mut chains[0], monitor)
    }
}

/// The autocorrelation at lag one, from squared jumps (von Neumann 1941), which unlike products
/// about the mean comes near one for a short series that only drifts. NaN for a constant.
fn neighbour_correlation(series: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
    let mean = series.clone().sum::<f64>() / series.len() as f64;
    let spread: f64 = series.clone().map(|value| (value - mean).powi(2)).sum();
    let neighbours = series.clone().zip(series.skip(1));
    let jumps: f64 = neighbours.map(|(from, to)| (to - from).powi(2)).sum();
    1.0 - jumps / (2.0 * spread)
}
