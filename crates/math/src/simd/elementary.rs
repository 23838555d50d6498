//! The exponential and the logarithm in lanes, within two units in the last place.
//!
//! Both reduce the argument by powers of two (Cody and Waite 1980) and then evaluate a Chebyshev
//! fit, whose coefficients were computed at 50 digits.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::wide::{Detected, Wide};
use crate::Real;
use crate::series::polynomial;

/// ln 2 in two parts; the first has 20 trailing zero bits, so its whole multiples are exact.
const LN_2_HIGH: f64 = 0.693_147_180_485_539_1;
const LN_2_LOW: f64 = 7.440_617_110_012_397e-11;

const MANTISSA_BITS: u32 = 52;
const MANTISSA_MASK: u64 = (1 << MANTISSA_BITS) - 1;
const EXPONENT_BIAS: f64 = 1023.0;

/// Adding this rounds a small number to a whole one, which then fills the lowest bits.
const ROUNDER: f64 = (3_u64 << (MANTISSA_BITS - 1)) as f64;

/// (eʳ − 1 − r) / r² for |r| ≤ ½ ln 2: the coefficients of its odd and of its even powers.
const EXP_FIT: [[f64; 5]; 2] = [
    [
        2.510_047_250_569_499_6e-8,
        2.755_726_827_690_569_6e-6,
        1.984_126_986_317_155_7e-4,
        8.333_333_333_330_039e-3,
        0.166_666_666_666_666_69,
    ],
    [
        2.762_020_159_103_154_7e-7,
        2.480_152_105_786_820_4e-5,
        1.388_888_891_736_708_1e-3,
        4.166_666_666_662_382_4e-2,
        0.500_000_000_000_000_1,
    ],
];

/// (2 artanh(s) / s − 2) / s², as a polynomial in s², for |s| ≤ 3 − 2√2.
const LN_FIT: [f64; 7] = [
    0.146_178_071_534_173_25,
    0.153_316_117_220_550_08,
    0.181_828_924_325_368_7,
    0.222_222_110_893_794_96,
    0.285_714_286_262_538_36,
    0.399_999_999_998_988_9,
    0.666_666_666_666_667,
];

#[inline(always)]
fn bits<S: Detected>(x: Wide<S>) -> u64x8<S> {
    x.0.bitcast()
}

#[inline(always)]
fn from_bits<S: Detected>(bits: u64x8<S>) -> Wide<S> {
    Wide(bits.bitcast())
}

/// 2ᵏ, for the whole number k in the lowest bits.
#[inline(always)]
fn power_of_two<S: Detected>(exponent: u64x8<S>) -> Wide<S> {
    from_bits((exponent << MANTISSA_BITS) + 1.0_f64.to_bits())
}

#[inline(always)]
fn small_exp_m1<S: Detected>(r: Wide<S>) -> Wide<S> {
    // Odd and even powers apart make two short chains of operations in place of one long one.
    let [odd, even] = EXP_FIT;
    let square = r.square();
    let fit = polynomial(square, odd).mul_add(r, polynomial(square, even));
    fit.mul_add(square, r)
}

/// Writes eˣ as 2ᵏ·(1 + f), and returns k in the lowest bits, and f.
#[inline(always)]
fn split_exp<S: Detected>(x: Wide<S>) -> (u64x8<S>, Wide<S>) {
    let rounded = x.mul_add(LOG2_E, ROUNDER);
    let k = rounded - ROUNDER;
    let remainder = k.mul_add(-LN_2_LOW, k.mul_add(-LN_2_HIGH, x));
    (bits(rounded), small_exp_m1(remainder))
}

#[inline(always)]
pub(super) fn exp<S: Detected>(x: Wide<S>) -> Wide<S> {
    let x = Real::min(Real::max(x, -746.0), 710.0);
    let (exponent, fraction) = split_exp(x);
    // Scaling in two halves lets the result overflow and go subnormal as it should.
    let half = bits(x.mul_add(0.5 * LOG2_E, ROUNDER));
    let scale = power_of_two(half);
    fraction.mul_add(scale, scale) * power_of_two(exponent - half)
}

#[inline(always)]
pub(super) fn decay<S: Detected>(x: Wide<S>) -> Wide<S> {
    let (exponent, fraction) = split_exp(Real::max(x, -707.0));
    let scale = power_of_two(exponent);
    fraction.mul_add(scale, scale)
}

#[inline(always)]
pub(super) fn exp_m1<S: Detected>(x: Wide<S>) -> Wide<S> {
    x.abs().if_less(0.5 * LN_2, small_exp_m1(x), exp(x) - 1.0)
}

#[inline(always)]
pub(super) fn ln<S: Detected>(x: Wide<S>) -> Wide<S> {
    let normal = x.if_less(f64::MIN_POSITIVE, x * (1_u64 << MANTISSA_BITS) as f64, x);
    let subnormal_bias = EXPONENT_BIAS + f64::from(MANTISSA_BITS);
    let bias = x.if_less(f64::MIN_POSITIVE, subnormal_bias, EXPONENT_BIAS);

    // x = 2ᵏ·(1 + f), with 1 + f between √½ and √2.
    let shifted = bits(normal) + (1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let k = from_bits((shifted >> MANTISSA_BITS) | ROUNDER.to_bits()) - (bias + ROUNDER);
    let f = from_bits((shifted & MANTISSA_MASK) + FRAC_1_SQRT_2.to_bits()) - 1.0;

    // ln(1 + f) = 2 artanh(s), and 2s = f − s·f, which keeps the leading term exact.
    let s = f / (f + 2.0);
    let correction = s.square().mul_add(polynomial(s.square(), LN_FIT), -f);
    let value = k.mul_add(LN_2_HIGH, s.mul_add(correction, k * LN_2_LOW) + f);

    let not_positive = Real::select(x.equals(0.0), f64::NEG_INFINITY, f64::NAN);
    let positive = x.if_less(f64::INFINITY, value, x);
    Wide::from(0.0).if_less(x, positive, not_positive)
}

#[inline(always)]
pub(super) fn ln_1p<S: Detected>(x: Wide<S>) -> Wide<S> {
    let sum = x + 1.0;
    let lost = x - (sum - 1.0);
    // The part of x that the sum rounded away matters only while the sum is near one.
    ln(sum) + (sum - 1.5).abs().if_less(1.25, lost / sum, 0.0)
}
