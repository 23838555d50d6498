//! Bridge sampling and the tempered path, on draws that are given to them.

use credible::draws::Chain;
use credible::free_energy::{BridgeSampling, Doubt, TemperedPath};
use credible::prelude::*;

use crate::cases::*;

#[test]
fn a_bridge_needs_neither_positions_nor_switched_labels() {
    let case = poisson_mixture("two-rates", 2);
    let fit = case.target.sample(Nuts::default()).unwrap();
    let sorted = fit
        .chains()
        .iter()
        .map(|chain| Chain::from_iter(chain.iter()));
    let draws = Draws::new("sorted", fit.layout().clone(), sorted.collect()).unwrap();
    case.assert_matches(&BridgeSampling::default().run(&case.target, &draws).unwrap());
}

#[test]
fn a_bridge_alone_misses_a_mode_and_its_check_says_so() {
    let case = two_modes(0.5);
    let fit = case
        .target
        .sample(Nuts::default().starts([[10.0]]))
        .unwrap();
    let blind = BridgeSampling::default().run(&case.target, &fit).unwrap();
    assert!((blind.value - case.exact - f64::ln(2.0)).abs() < 0.01);

    let scouts = Smc::default().run(&case.target).unwrap();
    let rough = scouts.free_energy().unwrap();
    let checked = BridgeSampling::default().checked_against(&scouts.draws, &rough);
    let doubts = checked.run(&case.target, &fit).unwrap().doubts;
    assert!(matches!(doubts[..], [Doubt::MissedMass { share }] if (share - 0.5).abs() < 0.1));
}

#[test]
fn a_bridge_refuses_unusable_draws() {
    let model = normal_mean(&[1.0]).target;
    let message = |draws: &Draws| {
        BridgeSampling::default()
            .run(&model, draws)
            .unwrap_err()
            .to_string()
    };
    let sample = |nuts: Nuts| model.sample(nuts).unwrap();
    assert!(message(&sample(Nuts::default().draws(10))).contains("at least"));
    assert!(message(&sample(Nuts::default().inverse_temperature(0.5))).contains("tempered"));
    let stuck = Draws::new(
        "stuck",
        model.layout(),
        vec![Chain::from_iter([[1.0]; 500])],
    );
    assert!(message(&stuck.unwrap()).contains("constant"));
}

#[test]
fn a_malformed_path_is_refused() {
    let rung = |value: f64| vec![vec![value; 20]];
    let message =
        |ladder: &[f64], rungs: &[_]| TemperedPath::new(ladder, rungs).unwrap_err().to_string();
    assert!(message(&[0.1, 1.0], &[rung(0.0), rung(0.0)]).contains("from 0 to 1"));
    assert!(message(&[0.0, 1.0], &[rung(0.0)]).contains("2 temperatures"));
    assert!(message(&[0.0, 1.0], &[rung(0.0), rung(f64::NAN)]).contains("rung 1"));
    assert!(message(&[0.0, 1.0], &[rung(0.0), vec![vec![0.0; 21]]]).contains("differ in length"));
}

#[test]
fn a_constant_likelihood_is_integrated_exactly() {
    let rungs = vec![vec![vec![-3.0; 20]]; 4];
    let path = TemperedPath::new(&[0.0, 0.01, 0.3, 1.0], &rungs).unwrap();
    for estimate in [path.stepping_stone(), path.thermodynamic_integration()] {
        assert!((estimate.value - 3.0).abs() < 1e-12 && estimate.standard_error < 1e-12);
    }
}
