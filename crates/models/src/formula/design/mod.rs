//! From a sum of terms to a design matrix, coded as R's `model.matrix` does.

mod coding;
mod grouping;

use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range;

use credible_table::Table;
use nalgebra::DMatrix;

pub(super) use grouping::{Cells, Grouping};

use super::FormulaError;
use super::syntax::{Term, Terms, Variable, require_moderate};
use crate::ModelError;
use coding::{Coded, Coding};
use grouping::join_levels;

pub(super) const INTERCEPT: &str = "Intercept";

/// The most numbers in a design matrix: 2 GiB of them.
const MOST_CELLS: usize = 1 << 28;

/// The columns that some terms make of any table.
#[derive(Clone, Debug)]
pub(super) struct Design {
    /// The intercept, if there is one, is the first term and the first column.
    pub(super) has_intercept: bool,
    pub(super) terms: Vec<CodedTerm>,
    codings: BTreeMap<usize, (Variable, Coding)>,
    /// For each column, its factors: a variable, and which of its levels or columns.
    products: Vec<Vec<(usize, usize)>>,
}

/// The columns of one term.
#[derive(Clone, Debug)]
pub(super) struct CodedTerm {
    pub(super) name: String,
    /// One for each column, or none if the term is a plain number.
    pub(super) labels: Vec<String>,
    pub(super) columns: Range<usize>,
}

impl CodedTerm {
    pub(super) fn column_name(&self, column: usize) -> String {
        match self.labels.get(column - self.columns.start) {
            Some(label) => format!("{}[{label}]", self.name),
            None => self.name.clone(),
        }
    }
}

/// The columns of a term, while they are being listed: the factors of each, and their labels.
type Listed = Vec<(Vec<(usize, usize)>, Vec<String>)>;

impl Design {
    /// A term whose name is one of `taken` gets backticks around it.
    pub(super) fn learn(
        terms: &Terms,
        variables: &[Variable],
        table: &Table,
        most_columns: usize,
        taken: &[&str],
    ) -> Result<Self, FormulaError> {
        let mut design = Self {
            has_intercept: terms.has_intercept(),
            terms: Vec::new(),
            codings: BTreeMap::new(),
            products: Vec::new(),
        };
        if design.has_intercept {
            design.push(INTERCEPT.into(), vec![Default::default()]);
        }
        let mut spans_constant = design.has_intercept;
        for (place, term) in terms.terms.iter().enumerate() {
            for &number in term {
                if let Entry::Vacant(slot) = design.codings.entry(number) {
                    let variable = variables[number].clone();
                    let coding = Coding::learn(&variable, table)?;
                    slot.insert((variable, coding));
                }
            }
            let mut name = term_name(term, variables);
            let room = most_columns - design.width();
            let listed = design.list(term, &terms.terms[..place], &mut spans_constant, room);
            let listed = listed.ok_or_else(|| {
                let problem = format!(
                    "takes its part of the formula past {most_columns} coefficients; a column \
                     with many levels belongs right of a bar, as in `(1 | g)`"
                );
                FormulaError::term(&name, problem)
            })?;
            while taken.contains(&&*name) || design.terms.iter().any(|other| other.name == name) {
                name = format!("`{name}`");
            }
            design.push(name, listed);
        }
        Ok(design)
    }

