//! Every distribution inside a model, against the same distribution on plain numbers.

mod conjugate;
mod edge_cases;
mod joint;
mod univariate;

use credible::draws::moments::{mean, standard_deviation};
use credible::prelude::*;
use credible::target::{LaneMask, Lanes, Terms};

/// The values of the two free numbers that each distribution under test depends on.
const POINT: [f64; 2] = [0.6, 2.5];

/// A model whose first two coordinates are the flat parameters `a` and `b`.
fn model(write: &dyn Fn(&mut ModelBuilder, Expr, Expr)) -> Result<Model, credible::Error> {
    let mut m = Model::builder();
    let [a, b] = ["a", "b"].map(|name| m.param(name, Flat::new()));
    write(&mut m, a, b);
    Ok(m.build()?)
}

fn terms_at(model: &Model, position: &[f64]) -> Terms {
    let positions = Lanes::splat_vector(position);
    model.evaluator().density(&positions, LaneMask::ALL)
}

/// Draws of the outcome `y`, with the parameters at [`POINT`].
fn predictions(model: &Model, count: usize) -> Vec<Vec<f64>> {
    let simulation = model.simulate(&vec![&POINT[..]; count], 1).unwrap();
    let (_, range) = simulation.layout.find("y").unwrap();
    let outcomes = simulation.draws.iter().map(|draw| &draw[range.clone()]);
    outcomes.map(<[f64]>::to_vec).collect()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    let allowed = 1e-9 * expected.abs().max(1.0);
    assert!((found - expected).abs() < allowed, "{found} for {expected}");
}

#[track_caller]
fn assert_gradient(model: &Model, position: &[f64]) {
    let check = check_gradient(model, position).unwrap();
    assert!(check.passed(), "{check}");
}

/// Allows 4.5 Monte Carlo errors, since some hundreds of averages are checked.
#[track_caller]
fn assert_average(values: impl Iterator<Item = f64>, expected: f64) {
    let values: Vec<f64> = values.collect();
    let error = standard_deviation(&values) / (values.len() as f64).sqrt();
    let found = mean(&values);
    let agrees = (found - expected).abs() <= 4.5 * error + 1e-12;
    assert!(agrees, "{found} ± {error} for {expected}");
}
