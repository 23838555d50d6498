//! Maxima that are known, and the ways of having none.

use credible_approx::{ApproxError, Optimiser};
use credible_core::{LogDensity, TargetError};
use nalgebra::DMatrix;

use crate::targets::{Trend, curve, funnel, gaussian, log_gamma, noise, two_bumps};

fn both() -> [Optimiser; 2] {
    [Optimiser::default(), Optimiser::newton()]
}

#[test]
fn the_rosenbrock_valley_is_followed_to_its_end() {
    let valley = LogDensity::with_gradient(2, |x, gradient| {
        let across = x[1] - x[0] * x[0];
        gradient[0] = 400.0 * across * x[0] + 2.0 * (1.0 - x[0]);
        gradient[1] = -200.0 * across;
        -100.0 * across * across - (1.0 - x[0]).powi(2)
    });
    for optimiser in both() {
        let top = optimiser
            .start([-1.2, 1.0])
            .posterior_mode(&valley)
            .unwrap();
        assert!(
            top.position().iter().all(|x| (x - 1.0).abs() < 1e-9),
            "{top}"
        );
        assert!(top.trace().windows(2).all(|pair| pair[1] > pair[0] - 1e-10));
    }
}

#[test]
fn bad_scaling_does_not_end_the_climb_early() {
    for (first_year, unit) in [(3952.0, 1.0), (1e6, 1.0), (2000.0, 1e9), (2000.0, 1e-9)] {
        let trend = Trend::new(first_year, unit);
        let (mode, covariance) = trend.exact();
        for seed in 0..10 {
            let found = Optimiser::default()
                .seed(seed)
                .posterior_mode(&trend.target());
            let found = found.unwrap_or_else(|error| panic!("{first_year} {unit}: {error}"));
            for j in 0..3 {
                let error = (found.position()[j] - mode[j]) / covariance[(j, j)].sqrt();
                assert!(error.abs() < 1e-7, "{first_year} {unit}: {error}");
            }
            assert!(found.boundary().is_empty());
        }
    }
}

#[test]
fn the_tip_of_a_funnel_is_a_maximum() {
    for seed in 0..10 {
        let tip = Optimiser::default()
            .seed(seed)
            .posterior_mode(&funnel())
            .unwrap();
        assert!((tip.position()[0] + 40.5).abs() < 1e-6, "{tip}");
    }
}

#[test]
fn lbfgs_alone_copes_with_many_scales() {
    let scale = |j: usize| 10_f64.powf(j as f64 / 250.0 - 2.0);
    let target = LogDensity::with_gradient(1000, |x, gradient| {
        let mut total = 0.0;
        for j in 0..1000 {
            gradient[j] = (1.0 - x[j]) / scale(j).powi(2);
            total -= 0.5 * gradient[j] * (1.0 - x[j]);
        }
        total
    });
    let top = Optimiser::default()
        .starts(1)
        .posterior_mode(&target)
        .unwrap();
    assert!(top.value() > -1e-7, "{}", top.value());
}

#[test]
fn many_starts_find_the_higher_peak() {
    let top = Optimiser::default().posterior_mode(&two_bumps()).unwrap();
    assert!((top.position()[0] - 1.0).abs() < 1e-9);
    let ends = top.start_values();
    assert!((ends[0] - ends[7] - 1.5_f64.ln()).abs() < 1e-8, "{ends:?}");
}

