//! The ELBO on a fixed set of draws, as a smooth function of changes to a Gaussian.
//!
//! The changes are measured in the Gaussian's own units, in which minus the Hessian of the ELBO is
//! about the identity. So the first step of L-BFGS is a natural-gradient step.

use std::f64::consts::FRAC_1_SQRT_2;

use nalgebra::{DMatrix, DVector};

use super::Family;
use crate::gaussian::{scale_rows, shift};
use crate::surface::{Point, Surface};
use crate::{Estimate, Gaussian};

/// The ELBO's curvature in the logarithm of a scale is 2, which this factor makes 1.
const LOG_SCALE_UNIT: f64 = FRAC_1_SQRT_2;

/// The ELBO near `base`. A change lists the move of the mean, the logarithms of the stretch's
/// diagonal and, at full rank, the entries below that diagonal by columns.
pub(super) struct Objective<'a> {
    pub(super) family: Family,
    pub(super) base: &'a Gaussian,
    /// Gives the units of the mean's moves, with the correlations that a mean-field base lacks.
    pub(super) frame: &'a Gaussian,
    /// Standard normal draws, one in each column.
    pub(super) white: &'a DMatrix<f64>,
}

impl Objective<'_> {
    pub(super) fn evaluate(&self, surface: &mut Surface, change: DVector<f64>) -> Point {
        let (dimension, count) = self.white.shape();
        let scales = self.scales(&change);
        let stretched = match self.family {
            Family::MeanField => scale_rows(self.white.clone(), &scales),
            Family::FullRank => self.stretch(&change) * self.white,
        };
        let positions = shift(self.base.colour(stretched), &self.mean(&change));
        let (values, gradients) = surface.gradients(&positions);
        let entropy =
            self.base.entropy() + LOG_SCALE_UNIT * change.rows(dimension, dimension).sum();

        let average = DMatrix::from_column_slice(dimension, 1, gradients.column_mean().as_slice());
        let mut gradient: Vec<f64> = self.frame.pull_back(average).data.into();
        let pulled = self.base.pull_back(gradients) / count as f64;
        let along_scales = pulled
            .component_mul(self.white)
            .column_sum()
            .component_mul(&scales);
        gradient.extend(
            along_scales
                .iter()
                .map(|slope| LOG_SCALE_UNIT * (slope + 1.0)),
        );
        if self.family == Family::FullRank {
            let moments = pulled * self.white.transpose();
            gradient.extend(below_diagonal(dimension).map(|entry| moments[entry]));
        }
        Point {
            position: change,
            value: Estimate::mean_of(&values).value + entropy,
            gradient: gradient.into(),
        }
    }

    /// The Gaussian that `change` leads to.
    pub(super) fn apply(&self, change: &DVector<f64>) -> Gaussian {
        let mean = self.mean(change);
        match self.family {
            Family::MeanField => {
                let scales = DVector::from_vec(self.base.sd()).component_mul(&self.scales(change));
                Gaussian::diagonal(mean, scales)
            }
            Family::FullRank => Gaussian::dense(mean, &self.base.colour(self.stretch(change))),
        }
    }

    fn mean(&self, change: &DVector<f64>) -> DVector<f64> {
        let dimension = self.base.dimension();
        let moves = DMatrix::from_column_slice(dimension, 1, &change.as_slice()[..dimension]);
        &self.base.mean + self.frame.colour(moves).column(0)
    }

    fn scales(&self, change: &DVector<f64>) -> DVector<f64> {
        let dimension = self.base.dimension();
        change
            .rows(dimension, dimension)
            .map(|log| (LOG_SCALE_UNIT * log).exp())
    }

    fn stretch(&self, change: &DVector<f64>) -> DMatrix<f64> {
        let dimension = self.base.dimension();
        let mut stretch = DMatrix::from_diagonal(&self.scales(change));
        for (entry, &value) in below_diagonal(dimension).zip(&change.as_slice()[2 * dimension..]) {
            stretch[entry] = value;
        }
        stretch
    }
}

fn below_diagonal(order: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..order).flat_map(move |column| (column + 1..order).map(move |row| (row, column)))
}

#[cfg(test)]
mod tests {
    use credible_core::{LogDensity, Terms, stream};

    use super::*;
    use crate::noise;

    #[test]
    fn the_gradient_matches_differences_and_the_change_its_gaussian() {
        let target = LogDensity::with_gradient(3, |x, gradient| {
            let sum = x[0] + x[1] * x[2];
            gradient.copy_from_slice(&[-sum, -sum * x[2], -sum * x[1]]);
            -0.5 * sum * sum
        });
        let surface = &mut Surface::new(&target, Terms::POSTERIOR).unwrap();
        let stream = &mut stream(1);
        let white = &noise::balanced(3, 8, stream);
        let frame = &Gaussian::dense(DVector::repeat(3, 0.3), &noise::independent(3, 3, stream));
        for family in [Family::MeanField, Family::FullRank] {
            let base = &family.nearest(frame);
            let objective = Objective {
                family,
                base,
                frame,
                white,
            };
            let size = family.parameters(3);
            let change = noise::independent(size, 1, stream).column(0) * 0.2;
            let point = objective.evaluate(surface, change.clone());
            for j in 0..size {
                let nudge = DVector::from_fn(size, |k, _| if k == j { 1e-5 } else { 0.0 });
                let above = objective.evaluate(surface, &change + &nudge).value;
                let below = objective.evaluate(surface, &change - &nudge).value;
                assert!(((above - below) / 2e-5 - point.gradient[j]).abs() < 1e-6);
            }
            let base = &objective.apply(&change);
            let again = Objective { base, ..objective }.evaluate(surface, change * 0.0);
            assert!((again.value - point.value).abs() < 1e-10);
        }
    }
}
