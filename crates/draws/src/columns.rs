//! Working through the draws one element at a time, in parallel.

use credible_core::LANES;
use rayon::prelude::*;

use crate::Draws;

/// Below this many numbers, waking other threads costs more than it saves.
const PARALLEL_SIZE: usize = 20_000;

impl Draws {
    /// `work` applied to all the draws of each element, in the order of the layout.
    pub(crate) fn map_columns<T: Send>(&self, work: impl Fn(&[f64]) -> T + Sync) -> Vec<T> {
        let (width, count) = (self.layout().len(), self.len());
        // Neighbouring elements share a cache line, so they are gathered together.
        let group = (width / LANES).clamp(1, LANES);
        let work_on_group = |index: usize| {
            let elements = index * group..width.min((index + 1) * group);
            let mut columns = vec![0.0; elements.len() * count];
            self.iter().enumerate().for_each(|(row, draw)| {
                for (column, &value) in draw[elements.clone()].iter().enumerate() {
                    columns[column * count + row] = value;
                }
            });
            let results = (0..elements.len()).map(|c| work(&columns[c * count..][..count]));
            results.collect::<Vec<T>>()
        };
        let groups = 0..width.div_ceil(group);
        if width * count < PARALLEL_SIZE {
            return groups.flat_map(work_on_group).collect();
        }
        let groups = groups.into_par_iter();
        groups.flat_map_iter(work_on_group).collect()
    }
}
