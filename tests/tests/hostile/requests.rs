//! Particular requests: empty, foreign, enormous or very long.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, panic_any};

use credible::draws::Chain;
use credible::prelude::*;

use crate::model;
use crate::usage::explained;

#[track_caller]
fn assert_refused<T>(result: Result<T, impl Display>, expected: &str) {
    let message = result.err().expect("it must be refused").to_string();
    assert!(message.contains(expected), "{message}");
}

fn mean_of(y: &[f64]) -> Model {
    let write = |m: &mut ModelBuilder| {
        let mu = m.param("mu", Normal::standard());
        m.observe("y", y, Normal::new(mu, 1.0));
    };
    model(write).unwrap()
}

#[test]
fn no_rows_give_the_prior_and_one_row_its_posterior() {
    for (y, mean, variance) in [(&[][..], 0.0, 1.0), (&[3.0], 1.5, 0.5)] {
        let model = mean_of(y);
        let fit = model.approximate(Laplace::default()).unwrap();
        let gaussian = fit.approximation().gaussian();
        assert!((gaussian.mean()[0] - mean).abs() < 1e-9);
        assert!((gaussian.covariance()[(0, 0)] - variance).abs() < 1e-9);
        assert_refused(Criteria::default().wbic(&model), "observation");
        if let Some(comparison) = explained(compare([("one", &model), ("other", &model)])) {
            assert!(comparison.to_string().contains("other"));
        }
    }
}

#[test]
fn counts_of_zero_and_beyond_memory_are_refused_by_name() {
    let model = mean_of(&[1.0, 2.0, 4.0]);
    for count in [0, 1 << 40, usize::MAX] {
        assert_refused(model.sample(Nuts::default().draws(count)), "draws");
        assert_refused(model.sample(Nuts::default().chains(count)), "chains");
        assert_refused(model.sample(Hmc::default().draws(count)), "draws");
        assert_refused(model.sample(Metropolis::default().draws(count)), "draws");
        assert_refused(model.sample(Tempering::default().draws(count)), "draws");
        assert_refused(model.sample(Smc::default().particles(count)), "particles");
        assert_refused(model.approximate(Advi::default().draws(count)), "draws");
        assert_refused(
            model.approximate(Pathfinder::default().paths(count)),
            "paths",
        );
    }
    assert_refused(model.sample_prior(usize::MAX, 1), "limit");
    assert_refused(model.without_observations(&[3]), "no observation 3");
    assert_refused(compare(Vec::<(&str, &Model)>::new()), "model");
    assert_refused(compare([("same", &model), ("same", &model)]), "same");
}

#[test]
fn arrays_beyond_memory_are_refused_before_they_are_made() {
    let large = |write: fn(&mut ModelBuilder, Expr) -> Expr| {
        model(|m| {
            let x = m.params("x", 100_000, Normal::standard());
            let array = write(m, x);
            m.derived("array", array);
        })
    };
    assert_refused(large(|_, x| x.diagonal_matrix()), "limit");
    assert_refused(
        large(|m, _| m.param("m", Lkj::new(1000, 1.0))),
        "limit of 256",
    );
    assert_refused(
        large(|_, x| {
            x.broadcast(Shape::Matrix {
                rows: x.len(),
                columns: 10_000,
            })
        }),
        "limit",
    );
    assert_refused(
        large(|_, x| x.transpose().transpose().dot(x.transpose())),
        "limit",
    );
    assert_refused(
        large(|m, _| m.matrix("m", 1 << 32, 1 << 32, Normal::standard())),
        "limit",
    );
    assert_refused(
        large(|m, _| m.param("m", Lkj::new(100_000, 1.0))),
        "1 to 10,000",
    );
}

#[test]
fn a_fit_without_draws_refuses_what_needs_them() {
    let model = mean_of(&[1.0, 2.0, 4.0]);
    let none = Draws::new("nothing", model.layout(), vec![Chain::new()]).unwrap();
    let fit = Fit::new(model.clone(), none).unwrap();
    assert!(!fit.verdict().passed());
    assert_refused(fit.mean("mu"), "draws");
    assert_refused(fit.waic(), "draws");
    assert_refused(fit.loo(), "draws");
    assert_refused(fit.predictive_density(&model, 1), "draws");
    assert_refused(fit.check("y", |y| y[0], 1), "draws");
    assert!(fit.predict(1).unwrap().is_empty());
    assert!(fit.report("Nothing").to_string().contains("Nothing"));
}

