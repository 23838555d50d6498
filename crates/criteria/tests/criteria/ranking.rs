use credible_criteria::free_energy::{FreeEnergy, Method};
use credible_criteria::{Basis, Candidate, Classical, CriteriaError, Ranking, waic_and_loo};

use crate::{NormalMean, assert_near, reference_table};

fn candidate(name: &str, table: &str, shift: f64, free_energy: f64) -> Candidate {
    let (waic, loo) = waic_and_loo(&reference_table(table, shift)).unwrap();
    let mut candidate = Candidate::new(name);
    (candidate.waic, candidate.loo) = (Some(waic), Some(loo));
    candidate.free_energy = Some(FreeEnergy::new(free_energy, 0.02, Method::BridgeSampling));
    candidate
}

#[test]
fn a_lead_within_its_error_is_too_close_to_call() {
    let mut second = candidate("b", "rival", 0.0, 50.0);
    second.classical = Some(Classical::new(-45.0, 3, 30).unwrap().singular(true));
    let ranking = Ranking::new([candidate("a", "well-behaved", 0.0, 53.0), second]).unwrap();
    let (prediction, evidence) = (ranking.prediction().unwrap(), ranking.evidence().unwrap());
    assert_eq!(
        (prediction.basis(), prediction.winner()),
        (Basis::Loo, None)
    );
    assert_eq!(evidence.winner(), Some("b"));
    assert_near(
        evidence.standings()[1].weight,
        1.0 / (1.0 + 3_f64.exp()),
        1e-12,
    );
    let text = ranking.to_string();
    for phrase in [
        "Too close to call between `a` and `b`",
        "`b`, by free energy",
        "* Not valid",
    ] {
        assert!(text.contains(phrase), "{text}");
    }
}

#[test]
fn failed_fits_and_unreliable_criteria_are_not_ranked() {
    let mut failed = candidate("failed", "well-behaved", 5.0, 1.0);
    failed.failure = Some("The chains disagree.".into());
    let ranking = Ranking::new([
        failed,
        candidate("outlier", "outlier", 5.0, 90.0),
        candidate("good", "well-behaved", 0.0, 50.0),
        candidate("bad", "well-behaved", -1.0, 50.5),
    ])
    .unwrap();
    let (prediction, evidence) = (ranking.prediction().unwrap(), ranking.evidence().unwrap());
    assert_eq!(prediction.winner(), Some("good"));
    assert_eq!(prediction.unranked(), ["failed", "outlier"]);
    assert_eq!((evidence.winner(), evidence.unranked().len()), (None, 1));
    println!("{ranking}");
    assert!(ranking.to_string().contains("The chains disagree."));
}

#[test]
fn mismatched_models_are_refused() {
    let good = candidate("a", "rival", 0.0, 1.0);
    let mut short = Candidate::new("b");
    let table = NormalMean::given(&[0.0], 1.0).table(&[0.0], 1);
    short.waic = credible_criteria::waic(&table).ok();
    let refusal = Ranking::new([good.clone(), short]);
    assert!(matches!(
        refusal,
        Err(CriteriaError::DifferentObservations { .. })
    ));
    assert!(Ranking::new([good.clone(), good]).is_err() && Ranking::new([]).is_err());
}
