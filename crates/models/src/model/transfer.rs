//! Carrying a posterior over to the same model built on other data.

use std::collections::HashMap;

use credible_core::{Shape, Variable};

use super::ancestry::Ancestry;
use super::{Model, Parameter};
use crate::ModelError;
use crate::constraint::Constraint;

impl Model {
    /// Turns `draws` of the `fitted` model into draws of this one, which has other data.
    ///
    /// Parameters are matched by name, and their elements by [label](crate::ModelBuilder::label)
    /// or else by position. Elements that `fitted` lacks, such as the effect of a new group, are
    /// drawn from their prior given the other parameters. Derived quantities are computed anew.
    ///
    /// # Errors
    /// If `fitted` lacks a whole parameter, or has it in a shape that cannot be extended.
    pub fn adopt_draws(
        &self,
        fitted: &Self,
        draws: &[&[f64]],
        seed: u64,
    ) -> Result<Vec<Vec<f64>>, ModelError> {
        let (own, theirs) = (self.definition(), fitted.definition());
        draws.iter().try_for_each(|draw| theirs.check_draw(draw))?;
        let numbers: HashMap<&str, usize> = theirs
            .reported
            .iter()
            .map(|known| known.name.as_str())
            .zip(0..)
            .collect();
        let sources = own.parameters.iter().map(|parameter| {
            let variable = own.variable(parameter);
            let Some(&number) = numbers.get(variable.name.as_str()) else {
                let problem =
                    "is not in the fitted model; for new groups, lengthen a parameter that it has";
                return Err(ModelError::variable(&variable.name, problem));
            };
            sources(
                parameter,
                variable,
                &theirs.reported[number],
                theirs.reported_ranges[number].start,
            )
        });
        let sources: Vec<Vec<Option<usize>>> = sources.collect::<Result<_, _>>()?;

        self.complete_draws(draws.len(), seed, |number, stream| {
            let mut ancestry = Ancestry::new(own);
            let mut all = Vec::with_capacity(own.value_count());
            for (parameter, sources) in own.parameters.iter().zip(&sources) {
                let mut values = if sources.contains(&None) {
                    let drawn = ancestry.draw(parameter, stream);
                    drawn.map_err(ModelError::distribution(&own.variable(parameter).name))?
                } else {
                    vec![0.0; sources.len()]
                };
                for (value, source) in values.iter_mut().zip(sources) {
                    *value = source.map_or(*value, |source| draws[number][source]);
                }
                ancestry.settle(&values);
                all.extend(values);
            }
            Ok(all)
        })
    }
}

/// Where each element of `new` lies in a draw in which `old` begins at `start`.
fn sources(
    parameter: &Parameter,
    new: &Variable,
    old: &Variable,
    start: usize,
) -> Result<Vec<Option<usize>>, ModelError> {
    let (rows, columns) = (new.shape.rows(), new.shape.columns());
    let (old_rows, old_columns) = (old.shape.rows(), old.shape.columns());
    let labelled: HashMap<&String, usize> = old.labels.iter().zip(0..).collect();
    let old_row = |row: usize| match new.labels.get(row) {
        Some(label) if !labelled.is_empty() => labelled.get(label).copied(),
        _ => (row < old_rows).then_some(row),
    };
    let source = |element: usize| {
        let column = Some(element / rows).filter(|&column| column < old_columns)?;
        Some(start + column * old_rows + old_row(element % rows)?)
    };
    let sources: Vec<Option<usize>> = (0..rows * columns).map(source).collect();

    // Only independent rows can be added or dropped.
    let tied = parameter.width > 1 || parameter.constraint == Constraint::Ordered;
    let by_row = matches!(new.shape, Shape::Matrix { .. }) && parameter.rows == rows;
    let fits = if by_row {
        columns == old_columns
    } else {
        new.shape == old.shape && !sources.contains(&None)
    };
    if tied && !fits {
        return Err(ModelError::Mismatch {
            variable: new.name.clone(),
            shape: new.shape,
            part: "its elements depend on each other, so they cannot be added to or dropped, and in the fitted model it".into(),
            found: old.shape,
        });
    }
    Ok(sources)
}
