//! Where a climb ended.

use std::fmt;

use credible_core::Layout;
use credible_draws::{Chain, Draws};
use nalgebra::DMatrix;

use super::Ascent;
use crate::ApproxError;
use crate::surface::Surface;

/// The highest point that an [`Optimiser`](crate::Optimiser) reached, and the way there.
#[derive(Clone, Debug, PartialEq)]
pub struct Optimum {
    value: f64,
    position: Vec<f64>,
    /// The reported values as a single draw, which knows how to look names up.
    report: Draws,
    boundary: Vec<String>,
    trace: Vec<f64>,
    path: Vec<Vec<f64>>,
    start_values: Vec<f64>,
}

impl Optimum {
    pub(crate) fn new(
        surface: &mut Surface,
        ascent: &Ascent,
        all: &[Ascent],
    ) -> Result<Box<Self>, ApproxError> {
        let (target, position) = (surface.target, ascent.point.position.as_slice());
        let values = surface.report(&DMatrix::from_column_slice(position.len(), 1, position));
        let chain = Chain::from_iter([values.as_slice()]);
        Ok(Box::new(Self {
            value: ascent.point.value,
            position: position.into(),
            report: Draws::new("optimiser", target.layout(), vec![chain])?,
            boundary: ascent
                .boundary
                .iter()
                .map(|&j| target.coordinate_name(j))
                .collect(),
            trace: ascent.trace.clone(),
            path: ascent.path.clone(),
            start_values: all.iter().map(|ascent| ascent.point.value).collect(),
        }))
    }

    /// The objective there: the log likelihood, or that plus the log prior.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The unconstrained position.
    pub fn position(&self) -> &[f64] {
        &self.position
    }

    /// The constrained values, in the order of the [`layout`](Self::layout), with exchangeable
    /// mixture components sorted.
    pub fn values(&self) -> &[f64] {
        self.report.chains()[0].draw(0)
    }

    /// The names and shapes of the values.
    pub fn layout(&self) -> &Layout {
        self.report.layout()
    }

    /// The value of a scalar (`mu`) or of one element (`theta[3]`).
    ///
    /// # Errors
    /// If there is no such name, or it names several elements.
    pub fn scalar(&self, name: &str) -> Result<f64, ApproxError> {
        Ok(self.values()[self.report.index(name)?])
    }

    /// The values of a whole variable.
    ///
    /// # Errors
    /// If there is no such name.
    pub fn vector(&self, name: &str) -> Result<&[f64], ApproxError> {
        Ok(&self.values()[self.report.range(name)?])
    }

    /// The coordinates whose maximum is on the boundary of their range, such as a rate of zero or
    /// the infinite coefficient of a perfect predictor. The [`value`](Self::value) is then the
    /// limit, and the position is near enough to the boundary to attain it.
    pub fn boundary(&self) -> &[String] {
        &self.boundary
    }

    /// The number of steps taken.
    pub fn iterations(&self) -> usize {
        self.trace.len() - 1
    }

    /// The objective at the start and after each step.
    pub fn trace(&self) -> &[f64] {
        &self.trace
    }

    /// The position at the start and after each step of gradient ascent. The other methods keep
    /// none.
    pub fn path(&self) -> &[Vec<f64>] {
        &self.path
    }

    /// The objective where each start ended, highest first. Differences show local maxima.
    pub fn start_values(&self) -> &[f64] {
        &self.start_values
    }
}

impl fmt::Display for Optimum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, iterations) = (self.value, self.iterations());
        write!(
            formatter,
            "objective {value:.6} after {iterations} iterations"
        )?;
        let names: Vec<_> = self.layout().element_names().collect();
        let width = names
            .iter()
            .map(|name| name.chars().count())
            .max()
            .unwrap_or(0);
        for (name, &value) in names.iter().zip(self.values()) {
            if value == 0.0 || (1e-3..1e7).contains(&value.abs()) {
                write!(formatter, "\n{name:width$}  {value:>14.6}")?;
            } else {
                write!(formatter, "\n{name:width$}  {value:>14.5e}")?;
            }
        }
        if !self.boundary.is_empty() {
            write!(formatter, "\non the boundary: {}", self.boundary.join(", "))?;
        }
        Ok(())
    }
}
