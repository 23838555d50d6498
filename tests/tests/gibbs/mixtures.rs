//! Membership probabilities, and the default priors on awkward data.

use credible::prelude::*;

use crate::{normal_sample, two_clusters};

/// Checks the membership under two Poisson components against a sum over every labelling, and
/// returns the exact probabilities of the first. The rates' prior is exponential with rate `decay`.
fn check_membership(counts: &[u32], decay: f64) -> Vec<f64> {
    let is_first = |labels: usize, row: usize| labels >> row & 1 == 1;
    let log_mass = |labels: usize| {
        // Given the labels, the rates are independent gamma variables.
        let [(a, b, m), (c, d, n)] = [true, false].map(|side| {
            let members = (0..counts.len()).filter(|&row| is_first(labels, row) == side);
            let (sum, size) = members.fold((0.0, 0.0), |(sum, size), row| {
                (sum + f64::from(counts[row]), size + 1.0)
            });
            (1.0 + sum, decay + size, 1.0 + size)
        });
        let evidence = |shape: f64, rate: f64| shape.log_gamma() - shape * rate.ln();
        let is_sorted = Beta::new(a, c).cdf(b / (b + d));
        evidence(a, b) + evidence(c, d) + f64::log_gamma(m) + f64::log_gamma(n) + is_sorted.ln()
    };
    let logs = DVector::from_fn(1 << counts.len(), |labels, _| log_mass(labels));
    let masses = logs.add_scalar(-logs.max()).map(f64::exp);
    let exact = (0..counts.len()).map(|row| {
        let labellings = (0..masses.len()).filter(|&labels| is_first(labels, row));
        labellings.map(|labels| masses[labels]).sum::<f64>() / masses.sum()
    });

    let mixture = PoissonMixture::new(counts, 2).rate_prior(1.0, decay);
    let fit = mixture.sample(Gibbs::default()).unwrap();
    assert!(fit.verdict().passed(), "{}", fit.summary());
    let membership = fit.membership(&mixture).unwrap();
    let rows = membership.probabilities().zip(membership.standard_errors());
    for ((found, errors), exact) in rows.zip(exact.clone()) {
        assert!(
            (found[0] - exact).abs() < 4.0 * errors[0] + 1e-12,
            "{found:?} against {exact}"
        );
        assert!((found[0] + found[1] - 1.0).abs() < 1e-12 && errors[0] < 0.02);
    }
    exact.collect()
}

#[test]
fn membership_matches_a_sum_over_every_labelling() {
    check_membership(&[0, 1, 1, 3, 4, 6, 6, 9], 1.0);
}

/// The middle cluster can share a component with either neighbour, and no sweep would move it.
#[test]
fn separate_modes_get_their_weights() {
    let exact = check_membership(&[99, 100, 101, 399, 400, 401, 892, 893, 894], 0.001);
    assert!((0.1..0.9).contains(&exact[4]), "{exact:?}");
}

#[test]
fn new_points_get_their_clusters() {
    let fit = MultivariateNormalMixture::new(&two_clusters(), 2)
        .sample(Gibbs::default())
        .unwrap();
    // The last point is nearer to the second cluster, but far across its tilt.
    let new = DMatrix::from_row_slice(3, 2, &[7.5, 3.2, -0.5, 0.3, 3.4, 4.5]);
    let membership = fit
        .membership(&MultivariateNormalMixture::new(&new, 2))
        .unwrap();
    assert_eq!(Vec::from_iter(membership.likeliest()), [1, 0, 0]);
    let foreign = fit
        .membership(&MultivariateNormalMixture::new(&new, 3))
        .unwrap_err();
    assert!(foreign.to_string().contains("not from this model"));
}

#[test]
fn clusters_that_share_their_first_coordinate_keep_their_members() {
    let (across, up) = (
        normal_sample(0.0, 1.0, 40, 1),
        normal_sample(0.0, 1.0, 80, 2),
    );
    let height = |row: usize| up[row] + if row < 40 { 0.0 } else { 12.0 };
    let points = DMatrix::from_fn(80, 2, |row, j| [across[row % 40], height(row)][j]);
    let mixture = MultivariateNormalMixture::new(&points, 2);
    let membership = mixture
        .sample(Gibbs::default())
        .unwrap()
        .membership(&mixture)
        .unwrap();
    let lower = membership.likeliest().next().unwrap();
    for (row, probabilities) in membership.probabilities().enumerate() {
        assert!((probabilities[lower] - f64::from(row < 40)).abs() < 0.01);
    }
}

