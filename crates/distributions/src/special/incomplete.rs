//! The logarithms of the regularised incomplete gamma and beta functions, with derivatives.
//!
//! Each takes its point on the log or logit scale, where no tail underflows. The tail that lies
//! away from the mean is computed, and the other is its complement. Moderate shapes use the series
//! and continued fractions of DiDonato and Morris (1986, 1992). Those need about √shape terms, so
//! large shapes integrate the density instead.

use credible_math::{Differentiable, Real};

use super::{
    derivative, integrate_half_line, log_beta_kernel, log_one_minus_exp, log_poisson_term,
};
use crate::Tail;

const LARGE_SHAPE: f64 = 1e5;

/// Several times what a shape below [`LARGE_SHAPE`] needs.
const MOST_TERMS: u32 = 20_000;

/// The tail that was computed, as a density times a width.
struct Outer {
    tail: Tail,
    log_density: f64,
    width: f64,
}

impl Outer {
    const UNDEFINED: Self = Self {
        tail: Tail::Lower,
        log_density: f64::NAN,
        width: f64::NAN,
    };

    /// The tail beyond an infinite point.
    fn empty(point: f64) -> Self {
        let tail = if point < 0.0 {
            Tail::Lower
        } else {
            Tail::Upper
        };
        Self {
            tail,
            log_density: f64::NEG_INFINITY,
            width: 1.0,
        }
    }

    /// Integrates a log-concave density outwards. Over a step s its logarithm changes by
    /// `slope` · s − `bend`(s), and the bend starts with the given `curvature`.
    fn integrated(log_density: f64, slope: f64, curvature: f64, bend: impl Fn(f64) -> f64) -> Self {
        let tail = if slope > 0.0 {
            Tail::Lower
        } else {
            Tail::Upper
        };
        let relative =
            |distance: f64| (-slope.abs() * distance - bend(tail.sign() * distance)).exp();
        let width = integrate_half_line(relative, (slope.abs() + curvature.sqrt()).recip());
        Self {
            tail,
            log_density,
            width,
        }
    }

    fn mirrored(self) -> Self {
        Self {
            tail: self.tail.opposite(),
            ..self
        }
    }

    fn log_probability(&self, tail: Tail) -> f64 {
        let outer = Real::min(self.log_density + self.width.ln(), 0.0);
        if tail == self.tail {
            outer
        } else {
            log_one_minus_exp(outer)
        }
    }

    /// The derivative of the log probability with respect to the point.
    fn slope(&self, tail: Tail) -> f64 {
        if tail == self.tail {
            -tail.sign() / self.width
        } else {
            -tail.sign() * (self.log_density - self.log_probability(tail)).exp()
        }
    }
}

/// `first` + a₁ / (b₁ + a₂ / (b₂ + …)), by Lentz's method, where `term`(n) is (aₙ, bₙ).
fn continued_fraction(first: f64, term: impl Fn(f64) -> (f64, f64)) -> f64 {
    let (mut value, mut numerators, mut denominators) = (first, first, 0.0);
    for n in 1..MOST_TERMS {
        let (a, b) = term(n.into());
        numerators = b + a / numerators;
        denominators = (b + a * denominators).recip();
        let change = numerators * denominators;
        value *= change;
        if (change - 1.0).abs() <= f64::EPSILON || change.is_nan() {
            break;
        }
    }
    value
}

fn is_shape(shape: f64) -> bool {
    shape > 0.0 && shape.is_finite()
}

fn gamma_outer(shape: f64, log_x: f64) -> Outer {
    let x = log_x.exp();
    if !is_shape(shape) || x.is_nan() {
        return Outer::UNDEFINED;
    }
    if x.is_infinite() {
        return Outer::empty(x);
    }
    let log_density = log_poisson_term(shape, x, log_x) + shape.ln();
    if shape > LARGE_SHAPE {
        return Outer::integrated(log_density, shape - x, x, |step| x * (step.exp_m1() - step));
    }
    if x > shape + 1.0 {
        let first = x - shape + 1.0;
        let fraction = continued_fraction(first, |n| (n * (shape - n), first + 2.0 * n));
        return Outer {
            tail: Tail::Upper,
            log_density,
            width: fraction.recip(),
        };
    }
    let (mut term, mut sum, mut divisor) = (1.0, 1.0, shape);
    while term > 0.01 * f64::EPSILON * sum {
        divisor += 1.0;
        term *= x / divisor;
        sum += term;
    }
    Outer {
        tail: Tail::Lower,
        log_density,
        width: sum / shape,
    }
}

