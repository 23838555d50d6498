//! Ordered vectors, vectors that sum to zero, and the simplex.
//!
//! The last two use an orthonormal (Helmert) basis, so no element is treated differently from
//! another. For the simplex this is the isometric log-ratio map (Egozcue and others 2003).

use credible_math::Real;

use super::interval::floored_ln;
use super::{Constrained, Interval};

pub(super) fn ordered<T: Real>(free: &[T], bounds: Interval<T>) -> Constrained<T> {
    let mut rising = free.to_vec();
    for position in 1..rising.len() {
        rising[position] = rising[position - 1] + free[position].exp();
    }
    let mut constrained = bounds.constrain_each(&rising);
    for &log_gap in free.iter().skip(1) {
        constrained.log_jacobian = constrained.log_jacobian + log_gap;
    }
    constrained
}

pub(super) fn release_ordered(rising: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut previous = None;
    let release = |value: f64| {
        previous
            .replace(value)
            .map_or(value, |previous| floored_ln(value - previous))
    };
    rising.map(release).collect()
}

/// Basis vector k is k ones and then −k, over this length.
fn basis_length(k: usize) -> f64 {
    (k as f64 * (k as f64 + 1.0)).sqrt()
}

pub(super) fn sum_to_zero<T: Real>(free: &[T]) -> Vec<T> {
    let mut later = T::from(0.0);
    let mut elements = Vec::with_capacity(free.len() + 1);
    for k in (1..=free.len()).rev() {
        let share = free[k - 1] / basis_length(k);
        elements.push(later - share * k as f64);
        later = later + share;
    }
    elements.push(later);
    elements.reverse();
    elements
}

/// The coordinates of `elements` less their mean.
pub(super) fn release_sum_to_zero(mut elements: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut earlier = elements.next().unwrap_or(0.0);
    let release = |(element, k): (f64, usize)| {
        let coordinate = (earlier - k as f64 * element) / basis_length(k);
        earlier += element;
        coordinate
    };
    elements.zip(1..).map(release).collect()
}

pub(super) fn simplex<T: Real>(free: &[T]) -> Constrained<T> {
    let logarithms = sum_to_zero(free);
    let (log_total, count) = (log_sum_exp(&logarithms), logarithms.len() as f64);
    Constrained {
        elements: logarithms
            .iter()
            .map(|&logarithm| (logarithm - log_total).exp())
            .collect(),
        log_jacobian: log_total * -count + 0.5 * count.ln(),
    }
}

fn log_sum_exp<T: Real>(terms: &[T]) -> T {
    match terms.split_at(terms.len() / 2) {
        ([], only) => only[0],
        (left, right) => log_sum_exp(left).log_add_exp(log_sum_exp(right)),
    }
}
