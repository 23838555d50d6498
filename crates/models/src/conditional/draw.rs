//! The draws that several samplers share.

use credible_core::Stream;
use credible_distributions::{log_dirichlet_draw, log_gamma_draw};
use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};

#[inline]
pub(super) fn standard_normal(stream: &mut Stream) -> f64 {
    stream.sample(StandardNormal)
}

/// A normal draw with this `precision`, and with mean `pull / precision`.
#[inline]
pub(super) fn normal(precision: f64, pull: f64, stream: &mut Stream) -> f64 {
    (pull + standard_normal(stream) * precision.sqrt()) / precision
}

/// A gamma draw of rate one.
#[inline]
pub(super) fn gamma(shape: f64, stream: &mut Stream) -> f64 {
    log_gamma_draw(shape, stream).exp()
}

/// The logarithms of a Dirichlet draw.
pub(super) fn log_dirichlet(shapes: impl Iterator<Item = f64>, stream: &mut Stream) -> Vec<f64> {
    let shapes: Vec<f64> = shapes.collect();
    let mut logs = shapes.clone();
    log_dirichlet_draw(&shapes, stream, &mut logs);
    logs
}

/// Redraws the standard deviation `sd` of `count` centred normal values whose squares sum to
/// `squares`, under a half-Cauchy prior of `scale`.
///
/// That prior is an inverse gamma on the variance whose own scale is gamma distributed (Huang and
/// Wand 2013), so both have conditionals.
pub(super) fn redraw_sd(sd: f64, scale: f64, count: f64, squares: f64, stream: &mut Stream) -> f64 {
    let latent = stream.sample::<f64, _>(Exp1) / (scale.powi(-2) + sd.powi(-2));
    ((latent + 0.5 * squares) / gamma(0.5 * (count + 1.0), stream)).sqrt()
}

/// A start for a standard deviation, within a factor of e² of its prior's `scale`.
pub(super) fn dispersed_sd(scale: f64, stream: &mut Stream) -> f64 {
    scale * stream.random_range(-2.0..2.0_f64).exp()
}

/// Writes `source` into a draw's `values`.
pub(super) fn fill(values: &mut [f64], source: impl Iterator<Item = f64>) {
    for (slot, value) in values.iter_mut().zip(source) {
        *slot = value;
    }
}
