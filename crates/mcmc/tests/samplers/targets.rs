//! Targets whose answers are known, and checks against them.

use credible_core::LogDensity;
use credible_draws::{Draws, diagnostics};

/// Independent normals.
pub(crate) fn normals(dimension: usize, mean: f64, sd: f64) -> LogDensity<'static> {
    LogDensity::with_gradient(dimension, move |x, gradient| {
        let terms = x.iter().zip(gradient).map(|(x, slope)| {
            let z = (x - mean) / sd;
            *slope = -z / sd;
            -0.5 * z * z
        });
        terms.sum()
    })
}

/// Standard normals, each with this correlation to the one before.
pub(crate) fn autoregression(dimension: usize, correlation: f64) -> LogDensity<'static> {
    let precision = 1.0 / (1.0 - correlation * correlation);
    LogDensity::with_gradient(dimension, move |x, gradient| {
        gradient[0] = -x[0];
        let mut log_density = -0.5 * x[0] * x[0];
        for j in 1..dimension {
            let innovation = x[j] - correlation * x[j - 1];
            gradient[j] -= precision * innovation;
            gradient[j - 1] += correlation * precision * innovation;
            log_density -= 0.5 * precision * innovation * innovation;
        }
        log_density
    })
}

/// Two normals in one coordinate, each given as (weight, mean, sd).
pub(crate) fn two_modes(modes: [(f64, f64, f64); 2]) -> LogDensity<'static> {
    LogDensity::with_gradient(1, move |x, gradient| {
        let [a, b] = modes.map(|(weight, mean, sd)| {
            let z = (x[0] - mean) / sd;
            ((weight / sd).ln() - 0.5 * z * z, -z / sd)
        });
        let total = credible_math::log_sum_exp(&[a.0, b.0]);
        gradient[0] = (a.0 - total).exp() * a.1 + (b.0 - total).exp() * b.1;
        total
    })
}

/// A normal whose scale depends on another, so that the first step is too long for its neck.
pub(crate) fn mild_funnel() -> LogDensity<'static> {
    LogDensity::with_gradient(3, |x, gradient| {
        let precision = (-2.0 * x[0]).exp();
        let squares = precision * (x[1] * x[1] + x[2] * x[2]);
        gradient.copy_from_slice(&[squares - 2.0 - x[0], -x[1] * precision, -x[2] * precision]);
        -0.5 * (x[0] * x[0] + squares) - 2.0 * x[0]
    })
}

/// The mean and sd of `name` must be within four Monte Carlo errors of these.
#[track_caller]
pub(crate) fn assert_moments(draws: &Draws, name: &str, mean: f64, sd: f64) {
    let chains = draws.by_chain(name).unwrap();
    let found = [draws.mean(name).unwrap(), draws.sd(name).unwrap()];
    let errors = [
        diagnostics::mcse_mean(&chains),
        diagnostics::mcse_sd(&chains),
    ];
    for ((found, exact), error) in found.into_iter().zip([mean, sd]).zip(errors) {
        let (method, error) = (draws.method(), error.unwrap());
        assert!(error < 0.1 * sd, "{method}: {name} has error {error}");
        assert!(
            (found - exact).abs() < 4.0 * error,
            "{method}: {name} is {found}, not {exact}"
        );
    }
}