#[test]
fn expressions_of_other_models_are_refused_wherever_they_stand() {
    let uses: [fn(&mut ModelBuilder, Expr); 7] = [
        |m, x| _ = m.derived("here", x),
        |m, x| _ = m.param("here", Normal::new(x, 1.0)),
        |m, x| _ = m.param("here", Normal::standard().truncated_below(x)),
        |m, x| m.prior_term("here", x),
        |m, x| _ = m.observe("here", [1.0], Normal::new(x, 1.0)),
        |m, x| _ = m.observe("here", None::<f64>, Normal::new(x, 1.0)),
        |m, x| _ = m.observe_custom("here", 1.0, x),
    ];
    let theirs = || Model::builder().param("theirs", Normal::standard());
    for misuse in uses {
        let with = |foreign: Expr| {
            let write = |m: &mut ModelBuilder| {
                m.param("ours", Normal::standard());
                misuse(m, foreign);
            };
            assert_refused(
                model(write),
                "`here`: the expression comes from another model",
            );
        };
        with(theirs());
        with(std::thread::spawn(theirs).join().unwrap());
        let mut unfinished = Model::builder();
        with(unfinished.param("theirs", Normal::standard()));
    }
}

#[test]
fn draws_of_other_models_are_refused() {
    let fit = mean_of(&[1.0]).approximate(Laplace::default()).unwrap();
    let other = model(|m| _ = m.params("mu", 2, Normal::standard())).unwrap();
    assert_refused(
        Fit::new(other.clone(), fit.draws().clone()),
        "not of this model",
    );
    let renamed = model(|m| _ = m.param("nu", Normal::standard())).unwrap();
    assert_refused(fit.predict_new(&renamed, 1), "`nu`");
    assert_refused(other.log_joint(&[0.0]), "1 values");
}

#[test]
fn a_panic_in_a_closure_reaches_the_caller_and_spoils_nothing() {
    fn fail<T>() -> T {
        panic_any("the user's own")
    }
    let fit = mean_of(&[1.0]).approximate(Laplace::default()).unwrap();
    let density = LogDensity::with_gradient(1, |x, gradient| {
        gradient[0] = -x[0];
        if x[0] > 2.5 {
            fail()
        } else {
            -0.5 * x[0] * x[0]
        }
    });
    let attempts: [&dyn Fn() -> bool; 5] = [
        &|| {
            model(|m| _ = m.derived("x", Expr::stack([0, 1].into_iter().map(|_| fail::<f64>()))))
                .is_ok()
        },
        &|| fit.check("y", |_| fail(), 1).is_ok(),
        &|| Nuts::default().run(&density).is_ok(),
        &|| Nuts::default().chains(32).run(&density).is_ok(),
        &|| Metropolis::default().run(&density).is_ok(),
    ];
    for attempt in attempts {
        let payload = catch_unwind(AssertUnwindSafe(attempt)).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"the user's own"));
        let mode = mean_of(&[3.0]).posterior_mode().unwrap();
        assert!((mode.scalar("mu").unwrap() - 1.5).abs() < 1e-9);
    }
}

fn assert_a_loop_works(steps: i32) {
    let model = model(|m| {
        let rate = m.param("rate", Normal::standard());
        let mut level = Expr::from(1.0);
        for _ in 0..steps {
            level += level * rate / steps;
        }
        m.observe("y", [2.0], Normal::new(level, 1.0));
    })
    .unwrap();
    let level = (1.0 + 0.5 / f64::from(steps)).powi(steps);
    let expected = Normal::new(level, 1.0).log_density(2.0);
    assert!((model.log_joint(&[0.5]).unwrap().likelihood - expected).abs() < 1e-9);
    assert!(check_gradient(&model, &[0.5]).unwrap().passed());
}

/// Any recursion over the steps would overflow a test thread's stack.
#[test]
fn a_long_loop_builds_and_has_a_gradient() {
    assert_a_loop_works(50_000);
}

#[test]
#[ignore = "takes 3 GB of memory"]
fn a_loop_of_a_million_steps_builds_and_has_a_gradient() {
    assert_a_loop_works(1_000_000);
}
