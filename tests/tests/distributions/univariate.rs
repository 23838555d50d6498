//! Distributions of one number as likelihoods and as priors.

use credible::distributions::Tail;
use credible::prelude::*;
use credible::target::{LaneMask, Lanes, Terms};

use crate::{POINT, assert_average, assert_close, assert_gradient, model, predictions, terms_at};

/// Enough rows for the simplifier to merge and reduce them.
const ROWS: u32 = 48;

fn check<D: Density<Expr>>(law: impl Fn(Expr, Expr) -> D, plain: impl Univariate) {
    let quantile = |row| plain.quantile((f64::from(row) + 0.5) / f64::from(ROWS));
    let y: Vec<f64> = (0..ROWS).map(quantile).collect();

    let observed = model(&|m, a, b| _ = m.observe("y", &y, law(a, b))).unwrap();
    check_likelihood(&observed, y.iter().map(|&y| plain.log_density(y)).sum());
    let predicted = predictions(&observed, 100).concat();
    for x in [y[5], y[24], y[42]] {
        let below = predicted.iter().map(|&draw| f64::from(draw <= x));
        assert_average(below, plain.cdf(x));
    }

    // Censoring and truncation differentiate the tails.
    let inner = [y[3], y[14], y[30]];
    for tail in [Tail::Lower, Tail::Upper] {
        let inner = inner.map(|x| if plain.survival(x) > 0.0 { x } else { y[0] });
        let tails = model(&|m, a, b| {
            m.observe_custom("y", inner, law(a, b).log_tail(tail, inner.into()));
        });
        let expected = inner.iter().map(|&x| plain.log_tail(tail, x)).sum();
        check_likelihood(&tails.unwrap(), expected);
    }

    let prior = model(&|m, a, b| _ = m.param("x", law(a, b)));
    if plain.support().has_atoms {
        assert!(prior.unwrap_err().to_string().contains("not continuous"));
    } else {
        check_prior(&prior.unwrap(), y[14], plain.log_density(y[14]));
    }
}

fn check_likelihood(model: &Model, expected: f64) {
    assert_close(terms_at(model, &POINT).likelihood[0], expected);
    assert_gradient(model, &POINT);
}

fn check_prior(model: &Model, x: f64, log_density: f64) {
    const STEP: f64 = 1.0 / 64.0;
    let mut position = [0.0; 3];
    model.locate(&[POINT[0], POINT[1], x], &mut position);
    assert_close(terms_at(model, &position).prior[0], log_density);
    assert_gradient(model, &position);

    // With its Jacobian the prior integrates to one. A sinh reaches far into heavy tails.
    let (mut evaluator, mut positions) = (model.evaluator(), Lanes::splat_vector(&position));
    let mut mass = 0.0;
    for group in -160..160 {
        let node = |lane: usize| (f64::from(8 * group) + lane as f64) * STEP;
        positions[2] = Lanes::from_fn(|lane| node(lane).sinh());
        let terms = evaluator.density(&positions, LaneMask::ALL);
        let logs = terms.weighted(&Terms::POSTERIOR).0.into_iter().enumerate();
        let heights = logs.map(|(lane, log)| log.exp() * node(lane).cosh());
        mass += STEP * heights.filter(|height| height.is_finite()).sum::<f64>();
    }
    assert!((mass - 1.0).abs() < 1e-4, "the prior has mass {mass}");
}

macro_rules! in_models {
    (|$a:ident, $b:ident| $($name:ident: $distribution:expr;)*) => {$(
        #[test]
        #[allow(unused_variables, reason = "some families have one parameter")]
        fn $name() {
            let [$a, $b] = POINT;
            check(|$a, $b| $distribution, $distribution);
        }
    )*};
}

