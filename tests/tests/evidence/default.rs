//! The free energy as users ask for it.

use std::sync::Arc;

use credible::draws::Dependence;
use credible::free_energy::{Doubt, Method};
use credible::prelude::*;

use crate::cases::*;

#[test]
fn poisson_mixtures_match_quadrature() {
    for data in ["two-rates", "death-notices", "one-rate"] {
        for components in 1..=3 {
            assert_default(&poisson_mixture(data, components));
        }
    }
}

#[test]
fn logistic_regressions_match_quadrature() {
    for variant in ["without_age", "with_age"] {
        assert_default(&pima(variant));
    }
}

#[test]
fn the_binomial_coefficient_is_included() {
    let mut m = Model::builder();
    let chance = m.param("chance", Uniform::new(0.0, 1.0));
    m.observe("successes", [2], Binomial::new(10.0, chance));
    let (target, exact) = (m.build().unwrap(), 2.397895);
    assert_default(&Case { target, exact });
}

#[test]
fn an_ordering_costs_nothing() {
    let mut m = Model::builder();
    m.params("x", 3, Ordered::new(Normal::standard()));
    let (target, exact) = (m.build().unwrap(), 0.0);
    let prior = target.sample_prior(100, 1).unwrap();
    assert!(prior.iter().all(<[f64]>::is_sorted));
    assert_default(&Case { target, exact });
}

#[test]
fn ordered_components_give_what_exchangeable_ones_do() {
    let counts = column("poisson-mixture/two-rates.csv", "count");
    let mut m = Model::builder();
    let rate = m.params("rate", 3, Ordered::new(Gamma::new(1.0, 1.0)));
    let weight = m.param("weight", Dirichlet::new(vec![1.0; 3]));
    let components = rate.iter().map(Poisson::new);
    m.observe("count", &counts, Mixture::new(weight, components));
    let (target, exact) = (m.build().unwrap(), poisson_mixture("two-rates", 3).exact);
    assert_default(&Case { target, exact });
}

#[test]
fn every_method_agrees_with_a_closed_form() {
    let case = normal_mean(&[-1.0, 0.0, 0.5, 1.0, 2.0]);
    assert!((case.exact - 8.094739).abs() < 1e-6);
    for method in [
        Method::BridgeSampling,
        Method::SteppingStone,
        Method::ThermodynamicIntegration,
        Method::SequentialMonteCarlo,
    ] {
        let evidence = Evidence::default().method(method).target_error(0.01);
        let estimate = evidence.run(&case.target).unwrap();
        case.assert_matches(&estimate);
        assert_eq!(estimate.method, method);
        assert!(estimate.standard_error <= 0.01);
        assert_eq!(estimate.curve.last().unwrap().inverse_temperature, 1.0);
    }
}

#[test]
fn a_target_with_no_parameters_is_exact() {
    let target = LogDensity::new(0, |_| log_normal(1.0, 1.0))
        .prior(|_| 0.0)
        .prior_draws(|_, _| ());
    let estimate = Evidence::default().run(&target).unwrap();
    assert_eq!(estimate.method, Method::Exact);
    assert!((estimate.value + log_normal(1.0, 1.0)).abs() < 1e-12);
}

#[test]
fn a_flat_prior_is_refused_by_name() {
    let fit = flat_mean().sample(Nuts::default()).unwrap();
    let message = fit.free_energy().unwrap_err().to_string();
    assert!(message.contains("`mu`"), "{message}");
}

#[test]
fn a_mode_that_the_draws_missed_is_counted() {
    for left in [0.03, 0.3, 0.99] {
        let case = two_modes(left);
        let fit = case
            .target
            .sample(Nuts::default().starts([[10.0]]))
            .unwrap();
        assert!(fit.verdict().passed() && fit.mean("x").unwrap() > 9.0);
        case.assert_matches(&fit.free_energy().unwrap());
    }
}

#[test]
fn chains_in_separate_modes_do_not_set_their_weights() {
    let case = two_modes(0.1);
    let fit = case
        .target
        .sample(Nuts::default().starts([[10.0], [-10.0]]));
    case.assert_matches(&fit.unwrap().free_energy().unwrap());
}

#[test]
fn the_neck_of_a_funnel_is_counted() {
    assert_default(&funnel());
}

#[test]
fn a_fit_by_gibbs_sampling_is_bridged() {
    let counts = column("poisson-mixture/two-rates.csv", "count");
    let mixture = PoissonMixture::new(&counts, 3).rate_prior(1.0, 1.0);
    let fit = mixture.sample(Gibbs::default()).unwrap();
    poisson_mixture("two-rates", 3).assert_matches(&fit.free_energy().unwrap());
}

#[test]
fn a_closure_with_no_gradient_and_a_cliff() {
    assert_default(&upper_limit());
}

#[test]
fn draws_that_are_not_of_the_posterior_are_not_used() {
    let case = normal_mean(&[3.0, 4.0]);
    let hot = case
        .target
        .sample(Nuts::default().inverse_temperature(0.1))
        .unwrap();
    case.assert_matches(&hot.free_energy().unwrap());
    let approximate =
        (hot.into_draws().with_inverse_temperature(1.0)).with_dependence(Dependence::Independent);
    case.assert_matches(
        &Evidence::default()
            .run_from(&case.target, &approximate)
            .unwrap(),
    );
}

#[test]
fn the_budget_ends_the_search() {
    let case = normal_mean(&[1.0]);
    let evidence = Evidence::default().target_error(1e-9).budget(100_000);
    let estimate = evidence.run(&case.target).unwrap();
    case.assert_matches(&estimate);
    assert_eq!(estimate.doubts, [Doubt::TargetNotReached { target: 1e-9 }]);
}

#[test]
fn mistakes_and_cancelling_are_errors() {
    let model = normal_mean(&[1.0]).target;
    let message = |evidence: Evidence| evidence.run(&model).unwrap_err().to_string();
    assert!(message(Evidence::default().target_error(f64::NAN)).contains("`target_error`"));
    assert!(message(Evidence::default().method(Method::Exact)).contains("no parameters"));
    assert!(message(Evidence::default().observer(Arc::new(Impatient))).contains("cancelled"));
    let foreign = flat_mean().sample(Nuts::default()).unwrap();
    assert!(
        Evidence::default()
            .run_from(&many_means(2).target, &foreign)
            .is_err()
    );
}

#[test]
fn threads_do_not_change_the_estimate() {
    let model = poisson_mixture("two-rates", 2).target;
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || model.free_energy().unwrap()));
    assert_eq!(one, three);
}
