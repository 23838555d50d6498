//! Naming the variable and the row that make a density non-finite.

use credible_graph::Evaluation;

use super::{Definition, element};
use crate::law::Family;

impl Definition {
    pub(super) fn explain(&self, position: &[f64], kept: &[bool]) -> Option<String> {
        let functions = &self.functions;
        let values = functions.constrain.evaluate(position).concat();
        let mut terms = Evaluation::at(&functions.terms, &values);
        let mut numbers = 0..;
        let mut next_fault = |kept: Option<&[bool]>| {
            let rows = terms.output(numbers.next()?);
            let faulty = |&row: &usize| !rows[row].is_finite() && kept.is_none_or(|kept| kept[row]);
            (0..rows.len()).find(faulty).map(|row| (row, rows[row]))
        };
        let cause = |function, family: &Family, row| {
            let mut arguments = Evaluation::at(function, &values);
            let fault = family.fault(|output| element(arguments.output(output), row));
            fault.map_or_else(String::new, |fault| format!(", because {fault}"))
        };

        for parameter in &self.parameters {
            if let Some((row, density)) = next_fault(None) {
                let (variable, family) = (self.variable(parameter), &parameter.family);
                let name = if family.width == 1 {
                    variable.element_name(row)
                } else {
                    variable.name.clone()
                };
                let cause = cause(&functions.prior_arguments, family, row);
                return Some(format!("the log prior of `{name}` is {density}{cause}"));
            }
        }
        for name in &self.prior_terms {
            if let Some((row, density)) = next_fault(None) {
                return Some(format!("element {row} of the term `{name}` is {density}"));
            }
        }
        let mut first = 0;
        for outcome in &self.outcomes {
            if let Some((row, density)) = next_fault(Some(&kept[first..])) {
                let name = &outcome.variable.name;
                let single = outcome
                    .data
                    .as_ref()
                    .filter(|data| data.len() == outcome.rows);
                let value =
                    single.map_or_else(String::new, |data| format!(", which holds {},", data[row]));
                let cause = outcome
                    .family
                    .as_ref()
                    .map(|family| cause(&functions.outcome_arguments, family, row));
                let cause = cause.unwrap_or_default();
                return Some(format!(
                    "row {row} of `{name}`{value} has log likelihood {density}{cause}"
                ));
            }
            first += outcome.rows;
        }
        None
    }
}
