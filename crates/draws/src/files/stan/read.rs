//! Reading Stan CSV.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::settings::Settings;
use super::{STATISTICS, columns};
use crate::files::FileError;
use crate::{Chain, Dependence, Draws, DrawsError, Finding, Statistic};

/// Room for some ten million columns.
const LONGEST_LINE: u64 = 256 << 20;

impl Draws {
    /// Reads the output of CmdStan or of [`write_stan_csv`](Self::write_stan_csv), a chain from
    /// each file.
    ///
    /// Saved warm-up is left out. Elements count from zero, so Stan's `theta.1` is `theta[0]`. A
    /// run that was cut short gives its whole rows, marked as incomplete.
    ///
    /// # Errors
    /// If a file holds no draws or has a line that cannot be read, if the files' variables differ,
    /// or if a chain is given twice.
    pub fn read_stan_csv(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, FileError> {
        Self::merge_files(paths, read_chain)
    }
}

fn read_chain(path: &Path) -> Result<Draws, FileError> {
    let wrong_kind = |expected| FileError::WrongKind {
        path: path.into(),
        expected,
    };
    let mut lines = Lines::open(path)?;
    let mut settings = Settings::default();
    let header = lines.next(|comment| settings.note(comment))?;
    let header = header.ok_or_else(|| wrong_kind("a Stan CSV file: it has no header"))?;
    let header: Vec<String> = cells(&header).map(str::to_owned).collect();
    if !header.iter().any(|name| name == "lp__") && settings.count("id").is_none() {
        return Err(wrong_kind("a Stan CSV file: it has no `lp__` column"));
    }
    if matches!(settings.method(), "optimize" | "diagnose" | "log_prob") {
        return Err(wrong_kind("the output of a sampler or an approximation"));
    }

    let mut rows = Rows::new(&header, &settings);
    let mut leading = settings.leading_rows();
    let promised = settings.promised_draws();
    while let Some(line) = lines.next(|_| ())? {
        // A killed run can end in the middle of a number.
        let is_cut = !line.ends_with('\n') && rows.chain.len() + 1 < promised;
        if leading > 0 {
            leading -= 1;
        } else if !is_cut {
            rows.push(&line).map_err(|reason| lines.fault(reason))?;
        }
    }
    if rows.chain.is_empty() {
        return Err(wrong_kind("a run that reached its first draw"));
    }
    let has_all = rows.chain.len() >= promised;
    let draws = assemble(&header, &settings, rows.chain);
    let draws = draws.map_err(|cause| FileError::damaged(path, cause))?;
    let complete = has_all && draws.is_complete();
    Ok(draws.with_complete(complete))
}

fn assemble(header: &[String], settings: &Settings, chain: Chain) -> Result<Draws, DrawsError> {
    let names = header.iter().filter(|name| !is_statistic(name));
    let names: Vec<String> = names.cloned().collect();
    // Our own description holds only while nobody has edited the columns.
    if let Some(description) = settings.description()
        && let Some(layout) = description.layout()
        && layout.len() == names.len()
        && columns::names(&layout) == names
    {
        return description.draws(layout, vec![chain]);
    }
    let layout = columns::layout(&names);
    if !settings.is_approximation() {
        return Draws::new("Stan", layout, vec![chain]);
    }
    let method = format!("Stan {}", settings.method());
    let unchecked = Finding::warning(
        "These draws come from an approximation, and how well it fits has not been checked.",
        "Compare them with a run of NUTS.",
    );
    Ok(Draws::new(method, layout, vec![chain])?
        .with_dependence(Dependence::Independent)
        .with_findings([unchecked]))
}

fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split(',').map(|cell| cell.trim().trim_matches('"'))
}

fn is_statistic(name: &str) -> bool {
    name.ends_with("__")
}

/// What a column is for.
#[derive(Clone, Copy)]
enum Role {
    Value,
    Statistic(Statistic),
    Unused,
}

/// Sorts the cells of each row into a chain.
struct Rows<'a> {
    header: &'a [String],
    roles: Vec<Role>,
    maximum_depth: Option<usize>,
    values: Vec<f64>,
    chain: Chain,
}

impl<'a> Rows<'a> {
    fn new(header: &'a [String], settings: &Settings) -> Self {
        let role = |name: &String| match STATISTICS.iter().find(|(_, known)| known == name) {
            Some(&(statistic, _)) if !settings.is_approximation() => Role::Statistic(statistic),
            _ if is_statistic(name) => Role::Unused,
            _ => Role::Value,
        };
        Self {
            header,
            roles: header.iter().map(role).collect(),
            maximum_depth: settings
                .count("max_depth")
                .or(settings.count("max_treedepth")),
            values: Vec::new(),
            chain: Chain::new(),
        }
    }

    fn push(&mut self, line: &str) -> Result<(), String> {
        let (found, expected) = (line.split(',').count(), self.header.len());
        if found != expected {
            return Err(format!(
                "it has {found} cells, but the header has {expected}"
            ));
        }
        self.values.clear();
        for ((cell, role), name) in cells(line).zip(&self.roles).zip(self.header) {
            let unreadable =
                |_| format!("column `{name:.60}` has `{cell:.60}`, which is not a number");
            let number: f64 = cell.parse().map_err(unreadable)?;
            match *role {
                Role::Value => self.values.push(number),
                Role::Statistic(statistic) => self.chain.record(statistic, number),
                Role::Unused => {}
            }
            if let (Role::Statistic(Statistic::TreeDepth), Some(most)) = (role, self.maximum_depth)
            {
                self.chain
                    .record(Statistic::HitMaximumDepth, number >= most as f64);
            }
        }
        self.chain.push(&self.values);
        Ok(())
    }
}

/// The numbered lines of a file.
struct Lines<'a> {
    path: &'a Path,
    file: BufReader<File>,
    number: usize,
}

impl<'a> Lines<'a> {
    fn open(path: &'a Path) -> Result<Self, FileError> {
        let file = BufReader::new(File::open(path).map_err(FileError::reading(path))?);
        Ok(Self {
            path,
            file,
            number: 0,
        })
    }

    /// The next line that is neither blank nor a comment, with its ending.
    fn next(&mut self, mut comment: impl FnMut(&str)) -> Result<Option<String>, FileError> {
        loop {
            let mut bytes = Vec::new();
            let read = (&mut self.file)
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut bytes);
            self.number += 1;
            match read.map_err(FileError::reading(self.path))? as u64 {
                0 => return Ok(None),
                LONGEST_LINE => return Err(self.fault("it is longer than 256 MiB".into())),
                _ => {}
            }
            let line = String::from_utf8_lossy(&bytes);
            let line = line.trim_start_matches('\u{feff}');
            match line.trim_start_matches('"').strip_prefix('#') {
                Some(text) => comment(text.trim()),
                None if cells(line).all(str::is_empty) => {}
                None => return Ok(Some(line.into())),
            }
        }
    }

    fn fault(&self, reason: String) -> FileError {
        FileError::Line {
            path: self.path.into(),
            line: self.number,
            reason,
        }
    }
}
