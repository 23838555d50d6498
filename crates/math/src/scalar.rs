//! Plain `f64` as a [`Real`].

use crate::{Differentiable, Real};

impl Real for f64 {
    #[inline]
    fn exp(self) -> f64 {
        f64::exp(self)
    }

    #[inline]
    fn exp_m1(self) -> f64 {
        f64::exp_m1(self)
    }

    #[inline]
    fn ln(self) -> f64 {
        f64::ln(self)
    }

    #[inline]
    fn ln_1p(self) -> f64 {
        f64::ln_1p(self)
    }

    #[inline]
    fn sqrt(self) -> f64 {
        f64::sqrt(self)
    }

    #[inline]
    fn abs(self) -> f64 {
        f64::abs(self)
    }

    #[inline]
    fn less_than(self, other: impl Into<f64>) -> f64 {
        f64::from(self < other.into())
    }

    #[inline]
    fn at_most(self, other: impl Into<f64>) -> f64 {
        f64::from(self <= other.into())
    }

    #[inline]
    fn equals(self, other: impl Into<f64>) -> f64 {
        f64::from(self == other.into())
    }

    #[inline]
    fn select(self, if_true: impl Into<f64>, if_false: impl Into<f64>) -> f64 {
        if self != 0.0 {
            if_true.into()
        } else {
            if_false.into()
        }
    }

    #[inline]
    fn apply(function: impl Differentiable, arguments: &[f64]) -> f64 {
        function.value(arguments)
    }

    #[inline]
    fn log_gamma(self) -> f64 {
        if self < 0.0 {
            f64::NAN
        } else {
            libm::lgamma(self)
        }
    }

    #[inline]
    fn plain(self) -> Option<f64> {
        Some(self)
    }
}
