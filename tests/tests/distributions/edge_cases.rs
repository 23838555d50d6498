//! Small inputs whose gradients such libraries often get wrong.

use credible::prelude::*;
use credible::target::{LaneMask, Lanes, Terms};

use crate::{assert_close, model};

/// The log likelihood and its derivative with respect to `a`.
fn value_and_slope(a: f64, write: impl Fn(&mut ModelBuilder, Expr)) -> (f64, f64) {
    let model = model(&|m, a, _| write(m, a)).unwrap();
    let (positions, mut gradient) = (Lanes::splat_vector(&[a, 0.0]), [Lanes::ZERO; 2]);
    let mut evaluator = model.evaluator();
    let terms = evaluator.gradient(&positions, &Terms::POSTERIOR, LaneMask::ALL, &mut gradient);
    (terms.likelihood[0], gradient[0][0])
}

#[test]
fn a_rate_of_zero_has_a_slope() {
    let found = value_and_slope(0.0, |m, rate| _ = m.observe("y", 0, Poisson::new(rate)));
    assert_eq!(found, (0.0, -1.0));
}

#[test]
fn truncation_keeps_its_constant_and_its_slope() {
    let (value, slope) = value_and_slope(2.0, |m, scale| {
        m.observe("y", 1.0, Normal::new(0.0, scale).truncated_below(0.0));
    });
    assert_close(value, -1.043938533);
    assert_close(slope, -0.375);
}

#[test]
fn the_far_tail_has_a_slope() {
    let (value, slope) = value_and_slope(0.0, |m, mean| {
        m.observe("y", 40.5, Normal::new(mean, 1.0).truncated_below(40.0));
    });
    assert_close(value, -16.43549652);
    // The score of a location is the observation less the mean.
    assert!((slope - (40.5 - 40.02496885)).abs() < 1e-8, "{slope}");
}

#[test]
fn a_large_determinant_stays_in_logarithms() {
    let (value, _) = value_and_slope(0.0, |m, mean| {
        let covariance = DMatrix::identity(100, 100) * 1e-4;
        m.observe(
            "y",
            [0.0; 100],
            MultivariateNormal::new([mean; 100], covariance),
        );
    });
    assert_close(value, 368.6231653);
}

#[test]
fn a_parameter_outside_its_domain_has_no_density() {
    let laws: [fn(&mut ModelBuilder, Expr); 10] = [
        |m, a| _ = m.observe("y", [1.0, 2.0], Normal::new(0.0, a)),
        |m, a| _ = m.observe("y", [1.0, 2.0], StudentT::new(a, 0.0, 1.0)),
        |m, a| _ = m.observe("y", [1.0, 2.0], Gamma::new(a, 1.0)),
        |m, a| _ = m.observe("y", [0.2, 0.5], Beta::new(a, 2.0)),
        |m, a| _ = m.observe("y", [0, 0], Poisson::new(a)),
        |m, a| _ = m.observe("y", [0, 0], Bernoulli::new(a)),
        |m, a| _ = m.observe("y", [0, 0], NegativeBinomial::new(a, 2.0)),
        |m, a| _ = m.observe("y", [1, 1], Categorical::new([a, 1.0 - a])),
        |m, a| _ = m.observe("y", [1, 2], Poisson::new(1.0).zero_inflated(a)),
        |m, a| _ = m.observe("y", [0, 2], OrderedLogistic::new(0.0, [-a, a])),
    ];
    for (number, law) in laws.into_iter().enumerate() {
        let (value, _) = value_and_slope(-0.5, law);
        assert!(!value.is_finite(), "likelihood {number} is {value}");
    }
}

#[test]
fn censored_data_are_checked_only_against_censored_replications() {
    let times = [0.3, 1.0, 0.7, 1.0, 1.0, 0.1];
    let mut m = Model::builder();
    let lifetime = Exponential::new(m.param("rate", Gamma::new(2.0, 2.0)));
    m.observe(
        "flagged",
        times,
        lifetime.right_censored(times.map(|time| time == 1.0)),
    );
    m.observe("limited", times, lifetime.censored_above(1.0));
    let fit = m.build().unwrap().sample(Nuts::default()).unwrap();

    let longest = |times: &[f64]| times.iter().copied().fold(0.0, f64::max);
    let refusal = fit.check("flagged", longest, 1).unwrap_err().to_string();
    assert!(
        refusal.contains("`flagged` is censored row by row"),
        "{refusal}"
    );
    assert!(fit.plot_predictive("flagged", 1).is_err());
    let check = fit.check("limited", longest, 1).unwrap();
    assert!((0.4..=0.5).contains(&check.p_value()), "{check}");
}
