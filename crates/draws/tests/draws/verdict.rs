use credible_draws::{Cause, Draws, Statistic};

use crate::{autoregression, chain_of, draws_of, four_chains, scalar_draws};

fn fails_with(draws: &Draws, cause: Cause) {
    let verdict = draws.verdict();
    assert!(verdict.failures().any(|f| f.cause == cause), "{verdict}");
    assert_eq!(&verdict, draws.summary().verdict());
}

fn recording(statistic: Statistic, values: &[f64]) -> Draws {
    let mut chain = chain_of(&autoregression(9, 0.0, values.len()));
    values
        .iter()
        .for_each(|&value| chain.record(statistic, value));
    scalar_draws(vec![chain])
}

#[test]
fn good_chains_are_clean() {
    assert!(draws_of(&four_chains(0.3, 1000)).verdict().is_clean());
}

#[test]
fn the_ways_of_not_mixing_are_told_apart() {
    let mut modes = four_chains(0.3, 1000);
    modes[0].iter_mut().for_each(|x| *x += 10.0);
    fails_with(&draws_of(&modes), Cause::SeparateModes);
    fails_with(&draws_of(&four_chains(0.99999, 1000)), Cause::Drift);
    fails_with(&draws_of(&four_chains(0.97, 1000)), Cause::LowEffectiveSize);
    modes[0].fill(1.0);
    fails_with(&draws_of(&modes), Cause::Stuck);
}

#[test]
fn hamiltonian_statistics_are_judged() {
    let flags = |every: usize| {
        (0..2000)
            .map(|i| f64::from(i % every == 0))
            .collect::<Vec<_>>()
    };
    fails_with(
        &recording(Statistic::Divergent, &flags(50)),
        Cause::Divergences,
    );
    let rare = recording(Statistic::Divergent, &flags(2000)).verdict();
    assert!(rare.passed() && rare.has(Cause::Divergences));
    let deep = recording(Statistic::HitMaximumDepth, &flags(2)).verdict();
    assert!(deep.passed() && deep.has(Cause::TreeDepth));
    let slow = autoregression(1, 0.9999, 2000);
    fails_with(
        &recording(Statistic::Energy, &slow),
        Cause::LowEnergyFraction,
    );
    assert!(!recording(Statistic::LogDensity, &slow).verdict().passed());
}

#[test]
fn a_cauchy_has_heavy_tails() {
    let ratios = |seed| {
        let noise = autoregression(seed, 0.0, 2000);
        noise.chunks(2).map(|pair| pair[0] / pair[1]).collect()
    };
    let verdict = draws_of(&[1, 2, 3, 4].map(ratios)).verdict();
    assert!(
        verdict.passed() && verdict.has(Cause::HeavyTails),
        "{verdict}"
    );
}

#[test]
fn a_cancelled_run_keeps_its_draws_and_says_so() {
    let chains = [10, 7, 3].map(|length| autoregression(length as u64, 0.0, length));
    let draws = draws_of(&chains).with_complete(false);
    assert_eq!(draws.len(), 20);
    assert!(draws.verdict().has(Cause::Incomplete));
    fails_with(&draws, Cause::TooFewDraws);
}
