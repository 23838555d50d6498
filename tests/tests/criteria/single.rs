use credible::criteria::{LearningCoefficient, LooSource, waic_and_loo};
use credible::prelude::*;

use crate::{assert_within_error, normal_mean, rank_one_data};

/// The exact log predictive density of the observations `left_out`, given the others.
fn held_out(observed: &[f64], left_out: &[usize]) -> f64 {
    let kept = (0..observed.len()).filter(|index| !left_out.contains(index));
    let variance = 1.0 / (1 + kept.clone().count()) as f64;
    let mean = variance * kept.map(|index| observed[index]).sum::<f64>();
    let predictive = Normal::new(mean, (1.0 + variance).sqrt());
    left_out
        .iter()
        .map(|&i| predictive.log_density(observed[i]))
        .sum()
}

#[test]
fn wbic_matches_its_closed_form_and_refuses_one_observation() {
    let wbic = normal_mean(&[-1.0, 0.0, 0.5, 1.0, 2.0]).wbic().unwrap();
    assert_within_error(wbic.value(), 7.740517, wbic.mcse());
    let refusal = normal_mean(&[1.0]).wbic().unwrap_err().to_string();
    assert!(refusal.contains("at least 2 observations"), "{refusal}");
    assert!(normal_mean(&[1.0, 2.0]).wbic().unwrap().is_reliable());
}

#[test]
fn loo_refits_observations_that_hold_up_their_own_parameter() {
    // Without its one observation, a group's mean falls back to a prior three times as wide.
    let (observed, groups) = ([0.1, -0.4, 0.3, 0.0, 0.5, -0.2, 6.0], [0, 0, 0, 0, 0, 0, 1]);
    let mut m = Model::builder();
    let mean = m.params("mean", 2, Normal::new(0.0, 3.0));
    m.observe("y", observed, Normal::new(mean.at(&groups[..]), 1.0));
    let fit = m.build().unwrap().sample(Nuts::default().seed(1)).unwrap();

    let loo = fit.loo().unwrap();
    assert_eq!(loo.observations_from(LooSource::Refitted), [6], "{loo}");
    let exact = Normal::new(0.0, 10_f64.sqrt()).log_density(6.0);
    assert_within_error(loo.pointwise_elpd()[6], exact, 7.0 * loo.mcse());
    assert!(
        !Criteria::default()
            .refits(0)
            .loo(&fit)
            .unwrap()
            .is_reliable()
    );
}

#[test]
fn cross_validation_matches_its_closed_form() {
    let observed = [-1.0, 0.0, 0.5, 1.0, 2.0, 0.5, 0.5, -0.3];
    let model = normal_mean(&observed);
    let groups = Folds::by_group("aabbbccd".chars()).unwrap();
    for folds in [Folds::random(8, 3, 1).unwrap(), groups] {
        let loss = model.cross_validate(&folds).unwrap();
        let exact: f64 = folds
            .members()
            .iter()
            .map(|fold| held_out(&observed, fold))
            .sum();
        assert_within_error(loss.loss(), -exact / 8.0, loss.mcse());
    }
    assert!(
        model
            .cross_validate(&Folds::random(9, 3, 1).unwrap())
            .is_err()
    );
}

#[test]
fn tempered_draws_have_no_waic() {
    let tempered = Nuts::default().inverse_temperature(0.5);
    let fit = normal_mean(&[0.0, 1.0]).sample(tempered).unwrap();
    assert!(fit.waic().is_err() && fit.loo().is_err());
}

#[test]
fn aic_and_bic_are_valid_only_where_the_information_has_full_rank() {
    let (x, y) = ([1e6, 2e6, 3e6, 4e6, 5e6], [0.9, 2.2, 2.8, 4.1, 5.3]);
    let regression = |redundant: bool| {
        let mut m = Model::builder();
        let mut slope = m.param("slope", Normal::standard());
        if redundant {
            slope += m.param("twin", Normal::standard());
        }
        let (intercept, sd) = (
            m.param("intercept", Normal::standard()),
            m.param("sd", HalfNormal::new(1.0)),
        );
        m.observe("y", y, Normal::new(intercept + slope * Expr::from(x), sd));
        m.build().unwrap().aic_and_bic().unwrap()
    };
    let residual_squares: f64 = 11.572 - 1.07 * 10.7;
    let exact = -2.5 * ((std::f64::consts::TAU * residual_squares / 5.0).ln() + 1.0);
    assert!((regression(false).log_likelihood() - exact).abs() < 1e-7);
    assert!(regression(false).is_valid());
    assert!(!regression(true).is_valid());
}

#[test]
fn a_reduced_rank_model_costs_its_learning_coefficient() {
    let (x, y) = rank_one_data(400);
    let model = ReducedRank::new(&x, &y, 1).noise_sd(1.0).model().unwrap();
    assert_eq!(model.observation_count(), Some(400));
    let sampler = Nuts::default().chains(8).draws(500);
    let lambda = Criteria::default()
        .sampler(sampler)
        .wbic(&model)
        .unwrap()
        .learning_coefficient();
    let exact = LearningCoefficient::reduced_rank(3, 2, 1, 1).unwrap().value;
    assert_within_error(lambda.value, exact, lambda.mcse);
    assert!(ReducedRank::new(&x.remove_row(0), &y, 1).model().is_err());
}

#[test]
#[ignore = "takes about 30 CPU-seconds, and must run alone to measure its memory"]
#[cfg(target_os = "linux")]
fn a_million_rows_are_streamed() {
    const ROWS: usize = 1_000_000;
    let mut stream = credible::target::stream(1);
    let mut noise = || Normal::standard().draw(&mut stream).unwrap();
    let x: Vec<f64> = (0..ROWS).map(|_| noise()).collect();
    let y: Vec<f64> = x.iter().map(|x| 1.0 + 2.0 * x + noise()).collect();
    let mut m = Model::builder();
    let [intercept, slope] =
        ["intercept", "slope"].map(|name| m.param(name, Normal::new(0.0, 5.0)));
    let sd = m.param("sd", HalfNormal::new(5.0));
    m.observe("y", &y, Normal::new(intercept + slope * Expr::from(&x), sd));
    let fit = m
        .build()
        .unwrap()
        .sample(Nuts::default().chains(8).draws(500))
        .unwrap();

    let (waic, loo) = waic_and_loo(&fit.pointwise()).unwrap();
    let variance = waic.functional_variance();
    assert_within_error(variance.value, 3.0, variance.mcse);
    assert!(loo.is_reliable() && (loo.elpd() - waic.elpd()).abs() < 0.1);

    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status
        .split_whitespace()
        .skip_while(|&word| word != "VmHWM:")
        .nth(1);
    let mebibytes = peak.unwrap().parse::<usize>().unwrap() / 1024;
    println!(
        "{waic}\n{loo}\npeak {mebibytes} MiB for {} draws",
        fit.len()
    );
    assert!(mebibytes < 1024);
}
