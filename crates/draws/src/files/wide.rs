//! One table of all the draws, as R's posterior package reads it.

use std::path::Path;

use super::cells::{Names, write_row};
use super::{FileError, atomic};
use crate::Draws;

const COUNTERS: [&str; 3] = [".chain", ".iteration", ".draw"];

impl Draws {
    /// Writes a row for each draw: `.chain`, `.iteration` and `.draw`, counted from 1, and then
    /// every value under the name that the summary gives it.
    ///
    /// In R, `posterior::as_draws_df(read.csv(path, check.names = FALSE))` reads it. A name that a
    /// spreadsheet would take for a formula gets an apostrophe in front.
    ///
    /// # Errors
    /// If the file cannot be written, in which case an older one is untouched.
    pub fn write_wide_csv(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let mut names = Names::new(&[&COUNTERS[..], &[".log_weight"]].concat());
        let values = self.layout().element_names().map(|name| names.admit(&name));
        let header = COUNTERS.map(String::from).into_iter().chain(values);
        let quoted = |name: String| format!("\"{}\"", name.replace('"', "\"\""));
        let header: Vec<String> = header.map(quoted).collect();

        let chains = self.chains().iter().filter(|chain| !chain.is_empty());
        let rows = chains.zip(1_usize..).flat_map(|(chain, number)| {
            let numbered = chain.iter().zip(1..);
            numbered.map(move |(values, iteration)| (number, iteration, values))
        });
        atomic::write(path.as_ref(), |file| {
            writeln!(file, "{}", header.join(","))?;
            for ((chain, iteration, values), draw) in rows.zip(1..) {
                let counters = [chain, iteration, draw].map(|count| count as f64);
                write_row(file, counters.into_iter().chain(values.iter().copied()))?;
            }
            Ok(())
        })
    }
}
