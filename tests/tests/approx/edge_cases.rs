//! Small models that approximations often get wrong.

use credible::Error;
use credible::approx::ApproxError;
use credible::prelude::*;

fn model(write: impl FnOnce(&mut ModelBuilder)) -> Model {
    let mut m = Model::builder();
    write(&mut m);
    m.build().unwrap()
}

#[test]
fn the_mode_has_no_jacobian_and_laplace_has_one() {
    let gamma = model(|m| {
        m.param("x", Gamma::new(3.0, 1.0));
    });
    assert!((gamma.posterior_mode().unwrap().scalar("x").unwrap() - 2.0).abs() < 1e-10);
    let fit = gamma.approximate(Laplace::default()).unwrap();
    let gaussian = fit.approximation().gaussian();
    assert!((gaussian.mean()[0] - 3_f64.ln()).abs() < 1e-10);
    assert!((gaussian.covariance()[(0, 0)] - 1.0 / 3.0).abs() < 1e-10);
    assert!((fit.log_evidence().unwrap().uncorrected + 0.027678).abs() < 1e-6);
    assert!(fit.uncorrected().iter().all(|draw| draw[0] > 0.0));
}

#[test]
fn parameters_that_only_their_sum_identifies_are_named() {
    let sum = model(|m| {
        let (a, b) = (m.param("a", Flat::new()), m.param("b", Flat::new()));
        m.observe("y", [0.0], Normal::new(a + b, 1.0));
    });
    let message = sum.approximate(Laplace::default()).unwrap_err().to_string();
    assert!(message.contains("flat along (a, b) = (1, -1)"), "{message}");
}

#[test]
fn the_evidence_keeps_the_binomial_coefficient() {
    let coin = model(|m| {
        let p = m.param("p", Uniform::new(0.0, 1.0));
        m.observe("heads", [2], Binomial::new(10, p));
    });
    let fit = coin.approximate(Laplace::default()).unwrap();
    let evidence = fit.log_evidence().unwrap().corrected.unwrap();
    assert!(
        (evidence.value + 2.397895).abs() < 3.0 * evidence.standard_error,
        "{evidence}"
    );
}

#[test]
fn a_flat_prior_has_draws_but_no_evidence() {
    let flat = model(|m| {
        let mu = m.param("mu", Flat::new());
        m.observe("y", [1.0, 3.0], Normal::new(mu, 1.0));
    });
    let fit = flat.approximate(Laplace::default()).unwrap();
    assert!((fit.mean("mu").unwrap() - 2.0).abs() < 0.01);
    assert!(fit.log_evidence().unwrap_err().to_string().contains("`mu`"));
}

#[test]
fn centred_eight_schools_is_rejected() {
    let schools = model(|m| {
        let mu = m.param("mu", Normal::new(0.0, 5.0));
        let tau = m.param("tau", HalfCauchy::new(5.0));
        let theta = m.params("theta", 8, Normal::new(mu, tau));
        let errors = [15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0];
        m.observe(
            "y",
            [28, 8, -3, 7, -1, 1, 18, 12],
            Normal::new(theta, errors),
        );
    });
    for seed in 0..10 {
        match schools.approximate(Laplace::default().seed(seed)) {
            Err(Error::Approx(ApproxError::Unbounded { coordinate, .. })) => {
                assert_eq!(coordinate, "tau")
            }
            other => panic!("seed {seed}: {:?}", other.map(|fit| fit.to_string())),
        }
    }
    // The others need no mode, and are judged on their fit.
    for fit in [
        schools.approximate(Advi::default()),
        schools.approximate(Pathfinder::default()),
    ] {
        let fit = fit.unwrap();
        assert!(
            !fit.trust().is_reliable() && !fit.verdict().passed(),
            "{fit}"
        );
    }
}
