//! At its defaults, NUTS must give the right answer or a failed verdict that names the cause.

use credible::draws::Cause;
use credible::prelude::*;

use crate::{assert_moments, model};

/// Fits with seed 1, or with the seeds up to the environment variable `SEEDS`.
fn fits(model: &Model) -> impl Iterator<Item = Fit> {
    let seeds = std::env::var("SEEDS").map_or(1, |count| count.parse().unwrap());
    (1..=seeds).map(|seed| model.sample(Nuts::default().seed(seed)).unwrap())
}

#[track_caller]
fn assert_right(model: &Model, name: &str, (mean, sd): (f64, f64)) {
    for fit in fits(model) {
        assert!(fit.verdict().passed(), "{}", fit.summary());
        assert_moments(&fit, name, mean, sd);
    }
}

#[track_caller]
fn assert_failure(fit: &Fit, cause: Cause, naming: &str) {
    let verdict = fit.verdict();
    let mut failures = verdict.failures();
    let named = failures.any(|found| found.cause == cause && found.problem.contains(naming));
    assert!(named, "{}", fit.summary());
}

#[track_caller]
fn assert_fails(model: &Model, cause: Cause, naming: &str) {
    fits(model).for_each(|fit| assert_failure(&fit, cause, naming));
}

#[track_caller]
fn assert_right_or_slow(model: &Model, name: &str, (mean, sd): (f64, f64)) {
    for fit in fits(model) {
        match fit.verdict().passed() {
            true => assert_moments(&fit, name, mean, sd),
            false => assert_failure(&fit, Cause::LowEnergyFraction, "energy"),
        }
    }
}

/// The mean and sd of a density on an interval, by the midpoint rule.
fn moments(low: f64, high: f64, log_density: impl Fn(f64) -> f64) -> (f64, f64) {
    let grid = (0..20_000).map(|i| low + (high - low) * (f64::from(i) + 0.5) / 20_000.0);
    let weighted: Vec<(f64, f64)> = grid.map(|x| (x, log_density(x).exp())).collect();
    let sum = |power| -> f64 { weighted.iter().map(|(x, w)| w * x.powi(power)).sum() };
    let mean = sum(1) / sum(0);
    (mean, (sum(2) / sum(0) - mean * mean).sqrt())
}

#[test]
fn centred_eight_schools() {
    let effects = [28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0];
    let errors = [15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0];
    let model = model(|m| {
        let mu = m.param("mu", Normal::new(0.0, 5.0));
        let tau = m.param("tau", HalfCauchy::new(5.0));
        let theta = m.params("theta", 8, Normal::new(mu, tau));
        m.derived("log_tau", tau.ln());
        m.observe("y", effects, Normal::new(theta, errors));
    });
    // Given tau, the effects are jointly normal.
    let exact = moments(-15.0, 6.0, |log_tau| {
        let (mut precision, mut pull, mut total) = (1.0 / 25.0, 0.0, 0.0);
        for (effect, error) in effects.into_iter().zip(errors) {
            let weight = 1.0 / (error * error + (2.0 * log_tau).exp());
            precision += weight;
            pull += weight * effect;
            total += 0.5 * (weight.ln() - weight * effect * effect);
        }
        let prior = log_tau + HalfCauchy::new(5.0).log_density(log_tau.exp());
        prior + total + 0.5 * (pull * pull / precision - precision.ln())
    });
    assert_right_or_slow(&model, "log_tau", exact);
}

fn funnel(width: usize) -> Model {
    model(|m| {
        let level = m.param("level", Normal::new(0.0, 3.0));
        m.params("x", width, Normal::new(0.0, (level / 2.0).exp()));
    })
}

#[test]
fn a_funnel() {
    assert_right_or_slow(&funnel(9), "level", (0.0, 3.0));
}

/// Too narrow for the energy to show anything, so halved steps must really get down its neck.
#[test]
fn a_two_dimensional_funnel() {
    assert_right(&funnel(1), "level", (0.0, 3.0));
}

#[test]
fn modes_on_either_side_of_zero() {
    let model = model(|m| {
        let root = m.param("root", Normal::new(1.0, 10.0));
        m.observe("y", [25.0], Normal::new(root.square(), 1.0));
    });
    assert_fails(&model, Cause::SeparateModes, "`root`");
}

