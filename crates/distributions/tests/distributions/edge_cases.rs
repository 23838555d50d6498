//! Small inputs that such libraries often get wrong.

use credible_distributions::prelude::*;
use credible_distributions::{DistributionError, Tail};
use nalgebra::DMatrix;
use rand::RngExt;

use crate::{assert_average, assert_close, stream};

#[test]
fn the_normal_tail_does_not_underflow() {
    assert_close(Normal::standard().log_survival(9.0), -43.62814911, 1e-9);
    assert_close(Normal::standard().log_survival(40.0), -804.6084420, 1e-9);
}

#[test]
fn truncation_reaches_the_far_tail() {
    let (far, mut rng) = (Normal::standard().truncated_below(40.0), stream());
    assert_close(far.log_density(40.5), -16.43549652, 1e-9);
    assert_close(far.mean(), 40.02496885, 1e-9);
    assert_average((0..20_000).map(|_| rng.sample(far)), 40.02496885);
    assert_close(
        Normal::standard().truncated(-41.0, -40.0).mean(),
        -40.02496885,
        1e-9,
    );
}

#[test]
fn a_large_determinant_stays_in_logarithms() {
    for (order, variance, expected) in [(400, 1.0, -367.5754133), (100, 1e-4, 368.6231653)] {
        let mean = vec![0.0; order];
        let normal = MultivariateNormal::new(&mean, DMatrix::identity(order, order) * variance);
        assert_close(normal.log_density(&mean), expected, 1e-9);
    }
}

#[test]
fn huge_counts_have_accurate_tails() {
    assert_close(Binomial::new(1e8, 0.5).cdf(5e7), 0.50003989, 1e-8);
    // With whole a and b the CDF is a short hypergeometric sum, which gave these.
    let spread = BetaBinomial::new(1e9, 2.0, 3.0);
    assert_close(spread.log_cdf(4e8), -0.644_738_039_705_916_3, 1e-10);
    assert_close(spread.log_cdf(0.0), 1.199_999_991_6e-17_f64.ln(), 1e-10);
    let symmetric = BetaBinomial::new(1e9, 1e8, 1e8);
    assert_close(
        symmetric.cdf(5e8),
        0.5 + 0.5 * symmetric.density(5e8),
        1e-10,
    );
}

#[test]
fn quantiles_hold_at_extreme_shapes() {
    assert_close(
        Gamma::new(0.1, 1.0).quantile(0.025) / 5.7917102e-17,
        1.0,
        1e-7,
    );
    assert_close(
        StudentT::new(1e7, 0.0, 1.0).quantile(0.975),
        1.9599642,
        1e-7,
    );
    assert_close(Gamma::new(1e12, 1e6).quantile(0.975) - 1e6, 1.959965, 1e-5);
    for log_tail in [-1e-30, -50.0, -199.0, -201.0, -1e5, -1e300] {
        let z = Normal::standard().tail_quantile(Tail::Upper, log_tail);
        assert_close(Normal::standard().log_survival(z) / log_tail, 1.0, 1e-12);
    }
}

#[test]
fn tiny_concentrations_give_usable_draws() {
    let (sparse, mut rng) = (Dirichlet::new([0.001; 3]), stream());
    assert_average(
        (0..50_000).map(|_| sparse.draw_logs(&mut rng).unwrap()[0]),
        -666.66995,
    );
    for _ in 0..1000 {
        assert!(
            sparse
                .log_density(rng.sample(sparse).as_slice())
                .is_finite()
        );
        let (gamma, beta) = (Gamma::new(0.001, 0.001), Beta::new(0.001, 0.001));
        assert!(gamma.log_density(rng.sample(gamma)).is_finite());
        assert!(beta.log_density(rng.sample(beta)).is_finite());
    }
}

#[test]
fn poisson_draws_cover_every_rate() {
    let mut rng = stream();
    assert_eq!(Poisson::new(0.0).log_density(0.0), 0.0);
    for _ in 0..100 {
        assert_eq!(Poisson::new(0.0).draw(&mut rng), Ok(0.0));
        assert_eq!(Poisson::new(2e-19).draw(&mut rng), Ok(0.0));
    }
    assert!(matches!(
        Poisson::new(1e306).draw(&mut rng),
        Err(DistributionError::CountTooLarge { .. })
    ));
    assert_average(
        (0..2000).map(|_| rng.sample(Poisson::new(1e15)) - 1e15),
        0.0,
    );
    assert_average(
        (0..2000).map(|_| rng.sample(Binomial::new(8e15, 0.25)) - 2e15),
        0.0,
    );
}

