//! Optimisers and approximations on models, against exact and published values.

mod edge_cases;
mod mixtures;
mod regressions;

use std::path::{Path, PathBuf};

use credible::prelude::*;
use serde_json::Value;

fn reference(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("reference")
        .join(file)
}

fn exact(folder: &str) -> Value {
    let text = std::fs::read_to_string(reference(folder).join("exact.json")).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn column(file: impl AsRef<Path>, name: &str) -> Vec<f64> {
    let table = Table::read(file).unwrap();
    table.column(name).unwrap().numbers().unwrap().into()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}
