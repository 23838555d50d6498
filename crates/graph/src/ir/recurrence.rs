//! A linear recurrence that is rescaled at every step, and its derivative.
//!
//! With a row g of gains for each step, the state x becomes (x ∘ g)·M / Σ (x ∘ g). The gains and
//! the states have a row for each step, and are stored by columns like M.

use credible_math::Real;

/// Fills `states`, whose first row is `start`.
#[inline(always)]
pub(super) fn advance<T: Real>(start: &[T], matrix: &[T], gains: &[T], states: &mut [T]) {
    let (width, steps) = (start.len(), gains.len() / start.len());
    for (element, &value) in start.iter().enumerate() {
        states[element * steps] = value;
    }
    for step in 0..steps - 1 {
        let scale = total(gains, states, [steps, width], step).recip();
        for (to, column) in matrix.chunks_exact(width).enumerate() {
            let mut next = T::from(0.0);
            for (from, &entry) in column.iter().enumerate() {
                let at = from * steps + step;
                next = states[at].mul_add(gains[at] * entry, next);
            }
            states[to * steps + step + 1] = next * scale;
        }
    }
}

/// From the `adjoint` of the states to those of the start, the matrix and the gains, which fill
/// `result` in that order. Its last elements, as many as the start has, are working room.
#[inline(always)]
pub(super) fn pull_back<T: Real>(
    matrix: &[T],
    gains: &[T],
    states: &[T],
    adjoint: &[T],
    result: &mut [T],
) {
    let width = matrix.len().isqrt();
    let steps = gains.len() / width;
    result.fill(T::from(0.0));
    let (of_state, rest) = result.split_at_mut(width);
    let (of_matrix, rest) = rest.split_at_mut(matrix.len());
    let (of_gains, of_unscaled) = rest.split_at_mut(gains.len());
    for (element, slot) in of_state.iter_mut().enumerate() {
        *slot = adjoint[element * steps + steps - 1];
    }
    for step in (0..steps - 1).rev() {
        let scale = total(gains, states, [steps, width], step).recip();
        let mut of_total = T::from(0.0);
        for to in 0..width {
            of_unscaled[to] = of_state[to] * scale;
            of_total = of_unscaled[to].mul_add(-states[to * steps + step + 1], of_total);
        }
        for (from, slot) in of_state.iter_mut().enumerate() {
            let at = from * steps + step;
            let (product, mut of_product) = (states[at] * gains[at], of_total);
            for (to, &slope) in of_unscaled.iter().enumerate() {
                let entry = to * width + from;
                of_product = slope.mul_add(matrix[entry], of_product);
                of_matrix[entry] = slope.mul_add(product, of_matrix[entry]);
            }
            of_gains[at] = of_product * states[at];
            *slot = of_product.mul_add(gains[at], adjoint[at]);
        }
    }
}

/// Σ (x ∘ g) at one step.
#[inline(always)]
fn total<T: Real>(gains: &[T], states: &[T], [steps, width]: [usize; 2], step: usize) -> T {
    let mut total = states[step] * gains[step];
    for element in 1..width {
        total = states[element * steps + step].mul_add(gains[element * steps + step], total);
    }
    total
}
