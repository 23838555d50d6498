//! Visiting the parameters in order on plain numbers, each given the values of the earlier ones.

use credible_core::Stream;
use credible_distributions::DistributionError;
use credible_graph::Evaluation;

use super::{Definition, Parameter, element};
use crate::constraint::{Constraint, Interval};

pub(super) struct Ancestry<'a> {
    arguments: Evaluation<'a>,
}

impl<'a> Ancestry<'a> {
    pub(super) fn new(definition: &'a Definition) -> Self {
        Self {
            arguments: Evaluation::new(&definition.functions.prior_arguments),
        }
    }

    /// Fixes the values of the current parameter, and moves on to the next.
    pub(super) fn settle(&mut self, values: &[f64]) {
        self.arguments.push_input(values);
    }

    /// A draw from the parameter's prior. An ordered one is sorted, which is exact only if its
    /// elements share one distribution.
    pub(super) fn draw(
        &mut self,
        parameter: &Parameter,
        stream: &mut Stream,
    ) -> Result<Vec<f64>, DistributionError> {
        let mut values = vec![0.0; parameter.values.len()];
        let argument = |output, row| element(self.arguments.output(output), row);
        parameter.family.draw(argument, stream, &mut values)?;
        if parameter.constraint == Constraint::Ordered {
            values.sort_by(f64::total_cmp);
        }
        Ok(values)
    }

    pub(super) fn release(
        &mut self,
        parameter: &Parameter,
        values: &[f64],
        coordinates: &mut [f64],
    ) {
        self.map_rows(parameter, values, coordinates, |row, bounds| {
            parameter.constraint.release(row, bounds)
        });
    }

    pub(super) fn constrain(&mut self, parameter: &Parameter, coordinates: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; parameter.values.len()];
        self.map_rows(parameter, coordinates, &mut values, |row, bounds| {
            parameter
                .constraint
                .constrain(row, bounds, parameter.width)
                .elements
        });
        values
    }

    fn map_rows(
        &mut self,
        parameter: &Parameter,
        source: &[f64],
        target: &mut [f64],
        map: impl Fn(&[f64], Interval<f64>) -> Vec<f64>,
    ) {
        let mut elements = Vec::new();
        for row in 0..parameter.rows {
            let mut bound = |output| element(self.arguments.output(output), row);
            let bounds = Interval {
                lower: parameter.bounds.lower.map(&mut bound),
                upper: parameter.bounds.upper.map(&mut bound),
            };
            elements.clear();
            elements.extend(source.iter().skip(row).step_by(parameter.rows));
            let slots = target.iter_mut().skip(row).step_by(parameter.rows);
            slots
                .zip(map(&elements, bounds))
                .for_each(|(slot, value)| *slot = value);
        }
    }
}

impl Definition {
    /// The position that has these parameter values.
    pub(super) fn release(&self, values: &[f64], position: &mut [f64]) {
        let mut ancestry = Ancestry::new(self);
        for parameter in &self.parameters {
            let values = &values[parameter.values.clone()];
            ancestry.release(
                parameter,
                values,
                &mut position[parameter.coordinates.clone()],
            );
            ancestry.settle(values);
        }
    }

    /// The parameter values of an exact draw from the prior, or why there is none.
    pub(super) fn draw_prior(&self, stream: &mut Stream) -> Result<Vec<f64>, String> {
        if let Some(term) = self.prior_terms.first() {
            return Err(format!("the term `{term}` leaves its constant unknown"));
        }
        let mut ancestry = Ancestry::new(self);
        let mut values = Vec::with_capacity(self.value_count());
        for parameter in &self.parameters {
            let name = &self.variable(parameter).name;
            if !parameter.family.simulator.is_proper() {
                return Err(format!(
                    "`{name}` has an improper prior; give it a proper one"
                ));
            } else if !parameter.normalised {
                return Err(format!(
                    "`{name}` is ordered and its elements have different priors, which leaves the constant unknown"
                ));
            }
            let drawn = ancestry
                .draw(parameter, stream)
                .map_err(|cause| format!("in `{name}`, {cause}"))?;
            ancestry.settle(&drawn);
            values.extend(drawn);
        }
        Ok(values)
    }
}
