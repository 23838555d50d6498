//! Comparing the chains of a warm-up with their own past and with each other.

use credible_core::{LANES, LaneMask, Lanes};

use super::round::Round;

/// A region is negligible if it holds less than e to the minus this of another's probability,
/// with half a unit more for each coordinate to cover the error in its volume.
const NEGLIGIBLE: f64 = 20.0;

/// A chain that would need more rounds than this to catch up is not expected to.
const PATIENCE: f64 = 8.0;

/// Where the chains stand after a round.
pub(super) struct Standing {
    lanes: LaneMask,
    dimension: f64,
    level: Lanes,
    /// How far each lane is above its best earlier level.
    gain: Lanes,
}

impl Standing {
    /// Also raises each lane's `record` level.
    pub(super) fn new(
        round: &Round,
        record: &mut Lanes,
        lanes: LaneMask,
        dimension: usize,
    ) -> Self {
        let level = round.level;
        let gain = Lanes::from_fn(|lane| level[lane] - record[lane]);
        *record = Lanes::from_fn(|lane| record[lane].max(level[lane]));
        Self {
            lanes,
            dimension: dimension as f64,
            level,
            gain,
        }
    }

    /// How much the level of a settled chain varies. A normal's log density has variance d/2.
    fn noise(&self) -> f64 {
        2.0 + 2.5 * (self.dimension / 2.0).sqrt()
    }

    /// Whether some chain is still on its way up.
    pub(super) fn is_climbing(&self) -> bool {
        self.lanes
            .lanes()
            .any(|lane| self.gain[lane] > self.noise())
    }

    /// The lanes that are not far below the median lane.
    pub(super) fn pack(&self) -> LaneMask {
        let floor = median(&self.level, self.lanes) - NEGLIGIBLE - 4.0 * self.noise();
        self.lanes & !LaneMask::from_fn(|lane| self.level[lane] < floor)
    }

    /// The lanes that are far below `leader`, and climb too slowly to catch up.
    pub(super) fn left_behind(&self, leader: usize) -> LaneMask {
        let behind = |lane| self.cannot_close(self.level[leader] - self.level[lane], lane);
        self.lanes & LaneMask::from_fn(behind)
    }

    fn margin(&self) -> f64 {
        NEGLIGIBLE + self.dimension / 2.0
    }

    fn cannot_close(&self, gap: f64, lane: usize) -> bool {
        gap > self.margin() && gap > PATIENCE * self.gain[lane]
    }

    /// The lanes that are caught where there is next to no probability.
    /// A low density is not enough, since a broad mode makes up for it.
    pub(super) fn stranded(&self, round: &Round) -> LaneMask {
        let levels = || self.lanes.lanes().map(|lane| self.level[lane]);
        let top = levels().fold(f64::NEG_INFINITY, f64::max);
        if levels().all(|level| top - level <= self.margin()) {
            return LaneMask::NONE;
        }
        let mass = log_masses(round, self.lanes);
        let best = (0..LANES).fold(0, |a, b| if mass[b] > mass[a] { b } else { a });
        self.lanes
            & LaneMask::from_fn(|lane| {
                let gap = (self.level[best] - self.level[lane]).min(mass[best] - mass[lane]);
                mass[best].is_finite() && self.cannot_close(gap, lane)
            })
    }
}

/// Roughly the log probability of the region that each of `lanes` has been in: its density times
/// the product of its scales. A lane that has hardly moved gets −∞.
pub(super) fn log_masses(round: &Round, lanes: LaneMask) -> Lanes {
    let mut mass = Lanes::splat(f64::NEG_INFINITY);
    for lane in lanes.lanes() {
        if let Some(scales) = round.window.spread(LaneMask::only(lane)).scales() {
            mass[lane] = round.level[lane] + scales.iter().map(|s| s.ln()).sum::<f64>();
        }
    }
    mass
}

/// The upper median of `values` over `lanes`.
pub(super) fn median(values: &Lanes, lanes: LaneMask) -> f64 {
    let mut sorted: Vec<f64> = lanes.lanes().map(|lane| values[lane]).collect();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}
