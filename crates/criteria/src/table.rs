//! A log-likelihood table that is held in memory.

use std::borrow::Cow;
use std::ops::Range;

use credible_core::{LANES, PointwiseLikelihood};

use crate::CriteriaError;

/// The log likelihood of each observation at each posterior draw, from any source.
///
/// The draws count as one chain unless [`with_chains`](Self::with_chains) says otherwise.
#[derive(Clone, Debug)]
pub struct LogLikelihood<'a> {
    values: Cow<'a, [f64]>,
    order: Order,
    observations: usize,
    chain_lengths: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Order {
    ByDraw,
    ByObservation,
}

impl<'a> LogLikelihood<'a> {
    /// Copies a table with one row for each draw.
    ///
    /// # Errors
    /// If the rows differ in length, or are empty.
    pub fn from_rows(
        rows: impl IntoIterator<Item = impl AsRef<[f64]>>,
    ) -> Result<Self, CriteriaError> {
        let (mut values, mut width) = (Vec::new(), None);
        for (draw, row) in rows.into_iter().enumerate() {
            let given = row.as_ref().len();
            let expected = *width.get_or_insert(given);
            if given != expected {
                let reason = format!("draw {draw} has {given} values, but draw 0 has {expected}");
                return Err(CriteriaError::MalformedTable { reason });
            }
            values.extend_from_slice(row.as_ref());
        }
        Self::by_draw(values, width.unwrap_or(0))
    }

    /// Borrows or takes values that list one draw after another, as NumPy stores a table of draws
    /// by observations.
    ///
    /// # Errors
    /// If the values do not divide among the observations.
    pub fn by_draw(
        values: impl Into<Cow<'a, [f64]>>,
        observations: usize,
    ) -> Result<Self, CriteriaError> {
        Self::new(values.into(), Order::ByDraw, observations)
    }

    /// Borrows or takes values that list one observation after another, as R and nalgebra store
    /// such a table. This order is the faster to read.
    ///
    /// # Errors
    /// If the values do not divide among the observations.
    pub fn by_observation(
        values: impl Into<Cow<'a, [f64]>>,
        observations: usize,
    ) -> Result<Self, CriteriaError> {
        Self::new(values.into(), Order::ByObservation, observations)
    }

    fn new(
        values: Cow<'a, [f64]>,
        order: Order,
        observations: usize,
    ) -> Result<Self, CriteriaError> {
        CriteriaError::require(1, "observation", observations)?;
        let count = values.len();
        if !count.is_multiple_of(observations) {
            let reason = format!("{count} values do not divide among {observations} observations");
            return Err(CriteriaError::MalformedTable { reason });
        }
        Ok(Self {
            values,
            order,
            observations,
            chain_lengths: vec![count / observations],
        })
    }

    /// Says that the draws are Markov chains of these lengths, one after the other.
    ///
    /// # Errors
    /// If the lengths do not add up to the number of draws.
    pub fn with_chains(
        mut self,
        lengths: impl IntoIterator<Item = usize>,
    ) -> Result<Self, CriteriaError> {
        self.chain_lengths = lengths.into_iter().collect();
        let lengths = self.chain_lengths.iter().copied();
        let (given, draws) = (lengths.fold(0, usize::saturating_add), self.draw_count());
        if given != draws {
            let reason = format!("it has {draws} draws, but its chains add up to {given}");
            return Err(CriteriaError::MalformedTable { reason });
        }
        Ok(self)
    }

    fn draw_count(&self) -> usize {
        self.values.len() / self.observations
    }
}

impl PointwiseLikelihood for LogLikelihood<'_> {
    fn chain_lengths(&self) -> Vec<usize> {
        self.chain_lengths.clone()
    }

    fn column_count(&self) -> usize {
        self.observations
    }

    fn block_size(&self) -> usize {
        match self.order {
            // Each visit to a row takes whole cache lines.
            Order::ByDraw => 3 * LANES,
            Order::ByObservation => 1,
        }
    }

    fn fill(&self, columns: Range<usize>, table: &mut [f64]) {
        let draws = self.draw_count();
        match self.order {
            Order::ByObservation => {
                table.copy_from_slice(&self.values[columns.start * draws..columns.end * draws]);
            }
            Order::ByDraw => {
                for (draw, row) in self.values.chunks(self.observations).enumerate() {
                    for (column, &value) in row[columns.clone()].iter().enumerate() {
                        table[column * draws + draw] = value;
                    }
                }
            }
        }
    }
}