    /// The columns of `term`, unless they are more than `room`.
    ///
    /// A factor leaves out its first level if the term without it lies within an `earlier` one.
    fn list(
        &self,
        term: &Term,
        earlier: &[Term],
        spans_constant: &mut bool,
        room: usize,
    ) -> Option<Listed> {
        let mut listed: Listed = vec![Default::default()];
        let mut is_every_cell = true;
        for &variable in term {
            let coding = &self.codings[&variable].1;
            let is_factor = matches!(coding, Coding::Levels(_));
            let holds_rest =
                |other: &Term| term.iter().all(|v| *v == variable || other.contains(v));
            let has_baseline = is_factor && term.len() > 1 && earlier.iter().any(holds_rest);
            is_every_cell &= is_factor && !has_baseline;
            let labels = coding.labels();
            let choices = usize::from(has_baseline)..labels.len().max(1);
            if listed.len() * choices.len() > room + 1 {
                return None;
            }
            let (before, labels) = (&listed, &labels);
            let extended = choices.flat_map(|choice| {
                before.iter().cloned().map(move |(mut factors, mut parts)| {
                    factors.push((variable, choice));
                    parts.extend(labels.get(choice).cloned());
                    (factors, parts)
                })
            });
            listed = extended.collect();
        }
        // The indicators of all cells add up to a constant, which one term at most can hold.
        if is_every_cell && std::mem::replace(spans_constant, true) {
            listed.remove(0);
        }
        (listed.len() <= room).then_some(listed)
    }

    fn push(&mut self, name: String, listed: Listed) {
        let (products, parts): (Vec<_>, Vec<Vec<String>>) = listed.into_iter().unzip();
        let labelled = parts.iter().filter(|parts| !parts.is_empty());
        self.terms.push(CodedTerm {
            name,
            labels: labelled.map(|parts| join_levels(parts)).collect(),
            columns: self.width()..self.width() + products.len(),
        });
        self.products.extend(products);
    }

    pub(super) fn width(&self) -> usize {
        self.products.len()
    }

    /// Each factor's name and first level.
    pub(super) fn baselines(&self) -> impl Iterator<Item = (&str, &str)> {
        self.codings
            .values()
            .filter_map(|(variable, coding)| match coding {
                Coding::Levels(levels) => Some((variable.name.as_str(), levels[0].as_str())),
                _ => None,
            })
    }

    /// For each column, its term and its name.
    pub(super) fn columns(&self) -> impl Iterator<Item = (&CodedTerm, String)> {
        self.terms.iter().flat_map(|term| {
            let columns = term.columns.clone();
            columns.map(move |column| (term, term.column_name(column)))
        })
    }

    pub(super) fn matrix(&self, table: &Table) -> Result<DMatrix<f64>, FormulaError> {
        let cells = table.row_count().saturating_mul(self.width());
        if cells > MOST_CELLS {
            return Err(FormulaError::Model(ModelError::TooLarge {
                what: "rows × coefficients",
                requested: cells,
                limit: MOST_CELLS,
            }));
        }
        let mut coded = BTreeMap::new();
        for (&number, (variable, coding)) in &self.codings {
            coded.insert(number, coding.apply(variable, table)?);
        }
        let mut matrix = DMatrix::from_element(table.row_count(), self.width(), 1.0);
        let columns = matrix.column_iter_mut().zip(&self.products);
        for ((mut column, factors), (_, name)) in columns.zip(self.columns()) {
            for &(variable, choice) in factors {
                match &coded[&variable] {
                    Coded::Columns(own) => column.component_mul_assign(&own[choice]),
                    Coded::Codes(codes) => {
                        let others = column.iter_mut().zip(codes).filter(|(_, c)| **c != choice);
                        others.for_each(|(value, _)| *value = 0.0);
                    }
                }
            }
            require_moderate(&name, column.as_slice(), table)?;
        }
        Ok(matrix)
    }
}

pub(super) fn term_name(term: &Term, variables: &[Variable]) -> String {
    let names: Vec<&str> = term.iter().map(|&v| variables[v].name.as_str()).collect();
    names.join(":")
}

/// Takes each column's mean off it if the first is an `intercept`, and returns what was taken off.
pub(super) fn centre(matrix: &mut DMatrix<f64>, intercept: bool) -> Vec<f64> {
    let centre = |(place, mut column): (usize, nalgebra::DVectorViewMut<'_, f64>)| {
        let mean = if intercept && place > 0 {
            column.mean()
        } else {
            0.0
        };
        column.add_scalar_mut(-mean);
        mean
    };
    matrix.column_iter_mut().enumerate().map(centre).collect()
}
