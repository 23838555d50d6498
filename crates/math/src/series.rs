//! Branch-free series for the log-gamma and digamma functions.
//!
//! Small arguments are raised by the recurrence Γ(x + 1) = x·Γ(x), then Stirling's series applies
//! (Abramowitz and Stegun 1964, 6.1.40 and 6.3.18).

use crate::Real;

/// ½ ln 2π.
pub const HALF_LN_TWO_PI: f64 = 0.918_938_533_204_672_8;

/// From here upwards the seven terms of each series are exact to a double.
const ASYMPTOTIC_FROM: u8 = 10;

/// The Bernoulli numbers B₁₄, B₁₂, …, B₂.
const BERNOULLI: [f64; 7] = [
    7.0 / 6.0,
    -691.0 / 2730.0,
    5.0 / 66.0,
    -1.0 / 30.0,
    1.0 / 42.0,
    -1.0 / 30.0,
    1.0 / 6.0,
];

/// Horner's rule, with the coefficient of the highest power first.
#[inline(always)]
pub(crate) fn polynomial<T: Real, const N: usize>(x: T, coefficients: [f64; N]) -> T {
    let mut value = T::from(coefficients[0]);
    for &coefficient in &coefficients[1..] {
        value = value.mul_add(x, coefficient);
    }
    value
}

/// B₂ₖ / 2k for k = 7, …, 1, further divided by 2k − 1 if `integrated`.
const fn stirling_coefficients(integrated: bool) -> [f64; 7] {
    let mut coefficients = BERNOULLI;
    let mut position = 0;
    while position < coefficients.len() {
        let order = (2 * (coefficients.len() - position)) as f64;
        coefficients[position] /= if integrated {
            order * (order - 1.0)
        } else {
            order
        };
        position += 1;
    }
    coefficients
}

/// An argument in the asymptotic range, with Γ(raised) / Γ(x) and that ratio's derivative in x.
struct Raised<T> {
    argument: T,
    ratio: T,
    slope: T,
}

#[inline(always)]
fn raise<T: Real>(x: T) -> Raised<T> {
    let (mut ratio, mut slope, mut steps) = (T::from(1.0), T::from(0.0), T::from(0.0));
    // Each step past the asymptotic range would only add terms that cancel.
    for step in 0..ASYMPTOTIC_FROM {
        let factor = x + f64::from(step);
        let small = factor.less_than(f64::from(ASYMPTOTIC_FROM));
        slope = small.select(slope.mul_add(factor, ratio), slope);
        ratio = small.select(ratio * factor, ratio);
        steps = steps + small;
    }
    Raised {
        argument: x.less_than(0.0).select(f64::NAN, x + steps),
        ratio,
        slope,
    }
}

#[inline(always)]
pub(crate) fn log_gamma<T: Real>(x: T) -> T {
    let Raised {
        argument, ratio, ..
    } = raise(x);
    let inverse = argument.recip();
    let tail = polynomial(inverse.square(), const { stirling_coefficients(true) }) * inverse;
    (argument - 0.5).mul_add(argument.ln() - 1.0, tail + (HALF_LN_TWO_PI - 0.5)) - ratio.ln()
}

#[inline(always)]
pub(crate) fn digamma<T: Real>(x: T) -> T {
    let Raised {
        argument,
        ratio,
        slope,
    } = raise(x);
    let inverse = argument.recip();
    let tail = polynomial(inverse.square(), const { stirling_coefficients(false) });
    argument.ln() - inverse * tail.mul_add(inverse, 0.5) - slope / ratio
}