#[test]
fn a_second_mode_far_from_zero() {
    let model = model(|m| {
        let x = m.param("x", Normal::new(0.0, 30.0));
        let either = [Normal::new(x, 1.0), Normal::new(x - 25.0, 1.0)];
        m.observe("y", [0.0], Mixture::new([0.5, 0.5], either));
    });
    assert_fails(&model, Cause::SeparateModes, "`x`");
}

fn separated<Kind>(prior: impl credible::models::Law<Kind>) -> Model {
    model(|m| {
        let slope = m.param("slope", prior);
        let logit = slope * [-2.0, -1.0, 1.0, 2.0];
        m.observe("y", [0, 0, 1, 1], BernoulliLogit::new(logit));
    })
}

#[test]
fn complete_separation() {
    let exact = moments(-20.0, 80.0, |slope| {
        let misfit = |x: f64| (-slope * x).exp().ln_1p();
        -slope * slope / 200.0 - 2.0 * (misfit(1.0) + misfit(2.0))
    });
    assert_right(&separated(Normal::new(0.0, 10.0)), "slope", exact);
    assert_fails(&separated(Flat::new()), Cause::Drift, "`slope`");
}

fn collinear<Kind>(prior: impl credible::models::Law<Kind>) -> Model {
    let x: Vec<f64> = (1..=100).map(f64::from).collect();
    let y: Vec<f64> = x.iter().map(|x| 3.0 * x).collect();
    model(|m| {
        let beta = m.params("beta", 2, prior);
        let mean = beta.at(0) * &x + beta.at(1) * &x;
        m.observe("y", &y, Normal::new(mean, 0.1));
    })
}

#[test]
fn collinear_predictors() {
    // The data fix the sum, and leave the difference to the prior.
    let exact = (1.5, 100.0 / 2_f64.sqrt());
    assert_right(&collinear(Normal::new(0.0, 100.0)), "beta[0]", exact);
    assert_fails(&collinear(Flat::new()), Cause::Drift, "`beta[0]`");
}

#[test]
fn improper_posteriors() {
    let unused = model(|m| {
        let mu = m.param("mu", Normal::standard());
        m.param("unused", Flat::new());
        m.observe("y", [0.5], Normal::new(mu, 1.0));
    });
    assert_fails(&unused, Cause::Drift, "`unused`");
    let one_row = model(|m| {
        let sigma = m.param("sigma", Flat::positive());
        m.observe("y", [0.5], Normal::new(0.0, sigma));
    });
    assert_fails(&one_row, Cause::Drift, "`sigma`");
}

#[test]
fn counts_in_the_millions() {
    let counts = [5_001_200.0, 4_998_100.0, 5_002_900.0, 4_999_400.0];
    let model = model(|m| {
        let rate = m.param("rate", Gamma::new(1.0, 1e-6));
        m.observe("count", counts, Poisson::new(rate));
    });
    let (shape, rate) = (1.0 + counts.iter().sum::<f64>(), 4.0 + 1e-6);
    assert_right(&model, "rate", (shape / rate, shape.sqrt() / rate));
}

#[test]
fn tiny_and_huge_units() {
    for unit in [1e-9, 1e9] {
        let y: Vec<f64> = (0..20).map(|i| unit * [4.0, 6.0][i % 2]).collect();
        // Student's t on n − 2 degrees of freedom, with variance Σ(y − ȳ)² / n(n − 4).
        let flat = model(|m| {
            let mu = m.param("mu", Flat::new());
            let sigma = m.param("sigma", Flat::positive());
            m.observe("y", &y, Normal::new(mu, sigma));
        });
        assert_right(&flat, "mu", (5.0 * unit, unit / 4.0));
        let scaled = model(|m| {
            let mu = m.param("mu", Normal::new(0.0, 1e3 * unit));
            let sigma = m.param("sigma", HalfNormal::new(1e3 * unit));
            m.observe("y", &y, Normal::new(mu, sigma));
        });
        assert_right(&scaled, "mu", (5.0 * unit, unit / 4.0));
    }
}
