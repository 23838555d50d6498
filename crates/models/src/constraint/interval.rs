//! A rising map from the real line onto an interval.

use credible_math::Real;

use super::Constrained;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Interval<T> {
    pub(crate) lower: Option<T>,
    pub(crate) upper: Option<T>,
}

/// A draw that rounded onto its bound still gets a finite coordinate.
pub(super) fn floored_ln(distance: f64) -> f64 {
    if distance == 0.0 {
        f64::MIN_POSITIVE
    } else {
        distance
    }
    .ln()
}

impl<T: Real> Interval<T> {
    pub(crate) const WHOLE_LINE: Self = Self {
        lower: None,
        upper: None,
    };

    pub(super) fn constrain_each(self, free: &[T]) -> Constrained<T> {
        let mut log_jacobian = T::from(0.0);
        let mut constrain = |free: T| {
            let (element, log_slope) = match (self.lower, self.upper) {
                (None, None) => return free,
                (Some(lower), None) => (lower + free.exp(), free),
                (None, Some(upper)) => (upper - (-free).exp(), -free),
                (Some(lower), Some(upper)) => (
                    lower + (upper - lower) * free.logistic(),
                    (upper - lower).ln() - free.softplus() - (-free).softplus(),
                ),
            };
            log_jacobian = log_jacobian + log_slope;
            element
        };
        let elements = free.iter().map(|&free| constrain(free)).collect();
        Constrained {
            elements,
            log_jacobian,
        }
    }
}

impl Interval<f64> {
    pub(super) fn release(self, element: f64) -> f64 {
        match (self.lower, self.upper) {
            (None, None) => element,
            (Some(lower), None) => floored_ln(element - lower),
            (None, Some(upper)) => -floored_ln(upper - element),
            (Some(lower), Some(upper)) => floored_ln(element - lower) - floored_ln(upper - element),
        }
    }
}
