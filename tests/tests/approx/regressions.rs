//! Linear and logistic regressions whose posteriors are known.

use credible::prelude::*;

use crate::{column, exact, number, reference};

fn line(x: &[f64], y: Option<&[f64]>, coefficients: usize) -> Model {
    let design = DMatrix::from_fn(x.len(), coefficients, |row, j| [x[row], 1.0][j]);
    let mut m = Model::builder();
    let w = m.params("w", coefficients, Normal::new(0.0, 10.0));
    m.observe("y", y, Normal::new(&design * w, 1.0));
    m.build().unwrap()
}

fn pima(covariates: &[&str]) -> Model {
    let file = reference("linear-gaussian/pima.csv");
    let outcomes = column(&file, "diabetes");
    let mut columns = vec![DVector::repeat(outcomes.len(), 1.0)];
    for name in covariates {
        let values = DVector::from_vec(column(&file, name));
        let centred = values.add_scalar(-values.mean());
        columns.push(centred.normalize() * (values.len() as f64 - 1.0).sqrt());
    }
    let mut m = Model::builder();
    let beta = m.params("beta", columns.len(), Normal::new(0.0, 10.0));
    m.observe(
        "diabetes",
        &outcomes,
        BernoulliLogit::new(&DMatrix::from_columns(&columns) * beta),
    );
    m.build().unwrap()
}

const COVARIATES: [&str; 5] = ["npreg", "glu", "bmi", "ped", "age"];

#[test]
fn laplace_is_exact_on_three_points() {
    let file = reference("linear-gaussian/three-points.csv");
    let (x, y) = (column(&file, "x"), column(&file, "y"));
    for (name, size) in [("slope", 1), ("slope_and_intercept", 2)] {
        let exact = &exact("linear-gaussian")["three-points"][name];
        let fit = line(&x, Some(&y), size)
            .approximate(Laplace::default())
            .unwrap();
        let gaussian = fit.approximation().gaussian();
        for i in 0..size {
            assert!((gaussian.mean()[i] - number(&exact["posterior_mean"][i])).abs() < 1e-10);
            for j in 0..size {
                let covariance = number(&exact["posterior_cov"][i][j]);
                assert!((gaussian.covariance()[(i, j)] - covariance).abs() < 1e-10);
            }
        }
        let evidence = fit.log_evidence().unwrap();
        for estimate in [evidence.uncorrected, evidence.corrected.unwrap().value] {
            assert!((estimate + number(&exact["free_energy"])).abs() < 1e-10);
        }

        let forecast = fit.predict_new(&line(&[3.0], None, size), 1).unwrap();
        let (mean, sd) = (
            number(&exact["predictive_mean_at_3"]),
            number(&exact["predictive_sd_at_3"]),
        );
        let error = sd / (forecast.len() as f64).sqrt();
        assert!((forecast.mean("y[0]").unwrap() - mean).abs() < 4.0 * error);
        assert!((forecast.sd("y[0]").unwrap() - sd).abs() < 4.0 * error / 2_f64.sqrt());
    }
}

#[test]
fn corrected_approximations_match_quadrature_on_pima() {
    for (name, count) in [("without_age", 4), ("with_age", 5)] {
        let (model, exact) = (
            pima(&COVARIATES[..count]),
            &exact("linear-gaussian")["pima"][name],
        );
        for seed in 0..5 {
            let fits = [
                model.approximate(Laplace::default().seed(seed)),
                model.approximate(Advi::full_rank().seed(seed)),
                model.approximate(Pathfinder::default().seed(seed)),
            ];
            for fit in fits.map(Result::unwrap) {
                let context = format!("{name}, seed {seed}, {}: {}", fit.method(), fit.trust());
                let evidence = fit.log_evidence().unwrap().corrected.expect(&context);
                let miss = (evidence.value - number(&exact["log_evidence"])).abs();
                assert!(
                    miss < 0.02_f64.min(4.0 * evidence.standard_error),
                    "{miss}: {context}"
                );
                for (j, mean) in fit.means("beta").unwrap().into_iter().enumerate() {
                    let miss = (mean - number(&exact["posterior_mean"][j]))
                        / number(&exact["posterior_sd"][j]);
                    assert!(miss.abs() < 0.05, "{miss}: {context}");
                }
            }
        }
    }
}

#[test]
fn approximate_draws_give_the_criteria_of_mcmc_draws() {
    let model = pima(&COVARIATES);
    let waic = |fit: &Fit| credible::criteria::waic(&fit.pointwise()).unwrap().elpd();
    let laplace = waic(&model.approximate(Laplace::default()).unwrap());
    let nuts = waic(&model.sample(Nuts::default()).unwrap());
    // Each estimate has a Monte Carlo error of about 0.06.
    assert!((laplace - nuts).abs() < 0.35, "{laplace} against {nuts}");
}

#[test]
fn pathfinder_starts_chains_inside_the_posterior() {
    let model = pima(&COVARIATES);
    let exact = &exact("linear-gaussian")["pima"]["with_age"];
    let starts = Pathfinder::default().run(&model).unwrap().starts(8);
    assert_eq!(starts.len(), 8);
    for (k, start) in starts.iter().enumerate() {
        assert!(!starts[..k].contains(start));
        for (j, value) in start.iter().enumerate() {
            let offset = value - number(&exact["posterior_mean"][j]);
            assert!(offset.abs() < 4.5 * number(&exact["posterior_sd"][j]));
        }
    }
    assert!(
        model
            .sample(Nuts::default().starts(starts))
            .unwrap()
            .verdict()
            .passed()
    );
}

#[test]
fn a_perfect_predictor_has_its_maximum_likelihood_at_infinity() {
    let mut m = Model::builder();
    let level = m.param("level", Normal::new(0.0, 5.0));
    let slope = m.param("slope", Normal::new(0.0, 5.0));
    let x = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    m.observe(
        "y",
        [0, 0, 0, 1, 1, 1],
        BernoulliLogit::new(level + slope * x),
    );
    let model = m.build().unwrap();
    let top = model.maximum_likelihood().unwrap();
    assert!(top.value() > -1e-8);
    assert_eq!(top.boundary(), ["level", "slope"]);
    assert!(model.posterior_mode().unwrap().boundary().is_empty());
}
