//! One round of a warm-up: the same number of transitions in every lane.

use credible_core::{LANES, LaneMask, Lanes, Phase};

use super::Window;
use crate::kernel::{Kernel, State};
use crate::run::{LaneChains, Monitor};

/// The most draws of each chain that a metric is estimated from, and the most numbers in them.
const MOST_ROWS: usize = 400;
const MOST_WINDOW_NUMBERS: usize = 1 << 19;

/// The transitions in a sweep, which is about the work of one independent draw.
pub(super) fn sweep<K: Kernel>(dimension: usize) -> usize {
    if K::USES_GRADIENT { 1 } else { 3 * dimension }
}

/// What the chains did in a round.
pub(super) struct Round {
    pub(super) window: Window,
    /// Each lane's mean log density over the second half.
    pub(super) level: Lanes,
    /// The mean number of evaluations in a transition.
    pub(super) cost: f64,
}

impl Round {
    /// Makes `length` transitions in each lane, lets `learn` see each as it ends, and fills the
    /// window if `keep`. Returns `None` at once if the run is stopped.
    pub(super) fn run<K: Kernel>(
        chains: &mut LaneChains<K>,
        monitor: &mut Monitor,
        length: usize,
        keep: bool,
        mut learn: impl FnMut(&mut State, LaneMask),
    ) -> Option<Self> {
        let dimension = chains.kernel.position().len();
        let rows = (length.div_ceil(sweep::<K>(dimension)))
            .min(MOST_ROWS)
            .min(30.max(MOST_WINDOW_NUMBERS / dimension));
        let stride = keep.then(|| length / rows);
        let share = 1.0 / (length * chains.streams.len()) as f64;
        let mut round = Self {
            window: Window::new(dimension),
            level: Lanes::ZERO,
            cost: 0.0,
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
            monitor.count(Phase::WarmUp, ended.lanes().count(), divergent);
            learn(state, ended);
        }
        Some(round)
    }
}
