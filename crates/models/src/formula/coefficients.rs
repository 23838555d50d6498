//! A regression's coefficients, sampled in coordinates in which they are nearly independent and of
//! unit spread, whatever the units and the correlations of the predictors.
//!
//! Their spread also grows with `sigma` and with that of the group effects, which makes a funnel
//! when rows or groups are few. So each coordinate is scaled by those too.

use std::sync::Arc;

use credible_distributions::{DistributionError, Domain, JointSupport, Parameter, Sampler};
use nalgebra::{DMatrix, DVector, RowDVector};
use rand::Rng;

use super::Prior;
use super::design::Design;
use super::effects::{Rows, inner};
use super::pilot::Pilot;
use crate::prelude::*;

/// The change of variables: whitened = `root` × (coefficients − `centre`).
pub(super) struct Whitening {
    priors: Vec<Prior>,
    centre: DVector<f64>,
    root: DMatrix<f64>,
    inverse: DMatrix<f64>,
}

/// The prior that the coefficients' priors imply for the coordinates, whitened / `scales`.
#[derive(Clone)]
struct Coordinates<T> {
    whitening: Arc<Whitening>,
    scales: Vec<T>,
}

impl Whitening {
    pub(super) fn new(priors: &[Prior], pilot: &Pilot) -> Self {
        let mut inverse = DMatrix::identity(priors.len(), priors.len());
        pilot.root.solve_upper_triangular_mut(&mut inverse);
        Self {
            priors: priors.into(),
            centre: pilot.coefficients.clone(),
            root: pilot.root.clone(),
            inverse,
        }
    }

    /// The columns that the whitened coefficients multiply, from those that the coefficients do.
    pub(super) fn columns(&self, matrix: &DMatrix<f64>) -> DMatrix<f64> {
        matrix * &self.inverse
    }

    /// About the posterior spread of each whitened coefficient, given σ² over the pilot's, which is
    /// `noise`, and the `factors` of the effects' covariances.
    ///
    /// At the pilot fit it is one. The share of that which each variance accounts for grows with
    /// that variance, until the prior takes over.
    pub(super) fn scales(&self, pilot: &Pilot, noise: Expr, factors: &[Rows]) -> Expr {
        let width = self.priors.len();
        let share = |rows: DMatrix<f64>| rows.map(|x| x * x).row_sum();
        let precisions =
            DVector::from_iterator(width, self.priors.iter().map(|p| p.spread().recip()));
        let of_prior = share(DMatrix::from_diagonal(&precisions) * &self.inverse);
        let of_data = of_prior.map(|share| (1.0 - share).max(0.0));
        let data = |row: RowDVector<f64>| Expr::from(row.as_slice());

        let (mut of_noise, mut variances) = (of_data.clone(), Expr::from(0.0));
        for ((penalty, at_pilot), factor) in
            pilot.penalties.iter().zip(&pilot.variances).zip(factors)
        {
            let whitened = penalty.columns(0, width) * &self.inverse;
            for (k, row) in factor.iter().enumerate() {
                let own: Vec<usize> = (k..whitened.nrows()).step_by(factor.len()).collect();
                let of_effect = share(whitened.select_rows(&own));
                of_noise -= &of_effect;
                variances += data(of_effect / at_pilot[k]) * inner(row, row).abs();
            }
        }
        let positive = |shares: RowDVector<f64>| data(shares.map(|share| share.max(1e-16)));
        variances += positive(of_noise) * noise;
        (positive(of_prior) + data(of_data).square() / variances)
            .sqrt()
            .recip()
    }

    /// Declares the coordinates, and returns the whitened coefficients. Each term's coefficients
    /// are reported in the user's units, which undoes the `means` that were taken off the columns.
    pub(super) fn declare(
        self,
        m: &mut ModelBuilder,
        scales: Expr,
        design: &Design,
        means: &[f64],
    ) -> Expr {
        let whitening = Arc::new(self);
        let prior = Coordinates {
            whitening: whitening.clone(),
            scales: scales.iter().collect(),
        };
        let whitened = m.param("coefficients__", prior) * scales;
        let coefficients = whitening.coefficients(whitened);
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
        whitened
    }

    fn coefficients(&self, whitened: Expr) -> Expr {
        Expr::from(&self.inverse).dot(whitened) + &self.centre
    }
}

impl JointDensity<Expr> for Coordinates<Expr> {
    type Plain = Coordinates<f64>;

    fn shape(&self) -> Result<Shape, DistributionError> {
        Ok(Shape::Vector(self.scales.len()))
    }

    fn log_density(&self, coordinates: &[Expr]) -> Expr {
        let (whitening, scales) = (&self.whitening, Expr::stack(&self.scales));
        let coefficients = whitening.coefficients(Expr::stack(coordinates) * scales);
        let pairs = whitening.priors.iter().zip(coefficients.iter());
        let log_prior: Expr = pairs.map(|(prior, value)| prior.log_density(value)).sum();
        let log_root = whitening
            .root
            .diagonal()
            .map(|pivot| pivot.abs().ln())
            .sum();
        log_prior + scales.ln().sum() - log_root
    }

    fn support(&self) -> JointSupport {
        JointSupport::Real
    }

    fn parameters(&self) -> Vec<Parameter<Expr>> {
        let (name, domain) = ("scale", Domain::Positive);
        self.scales
            .iter()
            .map(|&value| Parameter {
                name,
                value,
                domain,
            })
            .collect()
    }

    fn template(&self) -> Coordinates<f64> {
        Coordinates {
            whitening: self.whitening.clone(),
            scales: vec![f64::NAN; self.scales.len()],
        }
    }
}

impl Sampler for Coordinates<f64> {
    fn name(&self) -> &'static str {
        "coefficients"
    }

    fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
        self.scales
            .iter_mut()
            .zip(values)
            .for_each(|(scale, value)| *scale = value);
    }

    fn draw_into(&self, rng: &mut dyn Rng, value: &mut [f64]) -> Result<(), DistributionError> {
        let Whitening {
            priors,
            centre,
            root,
            ..
        } = &*self.whitening;
        for (prior, slot) in priors.iter().zip(value.chunks_mut(1)) {
            prior.sampler().draw_into(rng, slot)?;
        }
        let whitened = root * (DVector::from_column_slice(value) - centre);
        for ((slot, whitened), scale) in value.iter_mut().zip(&whitened).zip(&self.scales) {
            *slot = whitened / scale;
        }
        Ok(())
    }
}
