//! The left side of a formula and its offsets, read from a table and checked against the family.

use credible_table::{Kind, Table};
use nalgebra::DVector;

use super::error::{listing, require_each};
use super::syntax::Trials;
use super::{Family, Formula, FormulaError};

pub(super) struct Response {
    pub(super) name: String,
    /// Absent for rows that are only predicted.
    pub(super) values: Option<Vec<f64>>,
    /// One in each row, unless the formula says.
    pub(super) trials: Vec<f64>,
    pub(super) offset: DVector<f64>,
}

/// The labels that stand for 0 and 1, if the response is a column of labels.
pub(super) fn outcome_labels(
    formula: &Formula,
    table: &Table,
) -> Result<Option<[String; 2]>, FormulaError> {
    let is_binary = matches!(formula.family, Family::Bernoulli | Family::Binomial);
    let name = formula.syntax.response.as_column();
    let Some(name) = name.filter(|_| is_binary && formula.syntax.trials.is_none()) else {
        return Ok(None);
    };
    let column = table.column(name)?;
    if column.kind() == Kind::Numeric {
        return Ok(None);
    }
    let levels = column.factor()?.levels().to_vec();
    levels.try_into().map(Some).map_err(|levels: Vec<String>| {
        let problem = format!(
            "must have two labels or be 0 and 1, but has {}: {}",
            levels.len(),
            listing(&levels)
        );
        FormulaError::term(name, problem)
    })
}

impl Response {
    /// What a prediction needs, which leaves out the response's own values.
    pub(super) fn unknown(formula: &Formula, table: &Table) -> Result<Self, FormulaError> {
        let (syntax, rows) = (&formula.syntax, table.row_count());
        if rows == 0 {
            return Err(FormulaError::NoRows);
        }
        let name = syntax.response.name.clone();
        let trials = match &syntax.trials {
            None => vec![1.0; rows],
            Some(_) if formula.family != Family::Binomial => {
                return Err(FormulaError::term(
                    &name,
                    "has trials, so its family must be binomial",
                ));
            }
            Some(Trials::Total(total)) => counts(&total.name, total.evaluate(table)?, table)?,
            Some(Trials::Failures(failures)) => {
                let failures = counts(&failures.name, failures.evaluate(table)?, table)?;
                let successes = counts(&name, syntax.response.evaluate(table)?, table)?;
                successes.iter().zip(failures).map(|(a, b)| a + b).collect()
            }
        };
        let mut offset = DVector::zeros(rows);
        for term in &syntax.terms.offsets {
            offset += DVector::from_vec(term.evaluate(table)?);
        }
        Ok(Self {
            name,
            values: None,
            trials,
            offset,
        })
    }

    /// With the values, of which `labels` stand for 0 and 1.
    pub(super) fn observed(
        formula: &Formula,
        labels: Option<&[String; 2]>,
        table: &Table,
    ) -> Result<Self, FormulaError> {
        let mut response = Self::unknown(formula, table)?;
        let (name, rows) = (&response.name, table.row_numbers());
        let mut values = match labels {
            Some(labels) => indicators(name, labels, table)?,
            None => formula.syntax.response.evaluate(table)?,
        };
        match formula.family {
            Family::Gaussian | Family::Student => {}
            Family::LogNormal => require_each(name, &values, rows, "positive", |_, y| y > 0.0)?,
            Family::Poisson | Family::NegativeBinomial => values = counts(name, values, table)?,
            Family::Bernoulli | Family::Binomial if formula.syntax.trials.is_none() => {
                let requirement = "0 or 1; write counts as `successes | trials(n) ~ …`, in the \
                                   binomial family";
                require_each(name, &values, rows, requirement, |_, y| {
                    y == 0.0 || y == 1.0
                })?;
            }
            Family::Bernoulli | Family::Binomial => {
                values = counts(name, values, table)?;
                let fits = |row: usize, y| y <= response.trials[row];
                require_each(name, &values, rows, "at most the number of trials", fits)?;
            }
        }
        response.values = Some(values);
        Ok(response)
    }

    /// Each row's value and number of trials.
    pub(super) fn rows(&self) -> impl Iterator<Item = (f64, f64)> {
        let values = self.values.iter().flatten();
        values.copied().zip(self.trials.iter().copied())
    }

    /// The values on the scale of the linear predictor.
    pub(super) fn linked(&self, family: Family) -> DVector<f64> {
        let linked = self
            .rows()
            .map(|(value, trials)| family.link(value, trials));
        DVector::from_iterator(self.trials.len(), linked)
    }
}

fn counts(name: &str, values: Vec<f64>, table: &Table) -> Result<Vec<f64>, FormulaError> {
    let is_count = |_, value: f64| value >= 0.0 && value.fract() == 0.0;
    let requirement = "a count (a whole number that is not negative)";
    require_each(name, &values, table.row_numbers(), requirement, is_count)?;
    Ok(values)
}

fn indicators(name: &str, labels: &[String; 2], table: &Table) -> Result<Vec<f64>, FormulaError> {
    let factor = table.column(name)?.factor()?;
    let indicator = |(&code, &row): (&usize, &usize)| {
        let label = &factor.levels()[code];
        let place = labels.iter().position(|known| known == label);
        place
            .map(|place| place as f64)
            .ok_or_else(|| FormulaError::Value {
                row,
                term: name.into(),
                value: format!("{label:?}"),
                requirement: format!("{:?} or {:?}", labels[0], labels[1]),
            })
    };
    factor
        .codes()
        .iter()
        .zip(table.row_numbers())
        .map(indicator)
        .collect()
}
