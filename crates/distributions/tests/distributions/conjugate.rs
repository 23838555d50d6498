//! Bayes' rule for every conjugate pair, and exact results for small data sets.

use std::fmt::Debug;

use credible_distributions::conjugate::Pair;
use credible_distributions::prelude::*;
use serde_json::Value;

use crate::joint::{LOCATION, MATRIX, SCALE};
use crate::{assert_average, assert_close, stream};

/// Checks at each of some parameter values that prior × likelihood^β = posterior × evidence, that
/// one at a time equals a batch, and that the evidence is the product of the predictions.
fn check_laws<'a, P: Pair + PartialEq + Debug, W: Copy>(
    start: Conjugate<P>,
    data: &[P::Observation<'a>],
    points: &[W],
    log_belief: impl Fn(P::Belief, W) -> f64,
    log_likelihood: impl Fn(W, P::Observation<'a>) -> f64,
    log_predictive: impl Fn(&Conjugate<P>, P::Observation<'a>) -> f64,
) {
    let (mut sequential, mut batch) = (start.clone(), start.clone());
    assert_eq!(start.free_energy(), 0.0);
    let mut log_predictions = 0.0;
    for &observation in data {
        log_predictions += log_predictive(&sequential, observation);
        sequential.observe(observation).unwrap();
    }
    batch.observe_all(data.iter().copied()).unwrap();
    assert_eq!(sequential, batch);
    assert_close(-batch.free_energy(), log_predictions, 1e-12);

    let mut reversed = start.clone();
    reversed.observe_all(data.iter().rev().copied()).unwrap();
    for (beta, &point) in [0.0, 0.3, 1.0, 2.5]
        .into_iter()
        .flat_map(|beta| points.iter().map(move |point| (beta, point)))
    {
        let fit: f64 = data
            .iter()
            .map(|&observation| log_likelihood(point, observation))
            .sum();
        let joint = log_belief(start.posterior(), point) + beta * fit;
        for tempered in [&batch, &reversed].map(|belief| belief.tempered(beta).unwrap()) {
            assert_close(
                log_belief(tempered.posterior(), point) - tempered.free_energy(),
                joint,
                1e-12,
            );
        }
    }
}

const VALUES: [f64; 5] = [-1.0, 0.0, 0.5, 1.0, 2.0];
const ROWS: [(&[f64], f64); 4] = [
    (&[1.0, -2.0, 0.3], -2.2),
    (&[1.0, 1.0, 0.0], -1.0),
    (&[1.0, 5.0, -1.0], 1.5),
    (&[1.0, 0.5, 2.0], 0.4),
];

fn log_regression(
    coefficients: [f64; 3],
    noise: f64,
    (predictors, response): (&[f64], f64),
) -> f64 {
    let mean: f64 = coefficients
        .iter()
        .zip(predictors)
        .map(|(w, x)| w * x)
        .sum();
    Normal::new(mean, noise).log_density(response)
}

#[test]
fn every_pair_obeys_bayes_rule() {
    let (gamma, variance) = (Gamma::new(2.0, 0.5), InverseGamma::new(2.5, 1.5));
    check_laws(
        Conjugate::beta_binomial(Beta::new(0.7, 2.0)).unwrap(),
        &[(2.0, 10.0), (0.0, 1.0), (40.0, 45.0)],
        &[0.2, 0.7],
        |belief, chance| belief.log_density(chance),
        |chance, (x, trials)| Binomial::new(trials, chance).log_density(x),
        |belief, (x, trials)| belief.predictive(trials).log_density(x),
    );
    check_laws(
        Conjugate::dirichlet_multinomial(Dirichlet::new([0.5, 2.0, 3.0])).unwrap(),
        &[&[1.0, 0.0, 4.0], &[0.0, 1.0, 0.0], &[7.0, 2.0, 2.0]],
        &[[0.2, 0.3, 0.5], [0.6, 0.1, 0.3]],
        |belief, chances| belief.log_density(&chances),
        |chances, x| Multinomial::new(x.iter().sum::<f64>(), chances).log_density(x),
        |belief, x| belief.predictive(x.iter().sum()).log_density(x),
    );
    check_laws(
        Conjugate::gamma_poisson(gamma).unwrap(),
        &[3.0, 0.0, 41.0, 7.0],
        &[0.5, 9.0],
        |belief, rate| belief.log_density(rate),
        |rate, x| Poisson::new(rate).log_density(x),
        |belief, x| belief.predictive().log_density(x),
    );
    check_laws(
        Conjugate::gamma_exponential(gamma).unwrap(),
        &[0.3, 0.0, 4.1],
        &[0.5, 9.0],
        |belief, rate| belief.log_density(rate),
        |rate, x| Exponential::new(rate).log_density(x),
        |belief, x| belief.predictive().log_density(x),
    );
    check_laws(
        Conjugate::normal_known_variance(Normal::new(1.0, 2.0), 0.7).unwrap(),
        &VALUES,
        &[-0.5, 2.0],
        |belief, mean| belief.log_density(mean),
        |mean, x| Normal::new(mean, 0.7).log_density(x),
        |belief, x| belief.predictive().log_density(x),
    );
    check_laws(
        Conjugate::normal_known_mean(variance, 0.2).unwrap(),
        &VALUES,
        &[0.5_f64, 3.0],
        |belief, variance| belief.log_density(variance),
        |variance, x| Normal::new(0.2, variance.sqrt()).log_density(x),
        |belief, x| belief.predictive().log_density(x),
    );
    check_laws(
        Conjugate::normal_inverse_gamma(NormalInverseGamma::new(1.0, 0.4, variance)).unwrap(),
        &VALUES,
        &[(-0.5, 0.5), (2.0, 3.0)],
        |belief, (mean, variance)| belief.log_density(mean, variance),
        |(mean, variance), x| Normal::new(mean, variance.sqrt()).log_density(x),
        |belief, x| belief.predictive().log_density(x),
    );
    let prior = NormalInverseWishart::new(LOCATION, 0.4, InverseWishart::new(4.5, SCALE));
    check_laws(
        Conjugate::normal_inverse_wishart(prior).unwrap(),
        &ROWS.map(|(predictors, _)| predictors),
        &[([0.0; 3], MATRIX), (LOCATION, SCALE)],
        |belief, (mean, covariance)| belief.log_density(&mean, &covariance),
        |(mean, covariance), x| MultivariateNormal::new(mean, covariance).log_density(x),
        |belief, x| belief.predictive().log_density(x),
    );
    let coefficients = MultivariateNormal::new(LOCATION, SCALE);
    check_laws(
        Conjugate::regression_known_variance(coefficients, 0.7).unwrap(),
        &ROWS,
        &[[0.1, 0.2, 0.3], [-1.0, 0.5, 0.0]],
        |belief, coefficients| belief.log_density(&coefficients),
        |coefficients, row| log_regression(coefficients, 0.7, row),
        |belief, (x, y)| belief.predictive(x).unwrap().log_density(y),
    );
    check_laws(
        Conjugate::regression(MultivariateNormalInverseGamma::new(coefficients, variance).unwrap()),
        &ROWS,
        &[([0.1, 0.2, 0.3], 0.5), ([-1.0, 0.5, 0.0], 3.0)],
        |belief, (coefficients, variance)| belief.log_density(&coefficients, variance),
        |(coefficients, variance), row| log_regression(coefficients, variance.sqrt(), row),
        |belief, (x, y)| belief.predictive(x).unwrap().log_density(y),
    );
}

#[test]
fn joint_beliefs_have_their_marginals() {
    let (variance, mut rng) = (InverseGamma::new(6.0, 4.0), stream());
    let scalar = NormalInverseGamma::new(0.0, 0.4, variance);
    assert_average(
        (0..10_000).map(|_| scalar.draw(&mut rng).unwrap().0.powi(2)),
        scalar.marginal_mean().variance(),
    );
    let vector = NormalInverseWishart::new([0.0; 3], 0.4, InverseWishart::new(14.0, SCALE));
    let expected = vector.marginal_mean().covariance()[0];
    assert_average(
        (0..10_000).map(|_| vector.draw(&mut rng).unwrap().0[0].powi(2)),
        expected,
    );
    let linear =
        MultivariateNormalInverseGamma::new(MultivariateNormal::new([0.0; 3], SCALE), variance)
            .unwrap();
    let expected = linear.marginal_coefficients().covariance()[0];
    assert_average(
        (0..10_000).map(|_| linear.draw(&mut rng).unwrap().0[0].powi(2)),
        expected,
    );
}

#[test]
fn three_points_match_their_exact_posteriors() {
    let exact = include_str!("../../../../tests/reference/linear-gaussian/exact.json");
    let exact: Value = serde_json::from_str(exact).unwrap();
    let points = include_str!("../../../../tests/reference/linear-gaussian/three-points.csv");
    for (name, size) in [("slope", 1), ("slope_and_intercept", 2)] {
        let prior = MultivariateNormal::new(
            vec![0.0; size],
            nalgebra::DMatrix::identity(size, size) * 100.0,
        );
        let mut line = Conjugate::regression_known_variance(prior, 1.0).unwrap();
        for (x, y) in points.lines().skip(1).filter_map(|row| row.split_once(',')) {
            line.observe((&[x.parse().unwrap(), 1.0][..size], y.parse().unwrap()))
                .unwrap();
        }
        let expected = &exact["three-points"][name];
        let check =
            |actual: f64, expected: &Value| assert_close(actual, expected.as_f64().unwrap(), 1e-13);
        let (posterior, prediction) = (
            line.posterior(),
            line.predictive(&[3.0, 1.0][..size]).unwrap(),
        );
        for i in 0..size {
            check(posterior.mean()[i], &expected["posterior_mean"][i]);
            (0..size).for_each(|j| {
                check(
                    posterior.covariance()[(i, j)],
                    &expected["posterior_cov"][i][j],
                )
            });
        }
        check(line.free_energy(), &expected["free_energy"]);
        check(prediction.location, &expected["predictive_mean_at_3"]);
        check(prediction.scale, &expected["predictive_sd_at_3"]);
    }
}

#[test]
fn a_normal_mean_has_its_known_criteria() {
    let mut mean = Conjugate::normal_known_variance(Normal::standard(), 1.0).unwrap();
    assert!(mean.wbic().is_err());
    mean.observe_all(VALUES).unwrap();
    assert_close(mean.free_energy(), 8.094739, 1e-7);
    assert_close(mean.wbic().unwrap(), 7.740517, 1e-7);
}

#[test]
fn data_far_from_zero_keep_their_spread() {
    let variance = InverseGamma::new(1.0, 1.0);
    let free_energies = [0.0, 1e9].map(|shift| {
        let mut scalar =
            Conjugate::normal_inverse_gamma(NormalInverseGamma::new(shift, 1.0, variance)).unwrap();
        scalar.observe_all(VALUES.map(|x| x + shift)).unwrap();
        let prior =
            MultivariateNormalInverseGamma::new(MultivariateNormal::new([shift], [1.0]), variance);
        let mut linear = Conjugate::regression(prior.unwrap());
        linear
            .observe_all(VALUES.map(|x| (&[1.0][..], x + shift)))
            .unwrap();
        [scalar.free_energy(), linear.free_energy()]
    });
    for &free_energy in free_energies.as_flattened() {
        assert_close(free_energy, free_energies[0][0], 1e-6);
    }
}

#[test]
fn a_bad_observation_is_named_and_changes_nothing() {
    let mut rate = Conjugate::gamma_poisson(Gamma::new(1.0, 1.0)).unwrap();
    rate.observe(2.0).unwrap();
    let before = rate.clone();
    let message = rate.observe_all([1.0, 2.5].iter()).unwrap_err().to_string();
    assert!(
        message.contains("observation 3") && message.contains("2.5"),
        "{message}"
    );
    assert_eq!(rate, before);
    assert!(rate.tempered(-1.0).is_err());

    let mut line =
        Conjugate::regression_known_variance(MultivariateNormal::new(LOCATION, SCALE), 1.0)
            .unwrap();
    assert!(
        line.observe((&[1.0, 2.0], 0.0))
            .unwrap_err()
            .to_string()
            .contains("needs 3 elements")
    );
    assert_eq!(line.observations(), 0);
}
