//! All that was recorded about a model.

use std::ops::Range;

use credible_core::{Layout, Shape, Variable};
use credible_graph::{Expr, Function, Recording};
use credible_math::Real;

use crate::ModelError;
use crate::constraint::{Constraint, Interval};
use crate::law::Family;

pub(crate) struct Definition {
    pub(crate) layout: Layout,
    /// The variables of the layout, and where each lies in a draw.
    pub(crate) reported: Vec<Variable>,
    pub(crate) reported_ranges: Vec<Range<usize>>,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) prior_terms: Vec<String>,
    pub(crate) declared_singular: bool,
    pub(crate) functions: Functions,
}

/// Each but the first is a function of the parameters' *values*, which are constrained.
pub(crate) struct Functions {
    /// From the coordinates to the values, and then the log Jacobian.
    pub(crate) constrain: Function,
    /// Row by row: each parameter's log prior, each further prior term, each log likelihood.
    pub(crate) terms: Function,
    pub(crate) report: Function,
    pub(crate) prior_arguments: Function,
    pub(crate) outcome_arguments: Function,
    /// The log likelihoods of runs of observations.
    pub(crate) pointwise: Vec<Function>,
}

/// `rows` constrained values of `width` elements. Values and coordinates are stored by columns.
pub(crate) struct Parameter {
    /// Its number among the reported variables.
    pub(crate) variable: usize,
    pub(crate) coordinates: Range<usize>,
    pub(crate) values: Range<usize>,
    pub(crate) rows: usize,
    pub(crate) width: usize,
    pub(crate) constraint: Constraint,
    /// The outputs of the priors' arguments that hold its bounds.
    pub(crate) bounds: Interval<usize>,
    pub(crate) family: Family,
    /// Whether its prior is known to integrate to one.
    pub(crate) normalised: bool,
}

/// A variable that is observed, or only predicted.
pub(crate) struct Outcome {
    pub(crate) variable: Variable,
    /// Absent for a custom likelihood.
    pub(crate) family: Option<Family>,
    pub(crate) data: Option<Vec<f64>>,
    pub(crate) weights: Option<Vec<f64>>,
    /// The number of observations.
    pub(crate) rows: usize,
}

/// A row's element of an array in which one element stands for all.
pub(crate) fn element<T: Copy>(array: &[T], row: usize) -> T {
    array[row.min(array.len() - 1)]
}

/// A fresh input for each of those of `function`.
pub(super) fn inputs_of(function: &Function, recording: &Recording) -> Vec<Expr> {
    let lengths = function.input_lengths().iter();
    lengths
        .map(|&len| recording.input(Shape::Vector(len)))
        .collect()
}

impl Definition {
    pub(super) fn dimension(&self) -> usize {
        self.parameters
            .last()
            .map_or(0, |last| last.coordinates.end)
    }

    pub(super) fn value_count(&self) -> usize {
        self.parameters.last().map_or(0, |last| last.values.end)
    }

    pub(super) fn observation_count(&self) -> usize {
        self.outcomes.iter().map(|outcome| outcome.rows).sum()
    }

    pub(super) fn variable(&self, parameter: &Parameter) -> &Variable {
        &self.reported[parameter.variable]
    }

    /// The parameters' values within a draw, which holds derived quantities too.
    pub(super) fn values_in<'a>(&'a self, draw: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        let ranges = self
            .parameters
            .iter()
            .map(|parameter| &self.reported_ranges[parameter.variable]);
        ranges.flat_map(|range| &draw[range.clone()]).copied()
    }

    pub(super) fn check_draw(&self, draw: &[f64]) -> Result<(), ModelError> {
        let (expected, given) = (self.layout.len(), draw.len());
        if expected == given {
            Ok(())
        } else {
            Err(ModelError::ForeignDraw { expected, given })
        }
    }

    /// Records the log prior and the log likelihood of `values`, with a weight for each observation.
    pub(super) fn log_joint(&self, values: &[Expr], weight: impl Fn(usize) -> f64) -> [Expr; 2] {
        let terms = self.functions.terms.call(values);
        let (priors, likelihoods) = terms.split_at(terms.len() - self.outcomes.len());
        let mut end = 0;
        let weighted = likelihoods.iter().map(|&rows| {
            end += rows.len();
            let weights: Vec<f64> = (end - rows.len()..end).map(&weight).collect();
            Expr::from(weights).times_or_zero(rows).sum()
        });
        [priors.iter().map(|rows| rows.sum()).sum(), weighted.sum()]
    }
}
