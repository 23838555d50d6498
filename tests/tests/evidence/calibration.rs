//! Whether standard errors are honest, over many seeds. Run with `--ignored --nocapture`.

use credible::free_energy::Method;
use credible::prelude::*;

use crate::cases::*;
use crate::hard_cases::*;

/// How many of `seeds` runs came within two standard errors of the exact value.
fn covered(name: &str, case: &Case, evidence: &Evidence, seeds: u64) -> usize {
    let run = |seed| evidence.clone().seed(seed).run(&case.target).unwrap();
    let estimates: Vec<FreeEnergy> = (1..=seeds).map(run).collect();
    let mean =
        |of: &dyn Fn(&FreeEnergy) -> f64| estimates.iter().map(of).sum::<f64>() / seeds as f64;
    let covered = estimates
        .iter()
        .filter(|e| case.score(e).abs() <= 2.0)
        .count();
    println!(
        "{name}: {covered} of {seeds} covered; bias {:.4}, rms error {:.4}, mean standard error {:.4}",
        mean(&|e| e.value - case.exact),
        mean(&|e| (e.value - case.exact).powi(2)).sqrt(),
        mean(&|e| e.standard_error),
    );
    covered
}

#[test]
#[ignore = "200 estimates"]
fn the_default_covers_the_exact_value() {
    let counts = [("two-rates", 3), ("one-rate", 2)].map(|(data, components)| {
        covered(
            data,
            &poisson_mixture(data, components),
            &Evidence::default(),
            100,
        )
    });
    assert!(counts.iter().all(|&count| count >= 88));
}

#[test]
#[ignore = "50 estimates, most of them tempered"]
fn the_default_covers_where_a_plain_bridge_is_misled() {
    let cases = [
        ("mixture", gaussian_mixture(3, Components::Vectors)),
        ("hidden symmetry", gaussian_mixture(3, Components::Scalars)),
        ("unlike labellings", gaussian_mixture(3, Components::Unlike)),
        ("16 modes", hidden_signs(4, 0)),
        ("hierarchy", hierarchy(300, false)),
    ];
    let counts = cases.map(|(name, case)| covered(name, &case, &Evidence::default(), 10));
    assert!(counts.iter().sum::<usize>() >= 43);
}

#[test]
#[ignore = "120 tempered runs"]
fn the_tempered_methods_cover_the_exact_value() {
    let methods = [
        Method::SteppingStone,
        Method::ThermodynamicIntegration,
        Method::SequentialMonteCarlo,
    ];
    let case = poisson_mixture("two-rates", 2);
    let counts = methods.map(|method| {
        let evidence = Evidence::default().method(method).target_error(0.2);
        covered(&method.to_string(), &case, &evidence, 40)
    });
    assert!(counts.iter().all(|&count| count >= 34));
}
