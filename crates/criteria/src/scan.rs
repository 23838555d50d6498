//! One pass over a log-likelihood table, a block of columns at a time on each thread.
//!
//! A criterion is a smooth function of averages over the draws, so to first order it is the
//! average of one number for each draw, its *influence*. Summing the influences over observations
//! as they pass gives a Monte Carlo error that counts both the autocorrelation of the chains and
//! the fact that all observations share the same draws.
//!
//! Tables are taken as trait objects, so that the SIMD code is compiled here, and not again in the
//! caller's crate, where it may not be optimised.

use std::array::from_fn;

use credible_core::{LANES, Lanes, PointwiseLikelihood};
use credible_draws::moments::{extremes, mean};
use credible_math::{SimdLevel, SimdTask, Vector};
use rayon::prelude::*;

use crate::CriteriaError;
use crate::estimate::{error_of_mean, split};

/// The columns are cut into at most this many parts whatever the number of threads, so that sums
/// are always taken in the same order.
const PARTS: usize = 32;

/// A part has at least about this many values, to be worth a thread.
const SMALLEST_PART: usize = 50_000;

/// What is done with each column. It adds to `SERIES` series of influences.
pub(crate) trait ColumnWork<const SERIES: usize>: Sync {
    type Output: Clone + Default + Send;

    /// Works on a column that counts `weight` times. It must be `#[inline(always)]`, to be
    /// compiled for `V`. Returns the first draw whose value cannot be used, if there is one.
    fn work<V: Vector>(
        &self,
        column: &[f64],
        weight: f64,
        scratch: &mut [f64],
        influences: &mut [Vec<f64>; SERIES],
    ) -> Result<Self::Output, usize>;
}

/// A table whose shape has been checked.
pub(crate) struct Scanner<'a> {
    table: &'a dyn PointwiseLikelihood,
    pub(crate) chain_lengths: Vec<usize>,
    pub(crate) draws: usize,
    /// The column of each observation.
    pub(crate) columns: Vec<usize>,
}

/// The result for each column, and the summed influences of each draw.
pub(crate) type Scanned<T, const SERIES: usize> = (Vec<T>, [Vec<f64>; SERIES]);

impl<'a> Scanner<'a> {
    pub(crate) fn new(table: &'a dyn PointwiseLikelihood) -> Result<Self, CriteriaError> {
        let (chain_lengths, columns) = (table.chain_lengths(), table.observation_columns());
        let (draws, count) = (chain_lengths.iter().sum(), table.column_count());
        CriteriaError::require(2, "draws", draws)?;
        CriteriaError::require(1, "observation", columns.len())?;
        if let Some(stray) = columns.iter().position(|&column| column >= count) {
            let reason = format!("observation {stray} is not in any of its {count} columns");
            return Err(CriteriaError::MalformedTable { reason });
        }
        Ok(Self {
            table,
            chain_lengths,
            draws,
            columns,
        })
    }

    /// The total weight of each column, given that of some observations.
    pub(crate) fn weigh(&self, observations: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
        let mut weights = vec![0.0; self.table.column_count()];
        observations.for_each(|(index, weight)| weights[self.columns[index]] += weight);
        weights
    }

    /// How many observations share each column.
    pub(crate) fn multiplicities(&self) -> Vec<f64> {
        self.weigh((0..self.columns.len()).map(|observation| (observation, 1.0)))
    }

    /// The Monte Carlo error of a sum with these influences.
    pub(crate) fn error(&self, influences: &[f64]) -> f64 {
        error_of_mean(&split(influences, &self.chain_lengths))
    }

    /// The first few columns, one after the other.
    pub(crate) fn first_columns(&self) -> Vec<f64> {
        let count = self.table.column_count().min(LANES);
        let mut values = vec![0.0; count * self.draws];
        self.table.fill(0..count, &mut values);
        values
    }