#[test]
fn a_start_in_a_trough_leaves_it() {
    let well = curve(|x| (-(x * x - 1.0).powi(2), -4.0 * x * (x * x - 1.0)));
    for optimiser in both() {
        let top = optimiser.start([0.0]).posterior_mode(&well).unwrap();
        assert!((top.position()[0].abs() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn maximum_likelihood_leaves_the_prior_out() {
    let target = gaussian(&[2.0], &DMatrix::identity(1, 1)).prior_with_gradient(|x, gradient| {
        gradient[0] = -x[0];
        -0.5 * x[0] * x[0]
    });
    let optimiser = Optimiser::default();
    assert!((optimiser.maximum_likelihood(&target).unwrap().values()[0] - 2.0).abs() < 1e-12);
    assert!((optimiser.posterior_mode(&target).unwrap().values()[0] - 1.0).abs() < 1e-12);
}

#[test]
fn a_maximum_on_the_boundary_is_attained_and_named() {
    let only_zeros = curve(|x| (-5.0 * x.exp(), -5.0 * x.exp())).names(["log_rate"]);
    for optimiser in both() {
        let top = optimiser.maximum_likelihood(&only_zeros).unwrap();
        assert!(top.value() > -1e-9);
        assert_eq!(top.boundary(), ["log_rate"]);
    }
}

#[test]
fn a_plateau_below_the_maximum_is_left() {
    let target = curve(|x| (-(x.exp() - 1.0).powi(2), -2.0 * (x.exp() - 1.0) * x.exp()));
    let top = Optimiser::default()
        .start([-80.0])
        .posterior_mode(&target)
        .unwrap();
    assert!(
        top.position()[0].abs() < 1e-9 && top.boundary().is_empty(),
        "{top}"
    );
}

#[test]
fn unbounded_objectives_say_so() {
    let one_reading = LogDensity::with_gradient(2, |x, gradient| {
        let score = (1.7 - x[0]) * (-x[1]).exp();
        gradient[0] = score * (-x[1]).exp();
        gradient[1] = score * score - 1.0;
        -0.5 * score * score - x[1]
    });
    let targets = [
        curve(|x| (x, 1.0)).names(["runaway"]),
        curve(|x| (x * x, 2.0 * x)).names(["runaway"]),
        curve(|x| (x.ln(), x.recip())).names(["runaway"]),
        curve(|x| (-0.5 * x.exp().ln() - x.exp(), -0.5 - x.exp())).names(["runaway"]),
        one_reading.names(["mean", "runaway"]),
    ];
    for (k, target) in targets.iter().enumerate() {
        for (seed, optimiser) in (0..10).zip(both().iter().cycle()) {
            match optimiser.clone().seed(seed).maximum_likelihood(target) {
                Err(ApproxError::Unbounded { coordinate, .. }) => assert_eq!(coordinate, "runaway"),
                other => panic!("target {k}, seed {seed}: {other:?}"),
            }
        }
    }
}

#[test]
fn gradient_ascent_follows_its_recurrence() {
    let target = gaussian(&[1.0], &DMatrix::identity(1, 1));
    let ascent = |step, count| {
        let optimiser = Optimiser::gradient_ascent(step).iterations(count);
        optimiser.start([0.0]).posterior_mode(&target)
    };
    let top = ascent(0.3, 100).unwrap();
    assert_eq!((top.path().len(), top.trace().len()), (101, 101));
    for (k, position) in top.path().iter().enumerate() {
        assert!((position[0] - (1.0 - 0.7_f64.powi(k as i32))).abs() < 1e-14);
    }
    for step in [2.1, 1e6] {
        assert!(matches!(
            ascent(step, 100),
            Err(ApproxError::Diverged { .. })
        ));
    }
    let Err(ApproxError::NotConverged { reached, .. }) = ascent(0.01, 10) else {
        panic!("ten small steps cannot arrive");
    };
    assert_eq!(reached.path().len(), 11);
}

#[test]
fn failures_to_converge_say_why() {
    let trend = Trend::new(2000.0, 1.0);
    let hurried = Optimiser::default()
        .iterations(3)
        .posterior_mode(&trend.target());
    assert!(
        matches!(hurried, Err(ApproxError::NotConverged { .. })),
        "{hurried:?}"
    );

    let wrong = curve(|x| (-x * x, 1.0 - x));
    let walled = curve(|x| (if x < 1.0 { x } else { f64::NEG_INFINITY }, 1.0));
    for target in [wrong, walled] {
        let result = Optimiser::default().start([0.3]).posterior_mode(&target);
        assert!(
            matches!(result, Err(ApproxError::Stalled { .. })),
            "{result:?}"
        );
    }
}

#[test]
fn a_maximum_at_a_kink_is_found() {
    let mut readings = noise(2, 9);
    readings.sort_by(f64::total_cmp);
    let median = readings[4];
    let kinked = curve(move |x| {
        let gaps = || readings.iter().map(|reading| reading - x);
        (
            -gaps().map(f64::abs).sum::<f64>(),
            gaps().map(f64::signum).sum(),
        )
    });
    let top = Optimiser::default().maximum_likelihood(&kinked).unwrap();
    assert!((top.position()[0] - median).abs() < 1e-6);
}

#[test]
fn bad_settings_are_refused() {
    let refusal = |optimiser: Optimiser| optimiser.posterior_mode(&log_gamma()).unwrap_err();
    let default = Optimiser::default;
    for (optimiser, word) in [
        (default().starts(0), "`starts`"),
        (default().starts(usize::MAX), "`starts`"),
        (default().iterations(0), "`iterations`"),
        (default().tolerance(f64::NAN), "`tolerance`"),
        (default().start([0.0, 1.0]), "2 coordinates"),
        (default().start([f64::NAN]), "`x[0]` is NaN"),
        (default().start([1e4]), "not finite"),
        (Optimiser::gradient_ascent(-1.0), "`step_size`"),
    ] {
        let message = refusal(optimiser).to_string();
        assert!(message.contains(word), "{message}");
    }
    let no_gradient = default().posterior_mode(&LogDensity::new(1, |x| -x[0] * x[0]));
    assert_eq!(no_gradient, Err(TargetError::NoGradient.into()));
}

#[test]
fn a_target_without_coordinates_is_its_own_maximum() {
    let constant = LogDensity::with_gradient(0, |_, _| -2.5);
    assert_eq!(
        Optimiser::default()
            .maximum_likelihood(&constant)
            .unwrap()
            .value(),
        -2.5
    );
}
