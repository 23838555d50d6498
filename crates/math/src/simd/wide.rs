//! The one implementation of [`Vector`], generic over the instruction set.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

use super::{Vector, elementary};
use crate::{Differentiable, LaneMask, Lanes, Real};

#[cfg(target_arch = "x86_64")]
pub(super) type Portable = fearless_simd::x86::Sse2;
#[cfg(target_arch = "aarch64")]
pub(super) type Portable = fearless_simd::aarch64::Neon;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(super) type Portable = fearless_simd::Fallback;

/// An instruction set whose proof token can be had without carrying it around.
pub(super) trait Detected: Simd {
    const TOKEN: Self;
    const REGISTERS: usize;
}

#[allow(unsafe_code)]
mod tokens {
    use super::{Detected, Portable};

    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    impl Detected for Portable {
        // SAFETY: SSE2 and NEON belong to the baseline of their architectures.
        const TOKEN: Self = unsafe { Self::assume_supported() };
        const REGISTERS: usize = if cfg!(target_arch = "aarch64") { 8 } else { 4 };
    }

    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    impl Detected for Portable {
        const TOKEN: Self = Self::new();
        const REGISTERS: usize = 4;
    }

    #[cfg(target_arch = "x86_64")]
    impl Detected for fearless_simd::x86::Avx2 {
        // SAFETY: only `Wide` uses the token. That type is private, and other code gets hold of
        // it only inside `SimdLevel::run`, on a level that exists because it was detected.
        const TOKEN: Self = unsafe { Self::assume_supported() };
        const REGISTERS: usize = 8;
    }

    #[cfg(target_arch = "x86_64")]
    impl Detected for fearless_simd::x86::Avx512 {
        // SAFETY: as for AVX2.
        const TOKEN: Self = unsafe { Self::assume_supported() };
        const REGISTERS: usize = 32;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Wide<S: Detected>(pub(super) f64x8<S>);

impl<S: Detected> Wide<S> {
    #[inline(always)]
    fn indicator(mask: mask64x8<S>) -> Self {
        Self(mask.select(Self::from(1.0).0, Self::from(0.0).0))
    }
}

impl<S: Detected> From<f64> for Wide<S> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self(f64x8::splat(S::TOKEN, value))
    }
}

macro_rules! arithmetic {
    ($($operator:ident::$method:ident),*) => {$(
        impl<S: Detected> $operator for Wide<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Detected> $operator<f64> for Wide<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.$method(Self::from(other))
            }
        }
    )*};
}

arithmetic!(Add::add, Sub::sub, Mul::mul, Div::div);

impl<S: Detected> Neg for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Detected> Real for Wide<S> {
    #[inline(always)]
    fn exp(self) -> Self {
        elementary::exp(self)
    }

    #[inline(always)]
    fn exp_m1(self) -> Self {
        elementary::exp_m1(self)
    }

    #[inline(always)]
    fn ln(self) -> Self {
        elementary::ln(self)
    }

    #[inline(always)]
    fn ln_1p(self) -> Self {
        elementary::ln_1p(self)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn less_than(self, other: impl Into<Self>) -> Self {
        Self::indicator(self.0.simd_lt(other.into().0))
    }

    #[inline(always)]
    fn at_most(self, other: impl Into<Self>) -> Self {
        Self::indicator(self.0.simd_le(other.into().0))
    }

    #[inline(always)]
    fn equals(self, other: impl Into<Self>) -> Self {
        Self::indicator(self.0.simd_eq(other.into().0))
    }

    #[inline(always)]
    fn select(self, if_true: impl Into<Self>, if_false: impl Into<Self>) -> Self {
        Self(
            self.0
                .simd_eq(0.0)
                .select(if_false.into().0, if_true.into().0),
        )
    }

    #[inline(always)]
    fn if_less(
        self,
        other: impl Into<Self>,
        if_true: impl Into<Self>,
        if_false: impl Into<Self>,
    ) -> Self {
        let less = self.0.simd_lt(other.into().0);
        Self(less.select(if_true.into().0, if_false.into().0))
    }

    #[inline(always)]
    fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        Self(self.0.mul_add(factor.into().0, addend.into().0))
    }

    fn apply(function: impl Differentiable, arguments: &[Self]) -> Self {
        Self::load(&Lanes::from_fn(|lane| {
            let plain: Vec<f64> = arguments.iter().map(|argument| argument.0[lane]).collect();
            function.value(&plain)
        }))
    }
}

impl<S: Detected> Vector for Wide<S> {
    const REGISTERS: usize = S::REGISTERS;

    #[inline(always)]
    fn vectorize<R>(work: impl FnOnce() -> R) -> R {
        S::TOKEN.vectorize(work)
    }

    #[inline(always)]
    fn load(lanes: &Lanes) -> Self {
        Self(f64x8::load_array_ref(S::TOKEN, &lanes.0))
    }

    #[inline(always)]
    fn store(self) -> Lanes {
        Lanes(self.0.to_array())
    }

    #[inline(always)]
    fn mask(self) -> LaneMask {
        !LaneMask(self.0.simd_eq(0.0).to_bitmask() as u8)
    }

    #[inline(always)]
    fn blend(mask: LaneMask, inside: Self, outside: Self) -> Self {
        Self(mask64x8::from_bitmask(S::TOKEN, mask.0.into()).select(inside.0, outside.0))
    }

    #[inline(always)]
    fn decay(self) -> Self {
        elementary::decay(self)
    }
}
