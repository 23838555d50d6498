//! The laws that tie a distribution's density, tails, quantiles, moments and draws together.

use credible_distributions::prelude::*;
use credible_distributions::{Sampler, Tail};

use crate::{assert_average, assert_close, stream};

const DRAWS: usize = 10_000;
const PROBABILITIES: [f64; 7] = [1e-4, 0.03, 0.21, 0.52, 0.77, 0.95, 0.9999];

fn check_tails_and_quantiles(distribution: &impl Univariate) {
    let support = distribution.support();
    for probability in PROBABILITIES {
        let x = distribution.quantile(probability);
        assert_close(distribution.cdf(x) + distribution.survival(x), 1.0, 1e-13);
        let jump = distribution.cdf(x) - distribution.cdf(x.next_down());
        if support.has_atoms && jump > 1e-9 {
            assert!((distribution.cdf(x) - jump..=distribution.cdf(x)).contains(&probability));
            assert_close(jump, distribution.density(x), 1e-12);
            assert!(
                !support.discrete
                    || distribution.quantile(distribution.cdf(x) * (1.0 - 1e-16)) == x
            );
            continue;
        }
        assert_close(distribution.cdf(x) / probability, 1.0, 1e-9);
        let step = 1e-4 * probability.min(1.0 - probability);
        let width =
            distribution.quantile(probability + step) - distribution.quantile(probability - step);
        assert_close(distribution.density(x) * width / step, 2.0, 1e-5);
    }
    assert!(distribution.quantile(1.5).is_nan());
    assert_eq!(distribution.log_cdf(f64::NEG_INFINITY), f64::NEG_INFINITY);
    assert_close(distribution.log_cdf(f64::INFINITY), 0.0, 1e-14);
    assert_eq!(distribution.log_density(f64::INFINITY), f64::NEG_INFINITY);
}

/// Draws by way of the plain twin, as a model does.
fn check_draws_and_moments(distribution: &impl Univariate) {
    let (mut twin, mut rng) = (distribution.template(), stream());
    let mut values = distribution
        .parameters()
        .into_iter()
        .map(|parameter| parameter.value);
    twin.assign(&mut values);
    assert_eq!(values.next(), None);
    let mut draws = vec![0.0; DRAWS];
    for draw in draws.chunks_mut(1) {
        twin.draw_into(&mut rng, draw).unwrap();
    }
    for x in [0.1, 0.5, 0.9].map(|probability| distribution.quantile(probability)) {
        assert_average(
            draws.iter().map(|&draw| f64::from(draw <= x)),
            distribution.cdf(x),
        );
    }
    let moments = distribution.moments();
    if moments.variance.is_finite() {
        assert_average(draws.iter().copied(), moments.mean);
        let integrated = Truncated::below(twin, f64::NEG_INFINITY).moments();
        assert_close(integrated.mean, moments.mean, 1e-8);
        assert_close(integrated.variance, moments.variance, 1e-8);
    }
}

macro_rules! laws {
    ($($name:ident: $distribution:expr;)*) => {$(
        #[test]
        fn $name() {
            let distribution = $distribution;
            check_tails_and_quantiles(&distribution);
            check_draws_and_moments(&distribution);
        }
    )*};
}

