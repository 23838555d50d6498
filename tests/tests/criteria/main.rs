//! Criteria of models, against exact values.

mod comparison;
mod single;

use credible::prelude::*;

/// y ~ N(μ, 1), with a N(0, 1) prior on μ.
fn normal_mean(observed: &[f64]) -> Model {
    let mut m = Model::builder();
    let mu = m.param("mu", Normal::standard());
    m.observe("y", observed, Normal::new(mu, 1.0));
    m.build().unwrap()
}

/// Three inputs, and two outputs that are both their sum plus standard normal noise.
fn rank_one_data(rows: usize) -> (DMatrix<f64>, DMatrix<f64>) {
    let mut stream = credible::target::stream(1);
    let mut noise = |_, _| Normal::standard().draw(&mut stream).unwrap();
    let x = DMatrix::from_fn(rows, 3, &mut noise);
    let y = &x * DMatrix::repeat(3, 2, 1.0) + DMatrix::from_fn(rows, 2, &mut noise);
    (x, y)
}

#[track_caller]
fn assert_within_error(value: f64, exact: f64, error: f64) {
    let gap = (value - exact).abs();
    assert!(gap <= 4.0 * error, "{value} ± {error} is not {exact}");
}
