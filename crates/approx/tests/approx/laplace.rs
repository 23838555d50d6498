//! Laplace's approximation, and the check and correction that all approximations share.

use credible_approx::{ApproxError, Direction, Laplace, Objection, Optimiser};
use credible_core::{LogDensity, Target};
use nalgebra::DMatrix;

use crate::targets::{Trend, curve, funnel, gaussian, log_gamma, noise, two_bumps};

fn flat_directions(target: &impl Target, seed: u64) -> Vec<Direction> {
    match Laplace::default().seed(seed).run(target) {
        Err(ApproxError::NotNegativeDefinite { flat }) => flat,
        other => panic!(
            "seed {seed}: {:?}",
            other.map(|laplace| laplace.gaussian().clone())
        ),
    }
}

fn names(directions: &[Direction]) -> Vec<String> {
    let mut names: Vec<_> = directions.iter().map(Direction::to_string).collect();
    names.sort();
    names
}

/// The largest error of a covariance, in units of the two standard deviations.
fn covariance_error(found: &DMatrix<f64>, exact: &DMatrix<f64>) -> f64 {
    let sd = exact.diagonal().map(f64::sqrt);
    (found - exact)
        .component_div(&(&sd * sd.transpose()))
        .amax()
}

#[test]
fn a_gaussian_is_recovered_exactly_at_any_scale() {
    let factor = DMatrix::from_row_slice(3, 3, &[1e-6, 0.0, 0.0, 3e5, 1e3, 0.0, -2.0, 1.0, 0.01]);
    let target = gaussian(&[5.0, -1e6, 0.0], &factor);
    let laplace = Laplace::default().run(&target).unwrap();
    let exact = &factor * factor.transpose();
    assert!(covariance_error(&laplace.gaussian().covariance(), &exact) < 1e-9);
    assert_eq!(laplace.trust().pareto_k, None);
    assert!(laplace.log_integral().uncorrected.abs() < 1e-9);
    assert!(laplace.log_integral().corrected.unwrap().value.abs() < 1e-7);
    assert!(laplace.draws().verdict().is_clean());
}

#[test]
fn the_hessian_has_eight_digits_on_badly_scaled_regressions() {
    for (first_year, unit) in [(3952.0, 1.0), (1e5, 1.0), (2000.0, 1e9), (2000.0, 1e-9)] {
        let trend = Trend::new(first_year, unit);
        let (_, exact) = trend.exact();
        for seed in 0..5 {
            let laplace = Laplace::default()
                .seed(seed)
                .draws(100)
                .run(&trend.target());
            let error = covariance_error(&laplace.unwrap().gaussian().covariance(), &exact);
            assert!(error < 1e-8, "{first_year} {unit}: {error}");
        }
    }
}

#[test]
fn the_hessian_has_eight_digits_far_from_quadratic() {
    for shape in [0.001, 0.1, 3.0, 1e6] {
        let target = curve(move |x| (shape * x - x.exp(), shape - x.exp()));
        let laplace = Laplace::default().draws(100).run(&target).unwrap();
        let variance = laplace.gaussian().covariance()[(0, 0)];
        assert!((variance * shape - 1.0).abs() < 1e-8, "{shape}: {variance}");
    }
}

#[test]
fn gradient_ascent_leads_to_the_same_gaussian() {
    let ascent = Optimiser::gradient_ascent(0.1).start([0.0]).iterations(100);
    let laplace = Laplace::default()
        .optimiser(ascent)
        .run(&log_gamma())
        .unwrap();
    assert!((laplace.log_integral().uncorrected + 0.027678).abs() < 1e-6);
    assert_eq!(laplace.mode().unwrap().path().len(), 101);
}

#[test]
fn the_correction_removes_the_bias_within_its_stated_error() {
    // The logarithm of Gamma(30, 1) has mean ψ(30), and ln Γ(30) is its log integral.
    let target = curve(|x| (30.0 * x - x.exp(), 30.0 - x.exp()));
    let (mean, log_integral) = (3.384_438_132_685_525, 71.257_038_967_168);
    for seed in 0..10 {
        let laplace = Laplace::default().seed(seed).run(&target).unwrap();
        let corrected = laplace.log_integral().corrected.unwrap();
        assert!((corrected.value - log_integral).abs() < 3.0 * corrected.standard_error);
        let error = (0.033_9 / laplace.trust().effective_size).sqrt();
        assert!((laplace.draws().mean("x").unwrap() - mean).abs() < 3.0 * error);
        assert!((laplace.uncorrected_draws().mean("x").unwrap() - mean).abs() > 4.0 * error);
    }
}

#[test]
fn a_sliver_of_heavy_tail_is_explored_and_corrected() {
    // The left tail is exponential, so the Gaussian's own ratios have a k near the limit.
    let target = curve(|x| (10.0 * x - x.exp(), 10.0 - x.exp()));
    let mut widened = 0;
    for seed in 0..40 {
        let laplace = Laplace::default().seed(seed).run(&target).unwrap();
        let (trust, corrected) = (laplace.trust(), laplace.log_integral().corrected);
        let corrected = corrected.unwrap_or_else(|| panic!("seed {seed}: {trust}"));
        assert!((corrected.value - 362_880_f64.ln()).abs() < 3.0 * corrected.standard_error);
        assert_eq!(
            (laplace.draws().len(), laplace.uncorrected_draws().len()),
            (4000, 4000)
        );
        widened += usize::from(trust.weighted_draws > 4000);
    }
    assert!(widened > 0);
}

