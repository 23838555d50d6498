//! The data sets and exact values that the benchmark shares with the tests.

use std::path::{Path, PathBuf};

use credible::prelude::*;

use crate::Outcome;

/// The path of a file in `tests/reference`.
pub(super) fn path(file: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    root.with_file_name("tests").join("reference").join(file)
}

/// 100 counts of rate 2, and then 100 of rate 10.
pub(super) fn two_rates() -> Outcome<Vec<u64>> {
    let table = Table::read(path("poisson-mixture/two-rates.csv"))?;
    Ok(table.column("count")?.counts()?)
}
