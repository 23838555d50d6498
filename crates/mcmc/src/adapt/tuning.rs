//! The user's settings for a warm-up.

use crate::McmcError;
use crate::error::{require, require_positive};
use crate::metric::MetricKind;

/// The largest dimension at which a dense metric may be asked for.
const LARGEST_DENSE: usize = 5000;

/// What the user has settled, and so is not tuned.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    pub(crate) metric: MetricKind,
    pub(crate) acceptance: Option<f64>,
    /// With a fixed step nothing is tuned, and the metric is the identity.
    pub(crate) step: Option<f64>,
}

impl Tuning {
    pub(crate) fn validate(&self, dimension: usize) -> Result<(), McmcError> {
        let rate = self.acceptance.unwrap_or(0.5);
        let valid = rate > 0.0 && rate < 1.0;
        require(valid, "target_acceptance", rate, "strictly between 0 and 1")?;
        let fits = self.metric != MetricKind::Dense || dimension <= LARGEST_DENSE;
        let smaller = format_args!("low-rank or diagonal above {LARGEST_DENSE} coordinates");
        require(fits, "metric", "dense", smaller)?;
        require_positive("step_size", self.step.unwrap_or(1.0))
    }
}
