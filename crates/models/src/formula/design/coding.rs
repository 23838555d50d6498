//! How one variable becomes numbers. A coding is learned from the fitted table, and applied to any.

use std::collections::HashMap;

use credible_table::{Factor, Kind, Table};
use nalgebra::DVector;

use crate::formula::FormulaError;
use crate::formula::error::listing;
use crate::formula::syntax::{Treatment, Variable};

#[derive(Clone, Debug)]
pub(super) enum Coding {
    /// (x − centre) / scale.
    Numeric {
        centre: f64,
        scale: f64,
    },
    /// x, x², and so on up to this degree.
    Powers(usize),
    Orthogonal(Recurrence),
    /// The sorted levels.
    Levels(Vec<String>),
}

/// A variable's values in a table.
pub(super) enum Coded {
    Columns(Vec<DVector<f64>>),
    /// The level of each row.
    Codes(Vec<usize>),
}

impl Coding {
    pub(super) fn learn(variable: &Variable, table: &Table) -> Result<Self, FormulaError> {
        let column = variable.source.as_column().map(|name| table.column(name));
        let is_text = column
            .transpose()?
            .is_some_and(|c| c.kind() == Kind::Categorical);
        let values = || variable.source.evaluate(table).map(DVector::from_vec);
        let too_few = |needed: usize| {
            let problem = format!("needs at least {needed} different values in the table");
            FormulaError::term(&variable.name, problem)
        };
        Ok(match variable.treatment {
            Treatment::None if !is_text => Self::Numeric {
                centre: 0.0,
                scale: 1.0,
            },
            Treatment::None | Treatment::Factor => {
                let factor = factor(variable, table)?;
                if factor.levels().len() < 2 {
                    return Err(too_few(2));
                }
                Self::Levels(factor.levels().to_vec())
            }
            Treatment::Scale => {
                let values = values()?;
                if values.min() == values.max() {
                    return Err(too_few(2));
                }
                let centre = values.mean();
                let scale = values.add_scalar(-centre).norm() / (values.len() as f64 - 1.0).sqrt();
                Self::Numeric { centre, scale }
            }
            Treatment::Polynomial { degree, raw: true } => Self::Powers(degree),
            Treatment::Polynomial { degree, raw: false } => {
                let recurrence = Recurrence::learn(&values()?, degree);
                Self::Orthogonal(recurrence.ok_or_else(|| too_few(degree + 1))?)
            }
        })
    }

    /// What tells its columns apart: nothing if it is a plain number.
    pub(super) fn labels(&self) -> Vec<String> {
        let degrees = |highest: usize| (1..=highest).map(|degree| degree.to_string()).collect();
        match self {
            Self::Numeric { .. } => Vec::new(),
            Self::Powers(degree) => degrees(*degree),
            Self::Orthogonal(recurrence) => degrees(recurrence.steps.len()),
            Self::Levels(levels) => levels.clone(),
        }
    }

    pub(super) fn apply(&self, variable: &Variable, table: &Table) -> Result<Coded, FormulaError> {
        let values = || variable.source.evaluate(table).map(DVector::from_vec);
        Ok(Coded::Columns(match self {
            Self::Numeric { centre, scale } => vec![values()?.map(|x| (x - centre) / scale)],
            Self::Powers(degree) => {
                let values = values()?;
                let power = |power| values.map(|x| x.powi(power));
                (1..=*degree as i32).map(power).collect()
            }
            Self::Orthogonal(recurrence) => recurrence.apply(&values()?),
            Self::Levels(levels) => return codes(variable, levels, table).map(Coded::Codes),
        }))
    }
}

/// A variable's values as categories, whatever their kind.
pub(super) fn factor(variable: &Variable, table: &Table) -> Result<Factor, FormulaError> {
    if let Some(name) = variable.source.as_column() {
        return Ok(table.column(name)?.factor()?);
    }
    let computed = Table::default().with_numbers("", variable.source.evaluate(table)?)?;
    Ok(computed.columns()[0].factor()?)
}

fn codes(
    variable: &Variable,
    levels: &[String],
    table: &Table,
) -> Result<Vec<usize>, FormulaError> {
    let known: HashMap<&String, usize> = levels.iter().zip(0..).collect();
    let factor = factor(variable, table)?;
    let translated: Vec<_> = factor.levels().iter().map(|l| known.get(l)).collect();
    let code = |(&own, &row): (&usize, &usize)| {
        translated[own].copied().ok_or_else(|| FormulaError::Value {
            row,
            term: variable.name.clone(),
            value: format!("{:?}", factor.levels()[own]),
            requirement: format!("one of the levels that were fitted: {}", listing(levels)),
        })
    };
    factor
        .codes()
        .iter()
        .zip(table.row_numbers())
        .map(code)
        .collect()
}

/// The three-term recurrence of the polynomials that are orthonormal on the fitted values
/// (Forsythe 1957). They are those of R's `poly`.
#[derive(Clone, Debug)]
pub(super) struct Recurrence {
    centre: f64,
    /// The polynomial of degree zero.
    constant: f64,
    /// For each degree, the shift of x and the norm that divides the result.
    steps: Vec<(f64, f64)>,
}

impl Recurrence {
    /// `None` if the values are too few.
    fn learn(values: &DVector<f64>, degree: usize) -> Option<Self> {
        let mut distinct: Vec<f64> = values.as_slice().into();
        distinct.sort_by(f64::total_cmp);
        distinct.dedup();
        distinct.get(degree)?;
        let mut recurrence = Self {
            centre: values.mean(),
            constant: (values.len() as f64).sqrt().recip(),
            steps: Vec::new(),
        };
        let mut steps = Vec::new();
        recurrence.run(values, degree, |_, raised, last| {
            let shift = raised.dot(last);
            steps.push((shift, (raised - last * shift).norm()));
            steps[steps.len() - 1]
        });
        recurrence.steps = steps;
        Some(recurrence)
    }

    fn apply(&self, values: &DVector<f64>) -> Vec<DVector<f64>> {
        self.run(values, self.steps.len(), |degree, _, _| self.steps[degree])
    }

    /// `step` gives each shift and norm, from x·pₖ less its part along pₖ₋₁, and pₖ.
    fn run(
        &self,
        values: &DVector<f64>,
        degree: usize,
        mut step: impl FnMut(usize, &DVector<f64>, &DVector<f64>) -> (f64, f64),
    ) -> Vec<DVector<f64>> {
        let centred = values.add_scalar(-self.centre);
        let constants = [0.0, self.constant].map(|c| DVector::from_element(values.len(), c));
        let (mut columns, mut norm) = (constants.to_vec(), 0.0);
        for k in 0..degree {
            let raised = centred.component_mul(&columns[k + 1]) - &columns[k] * norm;
            let shift;
            (shift, norm) = step(k, &raised, &columns[k + 1]);
            columns.push((raised - &columns[k + 1] * shift) / norm);
        }
        columns.split_off(2)
    }
}
