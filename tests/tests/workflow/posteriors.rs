//! A formula's posterior is the one that its printed priors imply.

use credible::prelude::*;
use serde_json::Value;

use crate::{assert_mean, epilepsy, regression, root};

/// With up to 350 comparisons a case, chance exceeds this about once in 5,000 cases.
const ERRORS_APART: f64 = 5.0;

fn assert_agrees_with_cmdstan(case: &str) {
    let text = std::fs::read_to_string(root("tests/reference/regression/cmdstan.json")).unwrap();
    let reference = &serde_json::from_str::<Value>(&text).unwrap()[case];
    let text = |key: &str| reference[key].as_str().unwrap();
    let table = Table::read(root(text("data"))).unwrap();
    let model = regression(text("formula"), text("family").parse().unwrap(), &table);
    for named in model.priors() {
        assert_eq!(reference["priors"][&named.name], named.prior.to_string());
    }

    let fit = model.sample(Nuts::default()).unwrap();
    let summary = fit.summary();
    assert!(summary.verdict().is_clean(), "{summary}");
    let theirs = reference["mean_mcse_sd_mcse"].as_object().unwrap();
    assert_eq!(summary.shown().count(), theirs.len());
    let mut farthest = 0_f64;
    for row in summary.shown() {
        let [mean, mean_error, sd, sd_error] =
            [0, 1, 2, 3].map(|k| theirs[&row.name][k].as_f64().unwrap());
        let mut squares = fit.by_chain(&row.name).unwrap();
        squares
            .iter_mut()
            .flatten()
            .for_each(|x| *x = (*x - row.mean).powi(2));
        let own_sd_error =
            credible::draws::diagnostics::mcse_mean(&squares).unwrap() / (2.0 * row.sd);
        let mean_distance = (row.mean - mean).abs() / mean_error.hypot(row.mcse.unwrap());
        let distance = mean_distance.max((row.sd - sd).abs() / sd_error.hypot(own_sd_error));
        assert!(distance < ERRORS_APART, "{row:?} against {mean} and {sd}");
        farthest = farthest.max(distance);
    }
    println!(
        "{case}: {} means and sds, at most {farthest:.1} errors from CmdStan's",
        theirs.len()
    );
}

#[test]
fn epilepsy_agrees_with_cmdstan() {
    assert_agrees_with_cmdstan("epilepsy");
    assert_agrees_with_cmdstan("overdispersed");
}

#[test]
fn radon_agrees_with_cmdstan() {
    assert_agrees_with_cmdstan("radon");
    assert_agrees_with_cmdstan("slopes");
}

#[test]
fn a_predictor_in_the_millions_agrees_with_cmdstan() {
    assert_agrees_with_cmdstan("millions");
}

#[test]
fn prior_draws_follow_the_stated_priors() {
    let model = Formula::parse("seizures ~ age + (1 | visit) + (0 + visit + baseline | patient)")
        .unwrap()
        .prior("age", Normal::new(3.0, 2.0))
        .prior("sigma", Gamma::new(20.0, 4.0))
        .prior("sd(visit|patient)", HalfNormal::new(2.0))
        .build(&epilepsy())
        .unwrap();
    let prior = model.sample_prior(2000, 1).unwrap();
    assert_mean(&prior, "age", 3.0);
    assert_mean(&prior, "sigma", 5.0);

    // An effect over its standard deviation is standard normal.
    let (effects, spreads) = (
        prior.values("visit|patient[7]").unwrap(),
        prior.values("sd(visit|patient)").unwrap(),
    );
    let squares: f64 = effects
        .iter()
        .zip(spreads)
        .map(|(u, sd)| (u / sd).powi(2))
        .sum();
    assert!(
        (squares - 2000.0).abs() < 4.0 * 4000_f64.sqrt(),
        "{squares}"
    );
}

/// With known variances, a Gaussian regression's marginal likelihood is a normal density.
#[test]
fn the_free_energy_keeps_every_constant() {
    let (x, g, h) = (
        [0.5, 1.0, 2.0, 4.0, 3.0, 1.5],
        [0, 0, 1, 1, 2, 2],
        [0, 1, 0, 1, 0, 1],
    );
    let y = [1.2, 0.4, 3.1, 5.0, 2.2, 0.9];
    let table = Table::default()
        .with_numbers("y", y)
        .and_then(|t| t.with_numbers("x", x));
    let table = table
        .and_then(|t| t.with_numbers("g", g)?.with_numbers("h", h))
        .unwrap();
    let known = |value: f64| LogNormal::new(value.ln(), 1e-4);
    let model = Formula::parse("y ~ x + (x || g) + (1 | h)")
        .unwrap()
        .prior("Intercept", Normal::new(1.0, 3.0))
        .coefficient_prior(Normal::new(0.0, 2.0))
        .prior("sigma", known(0.5))
        .prior("sd(Intercept|g)", known(1.5))
        .prior("sd(x|g)", known(0.3))
        .prior("sd(Intercept|h)", known(0.7))
        .build(&table)
        .unwrap();
    let covariance = DMatrix::from_fn(6, 6, |i, j| {
        let groups =
            f64::from(g[i] == g[j]) * (2.25 + 0.09 * x[i] * x[j]) + f64::from(h[i] == h[j]) * 0.49;
        9.0 + 4.0 * (x[i] - 2.0) * (x[j] - 2.0) + groups + f64::from(i == j) * 0.25
    });
    let exact: f64 = -MultivariateNormal::new([1.0; 6], &covariance).log_density(&y);
    let estimate = model
        .sample(Nuts::default())
        .unwrap()
        .free_energy()
        .unwrap();
    assert!(
        (estimate.value - exact).abs() < 4.0 * estimate.standard_error,
        "{estimate} against {exact}"
    );
}
