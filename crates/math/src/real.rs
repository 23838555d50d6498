//! The number type that every formula is generic over.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::function::{Arctangent, Cosine, HyperbolicTangent, Sine};
use crate::{Differentiable, linear, series};

/// A real number: an `f64`, eight of them in SIMD lanes, or a recorded expression.
///
/// Values cannot be compared with `<`, because lanes disagree and expressions have no value yet.
/// A comparison gives an *indicator*, 1 where it holds and 0 elsewhere, and
/// [`select`](Real::select) branches on it. Indicators are combined by multiplying them.
pub trait Real:
    Copy
    + From<f64>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + 'static
{
    /// eˣ.
    fn exp(self) -> Self;

    /// eˣ − 1, accurate near zero.
    fn exp_m1(self) -> Self;

    /// The natural logarithm.
    fn ln(self) -> Self;

    /// ln(1 + x), accurate near zero.
    fn ln_1p(self) -> Self;

    /// The square root.
    fn sqrt(self) -> Self;

    /// The absolute value.
    fn abs(self) -> Self;

    /// The indicator of `self < other`; 0 if either is NaN.
    fn less_than(self, other: impl Into<Self>) -> Self;

    /// The indicator of `self <= other`; 0 if either is NaN.
    fn at_most(self, other: impl Into<Self>) -> Self;

    /// The indicator of `self == other`; 0 if either is NaN.
    fn equals(self, other: impl Into<Self>) -> Self;

    /// `if_true` where `self` is not zero, and `if_false` where it is.
    ///
    /// Nothing leaks from the branch not taken, into the value or the gradient, even if that
    /// branch is infinite or NaN.
    fn select(self, if_true: impl Into<Self>, if_false: impl Into<Self>) -> Self;

    /// Applies a function that brings its own derivatives, element by element.
    fn apply(function: impl Differentiable, arguments: &[Self]) -> Self;

    /// The indicator of `self > other`; 0 if either is NaN.
    #[inline(always)]
    fn greater_than(self, other: impl Into<Self>) -> Self {
        other.into().less_than(self)
    }

    /// The indicator of `self >= other`; 0 if either is NaN.
    #[inline(always)]
    fn at_least(self, other: impl Into<Self>) -> Self {
        other.into().at_most(self)
    }

    /// `if_true` where `self < other`, and `if_false` elsewhere. In lanes this is quicker than a
    /// comparison followed by [`select`](Real::select).
    #[inline(always)]
    fn if_less(
        self,
        other: impl Into<Self>,
        if_true: impl Into<Self>,
        if_false: impl Into<Self>,
    ) -> Self {
        self.less_than(other).select(if_true, if_false)
    }

    /// The larger of the two; `self` if they tie or either is NaN.
    #[inline(always)]
    fn max(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        self.if_less(other, other, self)
    }

    /// The smaller of the two; `self` if they tie or either is NaN.
    #[inline(always)]
    fn min(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        other.if_less(self, other, self)
    }

    /// `self * factor + addend`, in one rounding where the hardware offers that.
    #[inline(always)]
    fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        self * factor.into() + addend.into()
    }

    /// `self * other`, but 0 wherever `self` is 0, as in 0 · ln 0.
    #[inline(always)]
    fn times_or_zero(self, other: impl Into<Self>) -> Self {
        self.select(self * other.into(), 0.0)
    }

    /// x².
    #[inline(always)]
    fn square(self) -> Self {
        self * self
    }

    /// 1 / x.
    #[inline(always)]
    fn recip(self) -> Self {
        Self::from(1.0) / self
    }

    /// A whole power, of a base of either sign.
    #[inline(always)]
    fn powi(self, exponent: i32) -> Self {
        let (mut power, mut base) = (Self::from(1.0), self);
        let mut rest = exponent.unsigned_abs();
        while rest > 0 {
            if rest & 1 == 1 {
                power = power * base;
            }
            base = base.square();
            rest >>= 1;
        }
        if exponent < 0 { power.recip() } else { power }
    }

    /// Any power of a base that is not negative.
    #[inline(always)]
    fn powf(self, exponent: impl Into<Self>) -> Self {
        exponent.into().times_or_zero(self.ln()).exp()
    }

    /// 1 / (1 + e⁻ˣ), the inverse of [`logit`](Real::logit).
    #[inline(always)]
    fn logistic(self) -> Self {
        let decay = (-self.abs()).exp();
        self.if_less(0.0, decay, 1.0) / (decay + 1.0)
    }

    /// ln(x / (1 − x)).
    #[inline(always)]
    fn logit(self) -> Self {
        self.ln() - (-self).ln_1p()
    }

    /// ln(1 + eˣ), without overflow.
    #[inline(always)]
    fn softplus(self) -> Self {
        self.max(0.0) + (-self.abs()).exp().ln_1p()
    }

    /// ln(eˣ + eʸ), without overflow; −∞ if both are −∞.
    #[inline(always)]
    fn log_add_exp(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        self.max(other) + (-self.gap_above(other).abs()).exp().ln_1p()
    }

    /// `self - other`, but 0 where both are the same infinity.
    #[inline(always)]
    fn gap_above(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        self.equals(other).select(0.0, self - other)
    }

    /// ln Γ(x) for x ≥ 0, and NaN below.
    #[inline(always)]
    fn log_gamma(self) -> Self {
        series::log_gamma(self)
    }

    /// The sine.
    fn sin(self) -> Self {
        Self::apply(Sine, &[self])
    }

    /// The cosine.
    fn cos(self) -> Self {
        Self::apply(Cosine, &[self])
    }

    /// The inverse tangent.
    fn atan(self) -> Self {
        Self::apply(Arctangent, &[self])
    }

    /// The hyperbolic tangent.
    fn tanh(self) -> Self {
        Self::apply(HyperbolicTangent, &[self])
    }

    /// The derivative of [`log_gamma`](Real::log_gamma).
    #[inline(always)]
    fn digamma(self) -> Self {
        series::digamma(self)
    }

    /// The number itself if it is a plain `f64`.
    ///
    /// A formula can use this to switch to a form that keeps more digits at extreme arguments but
    /// that branches too much to run in lanes.
    #[inline(always)]
    fn plain(self) -> Option<f64> {
        None
    }

    /// The lower Cholesky factor of a symmetric `order` × `order` matrix, both stored by columns.
    ///
    /// The factor holds NaN if the matrix is not positive definite.
    fn cholesky_factor(matrix: &[Self], order: usize) -> Vec<Self> {
        let mut factor = matrix.to_vec();
        linear::cholesky_in_place(&mut factor, order);
        factor
    }

    /// The x that solves L·x = `right`, for a lower triangular L stored by columns.
    fn forward_substitute(lower: &[Self], right: &[Self]) -> Vec<Self> {
        let mut solution = right.to_vec();
        linear::solve_lower_in_place(lower, &mut solution);
        solution
    }
}
