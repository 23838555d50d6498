//! The standard normal CDF and its inverse, at any depth in the tail.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use credible_math::{Differentiable, HALF_LN_TWO_PI, Real};

use crate::Tail;

/// Below here the asymptotic series is exact to a double.
const FAR_TAIL: f64 = -20.0;

/// Φ(z) / φ(z) in the far tail (Abramowitz and Stegun 1964, 26.2.12).
fn mills_ratio(z: f64) -> f64 {
    let series = (1..=10).rev().fold(1.0, |sum, order| {
        1.0 - sum * f64::from(2 * order - 1) / z.square()
    });
    series / -z
}

fn log_density(z: f64) -> f64 {
    -0.5 * z.square() - HALF_LN_TWO_PI
}

fn log_cdf(z: f64) -> f64 {
    if z < FAR_TAIL {
        return log_density(z) + mills_ratio(z).ln();
    }
    let outer = 0.5 * libm::erfc(z.abs() * FRAC_1_SQRT_2);
    if z < 0.0 {
        outer.ln()
    } else {
        (-outer).ln_1p()
    }
}

fn log_cdf_slope(z: f64) -> f64 {
    if z < FAR_TAIL {
        mills_ratio(z).recip()
    } else {
        (log_density(z) - log_cdf(z)).exp()
    }
}

struct LogCdf;

impl Differentiable for LogCdf {
    fn value(&self, arguments: &[f64]) -> f64 {
        log_cdf(arguments[0])
    }

    fn partial(&self, arguments: &[f64], _: usize) -> f64 {
        log_cdf_slope(arguments[0])
    }
}

pub(crate) fn log_normal_tail<T: Real>(tail: Tail, z: T) -> T {
    T::apply(LogCdf, &[z * -tail.sign()])
}

/// The inverse of [`log_normal_tail`], for the smaller tail: a close guess, then Newton's method.
pub(crate) fn normal_quantile(tail: Tail, log_probability: f64) -> f64 {
    let (mut z, steps) = if log_probability > -200.0 {
        (
            -SQRT_2 * statrs::function::erf::erfc_inv(2.0 * log_probability.exp()),
            1,
        )
    } else {
        (-SQRT_2 * (-log_probability).sqrt(), 4)
    };
    for _ in 0..steps {
        z -= (log_cdf(z) - log_probability) / log_cdf_slope(z);
    }
    z * -tail.sign()
}
