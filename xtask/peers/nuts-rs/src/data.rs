//! A data set in Stan's JSON.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::Outcome;

pub struct Data(pub serde_json::Value);

impl Data {
    pub fn read(path: &Path) -> Outcome<Self> {
        Ok(Self(serde_json::from_slice(&std::fs::read(path)?)?))
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Outcome<T> {
        T::deserialize(&self.0[name]).map_err(|error| format!("in `{name}`: {error}").into())
    }

    /// The columns of a matrix.
    pub fn columns(&self, name: &str) -> Outcome<Vec<Vec<f64>>> {
        let rows: Vec<Vec<f64>> = self.get(name)?;
        let column = |index: usize| rows.iter().map(|row| row[index]).collect();
        Ok((0..rows.first().map_or(0, Vec::len)).map(column).collect())
    }
}