/// Asserts that separate clusters each get their own sample mean and standard deviation.
#[track_caller]
fn assert_recovered(clusters: &[Vec<f64>]) {
    let fit = NormalMixture::new(&clusters.concat(), clusters.len())
        .sample(Gibbs::default())
        .unwrap();
    assert!(fit.verdict().passed(), "{}", fit.summary());
    for (k, cluster) in clusters.iter().enumerate() {
        let values = DVector::from_column_slice(cluster).add_scalar(-cluster[0]);
        for (name, sample) in [
            ("mean", cluster[0] + values.mean()),
            ("sd", values.variance().sqrt()),
        ] {
            let (lower, upper) = fit.interval(&format!("{name}[{k}]"), 0.5).unwrap();
            assert!(
                (lower..upper).contains(&sample),
                "{name}[{k}] should be {sample}\n{}",
                fit.summary()
            );
        }
    }
}

#[test]
fn the_default_prior_suits_any_units_gaps_and_widths() {
    let clusters = |of: &[(f64, f64)]| -> Vec<_> {
        of.iter()
            .zip(1..)
            .map(|(&(mean, sd), seed)| normal_sample(mean, sd, 80, seed))
            .collect()
    };
    assert_recovered(&clusters(&[(-5e-9, 1e-9), (5e-9, 1e-9)]));
    assert_recovered(&clusters(&[(1e12, 1.0), (1e12 + 20.0, 2.0)]));
    assert_recovered(&clusters(&[(-1e6, 1.0), (0.0, 1.0), (1e6, 1.0)]));
    assert_recovered(&clusters(&[(0.0, 0.01), (100.0, 10.0)]));
}

#[test]
fn rounded_values_do_not_draw_a_component_onto_a_tie() {
    let values: Vec<f64> = normal_sample(20.0, 3.0, 200, 1)
        .into_iter()
        .map(f64::round)
        .collect();
    let fit = NormalMixture::new(&values, 2)
        .sample(Gibbs::default().draws(200))
        .unwrap();
    for name in ["sd[0]", "sd[1]"] {
        assert!(fit.quantile(name, 0.01).unwrap() > 0.3, "{}", fit.summary());
    }
}

#[test]
fn counts_in_the_millions_and_a_million_counts() {
    let large = [2_000_100, 1_999_000, 2_001_500, 5_000_000, 5_003_000];
    let fit = PoissonMixture::new(&large, 2)
        .sample(Gibbs::default())
        .unwrap();
    assert!((fit.mean("rate[0]").unwrap() - 2_000_200.0).abs() < 100.0);

    let many = [0, 1, 1, 2, 40, 50].repeat(170_000);
    let fit = PoissonMixture::new(&many, 2)
        .sample(Gibbs::default())
        .unwrap();
    let exact = [1.0, 45.0, 2.0 / 3.0, 1.0 / 3.0];
    for (row, exact) in fit.summary().rows().iter().zip(exact) {
        assert!((row.mean - exact).abs() < 0.1 * row.sd, "{row:?}");
    }
}

#[test]
fn the_smallest_data_give_finite_draws() {
    let short = || Gibbs::default().draws(50).warmup(50);
    let fits = [
        PoissonMixture::new(&[0], 3)
            .weight_prior(1e-3)
            .rate_prior(1e-3, 1e-3)
            .sample(short()),
        NormalMixture::new(&[4.0], 3).sample(short()),
        NormalMixture::new(&[0.0; 30], 2).sample(short()),
        MultivariateNormalMixture::new(&DMatrix::from_fn(2, 4, |i, j| (i * j) as f64), 2)
            .sample(short()),
        HierarchicalNormal::from_estimates(&[3.0], &[1.0]).sample(short()),
        LinearRegression::new(&DMatrix::from_element(1, 3, 2.0), &[1.0]).sample(short()),
    ];
    for fit in fits {
        assert!(fit.unwrap().iter().flatten().all(|value| value.is_finite()));
    }
}
