//! Finding the separator and the header from the first rows of a file.
//!
//! Each separator is tried in turn. The lower half of the sample shows which columns hold numbers,
//! and a header is a row above the data that has words in those columns.

use std::cmp::Reverse;

use super::records::{NO_SEPARATOR, Records};
use super::row::{Content, Row, is_title_over, numeric_columns};
use super::{Csv, Header};
use crate::TableError;
use crate::error::excerpt;
use crate::names::fold;

const SAMPLE_ROWS: usize = 400;
const SAMPLE_BYTES: usize = 1 << 20;

/// In order of preference: a comma is the likeliest to be there for another reason.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', NO_SEPARATOR];

/// How the table lies in the file.
pub(super) struct Layout {
    pub separator: u8,
    /// One for each column; empty where the file gives none.
    pub names: Vec<String>,
    /// For each column, whether its first rows are all numbers with no decimal comma.
    pub plain: Vec<bool>,
    /// How many cells a row needs to reach the last numeric column.
    pub least_cells: usize,
    /// The first row that can hold data.
    pub first_row: usize,
    /// The rows above the table.
    pub titles: Vec<usize>,
}

impl Layout {
    pub(super) fn find(text: &str, csv: &Csv) -> Result<Self, TableError> {
        let separators = match csv.separator.or_else(|| declared_separator(text)) {
            Some(given) if given.is_ascii() && !matches!(given, '"' | '\r' | '\n') => {
                vec![given as u8]
            }
            Some(given) => {
                return Err(TableError::Setting(format!(
                    "{given:?} cannot be a separator"
                )));
            }
            None => SEPARATORS.to_vec(),
        };
        let wanted: Vec<String> = csv.columns.iter().map(|name| fold(name)).collect();
        let sample = |&separator: &u8| Sample::take(text, separator, csv.header, &wanted);
        let mut samples: Vec<Sample> = separators.iter().map(sample).collect();
        samples.sort_by_cached_key(|sample| Reverse(sample.merit()));

        let mut best = &samples[0];
        let one_column = samples.iter().find(|s| s.separator == NO_SEPARATOR);
        if let Some(one_column) = one_column
            && best.separator == b','
            && best.header.is_none()
            && best.rows.iter().any(|row| row.extent() > 1)
            && one_column.rows.iter().all(Row::is_all_numbers)
            && let Some(first) = one_column.rows.first()
        {
            if best.rows.iter().all(|row| row.cells.len() > 1) {
                return Err(TableError::AmbiguousSeparator {
                    row: first.number,
                    cell: excerpt(&first.cells[0]),
                });
            }
            best = one_column;
        }
        best.layout(csv.header)
    }
}

/// Excel's `sep=;` line.
fn declared_separator(text: &str) -> Option<char> {
    let rest = text
        .strip_prefix('"')
        .unwrap_or(text)
        .strip_prefix("sep=")?;
    rest.chars().next()
}

/// The first rows that are not empty, as one separator splits them.
struct Sample {
    separator: u8,
    rows: Vec<Row>,
    /// The stray quote that ended the sample, if one did.
    open_quote: Option<usize>,
    /// Whether each column of the data is mostly numbers.
    numeric: Vec<bool>,
    /// The header's place among `rows`.
    header: Option<usize>,
    /// How many of the wanted names the header has.
    matches: usize,
}

impl Sample {
    fn take(text: &str, separator: u8, header: Option<Header>, wanted: &[String]) -> Self {
        let given_row = match header {
            Some(Header::Row(row)) => row,
            _ => 0,
        };
        let mut records = Records::new(text, separator, 0);
        let (mut rows, mut bytes, mut open_quote) = (Vec::new(), 0, None);
        while rows.len() < SAMPLE_ROWS && (bytes < SAMPLE_BYTES || rows.len() < 20) {
            match records.advance() {
                Ok(true) => {}
                outcome => {
                    open_quote = outcome.is_err().then_some(records.row());
                    break;
                }
            }
            let declares = records.row() == 1 && declared_separator(text).is_some();
            let is_empty = records.cells().all(str::is_empty);
            if !(declares || is_empty || records.is_fence() || records.row() < given_row) {
                bytes += records.source().len();
                rows.push(Row::new(&records));
            }
        }
        let mut sample = Self {
            separator,
            numeric: numeric_columns(&rows[rows.len() / 2..]),
            rows,
            open_quote,
            header: None,
            matches: 0,
        };
        sample.header = match header {
            Some(Header::Row(_)) => (!sample.rows.is_empty()).then_some(0),
            Some(Header::Absent) => None,
            None => sample.header_by_names(wanted, sample.header_by_shape()),
        };
        sample.matches = sample
            .header
            .map_or(0, |at| sample.rows[at].matches(wanted));
        sample
    }

    fn data(&self) -> &[Row] {
        &self.rows[self.rows.len() / 2..]
    }

    fn in_numeric_columns(&self, row: &Row, content: Content) -> usize {
        let cells = row.contents.iter().zip(&self.numeric);
        cells
            .filter(|&(&own, &numeric)| numeric && own == content)
            .count()
    }

    /// How many of the data's columns the row has something in.
    fn coverage(&self, row: &Row) -> usize {
        let cells = row.cells.iter().take(self.numeric.len());
        cells.filter(|cell| !cell.is_empty()).count()
    }

    fn looks_like_data(&self, row: &Row) -> bool {
        self.in_numeric_columns(row, Content::Number) > 0
            && self.in_numeric_columns(row, Content::Word) == 0
            && 2 * self.coverage(row) > self.numeric.len()
            && !row.is_comment()
    }

