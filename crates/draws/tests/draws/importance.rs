use credible_draws::importance::Weights;

use crate::autoregression;

/// The log ratios of N(0, sd) to N(0, 1), whose tail has the shape 1 − 1/sd².
fn widening(sd: f64) -> Vec<f64> {
    let ratio = |x: f64| 0.5 * x * x * (1.0 - sd.powi(-2)) - sd.ln();
    autoregression(1, 0.0, 20_000)
        .into_iter()
        .map(ratio)
        .collect()
}

#[test]
fn a_close_proposal_is_trusted_and_a_narrow_one_is_not() {
    let close = Weights::smooth(&widening(1.1)).unwrap();
    assert!(close.is_reliable());
    assert!(close.log_mean_ratio().abs() < 4.0 * close.log_mean_ratio_error());
    assert!(!Weights::smooth(&widening(10.0)).unwrap().is_reliable());
}

#[test]
fn equal_ratios_have_no_tail() {
    let weights = Weights::smooth(&[-3.0; 100]).unwrap();
    assert_eq!(weights.pareto_k(), None);
    assert!((weights.effective_size() - 100.0).abs() < 1e-9);
    assert_eq!(weights.log_mean_ratio(), -3.0);
}

#[test]
fn one_dominant_ratio_is_not_trusted() {
    let mut ratios = vec![-5000.0; 1000];
    ratios[3] = 0.0;
    assert!(!Weights::smooth(&ratios).unwrap().is_reliable());
}

#[test]
fn unusable_ratios_are_refused() {
    for ratios in [
        &[][..],
        &[0.0, f64::NAN],
        &[f64::INFINITY],
        &[-f64::INFINITY],
    ] {
        assert!(Weights::smooth(ratios).is_err());
    }
}

#[test]
fn resampling_follows_the_weights() {
    let weights = Weights::smooth(&[0.0, 0.25, 0.0, 0.75, 0.0].map(f64::ln)).unwrap();
    let chosen = weights.resample(100, &mut credible_core::stream(1));
    let count = |position| chosen.iter().filter(|&&c| c == position).count();
    assert_eq!([count(1), count(3)], [25, 75]);
}
