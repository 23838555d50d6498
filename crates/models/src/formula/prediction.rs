//! A regression's model of other rows, whose parameters a fit supplies by name.

use std::collections::HashSet;

use credible_table::Table;
use nalgebra::DMatrix;

use super::design::Grouping;
use super::effects::{Effects, contribution, inner};
use super::response::Response;
use super::{FormulaError, Regression};
use crate::prelude::*;

impl Regression {
    /// The model that predicts the rows of `table`, which needs no response. It is for
    /// [`Model::adopt_draws`] and not for sampling, and reports each row's mean as `mean(y)`.
    ///
    /// Levels, polynomials and `scale` are as they were fitted. Unseen groups get new effects.
    ///
    /// # Errors
    /// If a column is missing, a cell cannot be used, or a factor has a level that was not fitted.
    pub fn for_new_rows(&self, table: &Table) -> Result<Model, FormulaError> {
        self.of_rows(table, &Response::unknown(&self.formula, table)?)
    }

    /// Like [`for_new_rows`](Self::for_new_rows), with the response in `table` as its data, for
    /// predictive densities.
    ///
    /// # Errors
    /// As for that, or if the response does not suit the family.
    pub fn for_held_out_rows(&self, table: &Table) -> Result<Model, FormulaError> {
        let labels = self.outcome_labels.as_ref();
        self.of_rows(table, &Response::observed(&self.formula, labels, table)?)
    }

    fn of_rows(&self, table: &Table, response: &Response) -> Result<Model, FormulaError> {
        let (family, variables) = (self.formula.family, &self.formula.syntax.variables);
        let matrix = self.design.matrix(table)?;
        let mut m = Model::builder();
        let mut linear = Expr::from(&response.offset);
        let mut coefficients = Vec::new();
        for term in &self.design.terms {
            coefficients.push(match &term.labels[..] {
                [] => m.param(&term.name, Flat::new()),
                labels => labelled(&mut m, &term.name, labels, Flat::new()),
            });
        }
        if !coefficients.is_empty() {
            linear += Expr::from(&matrix).dot(Expr::stack(coefficients));
        }
        let own = family.parameters().iter();
        let own: Vec<Expr> = own.map(|name| m.param(name, Flat::positive())).collect();
        for effects in &self.effects {
            let (grouping, matrix) = effects.read(variables, table)?;
            linear += group_part(&mut m, effects, &grouping, &matrix);
        }
        m.derived(
            &format!("mean({})", response.name),
            family.mean(response, linear, &own),
        );
        family.observe(&mut m, response, linear, &own);
        Ok(m.build()?)
    }
}

fn labelled(
    m: &mut ModelBuilder,
    name: &str,
    labels: &[impl ToString],
    prior: impl Density<Expr>,
) -> Expr {
    if labels.is_empty() {
        return Vec::<f64>::new().into();
    }
    let values = m.params(name, labels.len(), prior);
    m.label(name, labels.iter().map(ToString::to_string));
    values
}

/// The effects of seen groups are the fit's. The fit has no coordinates under the labels of unseen
/// groups, so those are drawn from the standard normal that is their prior here.
fn group_part(
    m: &mut ModelBuilder,
    effects: &Effects,
    grouping: &Grouping,
    matrix: &DMatrix<f64>,
) -> Expr {
    let fitted: HashSet<&String> = effects.labels.iter().collect();
    let (seen, unseen): (Vec<usize>, Vec<usize>) =
        (0..grouping.labels.len()).partition(|&group| fitted.contains(&grouping.labels[group]));
    let labels = |groups: &[usize]| {
        groups
            .iter()
            .map(|&g| &grouping.labels[g])
            .collect::<Vec<_>>()
    };

    let (factor, names) = (effects.declare_spread(m), effects.names());
    let noise = |name| {
        labelled(
            m,
            &format!("{name}__"),
            &labels(&unseen),
            Normal::standard(),
        )
    };
    let standard: Vec<Expr> = names.iter().map(noise).collect();
    let new = effects.uncentred(factor.iter().map(|row| inner(row, &standard)).collect());
    let both = |(name, new): (&String, Expr)| {
        Expr::stack([labelled(m, name, &labels(&seen), Flat::new()), new])
    };
    let all: Vec<Expr> = names.iter().zip(new).map(both).collect();

    let mut places = vec![0; grouping.labels.len()];
    for (place, &group) in seen.iter().chain(&unseen).enumerate() {
        places[group] = place;
    }
    let codes: Vec<usize> = grouping.codes.iter().map(|&group| places[group]).collect();
    contribution(&all, &codes, matrix)
}
