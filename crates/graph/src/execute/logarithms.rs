//! A sum of logarithms, as the logarithm of a product.

use std::cell::Cell;

use credible_math::{Lanes, Vector};

use super::{Slots, read, write};
use crate::compile::BLOCK;
use crate::ir::Unary;

/// Independent partial products, which hide latency and keep each product short.
const CHAINS: usize = 4;

/// One chain's share of a block of factors this small stays clear of the subnormal numbers.
const LEAST_FACTOR: f64 = 1e-24;
const _: () = assert!(BLOCK / CHAINS * 24 < 300);

/// (1 + a)(1 + b) − 1, which keeps the digits of small numbers.
#[inline(always)]
pub(super) fn grow<V: Vector>(a: V, b: V) -> V {
    a.mul_add(b, a + b)
}

/// Adds Σ ln x, or Σ ln(1 + x) if `SHIFTED`, to `total`. A lane whose product might lose digits,
/// overflow or hide a negative factor takes a logarithm for each row.
pub(super) fn add_sum<V: Vector, const SHIFTED: bool>(values: Slots<'_>, total: &Cell<Lanes>) {
    V::vectorize(
        #[inline(always)]
        move || {
            let (logarithm, neutral, least_safe) = if SHIFTED {
                (Unary::Ln1p, 0.0, 0.0)
            } else {
                (Unary::Ln, 1.0, LEAST_FACTOR)
            };
            let mut products = [V::from(neutral); CHAINS];
            let mut least = products;
            let (groups, rest) = values.as_chunks::<CHAINS>();
            for group in groups {
                for chain in 0..CHAINS {
                    let (x, product) = (read::<V>(&group[chain]), products[chain]);
                    products[chain] = if SHIFTED {
                        grow(product, x)
                    } else {
                        product * x
                    };
                    least[chain] = least[chain].min(x);
                }
            }
            let (mut sum, mut safe) = (V::from(0.0), V::from(1.0));
            for chain in 0..CHAINS {
                sum = sum + logarithm.apply(products[chain]);
                safe = safe * least[chain].at_least(least_safe);
            }
            safe = safe * sum.less_than(f64::INFINITY);
            if safe.equals(0.0).mask().any() {
                let mut by_rows = V::from(0.0);
                for slot in groups.as_flattened() {
                    by_rows = by_rows + logarithm.apply(read::<V>(slot));
                }
                sum = safe.select(sum, by_rows);
            }
            for slot in rest {
                sum = sum + logarithm.apply(read::<V>(slot));
            }
            write(total, read::<V>(total) + sum);
        },
    );
}