#[test]
fn a_broad_faint_mode_is_not_taken_for_a_sliver() {
    // Half the mass is in a slab a hundred times as wide as the spike.
    let spike_and_slab = curve(|x| {
        let (spike, slab) = ((-0.5 * x * x).exp(), 0.01 * (-0.5e-4 * x * x).exp());
        (
            (spike + slab).ln(),
            -x * (spike + 1e-4 * slab) / (spike + slab),
        )
    });
    for seed in 0..40 {
        let laplace = Laplace::default().seed(seed).run(&spike_and_slab).unwrap();
        assert!(
            !laplace.trust().is_reliable(),
            "seed {seed}: {}",
            laplace.trust()
        );
    }
}

#[test]
fn flat_directions_are_named() {
    let sum = LogDensity::with_gradient(2, |x, gradient| {
        gradient.fill(-(x[0] + x[1]));
        -0.5 * (x[0] + x[1]).powi(2)
    });
    // A Poisson regression with a repeated predictor and one that is never used.
    let predictor = noise(1, 200);
    let repeated = LogDensity::with_gradient(4, |x, gradient| {
        let mut total = 0.0;
        for (row, value) in predictor.iter().enumerate() {
            let (count, log_rate) = ((row % 4) as f64, x[0] + (x[1] + 2.0 * x[2]) * value);
            let residual = count - log_rate.exp();
            gradient[0] += residual;
            gradient[1] += residual * value;
            gradient[2] += residual * value * 2.0;
            total += count * log_rate - log_rate.exp();
        }
        total
    });
    let (sum, repeated) = (
        sum.names(["a", "b"]),
        repeated.names(["level", "once", "twice", "idle"]),
    );
    for seed in 0..20 {
        assert_eq!(names(&flat_directions(&sum, seed)), ["(a, b) = (1, -1)"]);
        let expected = ["(once, twice) = (1, -0.5)", "`idle`"];
        assert_eq!(names(&flat_directions(&repeated, seed)), expected);
    }
}

#[test]
fn ridges_plateaus_and_quartic_tops_are_flat() {
    let product = LogDensity::with_gradient(2, |x, gradient| {
        let miss = 2.0 - x[0] * x[1];
        gradient.copy_from_slice(&[miss * x[1], miss * x[0]]);
        -0.5 * miss * miss
    });
    let plateau = curve(|x| (-x.exp(), -x.exp()));
    let quartic = curve(|x| (-x.powi(4), -4.0 * x.powi(3)));
    for target in [product, plateau, quartic] {
        for seed in 0..10 {
            assert_eq!(flat_directions(&target, seed).len(), 1);
        }
    }
}

#[test]
fn a_kink_has_no_gaussian() {
    for power in [1.0, 1.5] {
        let kinked = curve(move |x| {
            let (size, sign) = ((x - 0.3).abs(), (x - 0.3).signum());
            (-size.powf(power), -sign * power * size.powf(power - 1.0))
        });
        for seed in 0..20 {
            let result = Laplace::default().seed(seed).run(&kinked);
            let error = result.map(|fit| fit.gaussian().sd()).unwrap_err();
            assert!(error.to_string().contains("kink"), "{error}");
        }
    }
}

#[test]
fn a_funnel_is_rejected_and_its_draws_say_so() {
    for seed in 0..10 {
        let laplace = Laplace::default().seed(seed).run(&funnel()).unwrap();
        assert!(laplace.trust().objections.contains(&Objection::HeavyTail));
        assert_eq!(laplace.log_integral().corrected, None);
        assert!(!laplace.draws().verdict().passed());
        assert!(laplace.to_string().contains("Do not trust"));
    }
}

#[test]
fn a_second_mode_is_not_passed_over() {
    let laplace = Laplace::default().run(&two_bumps()).unwrap();
    let [Objection::MissedModes { share }] = laplace.trust().objections[..] else {
        panic!("{}", laplace.trust());
    };
    assert!((share - 0.4).abs() < 1e-6);
}

#[test]
fn draws_outside_the_support_get_no_weight() {
    let truncated = curve(|x| (if x > -1.0 { -0.5 * x * x } else { f64::NAN }, -x));
    let laplace = Laplace::default().run(&truncated).unwrap();
    assert!(laplace.draws().iter().all(|draw| draw[0] > -1.0));
    assert!(laplace.starts(4000).iter().all(|start| start[0] > -1.0));
    // ln(√(2π) Φ(1))
    let corrected = laplace.log_integral().corrected.unwrap();
    assert!((corrected.value - 0.746_184_754).abs() < corrected.standard_error);
}

#[test]
fn evidence_needs_a_prior_that_is_known_to_be_proper() {
    let laplace = Laplace::default().run(&log_gamma()).unwrap();
    assert!(matches!(
        laplace.log_evidence(),
        Err(ApproxError::NoEvidence { .. })
    ));
}
