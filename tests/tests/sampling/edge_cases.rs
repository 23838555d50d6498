//! Inputs on which samplers are known to go wrong.

use credible::mcmc::SamplingMethod;
use credible::prelude::*;

use crate::poisson_mixture::{counts, mixture};
use crate::{assert_moments, assert_within, model};

fn methods() -> [Box<dyn SamplingMethod>; 2] {
    [Box::new(Nuts::default()), Box::new(Metropolis::default())]
}

/// With one increment for both, the rates would stay 2 apart.
#[test]
fn each_rate_of_a_random_walk_has_its_own_increment() {
    let model = mixture(&counts("two-rates"), 2);
    let mut start = [0.0; 3];
    model.locate(&[5.0, 7.0, 0.5, 0.5], &mut start);
    let walk = Metropolis::default().step_size(0.1).starts([start]);
    let summary = model.sample(walk).unwrap().summary();
    for (name, exact) in [("rate[0]", 1.886), ("rate[1]", 9.723)] {
        let row = summary.get(name).unwrap();
        assert_within(name, row.mean, row.mcse.unwrap(), exact);
    }
}

#[test]
fn a_sharp_prior_far_from_zero_gives_a_start() {
    let model = model(|m| {
        let limit = m.param("limit", Normal::new(55.0, 0.1));
        m.observe("y", [50.0], Uniform::new(0.0, limit));
    });
    for method in methods() {
        // The likelihood 1/limit tilts the prior by sd²/mean.
        let fit = model.sample(method).unwrap();
        assert_moments(&fit, "limit", 55.0 - 0.01 / 55.0, 0.1);
    }
}

#[test]
fn chains_with_opposite_labels_are_reported_alike() {
    let y: Vec<f64> = (0..100).map(|i| [-5.0, 5.0][i % 2]).collect();
    let model = model(|m| {
        let mean = m.params("mean", 2, Normal::new(0.0, 10.0));
        let components = mean.iter().map(|mean| Normal::new(mean, 1.0));
        m.observe("y", &y, Mixture::new([0.5, 0.5], components));
    });
    let starts = [[-5.0, 5.0], [5.0, -5.0]];
    let fits = [
        model.sample(Nuts::default().starts(starts)),
        model.sample(Nuts::default().starts(starts).step_size(0.1)),
        model.sample(Metropolis::default().starts(starts).step_size(0.2)),
    ];
    let precision: f64 = 50.01;
    for fit in fits.map(Result::unwrap) {
        assert!(fit.verdict().passed(), "{}", fit.summary());
        assert_moments(&fit, "mean[0]", -250.0 / precision, precision.powf(-0.5));
        assert_moments(&fit, "mean[1]", 250.0 / precision, precision.powf(-0.5));
    }
}

#[test]
fn a_flat_prior_can_be_sampled() {
    let model = model(|m| {
        let mu = m.param("mu", Flat::new());
        m.observe("y", [1.0, 2.0, 4.0, 5.0], Normal::new(mu, 1.0));
    });
    for method in methods() {
        assert_moments(&model.sample(method).unwrap(), "mu", 3.0, 0.5);
    }
}
