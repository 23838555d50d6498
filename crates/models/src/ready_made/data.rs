//! Checking a ready-made model's data and priors, and finding the scale of the data.

use std::fmt::Display;

use credible_graph::Number;
use nalgebra::DMatrix;

use crate::conditional::ConditionalError;
use crate::conditional::error::require;

/// Data and prior scales stay within this factor of one, so that their squares can be summed.
const LARGEST: f64 = 1e100;

/// The most components of a mixture.
const MOST_COMPONENTS: usize = 256;

/// A default prior on a location is this many times as wide as the data.
pub(super) const VAGUE: f64 = 10.0;

pub(super) fn numbers(values: &[impl Number]) -> Vec<f64> {
    values.iter().map(|value| value.to_f64()).collect()
}

/// The mean and the standard deviation. Where the values do not vary, their size stands in for
/// the latter, or else one.
pub(super) fn centre_and_spread(values: &[f64]) -> (f64, f64) {
    let (count, first) = (values.len() as f64, values.first().copied().unwrap_or(0.0));
    let mean = first + values.iter().map(|value| value - first).sum::<f64>() / count;
    let variance = values
        .iter()
        .map(|value| (value - mean).powi(2))
        .sum::<f64>()
        / count;
    let spread = [variance.sqrt(), mean.abs()]
        .into_iter()
        .find(|&spread| spread > 0.0);
    (mean, spread.unwrap_or(1.0))
}

pub(super) fn require_location(what: impl Display, value: f64) -> Result<(), ConditionalError> {
    require(
        value.abs() <= LARGEST,
        what,
        value,
        format_args!("a number within ±{LARGEST:e}"),
    )
}

pub(super) fn require_scale(what: impl Display, value: f64) -> Result<(), ConditionalError> {
    let valid = (1.0 / LARGEST..=LARGEST).contains(&value);
    require(
        valid,
        what,
        value,
        format_args!("positive, from {:e} to {LARGEST:e}", 1.0 / LARGEST),
    )
}

/// Checks the mean and the standard deviation of the normal prior that `setter` sets.
pub(super) fn require_normal(setter: &str, (mean, sd): (f64, f64)) -> Result<(), ConditionalError> {
    require_location(format_args!("the mean of `{setter}`"), mean)?;
    require_scale(format_args!("the sd of `{setter}`"), sd)
}

pub(super) fn require_mixture(
    components: usize,
    concentration: f64,
) -> Result<(), ConditionalError> {
    let valid = (1..=MOST_COMPONENTS).contains(&components);
    let range = format_args!("between 1 and {MOST_COMPONENTS}");
    require(valid, "the number of components", components as f64, range)?;
    require_scale("`weight_prior`", concentration)
}

/// Checks that there are observations, and that each passes `check(what, value)`.
pub(super) fn require_rows(
    name: &str,
    values: &[f64],
    check: impl Fn(std::fmt::Arguments, f64) -> Result<(), ConditionalError>,
) -> Result<(), ConditionalError> {
    if values.is_empty() {
        return Err(ConditionalError::NoData {
            what: "observations",
        });
    }
    let mut rows = values.iter().enumerate();
    rows.try_for_each(|(row, &value)| check(format_args!("row {row} (from 0) of {name}"), value))
}

pub(super) fn require_numbers(name: &str, values: &[f64]) -> Result<(), ConditionalError> {
    require_rows(name, values, |what, value| require_location(what, value))
}

pub(super) fn require_columns(name: &str, matrix: &DMatrix<f64>) -> Result<(), ConditionalError> {
    (0..matrix.ncols())
        .try_for_each(|j| require_numbers(&format!("column {j} of {name}"), column(matrix, j)))
}

pub(super) fn require_count(
    what: &str,
    found: usize,
    expected: usize,
    of: &str,
) -> Result<(), ConditionalError> {
    let (what, requirement) = (
        format_args!("the number of {what}"),
        format_args!("{expected}, the number of {of}"),
    );
    require(found == expected, what, found as f64, requirement)
}

pub(super) fn column(matrix: &DMatrix<f64>, column: usize) -> &[f64] {
    &matrix.as_slice()[column * matrix.nrows()..][..matrix.nrows()]
}