in_models! { |a, b|
    normal: Normal::new(a, b);
    half_normal: HalfNormal::new(b);
    log_normal: LogNormal::new(b, a);
    student_t: StudentT::new(b + a, a, b);
    half_student_t: HalfStudentT::new(b, a);
    cauchy: Cauchy::new(a, b);
    half_cauchy: HalfCauchy::new(b);
    logistic: Logistic::new(a, b);
    double_exponential: DoubleExponential::new(a, b);
    exponential: Exponential::new(b);
    weibull: Weibull::new(b, a);
    lomax: Lomax::new(b, a);
    gamma: Gamma::new(b, a);
    inverse_gamma: InverseGamma::new(b, a);
    beta: Beta::new(a, b);
    uniform: Uniform::new(a, b);
    bernoulli: Bernoulli::new(a);
    bernoulli_logit: BernoulliLogit::new(a);
    binomial: Binomial::new(20, a);
    binomial_logit: BinomialLogit::new(20, a);
    beta_binomial: BetaBinomial::new(20, a, b);
    poisson: Poisson::new(b);
    poisson_log: PoissonLog::new(b);
    negative_binomial: NegativeBinomial::new(b, a);
    negative_binomial_log: NegativeBinomialLog::new(a, b);
    geometric: Geometric::new(a);
    categorical: Categorical::new([a, b, a * b]);
    categorical_logit: CategoricalLogit::new([a, b - 1.0, a * b]);
    ordered_logistic: OrderedLogistic::new(a, [-a, b - 2.0, b]);
    truncated_below: StudentT::new(b, a, 1.0).truncated_below(a + b);
    truncated_above: Gamma::new(b, a).truncated_above(b);
    truncated_both: Normal::new(a, b).truncated(-a, b);
    truncated_counts: NegativeBinomial::new(b, a).truncated(1.0, 9.0);
    censored: Normal::new(a, b).censored(-1.0, 3.0);
    censored_counts: Poisson::new(b).censored_above(4.0);
    zero_inflated: NegativeBinomial::new(b, 2.0).zero_inflated(a);
    hurdle_counts: Poisson::new(b).hurdle(a);
    hurdle_gamma: Gamma::new(b, 1.5).hurdle(a);
    mixture: Mixture::new([a, 1.0 - a], [Normal::new(-b, a), Normal::new(a, b)]);
    mixture_of_counts: Mixture::new([a, b], [a, b].map(Poisson::new));
    mixture_of_families: Mixture::pair([a, b], Normal::new(a, 1.0), Cauchy::new(0.0, b));
}

#[test]
fn rows_are_censored_one_by_one() {
    let (times, lost) = ([0.2, 0.5, 0.9], [false, true, true]);
    let plain = Weibull::new(POINT[1], POINT[0]);
    let exact = plain.log_density(0.2);

    let right =
        model(&|m, a, b| _ = m.observe("y", times, Weibull::new(b, a).right_censored(lost)));
    let expected = exact + plain.log_survival(0.5) + plain.log_survival(0.9);
    check_likelihood(right.as_ref().unwrap(), expected);
    let predicted = predictions(&right.unwrap(), 2000);
    assert_average(predicted.iter().map(|draw| draw[2]), plain.mean());

    let left = model(&|m, a, b| _ = m.observe("y", times, Weibull::new(b, a).left_censored(lost)));
    let expected = exact + plain.log_cdf(0.5) + plain.log_cdf(0.9);
    check_likelihood(&left.unwrap(), expected);

    let (starts, ends) = ([0.2, 0.0, 0.5, 0.9], [0.2, 0.4, 0.7, f64::INFINITY]);
    let between = model(&|m, a, b| {
        m.observe("y", starts, Weibull::new(b, a).interval_censored(ends));
    });
    let chances = plain.cdf(0.4) * (plain.cdf(0.7) - plain.cdf(0.5)) * plain.survival(0.9);
    check_likelihood(&between.unwrap(), exact + chances.ln());
}

#[test]
fn a_flat_prior_keeps_to_its_bounds_and_has_no_draws() {
    let bounded = model(&|m, a, b| _ = m.param("x", Flat::between(a, b))).unwrap();
    let terms = terms_at(&bounded, &[POINT[0], POINT[1], 0.0]);
    assert_eq!(terms.prior[0], 0.0);
    assert_close(terms.jacobian[0], f64::ln(1.9 / 4.0));
    let refusal = bounded.sample_prior(10, 1).unwrap_err().to_string();
    assert!(refusal.contains("improper"), "{refusal}");
}