    /// Does `work` on every column that has a weight. The others get the default result.
    pub(crate) fn scan<const SERIES: usize, W: ColumnWork<SERIES>>(
        &self,
        weights: &[f64],
        work: &W,
    ) -> Result<Scanned<W::Output, SERIES>, CriteriaError> {
        let block = self.table.block_size().clamp(1, weights.len());
        let part = weights
            .len()
            .div_ceil(PARTS)
            .max(SMALLEST_PART / self.draws);
        let part = part.next_multiple_of(block);
        let mut results = vec![W::Output::default(); weights.len()];
        let parts = results.par_chunks_mut(part).zip(weights.par_chunks(part));
        let scan_part = |(index, (results, weights))| {
            SimdLevel::best().run(Part {
                scanner: self,
                work,
                first_column: index * part,
                block,
                weights,
                results,
            })
        };
        let parts: Vec<_> = parts.enumerate().map(scan_part).collect();
        let mut totals = from_fn(|_| vec![0.0; self.draws]);
        for influences in parts {
            for (total, series) in totals.iter_mut().zip(influences?) {
                add_scaled(total, 1.0, &series);
            }
        }
        Ok((results, totals))
    }
}

/// The columns that one thread takes at a time.
struct Part<'a, const SERIES: usize, W: ColumnWork<SERIES>> {
    scanner: &'a Scanner<'a>,
    work: &'a W,
    first_column: usize,
    block: usize,
    weights: &'a [f64],
    results: &'a mut [W::Output],
}

impl<const SERIES: usize, W: ColumnWork<SERIES>> SimdTask for Part<'_, SERIES, W> {
    type Output = Result<[Vec<f64>; SERIES], CriteriaError>;

    fn run<V: Vector>(self) -> Self::Output {
        let Scanner { table, draws, .. } = *self.scanner;
        let mut influences = from_fn(|_| vec![0.0; draws]);
        let (mut values, mut scratch) = (Vec::new(), vec![0.0; draws]);
        for start in (0..self.weights.len()).step_by(self.block) {
            let block = start..self.weights.len().min(start + self.block);
            let wanted = block.filter(|&column| self.weights[column] > 0.0);
            let (Some(first), Some(last)) = (wanted.clone().next(), wanted.clone().next_back())
            else {
                continue;
            };
            values.resize((last + 1 - first) * draws, 0.0);
            let offset = self.first_column;
            table.fill(offset + first..offset + last + 1, &mut values);
            for index in wanted {
                let (column, weight) = (
                    &values[(index - first) * draws..][..draws],
                    self.weights[index],
                );
                let result = V::vectorize(
                    #[inline(always)]
                    || {
                        self.work
                            .work::<V>(column, weight, &mut scratch, &mut influences)
                    },
                );
                self.results[index] = result.map_err(|draw| {
                    let mut columns = self.scanner.columns.iter();
                    CriteriaError::NotFinite {
                        observation: columns.position(|&c| c == offset + index).unwrap_or(0),
                        draw,
                        value: column[draw],
                    }
                })?;
            }
        }
        Ok(influences)
    }
}

/// Fills `out` with the exponential of `sign · (value − origin)`, which must not be positive.
#[inline(always)]
pub(crate) fn exponentials<V: Vector>(values: &[f64], origin: f64, sign: f64, out: &mut [f64]) {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let (out_chunks, out_rest) = out.as_chunks_mut::<LANES>();
    for (out, &chunk) in out_chunks.iter_mut().zip(chunks) {
        *out = ((V::load(&Lanes(chunk)) - origin) * sign).decay().store().0;
    }
    let mut padded = Lanes::splat(origin);
    padded.0[..rest.len()].copy_from_slice(rest);
    let last = ((V::load(&padded) - origin) * sign).decay().store();
    out_rest.copy_from_slice(&last.0[..rest.len()]);
}

/// Adds `factor` times `terms` to `totals`.
#[inline(always)]
pub(crate) fn add_scaled(totals: &mut [f64], factor: f64, terms: &[f64]) {
    for (total, term) in totals.iter_mut().zip(terms) {
        *total += factor * term;
    }
}

/// The centre and the ends of a column.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub(crate) mean: f64,
    pub(crate) smallest: f64,
    pub(crate) largest: f64,
}

impl Outline {
    /// The outline, or the first draw that is not finite.
    #[inline(always)]
    pub(crate) fn of(column: &[f64]) -> Result<Self, usize> {
        let (mean, (smallest, largest)) = (finite_mean(column)?, extremes(column));
        Ok(Self {
            mean,
            smallest,
            largest,
        })
    }
}

/// The mean of a column, or the first draw that is not finite.
#[inline(always)]
pub(crate) fn finite_mean(column: &[f64]) -> Result<f64, usize> {
    let mean = mean(column);
    if mean.is_finite() {
        return Ok(mean);
    }
    Err(column.iter().position(|x| !x.is_finite()).unwrap_or(0))
}
