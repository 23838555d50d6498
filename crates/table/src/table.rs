//! Columns of one length, found by name.

use std::path::Path;
use std::sync::Arc;

use crate::texts::Texts;
use crate::{Column, Csv, Kind, Note, TableError, names};

/// Named numeric and categorical columns, from a file or built in code.
///
/// A bad cell is an error only when its column is used.
///
/// ```
/// use credible_table::Table;
///
/// let table = Table::default()
///     .with_numbers("age", [31.0, 25.0, f64::NAN])?
///     .with_labels("arm", ["placebo", "progabide", "placebo"])?;
///
/// let error = table.column("age")?.numbers().unwrap_err();
/// assert!(error.to_string().starts_with("row 3, column \"age\": the value is missing"));
/// assert_eq!(table.complete_rows(["age"])?.row_count(), 2);
/// # Ok::<(), credible_table::TableError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: Arc<[usize]>,
    pub(crate) notes: Vec<Note>,
}

impl Table {
    /// Reads every column of a CSV file. [`Csv`] has the settings.
    ///
    /// # Errors
    /// As [`Csv::read`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self, TableError> {
        Csv::default().read(path)
    }

    /// Adds a numeric column, in which NaN means missing.
    ///
    /// # Errors
    /// If the name is taken, or the other columns have another length.
    pub fn with_numbers(
        self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = impl Into<f64>>,
    ) -> Result<Self, TableError> {
        let values = values.into_iter().map(Into::into).collect();
        self.with_column(name.into(), values, None)
    }

    /// Adds a categorical column, in which an empty label means missing.
    ///
    /// # Errors
    /// If the name is taken, or the other columns have another length.
    pub fn with_labels(
        self,
        name: impl Into<String>,
        labels: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, TableError> {
        let texts: Texts = labels.into_iter().collect();
        let values = texts.iter().map(|label| label.parse().unwrap_or(f64::NAN));
        self.with_column(name.into(), values.collect(), Some(texts))
    }

    fn with_column(
        mut self,
        name: String,
        values: Vec<f64>,
        texts: Option<Texts>,
    ) -> Result<Self, TableError> {
        if self.columns.is_empty() {
            self.rows = (1..=values.len()).collect();
        }
        if self.names().any(|other| other == name) {
            return Err(TableError::DuplicateColumn { name });
        }
        if values.len() != self.row_count() {
            return Err(TableError::WrongLength {
                column: name,
                length: values.len(),
                rows: self.row_count(),
            });
        }
        self.columns.push(Column {
            name,
            named: true,
            kind: texts.as_ref().map_or(Kind::Numeric, |_| Kind::Categorical),
            values,
            texts,
            ambiguity: None,
            exact_labels: true,
            rows: self.rows.clone(),
        });
        Ok(self)
    }

    /// The number of rows of data.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// What to call each row in a message: its number in the file, or from 1 if built in code.
    pub fn row_numbers(&self) -> &[usize] {
        &self.rows
    }

    /// All columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The rows of the file that were left out, and why.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The column called `name`. Letter case, character width and `_` for a space matter only
    /// where they tell two columns apart.
    ///
    /// # Errors
    /// If several columns match or none does, in which case the nearest name is suggested.
    pub fn column(&self, name: &str) -> Result<&Column, TableError> {
        Ok(&self.columns[names::find(name, self.names())?])
    }

    /// The one numeric column. Row numbers under an empty name, as R and pandas write them, do not
    /// count.
    ///
    /// # Errors
    /// If there is none, or there are several, which are listed.
    pub fn only_numeric_column(&self) -> Result<&Column, TableError> {
        let numeric = self.columns.iter().filter(|c| c.kind == Kind::Numeric);
        let mut candidates: Vec<&Column> = numeric.collect();
        if candidates.iter().any(|column| column.named) {
            let counts_up = |column: &Column| column.values.is_sorted_by(|a, b| a < b);
            candidates.retain(|column| column.named || !counts_up(column));
        }
        match candidates[..] {
            [only] => Ok(only),
            [] => Err(TableError::NoNumericColumn {
                columns: self.names().map(str::to_owned).collect(),
            }),
            _ => Err(TableError::SeveralNumericColumns {
                candidates: candidates.iter().map(|c| c.name.clone()).collect(),
            }),
        }
    }

    /// The table without the rows in which any of `columns` is missing or unreadable. The
    /// [`notes`](Self::notes) list them.
    ///
    /// # Errors
    /// As [`column`](Self::column).
    pub fn complete_rows(
        &self,
        columns: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, TableError> {
        let used = columns.into_iter().map(|name| self.column(name.as_ref()));
        Ok(self.complete_in(&used.collect::<Result<Vec<_>, _>>()?))
    }

    pub(crate) fn complete_in(&self, used: &[&Column]) -> Self {
        let (kept, dropped): (Vec<usize>, Vec<usize>) = (0..self.row_count())
            .partition(|&index| used.iter().all(|column| column.is_complete(index)));
        let rows: Arc<[usize]> = kept.iter().map(|&index| self.rows[index]).collect();
        let dropped: Vec<usize> = dropped.iter().map(|&index| self.rows[index]).collect();
        let note = (!dropped.is_empty()).then_some(Note::Incomplete(dropped));
        let select = |column: &Column| column.select(&kept, rows.clone());
        Self {
            columns: self.columns.iter().map(select).collect(),
            notes: self.notes.iter().cloned().chain(note).collect(),
            rows,
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.columns.iter().map(Column::name)
    }
}
