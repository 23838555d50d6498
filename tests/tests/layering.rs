//! Holds the layering that docs/architecture.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::Value;

/// The crates that each crate may use, besides what those may use.
const LAYERS: [(&str, &[&str]); 11] = [
    ("math", &[]),
    ("core", &["math"]),
    ("draws", &["core"]),
    ("table", &[]),
    ("distributions", &["math"]),
    ("graph", &["math"]),
    ("models", &["core", "distributions", "graph", "table"]),
    ("mcmc", &["core", "draws"]),
    ("approx", &["core", "draws"]),
    ("criteria", &["core", "draws"]),
    ("report", &["draws", "criteria"]),
];

fn allowed(name: &str) -> BTreeSet<String> {
    let (_, below) = LAYERS
        .iter()
        .find(|(layer, _)| *layer == name)
        .unwrap_or_else(|| panic!("credible-{name} has no place among the layers"));
    below
        .iter()
        .flat_map(|lower| allowed(lower).into_iter().chain([lower.to_string()]))
        .collect()
}

/// Each package of the workspace, with the workspace's packages that it uses, in tests too.
fn uses() -> BTreeMap<String, BTreeSet<String>> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name = |entry: &Value| entry["name"].as_str().unwrap().to_owned();
    let packages = metadata["packages"].as_array().unwrap();
    packages
        .iter()
        .map(|package| {
            let dependencies = package["dependencies"].as_array().unwrap().iter();
            let ours = dependencies.filter(|dependency| dependency["path"].is_string());
            (name(package), ours.map(name).collect())
        })
        .collect()
}

#[test]
fn each_crate_uses_only_the_layers_below_it() {
    let mut checked = 0;
    for (package, used) in uses() {
        let Some(layer) = package.strip_prefix("credible-").filter(|&n| n != "tests") else {
            continue;
        };
        let allowed = allowed(layer);
        for dependency in used {
            let lower = dependency.strip_prefix("credible-");
            assert!(
                lower.is_some_and(|lower| allowed.contains(lower)),
                "{package} must not use {dependency}"
            );
        }
        checked += 1;
    }
    assert_eq!(checked, LAYERS.len());
}

#[test]
fn xtask_uses_only_the_facade() {
    assert_eq!(uses()["xtask"], BTreeSet::from(["credible".to_owned()]));
}
