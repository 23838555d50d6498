//! What can be wrong with a formula, or with a table for it.

use credible_table::TableError;

use super::Family;
use crate::ModelError;

/// Why a formula cannot be read or fitted. Rows count from 1, as a spreadsheet shows the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum FormulaError {
    /// The text is not a formula. Characters count from 1.
    #[error(
        "the formula cannot be read at character {character}{}: {problem}",
        if rest.is_empty() { " (its end)".into() } else { format!(" ({rest:?})") }
    )]
    Syntax {
        character: usize,
        rest: String,
        problem: String,
    },
    /// No family has the name.
    #[error(
        "there is no family {name:?}; the families are {}",
        Family::ALL.map(|family| family.to_string()).join(", ")
    )]
    UnknownFamily { name: String },
    /// One row has a value that the formula cannot use.
    #[error("row {row}: `{term}` is {value}, but it must be {requirement}")]
    Value {
        row: usize,
        term: String,
        value: String,
        requirement: String,
    },
    /// A term, or the response, cannot be used with these data.
    #[error("`{term}` {problem}")]
    Term { term: String, problem: String },
    /// A prior was given under a name that no parameter has.
    #[error(
        "a prior is given for `{name}`, but the parameters are {}",
        listing(known)
    )]
    UnknownParameter { name: String, known: Vec<String> },
    /// A prior cannot be read, or does not suit its parameter.
    #[error("the prior `{name}` {problem}")]
    Prior { name: String, problem: String },
    /// The table is empty.
    #[error("the table has no rows")]
    NoRows,
    /// A column or a cell cannot be used.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The model cannot be built.
    #[error(transparent)]
    Model(#[from] ModelError),
}

impl FormulaError {
    pub(super) fn term(term: &str, problem: impl Into<String>) -> Self {
        let (term, problem) = (term.into(), problem.into());
        Self::Term { term, problem }
    }

    pub(super) fn prior(name: &str, problem: impl Into<String>) -> Self {
        let (name, problem) = (name.into(), problem.into());
        Self::Prior { name, problem }
    }
}

/// The first few of `names`.
pub(super) fn listing(names: &[String]) -> String {
    const SHOWN: usize = 20;
    let more = if names.len() > SHOWN { ", …" } else { "" };
    format!("{}{more}", names[..names.len().min(SHOWN)].join(", "))
}

/// Refuses the first of a term's `values` that is not `allowed`. `rows` are the rows' numbers.
pub(super) fn require_each(
    term: &str,
    values: &[f64],
    rows: &[usize],
    requirement: &str,
    allowed: impl Fn(usize, f64) -> bool,
) -> Result<(), FormulaError> {
    match (0..values.len()).find(|&index| !allowed(index, values[index])) {
        None => Ok(()),
        Some(index) => Err(FormulaError::Value {
            row: rows[index],
            term: term.into(),
            value: format!("{:?}", values[index]).trim_end_matches(".0").into(),
            requirement: requirement.into(),
        }),
    }
}
