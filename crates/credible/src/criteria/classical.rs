//! AIC and BIC of a model, with a check that they apply to it.

use credible_approx::Optimiser;
use credible_core::{LANES, LaneMask, Lanes, Target, Terms};
use credible_criteria::Classical;
use credible_models::Model;
use nalgebra::DMatrix;

use super::{Criteria, observation_count};
use crate::Error;

/// Past this many parameters the Fisher information is too large to examine, and is not trusted.
const MOST_EXAMINED: usize = 2000;

impl Criteria {
    /// AIC and BIC, from the highest likelihood that climbs from many starts reach.
    ///
    /// They are marked as not valid if the model is singular, or if the Fisher information at the
    /// maximum is degenerate, as it is with hierarchical effects or a maximum on a boundary.
    ///
    /// # Errors
    /// If the likelihood is unbounded, as in a Gaussian mixture, or its maximum is not reached.
    pub fn aic_and_bic(&self, model: &Model) -> Result<Classical, Error> {
        let optimum = Optimiser::default()
            .seed(self.seed)
            .maximum_likelihood(model)?;
        let regular = !model.is_singular()
            && optimum.boundary().is_empty()
            && model.dimension() <= MOST_EXAMINED
            && has_full_rank(information(model, optimum.position()));
        let criteria = Classical::new(optimum.value(), model.dimension(), observation_count(model));
        Ok(criteria?.singular(!regular))
    }
}

/// Minus the Hessian of the log likelihood, by central differences of its gradient.
fn information(model: &Model, position: &[f64]) -> DMatrix<f64> {
    const RELATIVE_STEP: f64 = 1e-5;
    const PAIRS: usize = LANES / 2;
    let dimension = position.len();
    let step = |coordinate: usize| RELATIVE_STEP * position[coordinate].abs().max(1.0);
    let mut evaluator = model.evaluator();
    let mut gradient = vec![Lanes::ZERO; dimension];
    let mut information = DMatrix::zeros(dimension, dimension);
    for first in (0..dimension).step_by(PAIRS) {
        let pairs = (first..dimension).zip(0..PAIRS);
        let mut positions = Lanes::splat_vector(position);
        for (column, lane) in pairs.clone() {
            positions[column][lane] -= step(column);
            positions[column][lane + PAIRS] += step(column);
        }
        evaluator.gradient(&positions, &Terms::LIKELIHOOD, LaneMask::ALL, &mut gradient);
        for (column, lane) in pairs {
            for (row, slopes) in gradient.iter().enumerate() {
                let fall = slopes[lane] - slopes[lane + PAIRS];
                information[(row, column)] = fall / (2.0 * step(column));
            }
        }
    }
    information
}

/// Whether the matrix stays positive definite when a sliver is taken off its diagonal, which is a
/// test that the parameters' units do not affect.
fn has_full_rank(mut information: DMatrix<f64>) -> bool {
    const SLIVER: f64 = 1e-7;
    information.set_diagonal(&(information.diagonal() * (1.0 - SLIVER)));
    information.cholesky().is_some()
}