#[test]
fn moments_that_diverge_say_so() {
    assert!(Cauchy::new(0.0, 1.0).mean().is_nan());
    assert_eq!(
        Cauchy::new(0.0, 1.0).truncated_below(1.0).mean(),
        f64::INFINITY
    );
    let heavy = StudentT::new(2.0, 0.0, 1.0).truncated_below(0.0);
    assert_close(heavy.mean(), 2.0_f64.sqrt(), 1e-9);
    assert_eq!(heavy.variance(), f64::INFINITY);
}

#[test]
fn invalid_parameters_are_named() {
    #[track_caller]
    fn assert_refused(distribution: impl Univariate, cause: &str) {
        let message = distribution.draw(&mut stream()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        let results = [
            distribution.log_density(1.0),
            distribution.cdf(1.0),
            distribution.quantile(0.3),
            distribution.mean(),
        ];
        assert!(
            results.iter().all(|result| result.is_nan()),
            "{cause}: {results:?}"
        );
    }
    let normal = Normal::standard();
    assert_refused(Normal::new(0.0, -1.0), "the scale of Normal is -1");
    assert_refused(Gamma::new(f64::NAN, 1.0), "the shape of Gamma");
    assert_refused(Binomial::new(2.5, 0.5), "whole number");
    assert_refused(Uniform::new(2.0, 2.0), "lower bound");
    assert_refused(Geometric::new(0.0), "above zero");
    assert_refused(normal.truncated(2.0, 0.0), "lower one first");
    assert_refused(Poisson::new(1.0).truncated(0.2, 0.8), "some probability");
    assert_refused(Beta::new(1.0, 1.0).truncated_below(2.0), "some probability");
    assert_refused(normal.censored(2.0, 0.0), "lower limit");
    assert_refused(Poisson::new(1.0).zero_inflated(1.5), "between 0 and 1");
    assert_refused(Mixture::new([0.5; 3], [normal; 2]), "needs 2 weights");
    assert_refused(Mixture::new([-0.5, 1.5], [normal; 2]), "weights of Mixture");
    assert_refused(Categorical::new([0.0, 0.0]), "sum is positive");
    assert_refused(
        OrderedLogistic::new(0.0, [1.0, 2.0, 1.5]),
        "increasing order",
    );
    assert_refused(Truncated::below(Flat::new(), 0.0), "proper distribution");
    assert!(
        Mixture::pair([0.5; 2], normal, Poisson::new(1.0))
            .check()
            .is_err()
    );
}

#[test]
fn no_parameters_make_a_family_panic_or_hang() {
    fn exercise(distribution: impl Univariate) {
        let _ = distribution.draw(&mut stream());
        for x in [f64::NEG_INFINITY, 0.0, 0.5, 3.0, 1e300, f64::INFINITY] {
            let tails = [distribution.log_cdf(x), distribution.log_survival(x)];
            assert!(!tails.iter().any(|&tail| tail > 0.0));
            assert!(distribution.check().is_ok() || distribution.log_density(x).is_nan());
        }
        assert!(distribution.log_density(f64::NAN).is_nan());
    }
    let values = [
        f64::NAN,
        -1.0,
        0.0,
        1e-300,
        0.5,
        3.0,
        1e15,
        1e300,
        f64::INFINITY,
    ];
    for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
        exercise(Gamma::new(a, b));
        exercise(InverseGamma::new(a, b));
        exercise(Beta::new(a, b));
        exercise(Weibull::new(a, b));
        exercise(StudentT::new(a, 0.0, b));
        exercise(Binomial::new(a, b));
        exercise(NegativeBinomial::new(a, b));
        exercise(BetaBinomial::new(10.0, a, b));
        exercise(Poisson::new(a).hurdle(b));
        exercise(Normal::standard().truncated(a, b));
    }
}
