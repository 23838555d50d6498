//! Densities, moments and draws of vectors and matrices.

use std::f64::consts::PI;

use credible_distributions::Sampler;
use credible_distributions::prelude::*;
use credible_math::Elements;
use nalgebra::DMatrix;

use crate::{assert_average, assert_close, stream};

pub(crate) const SCALE: [f64; 9] = [2.0, 0.5, -0.3, 0.5, 1.0, 0.2, -0.3, 0.2, 1.5];
pub(crate) const MATRIX: [f64; 9] = [1.5, 0.2, 0.1, 0.2, 2.0, -0.4, 0.1, -0.4, 0.8];
pub(crate) const LOCATION: [f64; 3] = [1.0, -2.0, 0.5];

#[test]
fn densities_match_scipy() {
    let (point, counts) = ([0.3, -1.0, 2.0], [1.0, 2.0, 4.0]);
    let (concentrations, shares) = ([0.5, 2.0, 3.0], [0.2, 0.3, 0.5]);
    let cases = [
        (
            MultivariateNormal::new(LOCATION, SCALE).log_density(&point),
            -4.489310972874267,
        ),
        (
            MultivariateStudentT::new(4.5, LOCATION, SCALE).log_density(&point),
            -4.753588605903019,
        ),
        (
            Wishart::new(5.5, SCALE).log_density(&MATRIX),
            -11.804885779349215,
        ),
        (
            InverseWishart::new(5.5, SCALE).log_density(&MATRIX),
            -11.141077092307578,
        ),
        (
            Dirichlet::new(concentrations).log_density(&shares),
            0.9067536349052947,
        ),
        (
            Multinomial::new(7, shares).log_density(&counts),
            f64::ln(0.118125),
        ),
        (
            DirichletMultinomial::new(7, concentrations).log_density(&counts),
            -3.137856874041944,
        ),
    ];
    for (actual, expected) in cases {
        assert_close(actual, expected, 1e-13);
    }
}

#[test]
fn uniform_correlations_divide_by_their_volume() {
    for (order, volume) in [
        (1, 1.0),
        (2, 2.0),
        (3, PI * PI / 2.0),
        (4, 32.0 * PI * PI / 27.0),
    ] {
        let identity = DMatrix::<f64>::identity(order, order);
        assert_close(
            Lkj::new(order, 1.0).log_density(identity.as_slice()),
            -f64::ln(volume),
            1e-14,
        );
    }
}

#[test]
fn a_factor_has_the_density_of_its_matrix_times_the_jacobian() {
    let factor = LkjCholesky::new(4, 2.5).draw(&mut stream()).unwrap();
    let matrix = &factor * factor.transpose();
    let log_jacobian: f64 = (1..4)
        .map(|row| (3 - row) as f64 * factor[(row, row)].ln())
        .sum();
    let expected = Lkj::new(4, 2.5).log_density(matrix.as_slice()) + log_jacobian;
    assert_close(
        LkjCholesky::new(4, 2.5).log_density(factor.as_slice()),
        expected,
        1e-13,
    );
}

#[test]
fn two_effects_that_sum_to_zero_lie_on_a_normal_line() {
    let expected = Normal::new(0.0, 1.5).log_density(0.7 * 2.0_f64.sqrt());
    assert_close(
        SumToZeroNormal::new(2, 1.5).log_density(&[0.7, -0.7]),
        expected,
        1e-14,
    );
}

#[test]
fn values_outside_the_support_are_impossible() {
    let impossible = [
        Dirichlet::new([1.0; 2]).log_density(&[0.5, 0.6]),
        Dirichlet::new([1.0; 2]).log_density(&[-0.5, 1.5]),
        Multinomial::new(3, [0.5; 2]).log_density(&[1.0, 1.0]),
        Multinomial::new(3, [0.5; 2]).log_density(&[1.5, 1.5]),
        Multinomial::new(3, [1.0, 0.0]).log_density(&[2.0, 1.0]),
        Wishart::new(3.0, [1.0, 0.0, 0.0, 1.0]).log_density(&[1.0, 2.0, 2.0, 1.0]),
        Lkj::new(2, 1.0).log_density(&[2.0, 0.0, 0.0, 1.0]),
        LkjCholesky::new(2, 1.0).log_density(&[1.0, 0.0, 0.6, 0.8]),
        SumToZeroNormal::new(2, 1.0).log_density(&[1.0, 1.0]),
    ];
    assert_eq!(impossible, [f64::NEG_INFINITY; 9]);
}