    /// Whether the row is like `about 3`, over a single column whose numbers are of that size.
    fn is_spoilt_number(&self, row: &Row) -> bool {
        let value = |cell: &str| cell.parse::<f64>().ok();
        let data = || self.data().iter().filter_map(|row| value(&row.cells[0]));
        let mut own = row.cells[0].split_whitespace().filter_map(value);
        self.numeric == [true] && own.any(|own| data().any(|other| own.abs() <= 2.0 * other.abs()))
    }

    fn follows_a_gap(&self, place: usize) -> bool {
        place > 0 && self.rows[place].number > self.rows[place - 1].number + 1
    }

    fn header_by_shape(&self) -> Option<usize> {
        let all_words = !self.numeric.contains(&true);
        let has_words = |row: &Row| all_words || self.in_numeric_columns(row, Content::Word) > 0;
        let spans = |row: &&Row| 2 * self.coverage(row) >= self.numeric.len();
        let merit = |row: &Row| {
            let numbers = Reverse(self.in_numeric_columns(row, Content::Number));
            (!row.is_comment(), numbers, self.coverage(row))
        };
        // Of two equal rows the upper is the header, so that a spoilt first row of data is reported
        // and not lost, unless the upper is plainly a title.
        let better = |upper: usize, lower: usize| {
            let (above, below) = (&self.rows[upper], &self.rows[lower]);
            let is_title = !all_words && is_title_over(above, below, self.follows_a_gap(lower));
            let lower_wins = (merit(below), is_title) > (merit(above), false);
            if lower_wins { lower } else { upper }
        };
        let half = self.rows.len() / 2 + 1;
        let top = self.rows.iter().take(self.first_data().unwrap_or(half));
        let candidates = top
            .enumerate()
            .filter(|(_, row)| has_words(row) && spans(row));
        candidates.map(|(place, _)| place).reduce(better)
    }

    fn first_data(&self) -> Option<usize> {
        // `Year,2024` is a title if a gap and a row of names follow.
        let is_title = |place: usize| {
            let next = self.rows.get(place + 1);
            !self.rows[place].is_all_numbers()
                && next.is_some_and(Row::is_all_words)
                && self.follows_a_gap(place + 1)
        };
        (0..self.rows.len())
            .find(|&place| self.looks_like_data(&self.rows[place]) && !is_title(place))
    }

    /// A row that has more of the wanted names, and is not in the midst of the data.
    fn header_by_names(&self, wanted: &[String], by_shape: Option<usize>) -> Option<usize> {
        let first_data = self.first_data();
        let may_be_header = |&place: &usize| {
            let wordy = self.in_numeric_columns(&self.rows[place], Content::Word) > 0;
            wordy || place <= by_shape.or(first_data).unwrap_or(0)
        };
        let merit = |&place: &usize| {
            let is_by_shape = Some(place) == by_shape;
            (
                self.rows[place].matches(wanted),
                is_by_shape,
                Reverse(place),
            )
        };
        let best = (0..self.rows.len()).filter(may_be_header).max_by_key(merit);
        best.filter(|place| merit(place).0 > 0).or(by_shape)
    }

    /// Ranks separators by the wanted names found, then by whether header and data are both split,
    /// then by how much of the data is numbers.
    fn merit(&self) -> impl Ord + use<> {
        let split = self.data().iter().filter(|row| row.cells.len() > 1).count();
        let header = self.header.map(|place| &self.rows[place]);
        let header_is_split =
            header.is_none_or(|row| row.cells.len() > 1 || self.numeric.len() == 1);
        let fit = match self.separator {
            NO_SEPARATOR => 1,
            _ if 2 * split > self.data().len() && header_is_split => 2,
            _ => 0,
        };
        let cells = self
            .data()
            .iter()
            .flat_map(|row| row.cells.iter().zip(&row.contents));
        let numbers = cells.filter(|(_, content)| **content == Content::Number);
        let digits: usize = numbers.map(|(cell, _)| cell.len()).sum();
        let height = Reverse(header.map_or(0, |row| row.number));
        (self.matches, fit, digits, height)
    }

    fn layout(&self, given: Option<Header>) -> Result<Layout, TableError> {
        if let Some(row) = self.open_quote {
            return Err(TableError::OpenQuote { row });
        }
        let (top, names) = match self.header {
            Some(place) => (place, self.rows[place].names()),
            None => {
                let is_title = |row: &&Row| {
                    given.is_none()
                        && self.in_numeric_columns(row, Content::Number) == 0
                        && !row.is_all_numbers()
                };
                let width = self.rows.iter().map(Row::extent).max().unwrap_or(0);
                (
                    self.rows.iter().take_while(is_title).count(),
                    vec![String::new(); width],
                )
            }
        };
        let first = self.rows.get(top).ok_or(TableError::NoRows)?;
        let is_doubtful = match self.header {
            Some(_) => self.matches == 0 && self.is_spoilt_number(first),
            None => !first.is_all_numbers(),
        };
        if given.is_none() && is_doubtful {
            return Err(TableError::AmbiguousHeader { row: first.number });
        }
        let last_numeric = self
            .numeric
            .iter()
            .take(names.len())
            .rposition(|&numeric| numeric);
        let is_plain = |column| self.data().iter().all(|row| row.is_plain_number(column));
        Ok(Layout {
            plain: (0..names.len()).map(is_plain).collect(),
            separator: self.separator,
            least_cells: last_numeric.map_or(0, |last| last + 1),
            first_row: first.number + usize::from(self.header.is_some()),
            titles: self.rows[..top].iter().map(|row| row.number).collect(),
            names,
        })
    }
}