laws! {
    normal: Normal::new(1.0, 2.0);
    half_normal: HalfNormal::new(2.0);
    log_normal: LogNormal::new(0.5, 0.7);
    student_t: StudentT::new(4.5, 1.0, 2.0);
    half_student_t: HalfStudentT::new(3.5, 2.0);
    cauchy: Cauchy::new(1.0, 2.0);
    half_cauchy: HalfCauchy::new(2.0);
    logistic: Logistic::new(1.0, 2.0);
    double_exponential: DoubleExponential::new(1.0, 2.0);
    exponential: Exponential::new(2.0);
    weibull: Weibull::new(1.5, 2.0);
    lomax: Lomax::new(4.5, 2.0);
    gamma: Gamma::new(2.5, 2.0);
    small_gamma: Gamma::new(0.3, 2.0);
    inverse_gamma: InverseGamma::new(4.5, 2.0);
    beta: Beta::new(0.6, 3.0);
    uniform: Uniform::new(-1.0, 3.0);
    bernoulli: Bernoulli::new(0.3);
    bernoulli_logit: BernoulliLogit::new(0.7);
    binomial: Binomial::new(60, 0.3);
    binomial_logit: BinomialLogit::new(12, 0.7);
    beta_binomial: BetaBinomial::new(25, 0.7, 2.0);
    poisson: Poisson::new(45.0);
    poisson_log: PoissonLog::new(1.0);
    negative_binomial: NegativeBinomial::new(6.0, 0.8);
    negative_binomial_log: NegativeBinomialLog::new(2.0, 50.0);
    geometric: Geometric::new(0.15);
    categorical: Categorical::new([2.0, 0.0, 5.0, 1.0]);
    categorical_logit: CategoricalLogit::new([0.3, -1.0, 2.0]);
    ordered_logistic: OrderedLogistic::new(0.4, [-1.0, 0.2, 2.5]);
    truncated_below: StudentT::new(5.0, 0.0, 1.0).truncated_below(3.0);
    truncated_above: Gamma::new(2.0, 1.0).truncated_above(1.0);
    truncated_both: Cauchy::new(0.0, 1.0).truncated(-1.0, 4.0);
    truncated_counts: Poisson::new(3.0).truncated(2.0, 6.5);
    truncated_rare_counts: Poisson::new(0.05).truncated_below(1.0);
    censored: Normal::new(0.5, 1.0).censored(0.0, 2.0);
    censored_counts: Poisson::new(3.0).censored_above(4.0);
    zero_inflated_counts: NegativeBinomial::new(3.0, 2.0).zero_inflated(0.25);
    zero_inflated_real: Normal::new(0.5, 1.0).zero_inflated(0.25);
    hurdle_counts: Poisson::new(0.02).hurdle(0.4);
    hurdle_gamma: Gamma::new(2.0, 1.5).hurdle(0.7);
    mixture: Mixture::new([1.0, 3.0], [Normal::new(-2.0, 0.5), Normal::new(1.0, 1.0)]);
    mixture_of_counts: Mixture::new([0.4, 0.6], [2.0, 10.0].map(Poisson::new));
    mixture_of_families: Mixture::pair([0.9, 0.1], Normal::standard(), Logistic::new(1.0, 4.0));
}

#[test]
fn large_shapes_join_the_small_ones_smoothly() {
    // Each pair of counts lies across the shape at which the tails change their method.
    let (poisson, binomial) = (Poisson::new(1e5 + 300.0), Binomial::new(4e5, 0.251));
    for x in [99_999.0, 100_000.0, 100_001.0] {
        assert_close(
            poisson.cdf(x) - poisson.cdf(x - 1.0),
            poisson.density(x),
            1e-12,
        );
        assert_close(
            binomial.cdf(x) - binomial.cdf(x - 1.0),
            binomial.density(x),
            1e-12,
        );
    }
    let spread = BetaBinomial::new(5e4, 0.4, 1.7);
    assert_close(
        spread.cdf(10_001.0) - spread.cdf(10_000.0),
        spread.density(10_001.0),
        1e-10,
    );
}

#[test]
fn special_cases_agree_with_their_general_family() {
    for x in [0.0, 1.0, 7.0] {
        assert_close(
            Geometric::new(0.2).log_density(x),
            NegativeBinomial::new(4.0, 1.0).log_density(x),
            1e-14,
        );
        let halved = Cauchy::new(0.0, 2.0).truncated_below(0.0);
        assert_close(
            HalfCauchy::new(2.0).log_density(x),
            halved.log_density(x),
            1e-14,
        );
    }
    let ordered = OrderedLogistic::new(0.4, [-1.0, 0.2]);
    assert_close(
        ordered.log_cdf(1.0),
        Logistic::new(0.4, 1.0).log_cdf(0.2),
        1e-14,
    );
}

#[test]
fn censored_rows_take_the_probability_of_what_is_known() {
    let time = Weibull::new(1.5, 2.0);
    assert_eq!(time.left_censored(true).log_density(1.0), time.log_cdf(1.0));
    assert_eq!(
        time.interval_censored(1.0).log_density(1.0),
        time.log_density(1.0)
    );
    assert_close(
        time.interval_censored(3.0).density(1.0),
        time.cdf(3.0) - time.cdf(1.0),
        1e-14,
    );
    assert_close(
        time.interval_censored(3.0).density(0.0),
        time.cdf(3.0),
        1e-14,
    );
    let far = time.log_tail(Tail::Upper, 500.0);
    assert_close(
        time.interval_censored(f64::INFINITY).log_density(500.0),
        far,
        1e-14,
    );
    assert!(time.right_censored(2.0).log_density(1.0).is_nan());
}
