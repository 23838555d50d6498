//! The default on models that mislead a plain bridge.

use credible::free_energy::{Doubt, Method};
use credible::prelude::*;

use crate::cases::*;
use crate::hard_cases::*;

#[test]
fn a_gaussian_mixture_needs_no_tempering() {
    let estimate = assert_default(&gaussian_mixture(3, Components::Vectors));
    let check = estimate.cross_check.unwrap();
    assert_eq!(check.method, Method::SequentialMonteCarlo);
}

#[test]
fn a_symmetry_that_the_builder_does_not_find_is_counted() {
    let case = gaussian_mixture(3, Components::Scalars);
    assert_eq!(case.target.log_relabellings(), 0.0);
    assert_default(&case);
}

#[test]
fn labellings_of_unlike_weight_are_counted() {
    assert_default(&gaussian_mixture(3, Components::Unlike));
}

#[test]
fn a_hierarchy_of_three_hundred_groups() {
    for centred in [false, true] {
        assert_default(&hierarchy(300, centred));
    }
}

#[test]
fn modes_that_no_start_leads_to_are_counted() {
    assert_default(&hidden_signs(4, 0));
    assert_default(&hidden_signs(1, 100));
}

#[test]
#[ignore = "millions of gradients"]
fn aliases_of_a_frequency_are_counted() {
    assert_default(&frequency());
}

#[test]
fn vague_and_heavy_tailed_priors() {
    assert_default(&vague_precision());
    assert_default(&horseshoe(8));
}

#[test]
fn what_the_budget_leaves_unchecked_is_in_doubt() {
    let model = hidden_signs(4, 0).target;
    let within = |budget| Evidence::default().budget(budget).run(&model).unwrap();
    let (unscouted, untempered) = (within(100), within(150_000));
    assert!(unscouted.doubts.contains(&Doubt::ModesNotSought));
    assert!(matches!(
        untempered.doubts[..],
        [Doubt::MissedMass { .. }, ..]
    ));
    assert!(!unscouted.is_reliable() && !untempered.is_reliable());
}

#[test]
fn a_bridge_that_is_asked_for_owns_up_to_divergences() {
    let case = funnel();
    let careless = Nuts::default().target_acceptance(0.5).maximum_halvings(0);
    let careless = case.target.sample(careless);
    let bridge = Evidence::default().method(Method::BridgeSampling);
    let estimate = bridge.run_from(&case.target, &careless.unwrap()).unwrap();
    let mut doubts = estimate.doubts.iter();
    assert!(doubts.any(|doubt| matches!(doubt, Doubt::Divergences { .. })));
}