fn beta_outer(a: f64, b: f64, logit: f64) -> Outer {
    if !is_shape(a) || !is_shape(b) || logit.is_nan() {
        return Outer::UNDEFINED;
    }
    if logit.is_infinite() {
        return Outer::empty(logit);
    }
    if logit > 0.0 {
        return beta_outer(b, a, -logit).mirrored();
    }
    let (x, y) = (logit.logistic(), (-logit).logistic());
    let log_density = log_beta_kernel(a, b, logit);
    let slope = a * y - b * x;
    if a.min(b) > LARGE_SHAPE {
        let bend = |step: f64| (a + b) * ((x * step.exp_m1()).ln_1p() - x * step);
        return Outer::integrated(log_density, slope, (a + b) * x * y, bend);
    }
    let (tail, fraction) = if slope > x - y {
        (Tail::Lower, beta_fraction([a, b], [x, y], slope))
    } else {
        (Tail::Upper, beta_fraction([b, a], [y, x], -slope))
    };
    Outer {
        tail,
        log_density,
        width: fraction.recip(),
    }
}

/// The density over the lower tail. Written with the `slope` a·y − b·x, it keeps its digits
/// where x is within rounding of one.
fn beta_fraction([a, b]: [f64; 2], [x, y]: [f64; 2], slope: f64) -> f64 {
    continued_fraction(a / (a + 1.0) * (slope + 1.0), |n| {
        let (before, middle) = (n - 1.0, a + (2.0 * n - 1.0));
        let shared = n * ((b - n) * x / middle);
        let numerator = (a + before) / middle * ((a + b + before) * x) * shared;
        let growth = (a + n) / (middle + 2.0) * (slope + 1.0 + n * (1.0 + y));
        (numerator, n + shared + growth)
    })
}

struct GammaTail(Tail);

impl Differentiable for GammaTail {
    fn value(&self, arguments: &[f64]) -> f64 {
        gamma_outer(arguments[0], arguments[1]).log_probability(self.0)
    }

    fn partial(&self, arguments: &[f64], index: usize) -> f64 {
        let (shape, log_x) = (arguments[0], arguments[1]);
        match index {
            0 => derivative(
                |shape| self.value(&[shape, log_x]),
                shape,
                shape.min(shape.sqrt()),
            ),
            _ => gamma_outer(shape, log_x).slope(self.0),
        }
    }
}

struct BetaTail(Tail);

impl Differentiable for BetaTail {
    fn value(&self, arguments: &[f64]) -> f64 {
        beta_outer(arguments[0], arguments[1], arguments[2]).log_probability(self.0)
    }

    fn partial(&self, arguments: &[f64], index: usize) -> f64 {
        let (a, b, logit) = (arguments[0], arguments[1], arguments[2]);
        let spread = (1.0 + a.min(b)).sqrt().recip();
        match index {
            0 => derivative(|a| self.value(&[a, b, logit]), a, a * spread),
            1 => derivative(|b| self.value(&[a, b, logit]), b, b * spread),
            _ => beta_outer(a, b, logit).slope(self.0),
        }
    }
}

/// The log probability of a tail of Gamma(`shape`, 1), at the point with this logarithm.
pub(crate) fn log_gamma_tail<T: Real>(tail: Tail, shape: T, log_x: T) -> T {
    T::apply(GammaTail(tail), &[shape, log_x])
}

/// The log probability of a tail of Beta(`a`, `b`), at the point with this logit.
pub(crate) fn log_beta_tail<T: Real>(tail: Tail, a: T, b: T, logit: T) -> T {
    T::apply(BetaTail(tail), &[a, b, logit])
}
