//! Tests of the model builder that need no sampler.

mod densities;
mod labels;
mod mistakes;
mod simulation;

use credible_core::{LaneMask, Lanes, Target, Terms};
use credible_models::ModelError;
use credible_models::prelude::*;

fn try_model(write: impl FnOnce(&mut ModelBuilder)) -> Result<Model, ModelError> {
    let mut m = Model::builder();
    write(&mut m);
    m.build()
}

fn model(write: impl FnOnce(&mut ModelBuilder)) -> Model {
    try_model(write).unwrap()
}

fn somewhere(model: &Model) -> Vec<f64> {
    (0..model.dimension())
        .map(|j| 0.8 * (1.0 + 2.3 * j as f64).sin())
        .collect()
}

fn terms_at(model: &Model, position: &[f64]) -> Terms {
    model
        .evaluator()
        .density(&Lanes::splat_vector(position), LaneMask::ALL)
}

fn draw_at(model: &Model, position: &[f64]) -> Vec<f64> {
    let mut values = vec![Lanes::ZERO; model.layout().len()];
    model
        .evaluator()
        .report(&Lanes::splat_vector(position), LaneMask::ALL, &mut values);
    values.iter().map(|lanes| lanes[0]).collect()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() < 1e-9 * (1.0 + expected.abs()),
        "{found} for {expected}"
    );
}
