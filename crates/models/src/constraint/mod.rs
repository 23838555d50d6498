//! Maps from free real coordinates onto the values that a parameter may take.
//!
//! Each is written once over [`Real`]: on expressions it is recorded into the model, where one
//! element may be a whole column of independent rows, and on plain numbers it serves one row.

mod interval;
mod matrices;
mod vectors;

use credible_math::Real;

pub(crate) use interval::Interval;

/// The values that one row of a parameter may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Constraint {
    /// Each element lies in an [`Interval`], which may be the whole line.
    Interval,
    /// The same, and the elements rise.
    Ordered,
    Simplex,
    SumToZero,
    Covariance,
    Correlation,
    CorrelationFactor,
}

/// Constrained elements, with the log Jacobian determinant of the map to them.
pub(crate) struct Constrained<T> {
    pub(crate) elements: Vec<T>,
    pub(crate) log_jacobian: T,
}

impl Constraint {
    /// How many coordinates `width` elements have.
    pub(crate) fn coordinates(self, width: usize) -> usize {
        match self {
            Self::Interval | Self::Ordered => width,
            Self::Simplex | Self::SumToZero => width.saturating_sub(1),
            Self::Covariance => (width + width.isqrt()) / 2,
            Self::Correlation | Self::CorrelationFactor => (width - width.isqrt()) / 2,
        }
    }

    /// Whether swapping two elements of a row leaves the Jacobian as it is.
    pub(crate) fn is_symmetric(self) -> bool {
        matches!(self, Self::Interval | Self::Simplex | Self::SumToZero)
    }

    pub(crate) fn constrain<T: Real>(
        self,
        free: &[T],
        bounds: Interval<T>,
        width: usize,
    ) -> Constrained<T> {
        match self {
            Self::Interval => bounds.constrain_each(free),
            Self::Ordered => vectors::ordered(free, bounds),
            Self::Simplex => vectors::simplex(free),
            Self::SumToZero => Constrained {
                elements: vectors::sum_to_zero(free),
                log_jacobian: 0.0.into(),
            },
            Self::Covariance => matrices::covariance(free, width.isqrt()),
            Self::Correlation => matrices::correlation(free, width.isqrt()),
            Self::CorrelationFactor => matrices::correlation_factor(free, width.isqrt()),
        }
    }

    /// The inverse of [`constrain`](Self::constrain).
    pub(crate) fn release(self, elements: &[f64], bounds: Interval<f64>) -> Vec<f64> {
        let order = elements.len().isqrt();
        let released = || elements.iter().map(|&element| bounds.release(element));
        match self {
            Self::Interval => released().collect(),
            Self::Ordered => vectors::release_ordered(released()),
            Self::Simplex => vectors::release_sum_to_zero(
                elements.iter().map(|&share| interval::floored_ln(share)),
            ),
            Self::SumToZero => vectors::release_sum_to_zero(elements.iter().copied()),
            Self::Covariance => matrices::release_covariance(elements, order),
            Self::Correlation => {
                matrices::release_correlation_factor(&f64::cholesky_factor(elements, order), order)
            }
            Self::CorrelationFactor => matrices::release_correlation_factor(elements, order),
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;

    use super::*;

    /// The elements that a density is with respect to.
    fn free_elements(constraint: Constraint, elements: Vec<f64>) -> Vec<f64> {
        let (order, last) = (elements.len().isqrt(), elements.len() - 1);
        let is_free = |position: usize| match constraint {
            Constraint::Simplex => position < last,
            Constraint::Covariance => position % order >= position / order,
            Constraint::Correlation | Constraint::CorrelationFactor => {
                position % order > position / order
            }
            _ => true,
        };
        (0..=last)
            .filter(|&position| is_free(position))
            .map(|position| elements[position])
            .collect()
    }

    #[test]
    fn each_map_has_its_jacobian_and_its_inverse() {
        use Constraint as C;
        let ends = [
            (None, None),
            (Some(-1.0), None),
            (None, Some(2.0)),
            (Some(-1.0), Some(2.0)),
        ];
        let all = [
            C::Interval,
            C::Ordered,
            C::Simplex,
            C::SumToZero,
            C::Covariance,
            C::Correlation,
            C::CorrelationFactor,
        ];
        for (constraint, (lower, upper)) in all.into_iter().flat_map(|c| ends.map(|ends| (c, ends)))
        {
            let (bounds, width) = (Interval { lower, upper }, 16);
            let free: Vec<f64> = (0..constraint.coordinates(width))
                .map(|j| (1.7 * j as f64).sin() - 0.6)
                .collect();
            let constrained = constraint.constrain(&free, bounds, width);
            let released = constraint.release(&constrained.elements, bounds);
            assert_eq!(released.len(), free.len());
            assert!(
                released
                    .iter()
                    .zip(&free)
                    .all(|(a, b)| (a - b).abs() < 1e-8),
                "{constraint:?}"
            );

            let shifted = |coordinate: usize, step: f64| {
                let mut moved = free.clone();
                moved[coordinate] += step;
                free_elements(
                    constraint,
                    constraint.constrain(&moved, bounds, width).elements,
                )
            };
            let slopes = DMatrix::from_fn(shifted(0, 0.0).len(), free.len(), |row, coordinate| {
                (shifted(coordinate, 1e-5)[row] - shifted(coordinate, -1e-5)[row]) / 2e-5
            });
            let log_volume: f64 = slopes
                .qr()
                .r()
                .diagonal()
                .iter()
                .map(|entry| entry.abs().ln())
                .sum();
            assert!(
                (log_volume - constrained.log_jacobian).abs() < 1e-5,
                "{constraint:?}"
            );
        }
    }
}
