//! Gathering the rows below the header into columns, a piece of the file on each thread.

use rayon::prelude::*;

use super::cells::Cells;
use super::layout::Layout;
use super::records::Records;
use crate::TableError;

/// A piece is small enough for its columns to stay in the cache.
const PIECE_BYTES: usize = 1 << 18;

/// How many pieces are in memory at a time.
const PIECES_AT_ONCE: usize = 32;

/// The data of a file or of a piece of it, not yet typed.
pub(super) struct Body {
    pub columns: Vec<Cells>,
    pub rows: Vec<usize>,
    /// Where the last row that is not empty starts, in bytes.
    pub last_start: usize,
    /// How many of `rows` reach up to that one.
    filled_rows: usize,
    /// How many rows and bytes have been passed, with data or without.
    rows_seen: usize,
    bytes_seen: usize,
}

/// How to gather a body.
pub(super) struct Gather<'a> {
    pub layout: &'a Layout,
    /// For each column, whether to keep its cells as they are written.
    pub keep_texts: Vec<bool>,
    /// Whether a row that is too short counts as incomplete, and not as an error.
    pub allow_short: bool,
}

impl Gather<'_> {
    /// Each piece is read on the guess that it starts with a row of data. If that fails, it is
    /// read again in its turn, when its row numbers are known.
    pub(super) fn body(&self, text: &str) -> Result<Body, TableError> {
        let pieces = pieces(text, PIECE_BYTES.max(256 * self.keep_texts.len()));
        let guess = |some: &[&str]| -> Vec<_> {
            some.par_iter()
                .map(|piece| self.piece(piece, None))
                .collect()
        };
        let guesses = pieces.chunks(PIECES_AT_ONCE).flat_map(guess);
        let mut body = self.empty(0);
        for (piece, guess) in pieces.iter().zip(guesses) {
            let above = Some(body.rows_seen);
            let read = match guess {
                Ok(guess) if body.rows_seen + 1 >= self.layout.first_row => Ok(guess),
                _ => self.piece(piece, above),
            };
            if let Err(TableError::OpenQuote { .. }) = read {
                // The piece may end within a quoted cell, so the rest is read as one.
                body.append(self.piece(&text[body.bytes_seen..], above)?);
                break;
            }
            body.append(read?);
        }
        body.rows.truncate(body.filled_rows);
        for column in &mut body.columns {
            column.truncate(body.filled_rows);
        }
        Some(body)
            .filter(|body| !body.rows.is_empty())
            .ok_or(TableError::NoRows)
    }

    fn empty(&self, capacity: usize) -> Body {
        let columns = self.keep_texts.iter();
        Body {
            columns: columns.map(|&keep| Cells::new(keep, capacity)).collect(),
            rows: Vec::with_capacity(capacity),
            last_start: 0,
            filled_rows: 0,
            rows_seen: 0,
            bytes_seen: 0,
        }
    }

    /// Reads `text`, which has `above` rows above it or else lies somewhere below the header.
    fn piece(&self, text: &str, above: Option<usize>) -> Result<Body, TableError> {
        let Layout {
            separator,
            first_row,
            least_cells,
            ..
        } = *self.layout;
        let (width, above) = (self.keep_texts.len(), above.unwrap_or(first_row));
        let mut body = self.empty(text.len().min(PIECE_BYTES) / (4 * width.max(1)));
        let mut records = Records::new(text, separator, above);
        while records.advance()? {
            let row = records.row();
            let is_empty = records.cells().all(str::is_empty);
            // In a single column, `""` is how pandas and others write a missing value.
            let is_missing_value = width == 1 && records.source() == "\"\"";
            if row < first_row || records.is_fence() || (is_empty && !is_missing_value) {
                continue;
            }
            let cells = records.len();
            let is_long = cells > width && records.cells().skip(width).any(|cell| !cell.is_empty());
            let is_short = cells < least_cells;
            if is_long || (is_short && !self.allow_short) {
                let columns = width;
                return Err(TableError::Ragged {
                    row,
                    cells,
                    columns,
                });
            }
            if body.rows.len().saturating_mul(width) / 16 > text.len() {
                return Err(TableError::TooLarge {
                    limit: "short rows may be padded to 16 cells for each byte of the file",
                });
            }
            // Which cell a short row lacks is unknown, so none of them can be trusted.
            let trusted = if is_short { 0 } else { cells.min(width) };
            let (filled, padded) = body.columns.split_at_mut(trusted);
            for (column, cell) in filled.iter_mut().zip(records.cells()) {
                column.push(cell);
            }
            padded.iter_mut().for_each(|column| column.push(""));
            body.rows.push(row - above);
            if !is_empty {
                (body.filled_rows, body.last_start) = (body.rows.len(), records.start());
            }
        }
        (body.rows_seen, body.bytes_seen) = (records.row() - above, text.len());
        Ok(body)
    }
}

impl Body {
    fn append(&mut self, piece: Self) {
        if piece.filled_rows > 0 {
            self.filled_rows = self.rows.len() + piece.filled_rows;
            self.last_start = self.bytes_seen + piece.last_start;
        }
        self.rows
            .extend(piece.rows.iter().map(|row| self.rows_seen + row));
        self.rows_seen += piece.rows_seen;
        self.bytes_seen += piece.bytes_seen;
        let pairs = self.columns.par_iter_mut().zip(&piece.columns);
        pairs.for_each(|(column, more)| column.append(more));
    }
}

/// Cuts `text` at the first line end after every `size` bytes.
fn pieces(mut text: &str, size: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let to_line_end = text.bytes().skip(size).position(|byte| byte == b'\n');
        let (piece, rest) = text.split_at(to_line_end.map_or(text.len(), |at| size + at + 1));
        pieces.push(piece);
        text = rest;
    }
    pieces
}
