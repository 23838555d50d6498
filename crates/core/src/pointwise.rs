//! The log likelihood of each observation at each posterior draw.

use std::ops::Range;

/// A draws × observations table of log likelihoods, handed out in blocks so that the whole of it
/// need never be in memory.
///
/// Identical observations share one *column*, which is computed once.
pub trait PointwiseLikelihood: Sync {
    /// The number of draws in each chain. Independent draws count as one chain.
    fn chain_lengths(&self) -> Vec<usize>;

    /// The number of distinct columns.
    fn column_count(&self) -> usize;

    /// The column of each observation, in the order in which they were given.
    fn observation_columns(&self) -> Vec<usize> {
        (0..self.column_count()).collect()
    }

    /// How many columns are best asked for at a time.
    fn block_size(&self) -> usize {
        64
    }

    /// Fills `table` with `columns`, one after the other. Each lists all draws, chain by chain.
    fn fill(&self, columns: Range<usize>, table: &mut [f64]);
}
