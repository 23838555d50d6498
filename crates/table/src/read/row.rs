//! A row of the sample from which the layout is found.

use super::records::Records;
use crate::names::fold;
use crate::number::Reading;

/// What a cell holds, as far as the layout cares.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Nothing,
    Number,
    Word,
}

/// One row, with its number in the file.
pub(super) struct Row {
    pub number: usize,
    pub cells: Vec<String>,
    pub contents: Vec<Content>,
}

impl Row {
    pub(super) fn new(records: &Records) -> Self {
        let content = |cell: &str| match Reading::of(cell) {
            Reading::Missing => Content::Nothing,
            Reading::Text if cell.chars().all(|c| "-–—.?".contains(c)) => Content::Nothing,
            Reading::Text if cell.parse::<f64>().is_err() => Content::Word,
            _ => Content::Number,
        };
        Self {
            number: records.row(),
            cells: records.cells().map(str::to_owned).collect(),
            contents: records.cells().map(content).collect(),
        }
    }

    pub(super) fn is_all_numbers(&self) -> bool {
        !self.contents.contains(&Content::Word)
    }

    pub(super) fn is_all_words(&self) -> bool {
        self.contents.iter().all(|&own| own == Content::Word)
    }

    pub(super) fn is_plain_number(&self, column: usize) -> bool {
        self.cells
            .get(column)
            .is_some_and(|cell| cell.parse().is_ok_and(f64::is_finite))
    }

    pub(super) fn is_comment(&self) -> bool {
        self.cells[0].starts_with('#') && self.cells[0].len() > 1
    }

    /// The number of cells up to the last that is not empty.
    pub(super) fn extent(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }

    pub(super) fn matches(&self, wanted: &[String]) -> usize {
        if wanted.is_empty() {
            return 0;
        }
        let cells: Vec<String> = self.names().iter().map(|name| fold(name)).collect();
        wanted.iter().filter(|name| cells.contains(name)).count()
    }

    pub(super) fn names(&self) -> Vec<String> {
        let mut names = self.cells.clone();
        // NumPy writes its header as a comment.
        if let Some(name) = self.cells[0]
            .strip_prefix("# ")
            .filter(|name| !name.contains(' '))
        {
            names[0] = name.to_owned();
        }
        names
    }
}

/// Whether each column holds numbers at least as often as words.
pub(super) fn numeric_columns(rows: &[Row]) -> Vec<bool> {
    let width = rows.iter().map(Row::extent).max().unwrap_or(0);
    let mut tallies = vec![(0, 0); width];
    for row in rows {
        for (content, (numbers, words)) in row.contents.iter().zip(&mut tallies) {
            *numbers += usize::from(*content == Content::Number);
            *words += usize::from(*content == Content::Word);
        }
    }
    let is_numeric = |(numbers, words)| numbers > 0 && numbers >= words;
    tallies.into_iter().map(is_numeric).collect()
}

/// Whether `upper` is a title and `lower` a header, where both fill the columns: a gap or a longer
/// phrase says so, unless `lower` could be a spoilt number or a row of units.
pub(super) fn is_title_over(upper: &Row, lower: &Row, gap: bool) -> bool {
    let words = |row: &Row| {
        row.cells
            .iter()
            .flat_map(|cell| cell.split_whitespace())
            .count()
    };
    let is_name = |cell: &String| {
        cell.is_empty()
            || (cell.starts_with(char::is_alphabetic) && !cell.contains(char::is_numeric))
    };
    upper.is_comment() || (lower.cells.iter().all(is_name) && (gap || words(upper) > words(lower)))
}
