//! One named column, whose cells are checked when they are used.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::excerpt;
use crate::names::fold;
use crate::number::is_missing;
use crate::texts::Texts;
use crate::{Factor, TableError};

/// From here on, `f64` cannot tell every whole number from the next.
const EXACT_INTEGERS: f64 = (1_u64 << 53) as f64;

/// Whether all are numbers, and none is so large that it could stand for two identifiers.
pub(crate) fn are_exact(values: &[f64]) -> bool {
    values.iter().all(|value| value.abs() < EXACT_INTEGERS)
}

/// What most of a column's cells hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Numbers, or `TRUE` and `FALSE`, which are read as 1 and 0.
    Numeric,
    /// Labels.
    Categorical,
}

/// A named column of a [`Table`](crate::Table).
#[derive(Clone, Debug)]
pub struct Column {
    pub(crate) name: String,
    /// Whether the header gave the name.
    pub(crate) named: bool,
    pub(crate) kind: Kind,
    /// Each cell as a number, or NaN.
    pub(crate) values: Vec<f64>,
    /// The cells as written, kept unless `values` says all that they do.
    pub(crate) texts: Option<Texts>,
    /// The row and text of a number that could be read in two ways.
    pub(crate) ambiguity: Option<(usize, String)>,
    /// Whether labels are taken letter for letter.
    pub(crate) exact_labels: bool,
    /// The row of the file behind each cell.
    pub(crate) rows: Arc<[usize]>,
}

impl Column {
    /// The name as the header spells it. A column without one is `column 1`, `column 2` and so on.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is numeric or categorical. A few stray words do not make numbers categorical.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The cells as finite numbers.
    ///
    /// # Errors
    /// Names the first cell that is missing, is not a number, or could be two different numbers.
    pub fn numbers(&self) -> Result<&[f64], TableError> {
        if let Some(index) = self.values.iter().position(|value| !value.is_finite()) {
            return Err(self.flaw(index));
        }
        match &self.ambiguity {
            Some((row, cell)) => Err(TableError::AmbiguousNumber {
                row: *row,
                column: self.name.clone(),
                cell: cell.clone(),
            }),
            None => Ok(&self.values),
        }
    }

    /// The cells as whole numbers that are not negative.
    ///
    /// # Errors
    /// As [`numbers`](Self::numbers), and names the first number that is not a count.
    pub fn counts(&self) -> Result<Vec<u64>, TableError> {
        let count = |(&value, &row): (&f64, &usize)| {
            let is_count = (0.0..=EXACT_INTEGERS).contains(&value) && value.fract() == 0.0;
            let flaw = || TableError::NotACount {
                row,
                column: self.name.clone(),
                value,
            };
            is_count.then_some(value as u64).ok_or_else(flaw)
        };
        self.numbers()?.iter().zip(&*self.rows).map(count).collect()
    }

    /// The cells as categories. Numbers will do too, as for patients 1 to 59.
    ///
    /// # Errors
    /// Names the first missing cell, or two labels from a file that differ only in letter case,
    /// character width, spacing or a final full stop.
    pub fn factor(&self) -> Result<Factor, TableError> {
        let Some(texts) = &self.texts else {
            // Adding zero makes −0 and 0 one level.
            let bits = self.numbers()?.iter().map(|value| (value + 0.0).to_bits());
            return Ok(Factor::new(bits, |bits| f64::from_bits(bits).to_string()));
        };
        if let Some(index) = texts.iter().position(|cell| self.lacks_label(cell)) {
            return Err(self.flaw(index));
        }
        let factor = Factor::new(texts.iter(), |label| label.nfc().collect());
        if !self.exact_labels {
            self.refuse_similar_labels(&factor)?;
        }
        Ok(factor)
    }

    /// Whether the cell can be used as the column's kind.
    pub(crate) fn is_complete(&self, index: usize) -> bool {
        match (self.kind, &self.texts) {
            (Kind::Categorical, Some(texts)) => !self.lacks_label(texts.get(index)),
            _ => self.values[index].is_finite(),
        }
    }

    /// The cells at `indices`, which come from `rows` of the file.
    pub(crate) fn select(&self, indices: &[usize], rows: Arc<[usize]>) -> Self {
        let pick = |texts: &Texts| indices.iter().map(|&index| texts.get(index)).collect();
        let selected = Self {
            name: self.name.clone(),
            values: indices.iter().map(|&index| self.values[index]).collect(),
            texts: self.texts.as_ref().map(pick),
            ambiguity: self.ambiguity.clone(),
            rows,
            ..*self
        };
        selected.without_needless_texts()
    }

    /// Drops the texts of plain numbers, but not of identifiers too long for an `f64`.
    pub(crate) fn without_needless_texts(mut self) -> Self {
        if self.texts.is_some()
            && self.kind == Kind::Numeric
            && self.ambiguity.is_none()
            && are_exact(&self.values)
        {
            self.texts = None;
        }
        self
    }

    fn lacks_label(&self, cell: &str) -> bool {
        cell.is_empty() || (!self.exact_labels && is_missing(cell))
    }

    fn flaw(&self, index: usize) -> TableError {
        let (row, column) = (self.rows[index], self.name.clone());
        let cell = match &self.texts {
            Some(texts) => excerpt(texts.get(index)),
            None => self.values[index].to_string(),
        };
        if is_missing(&cell) {
            TableError::Missing { row, column, cell }
        } else {
            TableError::NotANumber { row, column, cell }
        }
    }

    fn refuse_similar_labels(&self, factor: &Factor) -> Result<(), TableError> {
        let first_row = |code| {
            let index = factor.codes().iter().position(|&other| other == code);
            index.map_or(0, |index| self.rows[index])
        };
        let mut seen = FxHashMap::default();
        for (code, label) in factor.levels().iter().enumerate() {
            if let Some(earlier) = seen.insert(fold(label), code) {
                return Err(TableError::SimilarLabels {
                    column: self.name.clone(),
                    first: excerpt(&factor.levels()[earlier]),
                    first_row: first_row(earlier),
                    second: excerpt(label),
                    second_row: first_row(code),
                });
            }
        }
        Ok(())
    }
}
