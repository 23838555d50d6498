//! The two forms of each ready-made model are one posterior, and give the same on any threads.

use credible::draws::diagnostics::mcse_mean;
use credible::prelude::*;

use crate::{assert_same_on_any_threads, each_draw, normal_sample, numbers, two_clusters};

/// Compares how often Gibbs and NUTS fall below a point on each side of the median, which needs
/// no finite moments.
#[track_caller]
fn check(model: &(impl ReadyMade + Sync)) {
    let gibbs = model.sample(Gibbs::default()).unwrap();
    let nuts = model.model().unwrap().sample(Nuts::default()).unwrap();
    assert!(gibbs.verdict().passed(), "{}", gibbs.summary());
    assert!(nuts.verdict().passed(), "{}", nuts.summary());
    for (index, row) in gibbs.summary().rows().iter().enumerate() {
        for cut in [
            row.median - row.sd.min(row.median - row.lower) / 2.0,
            row.median.midpoint(row.upper),
        ] {
            let [(a, a_error), (b, b_error)] = [&gibbs, &nuts].map(|fit| {
                let below = each_draw(fit, |draw| f64::from(draw[index] < cut));
                (
                    below.concat().iter().sum::<f64>() / fit.len() as f64,
                    mcse_mean(&below).unwrap(),
                )
            });
            assert!(
                (a - b).abs() < 4.0 * a_error.hypot(b_error),
                "{} is below {cut} in {a} and in {b}",
                row.name
            );
        }
    }
    assert_same_on_any_threads(|| numbers(&model.sample(Gibbs::default().draws(50)).unwrap()));
}

#[test]
fn poisson_mixture() {
    let counts = [0, 2, 1, 1, 3, 0, 2, 14, 11, 9, 12, 15];
    check(&PoissonMixture::new(&counts, 2).weight_prior(2.0));
}

#[test]
fn normal_mixture() {
    let values = [
        normal_sample(-2.0, 0.5, 40, 1),
        normal_sample(3.0, 1.0, 60, 2),
    ]
    .concat();
    check(&NormalMixture::new(&values, 2));
    check(
        &NormalMixture::new(&values, 2)
            .mean_prior(1.0, 1.0)
            .variance_prior(3.0, 5.0),
    );
}

#[test]
fn multivariate_normal_mixture() {
    let mixture = MultivariateNormalMixture::new(&two_clusters(), 2);
    check(&mixture);
    let scale = DMatrix::from_row_slice(2, 2, &[6.0, -2.0, -2.0, 3.0]);
    check(
        &mixture
            .covariance_prior(7.5, &scale)
            .mean_prior([(3.0, 2.0), (0.0, 1.0)]),
    );
}

#[test]
fn hierarchical_normal_with_a_group_that_has_no_data() {
    let groups: Vec<usize> = (0..24).map(|row| row % 6).collect();
    let noise = normal_sample(10.0, 1.0, 24, 1);
    let values: Vec<f64> = noise
        .iter()
        .zip(&groups)
        .map(|(y, &group)| y + 0.4 * group as f64)
        .collect();
    check(&HierarchicalNormal::new(&values, &groups).labels("abcdefg".chars()));
}

#[test]
fn linear_regression() {
    let predictors = DMatrix::from_vec(30, 2, normal_sample(5.0, 1.0, 60, 1));
    let noise = DVector::from_vec(normal_sample(1.0, 0.7, 30, 2));
    let response = &predictors * DVector::from_vec(vec![2.0, -1.0]) + noise;
    check(&LinearRegression::new(&predictors, response.as_slice()).labels(["age", "dose"]));
    check(&LinearRegression::new(
        &DMatrix::zeros(30, 0),
        response.as_slice(),
    ));
}
