//! Densities that misbehave give an error or a failed verdict, never a panic of ours or a hang.

use std::panic::{AssertUnwindSafe, catch_unwind};

use credible_approx::{Laplace, Optimiser};
use credible_core::LogDensity;

use crate::targets::{curve, methods};

const ODD: [f64; 7] = [
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    f64::MIN,
    1e-320,
    0.0,
];

fn optimisers() -> [Optimiser; 3] {
    [
        Optimiser::default(),
        Optimiser::newton(),
        Optimiser::gradient_ascent(0.1),
    ]
}

#[test]
fn constant_densities_are_never_trusted() {
    for value in ODD {
        for slope in ODD {
            let target = curve(move |_| (value, slope));
            for method in methods(100) {
                let trusted = method
                    .approximate(&target)
                    .is_ok_and(|fit| fit.trust().is_reliable());
                assert!(!trusted, "value {value}, slope {slope}");
            }
            for optimiser in optimisers() {
                let top = optimiser.posterior_mode(&target);
                assert!(top.iter().all(|top| top.value().is_finite()), "{top:?}");
            }
        }
    }
}

#[test]
fn a_density_that_breaks_down_far_out_gives_finite_draws_or_an_error() {
    for (value, slope) in ODD
        .into_iter()
        .flat_map(|value| [(value, 0.0), (-1e3, value)])
    {
        let target = LogDensity::with_gradient(2, move |x, gradient| {
            let (broken, square) = (x[0] > 1.0, x[0] * x[0] + x[1] * x[1]);
            gradient.copy_from_slice(&[if broken { slope } else { -x[0] }, -x[1]]);
            if broken { value } else { -0.5 * square }
        });
        for fit in methods(200)
            .iter()
            .filter_map(|method| method.approximate(&target).ok())
        {
            let context = format!("{value}, {slope}: {fit}");
            assert!(
                fit.draws().iter().flatten().all(|x| x.is_finite()),
                "{context}"
            );
            assert!(
                fit.log_integral()
                    .corrected
                    .is_none_or(|found| found.value.is_finite()),
                "{context}"
            );
        }
    }
}

#[test]
fn a_panic_in_the_closure_reaches_the_caller() {
    // Only the draws of the check go this far, and they may be on another thread.
    let target = curve(|x| match x > 3.0 {
        true => std::panic::panic_any("the user's own"),
        false => (-0.5 * x * x, -x),
    });
    for method in methods(4000) {
        let payload =
            catch_unwind(AssertUnwindSafe(|| method.approximate(&target).is_ok())).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"the user's own"));
    }
}

#[test]
fn results_refuse_questions_that_do_not_fit_them() {
    let fit = Laplace::default()
        .draws(100)
        .run(&curve(|x| (-0.5 * x * x, -x)))
        .unwrap();
    let message = fit
        .gaussian()
        .log_density(&[0.0; 3])
        .unwrap_err()
        .to_string();
    assert!(message.contains("3 coordinates"), "{message}");
    let message = fit
        .mode()
        .unwrap()
        .scalar("absent")
        .unwrap_err()
        .to_string();
    assert!(message.contains("`absent`"), "{message}");
    assert_eq!(
        (fit.starts(0).len(), fit.starts(usize::MAX).len()),
        (0, 100)
    );
}
