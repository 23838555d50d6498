//! Names and numbers as cells of a CSV file.

use std::collections::HashSet;
use std::io::{self, Write};

/// Names that differ from each other, and that a spreadsheet shows as text.
pub(super) struct Names(HashSet<String>);

impl Names {
    /// `reserved` are the names that the file's reader has another use for.
    pub(super) fn new(reserved: &[&str]) -> Self {
        Self(reserved.iter().map(|&name| name.into()).collect())
    }

    /// `name`, after an apostrophe if it could start a formula, and numbered if it is taken.
    pub(super) fn admit(&mut self, name: &str) -> String {
        let starts_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
        let name = format!("{}{name}", if starts_formula { "'" } else { "" });
        let mut unique = name.clone();
        for copy in 2.. {
            if self.0.insert(unique.clone()) {
                break;
            }
            unique = format!("{name}_{copy}");
        }
        unique
    }
}

/// Writes a line of numbers, each in the fewest digits that read back to the same bits.
pub(super) fn write_row(file: &mut dyn Write, row: impl Iterator<Item = f64>) -> io::Result<()> {
    let mut separator = "";
    for number in row {
        if number.fract() == 0.0 && number.abs() < 1e15 {
            write!(file, "{separator}{number}")?;
        } else {
            write!(file, "{separator}{number:?}")?;
        }
        separator = ",";
    }
    writeln!(file)
}
