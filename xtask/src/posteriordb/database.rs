//! Reading the data and the reference draws of posteriordb (Magnusson and others 2024), in place.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use credible::prelude::DMatrix;
use serde::de::DeserializeOwned;

use crate::Outcome;

/// The folder that holds `posterior_database`.
pub(crate) struct Database(PathBuf);

/// One data set: named numbers, vectors and matrices.
pub(crate) struct Data(pub(crate) serde_json::Value);

/// The draws of each chain, by names such as `beta[1]`, which count from 1.
pub(crate) type ReferenceDraws = Vec<BTreeMap<String, Vec<f64>>>;

impl Database {
    pub(crate) fn open(folder: &Path) -> Outcome<Self> {
        let root = folder.join("posterior_database");
        if !root.is_dir() {
            return Err(format!(
                "{} does not hold a folder `posterior_database`",
                folder.display()
            )
            .into());
        }
        Ok(Self(root))
    }

    pub(crate) fn data(&self, name: &str) -> Outcome<Data> {
        self.read("data/data", name).map(Data)
    }

    pub(crate) fn reference_draws(&self, posterior: &str) -> Outcome<ReferenceDraws> {
        self.read("reference_posteriors/draws/draws", posterior)
    }

    fn read<T: DeserializeOwned>(&self, folder: &str, name: &str) -> Outcome<T> {
        let path = self.0.join(folder).join(format!("{name}.json.zip"));
        let read = || -> Outcome<T> {
            let mut archive = zip::ZipArchive::new(File::open(&path)?)?;
            Ok(serde_json::from_reader(BufReader::new(
                archive.by_index(0)?,
            ))?)
        };
        read().map_err(|error| format!("cannot read {}: {error}", path.display()).into())
    }
}

impl Data {
    fn field<T: DeserializeOwned>(&self, name: &str) -> Outcome<T> {
        T::deserialize(&self.0[name])
            .map_err(|error| format!("in the field `{name}`: {error}").into())
    }

    pub(crate) fn number(&self, name: &str) -> Outcome<f64> {
        self.field(name)
    }

    pub(crate) fn count(&self, name: &str) -> Outcome<usize> {
        self.field(name)
    }

    pub(crate) fn vector(&self, name: &str) -> Outcome<Vec<f64>> {
        self.field(name)
    }

    /// Indices, counted from 0.
    pub(crate) fn indices(&self, name: &str) -> Outcome<Vec<usize>> {
        let from_one: Vec<std::num::NonZeroUsize> = self.field(name)?;
        Ok(from_one.into_iter().map(|index| index.get() - 1).collect())
    }

    pub(crate) fn matrix(&self, name: &str) -> Outcome<DMatrix<f64>> {
        let rows: Vec<Vec<f64>> = self.field(name)?;
        let columns = rows.first().map_or(0, Vec::len);
        if rows.iter().any(|row| row.len() != columns) {
            return Err(format!("the rows of `{name}` differ in length").into());
        }
        Ok(DMatrix::from_fn(rows.len(), columns, |row, column| {
            rows[row][column]
        }))
    }
}
