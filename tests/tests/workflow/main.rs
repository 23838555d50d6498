//! From a table and a formula to a report and to files, through the facade.

mod coding;
mod geometry;
mod mistakes;
mod output;
mod posteriors;
mod prediction;
mod resuming;

use std::path::{Path, PathBuf};

use credible::prelude::*;

/// A path from the root of the repository.
fn root(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn epilepsy() -> Table {
    Table::read(root("xtask/data/epilepsy.csv")).unwrap()
}

#[track_caller]
fn regression(formula: &str, family: Family, table: &Table) -> Regression {
    let formula = Formula::parse(formula).unwrap().family(family);
    formula.build(table).unwrap()
}

/// Asserts that the posterior mean of `name` is within four Monte Carlo errors of `exact`.
#[track_caller]
fn assert_mean(draws: &Draws, name: &str, exact: f64) {
    let summary = draws.summary();
    let row = summary.get(name).unwrap();
    let error = row.mcse.unwrap();
    assert!(
        (row.mean - exact).abs() <= 4.0 * error,
        "{name} is {} ± {error}, not {exact}",
        row.mean
    );
}