#[test]
fn invalid_parameters_are_named() {
    #[track_caller]
    fn assert_refused(
        distribution: impl Multivariate<Value: Elements<f64>>,
        x: &[f64],
        cause: &str,
    ) {
        let message = distribution.draw(&mut stream()).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
        assert!(distribution.log_density(x).is_nan());
        assert!(
            distribution
                .mean()
                .elements()
                .iter()
                .all(|mean| mean.is_nan())
        );
        assert!(distribution.covariance().iter().all(|entry| entry.is_nan()));
    }
    let (origin, identity) = ([0.0; 2], [1.0, 0.0, 0.0, 1.0]);
    assert_refused(
        MultivariateNormal::new(origin, SCALE),
        &origin,
        "needs 4 elements",
    );
    assert_refused(
        MultivariateNormal::new(origin, [1.0, 2.0, 2.0, 1.0]),
        &origin,
        "positive definite",
    );
    assert_refused(
        MultivariateNormal::new(origin, [1.0, 0.5, 0.0, 1.0]),
        &origin,
        "symmetric",
    );
    assert_refused(
        MultivariateNormal::from_cholesky(origin, [1.0, 0.0, 0.5, 1.0]),
        &origin,
        "lower triangular",
    );
    assert_refused(Wishart::new(1.0, identity), &identity, "degrees of freedom");
    assert_refused(InverseWishart::new(5.0, [1.0; 3]), &identity, "square");
    assert_refused(Lkj::new(usize::MAX, 1.0), &identity, "order");
    assert_refused(LkjCholesky::new(2, 0.0), &identity, "concentration");
    assert_refused(Dirichlet::new([1.0, 0.0]), &[0.5; 2], "concentrations");
    assert_refused(Multinomial::new(2, [0.0; 2]), &[1.0; 2], "sum is positive");
}

/// Draws by way of the plain twin, as a model does.
fn check_draws(distribution: impl Multivariate<Value: Elements<f64>>) {
    let (mut twin, mut rng) = (distribution.template(), stream());
    twin.assign(
        &mut distribution
            .parameters()
            .into_iter()
            .map(|parameter| parameter.value),
    );
    let (mean, covariance) = (distribution.mean().elements(), distribution.covariance());
    let mut draws = vec![vec![0.0; mean.len()]; 10_000];
    for draw in &mut draws {
        twin.draw_into(&mut rng, draw).unwrap();
    }
    assert!(
        draws[..100]
            .iter()
            .all(|draw| distribution.log_density(draw).is_finite())
    );
    for i in 0..mean.len() {
        assert_average(draws.iter().map(|draw| draw[i]), mean[i]);
        for j in 0..=i {
            let products = draws
                .iter()
                .map(|draw| (draw[i] - mean[i]) * (draw[j] - mean[j]));
            assert_average(products, covariance[(i, j)]);
        }
    }
}

#[test]
fn draws_have_the_stated_moments() {
    check_draws(MultivariateNormal::new(LOCATION, SCALE));
    check_draws(MultivariateStudentT::from_cholesky(
        12.0,
        [1.0, 2.0],
        [1.0, 0.6, 0.0, 0.8],
    ));
    check_draws(Dirichlet::new([0.5, 2.0, 3.0]));
    check_draws(Multinomial::new(20, [0.0, 2.0, 3.0, 5.0]));
    check_draws(DirichletMultinomial::new(20, [0.5, 2.0, 3.0]));
    check_draws(Wishart::new(4.5, SCALE));
    check_draws(InverseWishart::new(20.0, SCALE));
    check_draws(Lkj::new(3, 0.8));
    check_draws(LkjCholesky::new(4, 2.0));
    check_draws(SumToZeroNormal::new(4, 1.5));
    let components = [
        MultivariateNormal::new(LOCATION, SCALE),
        MultivariateNormal::new([0.0; 3], MATRIX),
    ];
    check_draws(Mixture::new([0.3, 0.7], components));
}
