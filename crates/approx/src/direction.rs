//! A direction among the unconstrained coordinates, named by parameter for messages.

use std::fmt;

use credible_core::Target;
use nalgebra::{DMatrix, DVector};

/// A direction among the unconstrained coordinates, shown as `(a, b) = (1, -1)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Direction {
    /// The coordinates that take part, and how far each moves. The largest move has size 1, and
    /// the first is positive.
    pub components: Vec<(String, f64)>,
}

impl Direction {
    /// A coordinate takes part if it moves by this share of the largest move, each in its own unit.
    const NOTICEABLE: f64 = 0.02;

    /// Names `vector`. A coordinate's `sharpness` is the reciprocal of its natural unit.
    pub(crate) fn new(
        target: &dyn Target,
        vector: &DVector<f64>,
        sharpness: &DVector<f64>,
    ) -> Self {
        let moves = vector.component_mul(sharpness);
        let least = Self::NOTICEABLE * moves.amax();
        let noticeable = (0..vector.len()).filter(|&j| moves[j].abs() >= least);
        let parts: Vec<_> = noticeable.map(|j| (j, vector[j])).collect();
        let largest = parts.iter().fold(0.0, |most, part| part.1.abs().max(most));
        let unit = largest.copysign(parts.first().map_or(1.0, |part| part.1));
        let named = |(j, step): (usize, f64)| (target.coordinate_name(j), step / unit);
        Self {
            components: parts.into_iter().map(named).collect(),
        }
    }

    /// Names the span of `vectors`, first eliminating so that each involves few coordinates.
    pub(crate) fn spanning(
        target: &dyn Target,
        mut vectors: DMatrix<f64>,
        sharpness: &DVector<f64>,
    ) -> Vec<Self> {
        for k in 0..vectors.ncols() {
            let pivot_vector = vectors.column(k).into_owned();
            let pivot = pivot_vector.component_mul(sharpness).iamax();
            for other in (0..vectors.ncols()).filter(|&other| other != k) {
                let multiple = vectors[(pivot, other)] / pivot_vector[pivot];
                vectors
                    .column_mut(other)
                    .axpy(-multiple, &pivot_vector, 1.0);
            }
        }
        let columns = vectors.column_iter();
        columns
            .map(|vector| Self::new(target, &vector.into_owned(), sharpness))
            .collect()
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        if let [(name, _)] = self.components.as_slice() {
            return write!(formatter, "`{name}`");
        }
        let shown = self.components.iter().take(SHOWN);
        let (names, steps): (Vec<_>, Vec<_>) = shown
            .map(|(name, step)| (name.as_str(), three_digits(*step).to_string()))
            .unzip();
        let more = if self.components.len() > SHOWN {
            ", …"
        } else {
            ""
        };
        let (names, steps) = (names.join(", "), steps.join(", "));
        write!(formatter, "({names}{more}) = ({steps}{more})")
    }
}

fn three_digits(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}
