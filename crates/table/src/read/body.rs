//! Gathering the rows below the header into columns of text.

use super::layout::Layout;
use super::records::Records;
use super::summary_row;
use crate::texts::Texts;
use crate::{Note, TableError};

/// The data of a file, not yet typed.
pub(super) struct Body {
    pub columns: Vec<Texts>,
    pub rows: Vec<usize>,
    pub notes: Vec<Note>,
}

impl Body {
    pub(super) fn read(text: &str, layout: &Layout, drop_short: bool) -> Result<Self, TableError> {
        let width = layout.names.len();
        let mut body = Self {
            columns: vec![Texts::default(); width],
            rows: Vec::new(),
            notes: Vec::new(),
        };
        let mut filled_rows = 0;
        let mut records = Records::new(text, layout.separator);
        while records.advance()? {
            let row = records.row();
            let is_empty = records.cells().all(str::is_empty);
            // In a single column, `""` is how pandas and others write a missing value.
            let is_missing_value = width == 1 && records.source() == "\"\"";
            if row < layout.first_row || records.is_fence() || (is_empty && !is_missing_value) {
                continue;
            }
            let ragged = TableError::Ragged {
                row,
                cells: records.len(),
                columns: width,
            };
            if records.len() > width && records.cells().skip(width).any(|cell| !cell.is_empty()) {
                return Err(ragged);
            }
            // Which cell a short row lacks is unknown, so none of them can be trusted.
            let is_short = records.len() < layout.least_cells;
            if is_short && !drop_short {
                return Err(ragged);
            }
            if (body.rows.len() + 1).saturating_mul(width) / 16 > text.len() {
                return Err(TableError::TooLarge {
                    limit: "short rows may be padded to 16 cells for each byte of the file",
                });
            }
            let cells = records.cells().filter(|_| !is_short);
            for (column, cell) in body
                .columns
                .iter_mut()
                .zip(cells.chain(std::iter::repeat("")))
            {
                column.push(cell);
            }
            body.rows.push(row);
            if !is_empty {
                filled_rows = body.rows.len();
            }
        }
        body.truncate(filled_rows);
        body.finish(layout)
    }

    fn truncate(&mut self, length: usize) {
        self.rows.truncate(length);
        for column in &mut self.columns {
            column.truncate(length);
        }
    }

    /// Takes off a total, and notes the rows that were left out.
    fn finish(mut self, layout: &Layout) -> Result<Self, TableError> {
        let &last_row = self.rows.last().ok_or(TableError::NoRows)?;
        if !layout.titles.is_empty() {
            self.notes.push(Note::Titles(layout.titles.clone()));
        }
        let has_total = summary_row::is_total(&self.columns, last_row)?;
        self.truncate(self.rows.len() - usize::from(has_total));
        let gaps = self.rows.windows(2).flat_map(|pair| pair[0] + 1..pair[1]);
        let empty_rows: Vec<usize> = gaps.collect();
        if !empty_rows.is_empty() {
            self.notes.push(Note::EmptyRows(empty_rows));
        }
        self.notes
            .extend(has_total.then_some(Note::Total(last_row)));
        Ok(self)
    }
}
