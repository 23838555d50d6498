//! A regression's coefficients, sampled in coordinates in which they are nearly independent and of
//! unit spread, whatever the units and the correlations of the predictors.

use std::sync::Arc;

use credible_distributions::{DistributionError, JointSupport, Parameter, Sampler};
use nalgebra::{DMatrix, DVector};
use rand::Rng;

use super::Prior;
use super::design::Design;
use crate::prelude::*;

/// The change of variables `coordinates` = `root` × (coefficients − `centre`), and the prior that
/// the coefficients' priors imply for the coordinates.
#[derive(Clone)]
pub(super) struct Whitening(Arc<Parts>);

struct Parts {
    priors: Vec<Prior>,
    centre: DVector<f64>,
    root: DMatrix<f64>,
    inverse: DMatrix<f64>,
}

impl Whitening {
    /// `root` is upper triangular.
    pub(super) fn new(priors: Vec<Prior>, centre: DVector<f64>, root: DMatrix<f64>) -> Self {
        let mut inverse = DMatrix::identity(centre.len(), centre.len());
        root.solve_upper_triangular_mut(&mut inverse);
        Self(Arc::new(Parts {
            priors,
            centre,
            root,
            inverse,
        }))
    }

    /// The columns that the coordinates multiply, from those that the coefficients do.
    pub(super) fn columns(&self, matrix: &DMatrix<f64>) -> DMatrix<f64> {
        matrix * &self.0.inverse
    }

    /// Declares the coordinates and returns them. Each term's coefficients are reported in the
    /// user's units, which undoes the `means` that were taken off the columns.
    pub(super) fn declare(&self, m: &mut ModelBuilder, design: &Design, means: &[f64]) -> Expr {
        let coordinates = m.param("coefficients__", self.clone());
        let coefficients = self.coefficients(coordinates);
        for term in &design.terms {
            let first = term.columns.start;
            if design.has_intercept && first == 0 {
                m.derived(&term.name, coefficients.at(0) - coefficients.dot(means));
            } else if term.labels.is_empty() {
                m.derived(&term.name, coefficients.at(first));
            } else {
                m.derived(&term.name, coefficients.at(term.columns.clone()));
                m.label(&term.name, &term.labels);
            }
        }
        coordinates
    }

    fn coefficients(&self, coordinates: Expr) -> Expr {
        Expr::from(&self.0.inverse).dot(coordinates) + &self.0.centre
    }
}

impl JointDensity<Expr> for Whitening {
    type Plain = Self;

    fn shape(&self) -> Result<Shape, DistributionError> {
        Ok(Shape::Vector(self.0.priors.len()))
    }

    fn log_density(&self, coordinates: &[Expr]) -> Expr {
        let coefficients = self.coefficients(Expr::stack(coordinates));
        let pairs = self.0.priors.iter().zip(coefficients.iter());
        let log_prior: Expr = pairs.map(|(prior, value)| prior.log_density(value)).sum();
        log_prior - self.0.root.diagonal().map(|pivot| pivot.abs().ln()).sum()
    }

    fn support(&self) -> JointSupport {
        JointSupport::Real
    }

    fn parameters(&self) -> Vec<Parameter<Expr>> {
        Vec::new()
    }

    fn template(&self) -> Self {
        self.clone()
    }
}

impl Sampler for Whitening {
    fn name(&self) -> &'static str {
        "coefficients"
    }

    fn assign(&mut self, _: &mut dyn Iterator<Item = f64>) {}

    fn draw_into(&self, rng: &mut dyn Rng, value: &mut [f64]) -> Result<(), DistributionError> {
        for (prior, slot) in self.0.priors.iter().zip(value.chunks_mut(1)) {
            prior.sampler().draw_into(rng, slot)?;
        }
        let coordinates = &self.0.root * (DVector::from_column_slice(value) - &self.0.centre);
        value.copy_from_slice(coordinates.as_slice());
        Ok(())
    }
}
