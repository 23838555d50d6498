//! From the bytes of a file to a table: decode, find the layout, gather the rows, type the columns.

mod body;
mod cells;
mod decode;
mod layout;
mod records;
mod row;
mod summary_row;
mod typing;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;

use crate::{DecimalMark, Note, Table, TableError, names};
use body::Gather;
use layout::Layout;

const MAX_BYTES: u64 = 4 << 30;
const TOO_MANY_BYTES: TableError = TableError::TooLarge {
    limit: "a file may have up to 4 GiB",
};

/// Where the names of the columns are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    /// In this row, counting from 1. The rows above it are left out.
    Row(usize),
    /// Nowhere: every row is data.
    Absent,
}

/// How to read a CSV file. Whatever is not set is worked out from the file.
///
/// ```
/// use credible_table::Csv;
///
/// let csv = Csv::default().columns(["y"]).drop_incomplete_rows(true);
/// let table = csv.parse("id\tY\n1\t0.5\n2\tn/a\n3\t2.5\n")?;
///
/// assert_eq!(table.column("y")?.numbers()?, [0.5, 2.5]);
/// assert_eq!(table.notes()[0].to_string(), "left out row 3 (incomplete)");
/// # Ok::<(), credible_table::TableError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Csv {
    columns: Vec<String>,
    drop_incomplete_rows: bool,
    exact_labels: bool,
    separator: Option<char>,
    decimal_mark: Option<DecimalMark>,
    header: Option<Header>,
    encoding: Option<String>,
}

impl Csv {
    /// Keeps only these columns. Their names are also the best guide to the header and the
    /// separator. An empty list keeps all.
    pub fn columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.columns = names.into_iter().map(Into::into).collect();
        self
    }

    /// Whether to drop the rows in which a kept column is missing or unreadable.
    pub fn drop_incomplete_rows(mut self, drop: bool) -> Self {
        self.drop_incomplete_rows = drop;
        self
    }

    /// Whether to take labels letter for letter, so that `Aa` and `aa` are two genotypes and `NA`
    /// is Namibia.
    pub fn exact_labels(mut self, exact: bool) -> Self {
        self.exact_labels = exact;
        self
    }

    /// The ASCII character between cells.
    pub fn separator(mut self, separator: char) -> Self {
        self.separator = Some(separator);
        self
    }

    /// The decimal mark of every column.
    pub fn decimal_mark(mut self, mark: DecimalMark) -> Self {
        self.decimal_mark = Some(mark);
        self
    }

    /// Where the header is.
    pub fn header(mut self, header: Header) -> Self {
        self.header = Some(header);
        self
    }

    /// The encoding, by a label such as `shift_jis` or `windows-1250`. A byte-order mark wins.
    pub fn encoding(mut self, label: impl Into<String>) -> Self {
        self.encoding = Some(label.into());
        self
    }

    /// Reads a file of up to 4 GiB.
    ///
    /// # Errors
    /// If the file cannot be read, and as [`parse`](Self::parse).
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Table, TableError> {
        self.parse(read_bytes(path.as_ref())?)
    }

    /// Reads the contents of a file.
    ///
    /// # Errors
    /// If they are not text, hold no rows, lack a wanted column, have a row that does not fit the
    /// header, or can be laid out in two ways. Bad cells are reported when their column is used.
    pub fn parse(&self, contents: impl AsRef<[u8]>) -> Result<Table, TableError> {
        if contents.as_ref().len() as u64 > MAX_BYTES {
            return Err(TOO_MANY_BYTES);
        }
        let text = decode::decode(contents.as_ref(), self.encoding.as_deref())?;
        let layout = Layout::find(&text, self)?;
        let mut table = self.table(&text, &layout)?;
        if !self.columns.is_empty() {
            let mut wanted = vec![false; table.columns.len()];
            for name in &self.columns {
                wanted[names::find(name, table.names())?] = true;
            }
            let mut wanted = wanted.into_iter();
            table.columns.retain(|_| wanted.next() == Some(true));
        }
        if self.drop_incomplete_rows {
            table = table.complete_in(&table.columns.iter().collect::<Vec<_>>());
        }
        Ok(table)
    }

    /// All columns, without a total, and with notes of the rows that were left out.
    fn table(&self, text: &str, layout: &Layout) -> Result<Table, TableError> {
        let (mut table, last_start) = self.all_rows(text, layout)?;
        let last_row = table.rows[table.row_count() - 1];
        let has_total = summary_row::is_total(&table)?;
        if has_total {
            // It has had a say in the types of the columns, so they are made anew.
            (table, _) = self.all_rows(&text[..last_start], layout)?;
        }
        let gaps = table.rows.windows(2).flat_map(|pair| pair[0] + 1..pair[1]);
        let gaps: Vec<usize> = gaps.collect();
        let notes = [
            (!layout.titles.is_empty()).then(|| Note::Titles(layout.titles.clone())),
            (!gaps.is_empty()).then_some(Note::EmptyRows(gaps)),
            has_total.then_some(Note::Total(last_row)),
        ];
        table.notes.extend(notes.into_iter().flatten());
        Ok(table)
    }

    /// A table of at least one row, and where in `text` its last row starts.
    fn all_rows(&self, text: &str, layout: &Layout) -> Result<(Table, usize), TableError> {
        let mut gather = Gather {
            layout,
            keep_texts: layout.plain.iter().map(|plain| !plain).collect(),
            allow_short: self.drop_incomplete_rows,
        };
        let mut body = gather.body(text)?;
        let marks = typing::marks(&body, layout, self);
        let columns = body.columns.par_iter().zip(&marks);
        let needed =
            columns.map(|(cells, &mark)| cells.texts.is_some() || typing::needs_texts(cells, mark));
        let needed: Vec<bool> = needed.collect();
        if needed != gather.keep_texts {
            // A column was less plain than its first rows.
            drop(body);
            gather.keep_texts = needed;
            body = gather.body(text)?;
        }
        let last_start = body.last_start;
        Ok((typing::table(body, &marks, layout, self), last_start))
    }
}

/// Reads a text file of up to 4 GiB, whose encoding is worked out as a table's is.
///
/// # Errors
/// If the file cannot be read, or is not text.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, TableError> {
    Ok(decode::decode(&read_bytes(path.as_ref())?, None)?.into_owned())
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, TableError> {
    let failed = |cause| TableError::Io {
        path: path.into(),
        cause,
    };
    let file = File::open(path).map_err(failed)?;
    let length = file.metadata().map_err(failed)?.len();
    if length > MAX_BYTES {
        return Err(TOO_MANY_BYTES);
    }
    // A pipe reports no length, so the reading is limited too.
    let mut bytes = Vec::with_capacity(length as usize);
    let mut limited = file.take(MAX_BYTES + 1);
    limited.read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(TOO_MANY_BYTES);
    }
    Ok(bytes)
}
