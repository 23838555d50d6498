//! One round of a warm-up: the same number of transitions in every lane.

use credible_core::{LANES, LaneMask, Lanes, Phase};

use super::Window;
use crate::kernel::{Kernel, State};
use crate::run::{LaneChains, Monitor};

/// What the chains did in a round.
pub(super) struct Round {
    pub(super) window: Window,
    /// Each lane's mean log density over the second half.
    pub(super) level: Lanes,
    /// The mean number of evaluations in a transition.
    pub(super) cost: f64,
    /// The shares of transitions that met the limit on depth, and that diverged.
    pub(super) truncated: f64,
    pub(super) divergent: f64,
}

impl Round {
    /// Makes `length` transitions in each lane, lets `learn` see each as it ends, and keeps about
    /// `rows` draws of each lane. Returns `None` at once if the run is stopped.
    pub(super) fn run<K: Kernel>(
        chains: &mut LaneChains<K>,
        monitor: &mut Monitor,
        length: usize,
        rows: usize,
        mut learn: impl FnMut(&mut State, LaneMask),
    ) -> Option<Self> {
        let stride = length.checked_div(rows).map(|stride| stride.max(1));
        let share = 1.0 / (length * chains.streams.len()) as f64;
        let mut round = Self {
            window: Window::new(chains.kernel.position().len()),
            level: Lanes::ZERO,
            cost: 0.0,
            truncated: 0.0,
            divergent: 0.0,
        };
        let mut done = [0_usize; LANES];
        let mut active = chains.lanes;
        while active.any() {
            if monitor.stopped() {
                return None;
            }
            let ended = chains.advance(active);
            let state = chains.kernel.state_mut();
            for lane in ended.lanes() {
                done[lane] += 1;
                if stride.is_some_and(|stride| done[lane].is_multiple_of(stride)) {
                    round
                        .window
                        .push(&state.point.position, LaneMask::only(lane));
                }
                if done[lane] > length / 2 {
                    round.level[lane] += state.log_density(lane) / length.div_ceil(2) as f64;
                }
                if done[lane] == length {
                    active = active & !LaneMask::only(lane);
                }
                round.cost += share * state.outcome.evaluations[lane];
            }
            let divergent = (ended & state.outcome.divergent).lanes().count();
            round.divergent += share * divergent as f64;
            round.truncated += share * (ended & state.outcome.truncated).lanes().count() as f64;
            monitor.count(Phase::WarmUp, ended.lanes().count(), divergent);
            learn(state, ended);
        }
        Some(round)
    }
}
