//! Positions stored eight to a group, ready for a target or a proposal to evaluate.

use credible_core::{LANES, LaneMask, Lanes};

/// A list of positions, in groups of one for each lane.
pub(super) struct Points {
    dimension: usize,
    count: usize,
    lanes: Vec<Lanes>,
}

impl Points {
    pub(super) fn new(dimension: usize) -> Self {
        Self {
            dimension,
            count: 0,
            lanes: Vec::new(),
        }
    }

    pub(super) fn push(&mut self, position: &[f64]) {
        let (group, lane) = (self.count / LANES, self.count % LANES);
        if lane == 0 {
            // The lanes still unused hold a copy, so that arithmetic on them stays finite.
            self.lanes.extend(position.iter().map(|&x| Lanes::splat(x)));
        }
        Lanes::write_lane(self.group_mut(group), lane, position);
        self.count += 1;
    }

    /// The full groups that `keep` picks by their number.
    pub(super) fn select(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut selected = Self::new(self.dimension);
        for group in (0..self.count / LANES).filter(|&group| keep(group)) {
            selected.lanes.extend_from_slice(self.group(group));
            selected.count += LANES;
        }
        selected
    }

    pub(super) fn dimension(&self) -> usize {
        self.dimension
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    pub(super) fn group_count(&self) -> usize {
        self.count.div_ceil(LANES)
    }

    #[inline(always)]
    pub(super) fn group(&self, group: usize) -> &[Lanes] {
        &self.lanes[group * self.dimension..][..self.dimension]
    }

    pub(super) fn group_mut(&mut self, group: usize) -> &mut [Lanes] {
        &mut self.lanes[group * self.dimension..][..self.dimension]
    }

    /// The lanes of `group` that hold a position.
    pub(super) fn active(&self, group: usize) -> LaneMask {
        LaneMask::first(self.count - group * LANES)
    }
}
