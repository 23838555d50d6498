//! The record of rows that were left out.

use std::fmt;

/// Rows of the file that are not in the table. Show these to the user, so that none goes unseen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// Titles or remarks above the table.
    Titles(Vec<usize>),
    /// Empty rows between rows of data.
    EmptyRows(Vec<usize>),
    /// A last row that is labelled as a total and adds up.
    Total(usize),
    /// Rows with missing or unreadable cells, dropped on request.
    Incomplete(Vec<usize>),
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        let (rows, reason) = match self {
            Self::Titles(rows) => (&rows[..], "above the table"),
            Self::EmptyRows(rows) => (&rows[..], "empty"),
            Self::Total(row) => (std::slice::from_ref(row), "a total"),
            Self::Incomplete(rows) => (&rows[..], "incomplete"),
        };
        let shown: Vec<String> = rows.iter().take(SHOWN).map(usize::to_string).collect();
        let noun = if rows.len() == 1 { "row" } else { "rows" };
        write!(formatter, "left out {noun} {}", shown.join(", "))?;
        if rows.len() > SHOWN {
            write!(formatter, " and {} more", rows.len() - SHOWN)?;
        }
        write!(formatter, " ({reason})")
    }
}
