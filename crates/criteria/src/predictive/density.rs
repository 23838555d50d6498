//! The log predictive density of an observation: the logarithm of its mean likelihood.

use credible_draws::moments::{extremes, sum_of};
use credible_math::Vector;

use crate::scan::{ColumnWork, add_scaled, exponentials};

/// The log predictive density of each column. A likelihood may be zero.
pub(super) struct LogPredictive;

impl ColumnWork<1> for LogPredictive {
    type Output = f64;

    #[inline(always)]
    fn work<V: Vector>(
        &self,
        column: &[f64],
        weight: f64,
        scratch: &mut [f64],
        [influences]: &mut [Vec<f64>; 1],
    ) -> Result<f64, usize> {
        let unusable = |value: &f64| value.is_nan() || *value == f64::INFINITY;
        if let Some(draw) = column.iter().position(unusable) {
            return Err(draw);
        }
        let (_, largest) = extremes(column);
        if largest == f64::NEG_INFINITY {
            return Ok(largest);
        }
        exponentials::<V>(column, largest, 1.0, scratch);
        let mean = sum_of(scratch, |likelihood| likelihood) / column.len() as f64;
        add_scaled(influences, weight / mean, scratch);
        Ok(largest + mean.ln())
    }
}
