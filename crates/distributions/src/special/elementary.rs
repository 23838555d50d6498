//! Small formulas that run on every number type.

use std::f64::consts::LN_2;

use credible_math::{Differentiable, Real};

/// From here upwards [`stirling_error`] is exact to a double.
pub(super) const STIRLING_FROM: f64 = 30.0;

/// ln(1 − eˣ) for x ≤ 0 (Mächler 2012).
pub(crate) fn log_one_minus_exp<T: Real>(x: T) -> T {
    x.greater_than(-LN_2)
        .select((-x.exp_m1()).ln(), (-x.exp()).ln_1p())
}

/// ln(eˣ − eʸ), and −∞ unless x is the larger.
pub(crate) fn log_difference<T: Real>(x: T, y: T) -> T {
    x.at_most(y)
        .select(f64::NEG_INFINITY, x + log_one_minus_exp(y - x))
}

/// ln Σ eˣ.
pub(crate) fn log_total<T: Real>(terms: impl IntoIterator<Item = T>) -> T {
    terms
        .into_iter()
        .reduce(Real::log_add_exp)
        .unwrap_or(f64::NEG_INFINITY.into())
}

pub(crate) fn total<T: Real>(terms: impl IntoIterator<Item = T>) -> T {
    terms
        .into_iter()
        .reduce(|sum, term| sum + term)
        .unwrap_or(0.0.into())
}

/// ln(1 + x² / divisor), also where a plain x² overflows.
pub(crate) fn log_one_plus_square<T: Real>(x: T, divisor: T) -> T {
    let ratio = x.square() / divisor;
    match ratio.plain() {
        Some(f64::INFINITY) => x.abs().ln() * 2.0 - divisor.ln(),
        _ => ratio.ln_1p(),
    }
}

/// ln Γ(x) less Stirling's approximation (x − ½) ln x − x + ½ ln 2π, for large x.
pub(super) fn stirling_error<T: Real>(x: T) -> T {
    let inverse = x.recip();
    let square = inverse.square();
    (((square * (-1.0 / 1680.0) + 1.0 / 1260.0) * square - 1.0 / 360.0) * square + 1.0 / 12.0)
        * inverse
}

/// ln(Γ(base + steps) / (Γ(base) · baseˢᵗᵉᵖˢ)), which tends to zero as the base grows.
///
/// The difference of log-gammas would be noise at a large base, and a sampler that strayed there
/// would stick to that noise.
pub(crate) fn log_rising_excess<T: Real>(base: T, steps: T) -> T {
    let end = base + steps;
    let small = end.log_gamma() - base.log_gamma() - steps * base.ln();
    let large =
        (end - 0.5) * (steps / base).ln_1p() - steps + stirling_error(end) - stirling_error(base);
    base.less_than(STIRLING_FROM).select(small, large)
}

/// ln(Γ(base + steps) / Γ(base)).
pub(crate) fn log_rising<T: Real>(base: T, steps: T) -> T {
    log_rising_excess(base, steps) + steps * base.ln()
}

/// ln x!.
pub(crate) fn log_factorial<T: Real>(x: T) -> T {
    (x + 1.0).log_gamma()
}

/// The logarithm of the binomial coefficient.
pub(crate) fn log_choose<T: Real>(trials: T, successes: T) -> T {
    log_factorial(trials) - log_factorial(successes) - log_factorial(trials - successes)
}

/// ln B(a, b).
pub(crate) fn log_beta<T: Real>(a: T, b: T) -> T {
    a.log_gamma() + b.log_gamma() - (a + b).log_gamma()
}

/// A function whose slope is the same wherever it has one.
struct Piecewise {
    function: fn(f64) -> f64,
    slope: f64,
}

impl Differentiable for Piecewise {
    fn value(&self, arguments: &[f64]) -> f64 {
        (self.function)(arguments[0])
    }

    fn partial(&self, _: &[f64], _: usize) -> f64 {
        self.slope
    }
}

pub(crate) fn floor<T: Real>(x: T) -> T {
    T::apply(
        Piecewise {
            function: f64::floor,
            slope: 0.0,
        },
        &[x],
    )
}

/// The double before `x`, at which the CDF is P(X < x).
pub(crate) fn just_below<T: Real>(x: T) -> T {
    T::apply(
        Piecewise {
            function: f64::next_down,
            slope: 1.0,
        },
        &[x],
    )
}
