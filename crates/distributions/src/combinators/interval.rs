//! The probability of an interval, which truncation and censoring share.

use std::f64::consts::LN_2;

use credible_math::Real;

use crate::special::{just_below, log_difference};
use crate::{Density, DistributionError, Sampler, guard};

/// The point at which the CDF is P(X < x).
pub(super) fn before<T: Real>(base: &impl Density<T>, x: T) -> T {
    if base.support().has_atoms {
        just_below(x)
    } else {
        x
    }
}

/// ln P(`start` < X ≤ `end`). No tail is evaluated for an absent bound.
pub(super) fn log_between<T: Real>(base: &impl Density<T>, start: Option<T>, end: Option<T>) -> T {
    match (start, end) {
        (None, None) => 0.0.into(),
        (Some(start), None) => base.log_survival(start),
        (None, Some(end)) => base.log_cdf(end),
        (Some(start), Some(end)) => {
            // The smaller tails are the ones that cannot round to one.
            let skipped = base.log_cdf(start);
            let from_below = || log_difference(base.log_cdf(end), skipped);
            let from_above = || log_difference(base.log_survival(start), base.log_survival(end));
            let is_low = skipped.less_than(-LN_2);
            match is_low.plain() {
                Some(0.0) => from_above(),
                Some(_) => from_below(),
                None => is_low.select(from_below(), from_above()),
            }
        }
    }
}

/// Checks that `base` is sound and has tails.
pub(super) fn check_base<T: Real>(
    name: &'static str,
    base: &impl Density<T>,
) -> Result<(), DistributionError> {
    base.check_structure()?;
    guard::require(
        base.template().is_proper(),
        name,
        "a proper distribution; Flat takes bounds of its own",
    )
}
