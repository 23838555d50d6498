//! ADVI and Pathfinder against optima and posteriors that are known.

use credible_approx::{Advi, ApproxError, Objection, Pathfinder};
use credible_core::LogDensity;
use nalgebra::DMatrix;

use crate::targets::{Trend, curve, funnel, gaussian, log_gamma, methods, two_bumps};

#[test]
fn advi_finds_the_best_gaussian_for_a_gaussian() {
    let factor = DMatrix::from_row_slice(2, 2, &[2.0, 0.0, 0.006, 0.008]);
    let target = gaussian(&[100.0, -3.0], &factor);
    let full = Advi::full_rank().run(&target).unwrap();
    assert!((full.gaussian().covariance() - &factor * factor.transpose()).amax() < 1e-8);
    assert!(full.elbo().value.abs() < 1e-6);

    // Independent coordinates get the conditional standard deviations, and lose ln 0.8.
    let independent = Advi::mean_field().run(&target).unwrap();
    let sd = independent.gaussian().sd();
    assert!((sd[0] - 1.6).abs() < 1e-6 && (sd[1] - 0.008).abs() < 1e-8);
    let elbo = independent.elbo();
    assert!((elbo.value - 0.8_f64.ln()).abs() < 4.0 * elbo.standard_error);
}

#[test]
fn advi_finds_the_best_gaussian_for_a_skewed_density() {
    // 3m − exp(m + s²/2) + ln s is highest at s² = 1/3 and m = ln 3 − 1/6.
    for seed in 0..10 {
        let advi = Advi::default().seed(seed).run(&log_gamma()).unwrap();
        let (mean, sd) = (advi.gaussian().mean()[0], advi.gaussian().sd()[0]);
        assert!(
            (mean - (3_f64.ln() - 1.0 / 6.0)).abs() < 0.03 * sd,
            "{mean}"
        );
        assert!((sd * 3_f64.sqrt() - 1.0).abs() < 0.03, "{sd}");
        let (trace, elbo) = (advi.trace(), advi.elbo());
        assert!(trace[trace.len() - 1] > trace[0] && elbo.value < 0.0);
    }
}

#[test]
fn advi_finds_the_best_gaussian_for_a_funnel_far_from_its_mode() {
    // The ELBO is highest where v has mean 0 and variance 1/(1/9 + 9/2).
    for advi in [Advi::full_rank(), Advi::mean_field()] {
        for seed in 0..3 {
            let fit = advi.clone().seed(seed).run(&funnel()).unwrap();
            let (mean, sd) = (fit.gaussian().mean()[0], fit.gaussian().sd()[0]);
            assert!(
                mean.abs() < 0.2 && (sd - 0.4657).abs() < 0.03,
                "{mean} {sd}"
            );
            assert!(!fit.trust().is_reliable(), "{seed}: {}", fit.trust());
        }
    }
}

#[test]
fn mean_field_advi_is_always_rejected_on_a_collinear_regression() {
    let trend = Trend::new(3952.0, 1.0);
    let (mode, covariance) = trend.exact();
    for seed in 0..20 {
        let fit = Advi::mean_field().seed(seed).run(&trend.target()).unwrap();
        assert!((fit.gaussian().mean()[0] - mode[0]).abs() < 0.05 * covariance[(0, 0)].sqrt());
        let named = |objection: &Objection| match objection {
            Objection::TooNarrow { direction, ratio } => {
                *ratio > 10.0 && direction.to_string().starts_with("(intercept, slope")
            }
            _ => false,
        };
        assert!(fit.trust().objections.iter().any(named), "{}", fit.trust());
    }
}

#[test]
fn advi_copes_with_a_kink() {
    // −s√(2/π) + ln s is highest at s = √(π/2).
    let kinked = curve(|x| (-(x - 0.3).abs(), -(x - 0.3).signum()));
    let advi = Advi::default().run(&kinked).unwrap();
    assert!((advi.gaussian().mean()[0] - 0.3).abs() < 0.06);
    assert!((advi.gaussian().sd()[0] - 1.2533).abs() < 0.06);
}

