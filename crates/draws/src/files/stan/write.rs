//! Writing Stan CSV.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::ser::Formatter;

use super::{DESCRIPTION, STATISTICS, columns};
use crate::files::cells::write_row;
use crate::files::description::Description;
use crate::files::{FileError, atomic};
use crate::{Chain, Draws};

/// The first line, by which our own files are known.
const OPENING: &str = "# Stan CSV written by credible\n";

impl Draws {
    /// Writes `chain-1.csv`, `chain-2.csv` and so on into `folder`, and returns their paths.
    ///
    /// In Python, `arviz.from_cmdstan("folder/chain-*.csv")` reads them. So that the pattern finds
    /// one run only, the chains that an earlier call left in the folder are replaced or removed.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn write_stan_csv(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, FileError> {
        let folder = folder.as_ref();
        let chains: Vec<&Chain> = self.chains().iter().filter(|c| !c.is_empty()).collect();
        // Equal widths make the names sort as the chains do.
        let digits = chains.len().to_string().len();
        let mut paths = Vec::new();
        for (chain, id) in chains.into_iter().zip(1..) {
            let path = folder.join(format!("chain-{id:0digits$}.csv"));
            atomic::write(&path, |file| self.write_stan_chain(chain, id, file))?;
            paths.push(path);
        }
        if !paths.is_empty() {
            remove_other_chains(folder, &paths).map_err(FileError::writing(folder))?;
        }
        Ok(paths)
    }

    fn write_stan_chain(&self, chain: &Chain, id: usize, file: &mut dyn Write) -> io::Result<()> {
        write!(file, "{OPENING}# model = credible\n# method = sample\n")?;
        writeln!(file, "#   num_samples = {}", chain.len())?;
        writeln!(file, "#   save_warmup = 0\n#   thin = 1\n# id = {id}")?;
        write!(file, "# {DESCRIPTION} = ")?;
        let description = Description::of(self, chain.len() as f64 / self.len() as f64);
        description.serialize(&mut serde_json::Serializer::with_formatter(
            &mut *file, Inert,
        ))?;

        let recorded = STATISTICS
            .iter()
            .filter_map(|&(statistic, name)| Some((name.to_owned(), chain.statistic(statistic)?)));
        let (mut header, statistics): (Vec<_>, Vec<_>) = recorded.unzip();
        header.extend(columns::names(self.layout()));
        writeln!(file, "\n{}", header.join(","))?;
        for (index, values) in chain.iter().enumerate() {
            let statistics = statistics.iter().map(|values| values[index]);
            write_row(file, statistics.chain(values.iter().copied()))?;
        }
        Ok(())
    }
}

/// JSON in whose strings nothing can start a spreadsheet formula or pass for one of Stan's remarks.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()>
    where
        W: Write + ?Sized,
    {
        fragment.chars().try_for_each(|character| {
            if character.is_whitespace() || "=+-@".contains(character) {
                write!(writer, "\\u{:04x}", u32::from(character))
            } else {
                write!(writer, "{character}")
            }
        })
    }
}

/// Removes only files that have both our name and our first line.
fn remove_other_chains(folder: &Path, kept: &[PathBuf]) -> io::Result<()> {
    let is_ours = |path: &Path| {
        let name = path.file_name()?.to_str()?;
        let id = name.strip_prefix("chain-")?.strip_suffix(".csv")?;
        id.parse::<usize>().ok().filter(|_| path.is_file())?;
        let mut opening = [0; OPENING.len()];
        File::open(path).ok()?.read_exact(&mut opening).ok()?;
        Some(opening == OPENING.as_bytes())
    };
    for entry in fs::read_dir(folder.join("."))? {
        let path = folder.join(entry?.file_name());
        if kept.binary_search(&path).is_err() && is_ours(&path) == Some(true) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
