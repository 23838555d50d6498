//! Gibbs draws against values found by quadrature.

use credible::prelude::*;
use serde_json::Value;

use crate::{assert_mean, each_draw};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/reference/poisson-mixture");

fn check_poisson_mixtures(name: &str) {
    let exact = std::fs::read(format!("{FOLDER}/exact.json")).unwrap();
    let exact: Value = serde_json::from_slice(&exact).unwrap();
    let table = Table::read(format!("{FOLDER}/{name}.csv")).unwrap();
    let counts = table.column("count").unwrap().counts().unwrap();
    for components in 1..=3 {
        let exact = |quantity: &str| &exact[name]["K"][components.to_string()][quantity]["value"];
        let mixture = PoissonMixture::new(&counts, components).rate_prior(1.0, 1.0);
        let fit = mixture.sample(Gibbs::default()).unwrap();
        assert!(fit.verdict().passed(), "{}", fit.summary());

        for (variable, k) in ["rate", "weight"]
            .into_iter()
            .flat_map(|v| (0..components).map(move |k| (v, k)))
        {
            let [mean, sd] = ["mean", "sd"]
                .map(|moment| exact(&format!("{variable}_{moment}"))[k].as_f64().unwrap());
            let index = fit.range(variable).unwrap().start + k;
            let what = format!("{variable}[{k}] of {components}");
            assert_mean(&what, &each_draw(&fit, |draw| draw[index]), mean);
            let squares = each_draw(&fit, |draw| (draw[index] - mean).powi(2));
            assert_mean(&format!("the variance of {what}"), &squares, sd * sd);
        }
        for count in [0, 2, 5, 10] {
            let masses = each_draw(&fit, |draw| {
                let (rates, weights) = draw.split_at(components);
                let mixture =
                    Mixture::new(weights.to_vec(), rates.iter().copied().map(Poisson::new));
                Density::log_density(&mixture, count as f64).exp()
            });
            let mass = exact("predictive_pmf")[count].as_f64().unwrap();
            assert_mean(
                &format!("the mass of {count} under {components}"),
                &masses,
                mass,
            );
        }
        let waic = fit.waic().unwrap();
        assert!((waic.loss() - exact("waic").as_f64().unwrap()).abs() < 4.0 * waic.mcse());
    }
}

#[test]
fn poisson_mixtures_of_two_rates() {
    check_poisson_mixtures("two-rates");
}

#[test]
fn poisson_mixtures_of_one_rate() {
    check_poisson_mixtures("one-rate");
}

#[test]
fn poisson_mixtures_of_death_notices() {
    check_poisson_mixtures("death-notices");
}

/// The data are Rubin's (1981). Given τ everything else is normal, which leaves one integral.
#[test]
fn eight_schools() {
    let effects = [28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0];
    let errors = [15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0_f64];
    let (mut total, mut sums) = (0.0, [0.0; 3]);
    for step in 0..20_000 {
        let log_tau = -15.0 + f64::from(step) * 1e-3 * 1.1;
        let tau = log_tau.exp();
        let weights = errors.map(|error| (error * error + tau * tau).recip());
        let sum = |term: fn(f64, f64) -> f64| -> f64 {
            weights.iter().zip(effects).map(|(&w, y)| term(w, y)).sum()
        };
        let precision = 1.0 / 25.0 + sum(|w, _| w);
        let mu = sum(|w, y| w * y) / precision;
        let deviance = sum(|w, y| w * y * y - w.ln()) - precision * mu * mu + precision.ln();
        let mass = (-0.5 * deviance).exp() * tau / (25.0 + tau * tau);
        let first = mu + tau * tau * weights[0] * (effects[0] - mu);
        total += mass;
        for (sum, value) in sums.iter_mut().zip([mu, log_tau, first]) {
            *sum += mass * value;
        }
    }

    let model = HierarchicalNormal::from_estimates(&effects, &errors)
        .mu_prior(0.0, 5.0)
        .tau_prior(5.0);
    let fit = model.sample(Gibbs::default()).unwrap();
    assert!(fit.verdict().is_clean(), "{}", fit.summary());
    let tau = fit.index("tau").unwrap();
    assert_mean("mu", &fit.by_chain("mu").unwrap(), sums[0] / total);
    assert_mean(
        "log tau",
        &each_draw(&fit, |draw| draw[tau].ln()),
        sums[1] / total,
    );
    assert_mean(
        "theta[0]",
        &fit.by_chain("theta[0]").unwrap(),
        sums[2] / total,
    );
}