#[test]
fn advi_says_when_there_is_no_best_gaussian() {
    let improper = LogDensity::with_gradient(2, |x, gradient| {
        gradient[0] = -x[0];
        -0.5 * x[0] * x[0]
    });
    let walled = curve(|x| (if x > -1.0 { -0.5 * x * x } else { f64::NAN }, -x));
    for (target, word) in [(improper, "`x[1]`"), (walled, "constraints")] {
        for advi in [Advi::full_rank(), Advi::mean_field()] {
            let error = advi
                .run(&target)
                .map(|fit| fit.gaussian().clone())
                .unwrap_err();
            assert!(error.to_string().contains(word), "{error}");
        }
    }
}

#[test]
fn pathfinder_weighs_two_modes() {
    let paths = Pathfinder::default().run(&two_bumps()).unwrap();
    assert!(paths.trust().is_reliable(), "{}", paths.trust());
    let error = paths.trust().effective_size.sqrt().recip();
    assert!((paths.draws().mean("x").unwrap() - 0.2).abs() < 3.0 * error);
    let corrected = paths.log_integral().corrected.unwrap();
    assert!(corrected.value.abs() < 3.0 * corrected.standard_error);
}

#[test]
fn pathfinder_and_mean_field_advi_work_in_many_dimensions() {
    let dimension = 300;
    let scale = |j: usize| 1.0 + j as f64 / 30.0;
    let target = LogDensity::with_gradient(dimension, |x, gradient| {
        for j in 0..dimension {
            gradient[j] = (3.0 - x[j]) / scale(j).powi(2);
        }
        (0..dimension)
            .map(|j| -0.5 * gradient[j] * (3.0 - x[j]))
            .sum()
    });
    let advi = Advi::mean_field().draws(500).run(&target).unwrap();
    let paths = Pathfinder::default().draws(500).run(&target).unwrap();
    let (advi_sd, path_sd) = (advi.gaussian().sd(), paths.gaussian().sd());
    for (j, sd) in advi_sd.iter().enumerate() {
        assert!((sd / scale(j) - 1.0).abs() < 0.03);
        assert!((advi.gaussian().mean()[j] - 3.0).abs() < 0.03 * scale(j));
        assert!((paths.gaussian().mean()[j] - 3.0).abs() < 0.3 * scale(j));
    }
    assert!(advi.trust().is_reliable());
    // L-BFGS learns the scales only roughly, and the check has to notice.
    let worst = (0..dimension)
        .map(|j| (path_sd[j] / scale(j)).ln().abs())
        .fold(0.0, f64::max);
    assert_eq!(
        paths.trust().is_reliable(),
        worst < 0.2,
        "{worst}: {}",
        paths.trust()
    );
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let trend = Trend::new(-30.0, 1.0);
    for method in methods(1000) {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| method.approximate(&trend.target()).unwrap())
        });
        assert!(one == three);
    }
}

#[test]
fn impossible_requests_are_refused_before_any_work() {
    let untouchable = |dimension| LogDensity::with_gradient(dimension, |_, _| unreachable!());
    for draws in [0, 99, usize::MAX] {
        for method in methods(draws) {
            let error = method.approximate(&untouchable(2)).unwrap_err();
            assert!(matches!(
                error,
                ApproxError::InvalidSetting {
                    setting: "draws",
                    ..
                }
            ));
        }
    }
    for dimension in [0, 1 << 40] {
        for method in methods(4000) {
            let error = method.approximate(&untouchable(dimension)).unwrap_err();
            assert!(matches!(error, ApproxError::Dimension { .. }));
        }
    }
    let target = gaussian(&[0.0], &DMatrix::identity(1, 1));
    assert!(Pathfinder::default().paths(0).run(&target).is_err());
    assert!(Advi::default().tolerance(0.0).run(&target).is_err());
}
