//! The samplers on models from the builder, held to exact answers.

mod edge_cases;
mod hard_posteriors;
mod poisson_mixture;

use credible::draws::diagnostics::{mcse_mean, mcse_sd};
use credible::prelude::*;

fn model(write: impl FnOnce(&mut ModelBuilder)) -> Model {
    let mut m = Model::builder();
    write(&mut m);
    m.build().unwrap()
}

/// `found` must be within four Monte Carlo errors of `exact`.
#[track_caller]
fn assert_within(what: &str, found: f64, error: f64, exact: f64) {
    assert!(
        (found - exact).abs() < 4.0 * error,
        "{what} is {found} ± {error}, not {exact}"
    );
}

/// The mean and sd of `name` must be these, and be known to a tenth of the sd.
#[track_caller]
fn assert_moments(draws: &Draws, name: &str, mean: f64, sd: f64) {
    let chains = draws.by_chain(name).unwrap();
    let error = mcse_mean(&chains).unwrap();
    assert!(error < 0.1 * sd, "{}", draws.summary());
    assert_within(name, draws.mean(name).unwrap(), error, mean);
    let (found, error) = (draws.sd(name).unwrap(), mcse_sd(&chains).unwrap());
    assert_within(&format!("the sd of {name}"), found, error, sd);
}
