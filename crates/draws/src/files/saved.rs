//! A finished run, saved bit for bit.

use std::io::{self, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::container::Kind;
use super::description::Description;
use super::{FileError, ModelStamp};
use crate::{Chain, Draws, Statistic};

const RUN: Kind = Kind {
    opening: "credible run ",
    noun: "a saved run (a checkpoint is not one: resume it, and save the fit)",
};

/// For whoever opens the file without this library.
const BODY: &str = "little-endian float64; for each chain and draw: the variables (matrices by \
                    columns), the unconstrained position, the statistics";

const NUMBER_BYTES: usize = size_of::<f64>();

#[derive(Serialize, Deserialize)]
struct Header {
    body: String,
    model: Option<ModelStamp>,
    run: Description,
    chains: Vec<ChainTable>,
}

/// The extent of one chain in the body.
#[derive(Serialize, Deserialize)]
struct ChainTable {
    draws: usize,
    position: usize,
    statistics: Vec<String>,
}

/// The contents of a saved run.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedRun {
    /// The draws, with their positions, statistics and findings.
    pub draws: Draws,
    /// The model that they came from, if it was known.
    pub model: Option<ModelStamp>,
}

impl SavedRun {
    /// Saves `draws` with the stamp of their model.
    ///
    /// # Errors
    /// If the file cannot be written, in which case an older one is untouched.
    pub fn write(
        path: impl AsRef<Path>,
        draws: &Draws,
        model: Option<ModelStamp>,
    ) -> Result<(), FileError> {
        let header = Header {
            body: BODY.into(),
            model,
            run: Description::of(draws, 1.0),
            chains: draws.chains().iter().map(ChainTable::of).collect(),
        };
        RUN.write(path.as_ref(), &header, |body| {
            let mut chains = draws.chains().iter();
            chains.try_for_each(|chain| write_chain(chain, body))
        })
    }

    /// Reads a run that this release or an earlier one saved.
    ///
    /// # Errors
    /// If the file is something else, truncated or damaged.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let (header, mut body): (Header, _) = RUN.open(path)?;
        let fits = |width| {
            let mut sizes = header.chains.iter().map(|table| table.bytes(width));
            sizes.try_fold(0, |sum: u64, size| sum.checked_add(size?)) == Some(body.limit())
        };
        let layout = header.run.layout().filter(|layout| fits(layout.len()));
        let unfit = || FileError::damaged(path, "its header does not describe its body");
        let layout = layout.ok_or_else(unfit)?;

        let tables = header.chains.iter();
        let chains = tables.map(|table| table.read(layout.len(), &mut body));
        let chains = chains.collect::<io::Result<_>>();
        let chains = chains.map_err(FileError::reading(path))?;
        let draws = header.run.draws(layout, chains);
        Ok(Self {
            draws: draws.map_err(|cause| FileError::damaged(path, cause))?,
            model: header.model,
        })
    }
}

impl Draws {
    /// Saves the draws bit for bit, in a format that every later release reads.
    ///
    /// # Errors
    /// As [`SavedRun::write`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        SavedRun::write(path, self, None)
    }

    /// The draws of any saved run or saved fit. No model is needed.
    ///
    /// # Errors
    /// As [`SavedRun::read`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Ok(SavedRun::read(path)?.draws)
    }

    /// Reads each of `paths` with `read`, and joins their chains in that order.
    ///
    /// # Errors
    /// Those of `read`, or if there is no path, or as [`merge`](Self::merge), naming the file.
    pub fn merge_files(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        read: impl Fn(&Path) -> Result<Self, FileError>,
    ) -> Result<Self, FileError> {
        let mut paths = paths.into_iter();
        let first = read(paths.next().ok_or(FileError::NoFiles)?.as_ref())?;
        paths.try_fold(first, |merged, path| {
            let path = path.as_ref();
            let merged = merged.merge(read(path)?);
            merged.map_err(|cause| FileError::Mismatch {
                path: path.into(),
                cause,
            })
        })
    }
}

fn recorded(chain: &Chain) -> impl Iterator<Item = (Statistic, &[f64])> {
    let with_values = |statistic| Some((statistic, chain.statistic(statistic)?));
    Statistic::ALL.into_iter().filter_map(with_values)
}

fn write_chain(chain: &Chain, body: &mut dyn Write) -> io::Result<()> {
    let mut row = Vec::new();
    for (index, values) in chain.iter().enumerate() {
        let position = chain.position(index).unwrap_or_default();
        let statistics = recorded(chain).map(|(_, values)| &values[index]);
        row.clear();
        for number in values.iter().chain(position).chain(statistics) {
            row.extend_from_slice(&number.to_le_bytes());
        }
        body.write_all(&row)?;
    }
    Ok(())
}

impl ChainTable {
    fn of(chain: &Chain) -> Self {
        let names = recorded(chain).map(|(statistic, _)| statistic.name().into());
        Self {
            draws: chain.len(),
            position: chain.position(0).map_or(0, <[f64]>::len),
            statistics: names.collect(),
        }
    }

    /// Its size in the body, unless it claims what no file could hold.
    fn bytes(&self, width: usize) -> Option<u64> {
        u32::try_from(self.draws).ok()?;
        let row = self.position.checked_add(width + self.statistics.len())?;
        Some(row.checked_mul(self.draws)?.checked_mul(NUMBER_BYTES)? as u64)
    }

    fn read(&self, width: usize, body: &mut impl Read) -> io::Result<Chain> {
        let mut chain = Chain::with_capacity(self.draws);
        if self.draws == 0 {
            return Ok(chain);
        }
        // A statistic that a later release added is passed over.
        let known = |name: &String| Statistic::ALL.into_iter().find(|s| s.name() == name);
        let statistics: Vec<_> = self.statistics.iter().map(known).collect();
        let mut bytes = vec![[0; NUMBER_BYTES]; width + self.position + statistics.len()];
        let mut row = Vec::new();
        for _ in 0..self.draws {
            body.read_exact(bytes.as_flattened_mut())?;
            row.clear();
            row.extend(bytes.iter().copied().map(f64::from_le_bytes));
            let (values, rest) = row.split_at(width);
            let (position, rest) = rest.split_at(self.position);
            chain.push(values);
            if !position.is_empty() {
                chain.push_position(position);
            }
            for (statistic, &value) in statistics.iter().zip(rest) {
                if let Some(statistic) = *statistic {
                    chain.record(statistic, value);
                }
            }
        }
        Ok(chain)
    }
}
