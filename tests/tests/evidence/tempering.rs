//! Parallel tempering.

use std::sync::Arc;

use credible::prelude::*;

use crate::cases::*;

#[test]
fn modes_twenty_deviations_apart_get_their_weights() {
    let case = two_modes(0.3);
    let run = Tempering::default().run(&case.target).unwrap();
    let left = run.draws.iter().filter(|draw| draw[0] < 0.0).count();
    let weight = left as f64 / run.draws.len() as f64;
    println!("{weight}; {}", run.ladder);
    assert!((weight - 0.3).abs() < 0.03);
    assert!(run.draws.verdict().passed());
    case.assert_matches(&run.ladder.free_energy().unwrap());
}

#[test]
fn every_rung_samples_its_own_distribution() {
    let case = many_means(1);
    let ladder = Tempering::default()
        .rungs(11)
        .run(&case.target)
        .unwrap()
        .ladder;
    assert_eq!(ladder.inverse_temperatures.len(), 11);
    for (beta, chains) in ladder
        .inverse_temperatures
        .iter()
        .zip(&ladder.log_likelihoods)
    {
        let exact = log_normal(0.0, 1.0) - 0.5 / (beta + 0.01);
        let mean = credible::draws::moments::mean(&chains.concat());
        let error = credible::draws::diagnostics::mcse_mean(chains).unwrap();
        assert!((mean - exact).abs() < 4.0 * error, "β = {beta}");
    }
}

#[test]
fn the_ladder_evens_out_its_swaps_and_carries_what_theory_allows() {
    let case = many_means(20);
    let ladder = Tempering::default()
        .draws(500)
        .thinning(1)
        .run(&case.target)
        .unwrap()
        .ladder;
    println!("{ladder}");
    let rates = DVector::from_column_slice(&ladder.swap_rates);
    assert!(
        rates.min() > 0.5 && rates.max() - rates.min() < 0.25,
        "{rates}"
    );
    let most = 4000.0 / (2.0 + 2.0 * ladder.barrier());
    assert!((0.25..1.0).contains(&(ladder.total_round_trips() as f64 / most)));
    case.assert_matches(&ladder.free_energy().unwrap());
}

#[test]
fn a_mixture_needs_no_correction_for_its_labels() {
    let case = poisson_mixture("two-rates", 3);
    let run = Tempering::default()
        .draws(500)
        .thinning(1)
        .run(&case.target);
    case.assert_matches(&run.unwrap().ladder.free_energy().unwrap());
}

#[test]
fn part_of_the_prior_may_have_no_likelihood() {
    let case = upper_limit();
    let run = Tempering::default().run(&case.target).unwrap();
    case.assert_matches(&run.ladder.free_energy().unwrap());
}

#[test]
fn a_ladder_that_nothing_crosses_fails() {
    let tempering = Tempering::default().rungs(2).draws(200);
    let run = tempering.run(&many_means(10).target).unwrap();
    assert!(!run.draws.verdict().passed());
    assert!(!run.ladder.free_energy().unwrap().is_reliable());
}

#[test]
fn mistakes_are_named() {
    let model = normal_mean(&[1.0]).target;
    let message = |tempering: Tempering, model| tempering.run(model).unwrap_err().to_string();
    assert!(message(Tempering::default().rungs(1), &model).contains("`rungs`"));
    assert!(message(Tempering::default().draws(usize::MAX), &model).contains("limit"));
    assert!(message(Tempering::default().budget(10), &model).contains("`budget`"));
    assert!(message(Tempering::default(), &flat_mean()).contains("`mu`"));
}

#[test]
fn a_run_can_be_cancelled_or_skip_its_warm_up() {
    let model = normal_mean(&[1.0]).target;
    let cancelled = Tempering::default()
        .observer(Arc::new(Impatient))
        .run(&model);
    assert!(!cancelled.unwrap().draws.is_complete());
    let cold = Tempering::default().warmup(0).draws(20).run(&model);
    assert_eq!(cold.unwrap().draws.len(), 160);
}

#[test]
fn threads_do_not_change_the_draws() {
    let (model, tempering) = (
        two_modes(0.3).target,
        Tempering::default().chains(3).draws(50),
    );
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || tempering.run(&model).unwrap()));
    assert_eq!(one, three);
}
