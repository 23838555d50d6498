//! Poisson mixtures of one to three components, against quadrature.

use credible::criteria::Sampler;
use credible::mcmc::SamplingMethod;
use credible::prelude::*;
use serde_json::Value;

use crate::assert_within;

/// A smaller mass comes mostly from a few rare draws, so its Monte Carlo error is itself unknown.
const SMALLEST_MASS: f64 = 1e-4;

fn reference(file: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/reference/poisson-mixture");
    std::fs::read_to_string(format!("{folder}/{file}")).unwrap()
}

pub(crate) fn counts(data: &str) -> Vec<f64> {
    let text = reference(&format!("{data}.csv"));
    let rows = text.lines().skip(1);
    rows.map(|row| row.parse().unwrap()).collect()
}

pub(crate) fn mixture(counts: &[f64], components: usize) -> Model {
    let mixture = PoissonMixture::new(counts, components);
    mixture.rate_prior(1.0, 1.0).model().unwrap()
}

fn assert_exact(data: &str, sampler: impl SamplingMethod + Sampler + Clone + 'static) {
    let all: Value = serde_json::from_str(&reference("exact.json")).unwrap();
    for components in 1..=3 {
        let exact = |quantity: &str| &all[data]["K"][components.to_string()][quantity]["value"];
        let check = |quantity: &str, found: f64, error: f64, exact: &Value| {
            let what = format!("{data}, K = {components}: {quantity}");
            assert_within(&what, found, error, exact.as_f64().unwrap());
        };
        let model = mixture(&counts(data), components);
        let fit = model.sample(&sampler).unwrap();
        let summary = fit.summary();
        assert!(summary.verdict().passed(), "{data}: {summary}");

        // A single weight is constant, and has no Monte Carlo error.
        for variable in &["rate", "weight"][..components.min(2)] {
            for k in 0..components {
                let row = summary.get(&format!("{variable}[{k}]")).unwrap();
                let exact = &exact(&format!("{variable}_mean"))[k];
                check(&row.name, row.mean, row.mcse.unwrap(), exact);
            }
        }

        let grid: Vec<f64> = (0..=20).map(f64::from).collect();
        let masses = fit.predictive_density(&mixture(&grid, components), 1);
        for (count, mass) in masses.unwrap().iter().enumerate() {
            let (found, exact) = (mass.density(), &exact("predictive_pmf")[count]);
            if exact.as_f64() > Some(SMALLEST_MASS) {
                let error = found * mass.mcse.unwrap();
                check(&format!("p({count})"), found, error, exact);
            }
        }

        let waic = fit.waic().unwrap();
        check("WAIC", waic.loss(), waic.mcse(), exact("waic"));
        let wbic = Criteria::default().sampler(sampler.clone()).wbic(&model);
        let wbic = wbic.unwrap();
        check("WBIC", wbic.value(), wbic.mcse(), exact("wbic"));
    }
}

#[test]
fn nuts_matches_the_exact_values() {
    assert_exact("two-rates", Nuts::default());
    assert_exact("death-notices", Nuts::default());
}

#[test]
fn metropolis_matches_the_exact_values() {
    assert_exact("two-rates", Metropolis::default());
    assert_exact("death-notices", Metropolis::default());
}

#[test]
fn over_specified_mixtures_match_too() {
    assert_exact("one-rate", Nuts::default());
    // A random walk is slow among spare components, and at its default length fails its verdict.
    assert_exact("one-rate", Metropolis::default().thinning(100));
}

#[test]
#[ignore = "long: it would show a bias of a fraction of the default run's error"]
fn long_runs_match_too() {
    for data in ["two-rates", "death-notices", "one-rate"] {
        assert_exact(data, Nuts::default().draws(20_000));
    }
}

#[test]
fn threads_do_not_change_the_draws() {
    let model = mixture(&counts("two-rates"), 3);
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| {
            [
                Nuts::default().run(&model).unwrap(),
                Nuts::default().chains(20).draws(100).run(&model).unwrap(),
                Metropolis::default().chains(20).run(&model).unwrap(),
            ]
        })
    };
    assert!(on_threads(1) == on_threads(2));
}
