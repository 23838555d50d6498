//! A line through three points. Its posterior is Gaussian, so Laplace's approximation is exact.

use credible::prelude::*;
use serde_json::{Value, json};

use super::Page;
use crate::Outcome;

const X: [f64; 3] = [-2.0, 1.0, 5.0];
const Y: [f64; 3] = [-2.2, -1.0, 1.5];

/// y = w·x, climbed by plain gradient ascent.
pub(super) fn slope(page: &mut Page, seed: u64) -> Outcome<Value> {
    let mut m = Model::builder();
    let w = m.param("w", Normal::new(0.0, 10.0));
    m.observe("y", Y, Normal::new(w * X, 1.0));
    let model = m.build()?;

    let ascent = Optimiser::gradient_ascent(0.01)
        .iterations(100)
        .start([0.0]);
    let fit = model.approximate(Laplace::default().optimiser(ascent).seed(seed))?;
    let gaussian = fit.approximation().gaussian();
    let (mean, sd) = (gaussian.mean()[0], gaussian.sd()[0]);
    let free_energy = -fit.log_evidence()?.uncorrected;

    page.section("A slope from three points");
    page.say(&format!(
        "y = w·x with noise of sd 1, at x = {X:?} and y = {Y:?}, and w ~ N(0, 10). The \
         unnormalised log posterior is the log prior plus the log likelihood:"
    ));
    let log_posterior = |w: f64| {
        let joint = model.log_joint(&[w]);
        joint.map_or(f64::NAN, |joint| joint.prior + joint.likelihood)
    };
    let row = |w: f64| [format!("{w:.2}"), format!("{:.6}", log_posterior(w))];
    page.table(
        ["w", "log posterior"],
        [-0.25, 0.0, 0.25, 0.5, 0.75, 1.0].map(row),
    )?;

    page.say("Gradient ascent climbs it from w = 0, each step 0.01 times the gradient:");
    let mode = fit.approximation().mode().ok_or("Laplace has a mode")?;
    let path: Vec<f64> = mode.path().concat();
    let row = |step: usize| {
        let (w, height) = (path[step], mode.trace()[step]);
        [step.to_string(), format!("{w:.8}"), format!("{height:.6}")]
    };
    page.table(
        ["step", "w", "log posterior"],
        [0, 1, 2, 5, 10, 20, 50, 100].map(row),
    )?;

    page.say(&format!(
        "The top and its curvature give a Gaussian with mean {mean:.8} and sd {sd:.8}. The area \
         under it gives the free energy, {free_energy:.8}. {}",
        fit.trust()
    ));
    let steps = path.iter().copied().zip(mode.trace().iter().copied());
    page.plot(Plot::laplace_slice("w", log_posterior, mean, sd).with_points("ascent", steps));
    page.plot(Plot::optimiser_trace("w", &path));
    let density = |w| gaussian.log_density(&[w]).map_or(f64::NAN, f64::exp);
    page.plot(Plot::histogram(&fit, "w")?.with_curve("the fitted Gaussian", density));
    Ok(json!({"mean": mean, "sd": sd, "free_energy": free_energy, "ascent": path}))
}

/// y = w·x + b, climbed by the default optimiser.
pub(super) fn with_intercept(page: &mut Page, seed: u64) -> Outcome<Value> {
    let grid: Vec<f64> = (-3..=6).map(f64::from).collect();
    let mut m = Model::builder();
    let w = m.param("w", Normal::new(0.0, 10.0));
    let b = m.param("b", Normal::new(0.0, 10.0));
    m.observe("y", Y, Normal::new(w * X + b, 1.0));
    m.derived("line", w * &grid + b);
    let fit = m.build()?.approximate(Laplace::default().seed(seed))?;

    let gaussian = fit.approximation().gaussian();
    let (mean, sd) = (gaussian.mean(), gaussian.sd());
    let correlation = gaussian.covariance()[(0, 1)] / (sd[0] * sd[1]);
    let free_energy = -fit.log_evidence()?.uncorrected;

    page.section("With an intercept");
    page.say("y = w·x + b, with b ~ N(0, 10) too, and the default optimiser:");
    let row = |(j, name): (usize, &str)| {
        [
            name.into(),
            format!("{:.8}", mean[j]),
            format!("{:.8}", sd[j]),
        ]
    };
    page.table(
        ["", "mean", "sd"],
        ["w", "b"].into_iter().enumerate().map(row),
    )?;
    page.say(&format!(
        "Their correlation is {correlation:.4}. The free energy is {free_energy:.8}; of two \
         models, the data favour the one whose free energy is lower."
    ));
    let band = Plot::regression_band(&grid, fit.vectors("line")?)?;
    page.plot(
        band.with_points("data", X.into_iter().zip(Y))
            .with_axis_labels("x", "y"),
    );
    page.plot(Plot::pairs(&fit, &["w", "b"])?);
    Ok(json!({"mean": mean, "sd": sd, "correlation": correlation, "free_energy": free_energy}))
}
