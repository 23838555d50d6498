//! What can be wrong with a file, a column or a cell.

use std::path::PathBuf;

/// Why a table could not be read or used. Rows count from 1, as a spreadsheet shows the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum TableError {
    /// The file could not be opened or read.
    #[error("cannot read {}: {cause}", path.display())]
    Io {
        path: PathBuf,
        cause: std::io::Error,
    },
    /// The file is past a limit.
    #[error("the table is too large: {limit}")]
    TooLarge { limit: &'static str },
    /// The file is binary.
    #[error(
        "this is not a text file (a workbook, perhaps, or UTF-16 with no byte-order mark): \
         save it as UTF-8 text (in a spreadsheet, CSV UTF-8)"
    )]
    NotText,
    /// Some bytes mean nothing in the encoding of the others.
    #[error(
        "line {line} is not valid {encoding}, as the rest of the file is: save it as UTF-8 text \
         (in a spreadsheet, CSV UTF-8)"
    )]
    Encoding { line: usize, encoding: &'static str },
    /// A setting of [`Csv`](crate::Csv) cannot be used.
    #[error("{0}")]
    Setting(String),
    /// There is nothing to read.
    #[error("the file is empty, or has no rows of data below its header")]
    NoRows,
    /// A quoted cell runs on, and would swallow what follows.
    #[error("row {row} has a quotation mark that is not closed at the end of its cell")]
    OpenQuote { row: usize },
    /// A row's cells cannot be matched with the columns.
    #[error(
        "row {row} has {cells} cell(s), but the table has {columns} column(s): {}",
        if cells > columns {
            "quote any cell that holds the separator, and give every column a name"
        } else {
            "complete the row, or delete it if it is not data"
        }
    )]
    Ragged {
        row: usize,
        cells: usize,
        columns: usize,
    },
    /// The first row could be names or data.
    #[error(
        "row {row} could be the header or data, since it has numbers where the rows below do: \
         add a header row, or name the columns to read"
    )]
    AmbiguousHeader { row: usize },
    /// A comma could separate columns or be part of a number.
    #[error(
        "row {row}, {cell:?}, could be one number or several columns: add a header row to the file"
    )]
    AmbiguousSeparator { row: usize, cell: String },
    /// Nothing tells whether a mark separates decimals or thousands.
    #[error(
        "row {row}, column {column:?}: {cell:?} could have a decimal mark or a thousands \
         separator; save the file without thousands separators and with other than three \
         decimals, or set `Csv::decimal_mark`"
    )]
    AmbiguousNumber {
        row: usize,
        column: String,
        cell: String,
    },
    /// The last row seems to summarise the others.
    #[error(
        "row {row} looks like a total or summary of the rows above: delete it, or move it up if \
         it is data"
    )]
    SummaryRow { row: usize },
    /// No column has the name.
    #[error(
        "there is no column {name:?}{}; the columns are {}",
        nearest.as_ref().map(|name| format!(" (did you mean {name:?}?)")).unwrap_or_default(),
        list(columns)
    )]
    UnknownColumn {
        name: String,
        nearest: Option<String>,
        columns: Vec<String>,
    },
    /// Several columns have the name.
    #[error("more than one column is called {name:?}: rename one")]
    DuplicateColumn { name: String },
    /// The table has no numeric column to take.
    #[error("no column holds numbers; the columns are {}", list(columns))]
    NoNumericColumn { columns: Vec<String> },
    /// The table has several numeric columns, and none was named.
    #[error(
        "several columns hold numbers, so name the one to use: {}",
        list(candidates)
    )]
    SeveralNumericColumns { candidates: Vec<String> },
    /// A new column does not fit the table.
    #[error("column {column:?} has {length} rows, but the table has {rows}")]
    WrongLength {
        column: String,
        length: usize,
        rows: usize,
    },
    /// A cell that is needed has no value.
    #[error(
        "row {row}, column {column:?}: the value is missing{}; fill it in, or drop incomplete rows",
        if cell.is_empty() { String::new() } else { format!(" ({cell:?})") }
    )]
    Missing {
        row: usize,
        column: String,
        cell: String,
    },
    /// A cell that is needed as a number is not one.
    #[error(
        "row {row}, column {column:?}: {cell:?} is not a finite number; correct it, or delete \
         the row if it holds units, a second header or a remark"
    )]
    NotANumber {
        row: usize,
        column: String,
        cell: String,
    },
    /// A cell that is needed as a count is not one.
    #[error("row {row}, column {column:?}: {value} is not a count (a whole number from 0 to 2^53)")]
    NotACount {
        row: usize,
        column: String,
        value: f64,
    },
    /// Two labels differ so little that one is probably a slip.
    #[error(
        "column {column:?} has {first:?} in row {first_row} and {second:?} in row {second_row}: \
         spell them alike if they are one category, or else rename one or set `Csv::exact_labels`"
    )]
    SimilarLabels {
        column: String,
        first: String,
        first_row: usize,
        second: String,
        second_row: usize,
    },
}

/// The start of a cell, short enough for a message.
pub(crate) fn excerpt(cell: &str) -> String {
    match cell.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &cell[..end]),
        None => cell.to_owned(),
    }
}

fn list(names: &[String]) -> String {
    const SHOWN: usize = 20;
    let quoted = names.iter().take(SHOWN);
    let quoted: Vec<String> = quoted.map(|name| format!("{:?}", excerpt(name))).collect();
    match names.len() {
        0 => "none".into(),
        1..=SHOWN => quoted.join(", "),
        count => format!("{} and {} more", quoted.join(", "), count - SHOWN),
    }
}
