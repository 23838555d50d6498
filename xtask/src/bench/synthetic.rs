//! Simulated data that several groups use.

use credible::prelude::*;
use credible::rand::RngExt;
use serde_json::json;

use crate::Outcome;
use crate::posteriordb::Data;

/// A logistic regression on independent standard normal predictors.
pub(super) struct Logistic {
    pub(super) predictors: DMatrix<f64>,
    pub(super) outcomes: Vec<f64>,
}

impl Logistic {
    /// The same data at every call. The logits have a standard deviation of about 1.5.
    pub(super) fn simulate(rows: usize, columns: usize) -> Self {
        let mut random = credible::target::stream(0);
        let mut normal = |sd: f64| random.sample(Normal::new(0.0, sd));
        let coefficients = DVector::from_fn(columns, |_, _| normal(1.5 / (columns as f64).sqrt()));
        let predictors = DMatrix::from_fn(rows, columns, |_, _| normal(1.0));
        let logits = &predictors * coefficients;
        let outcome = |&logit: &f64| f64::from(random.random::<f64>() < logit.logistic());
        let outcomes = logits.iter().map(outcome).collect();
        Self {
            predictors,
            outcomes,
        }
    }

    /// The data in Stan's JSON: `N`, `K`, `X` and `y`.
    pub(super) fn data(&self) -> Data {
        let (rows, columns) = self.predictors.shape();
        let x = self.predictors.row_iter();
        let x: Vec<Vec<f64>> = x.map(|row| row.iter().copied().collect()).collect();
        let y: Vec<u8> = self.outcomes.iter().map(|&y| y as u8).collect();
        Data(json!({"N": rows, "K": columns, "X": x, "y": y}))
    }

    /// The model, with standard normal priors on `beta`.
    pub(super) fn model(predictors: &DMatrix<f64>, outcomes: &[f64]) -> Outcome<Model> {
        let mut m = Model::builder();
        let beta = m.params("beta", predictors.ncols(), Normal::standard());
        m.observe("y", outcomes, BernoulliLogit::new(predictors * beta));
        Ok(m.build()?)
    }
}
