//! Linear regression with normal noise of unknown size.

use credible_core::FullConditionals;
use credible_graph::Number;
use nalgebra::DMatrix;

use super::ReadyMade;
use super::data::{
    VAGUE, centre_and_spread, column, numbers, require_columns, require_count, require_normal,
    require_numbers, require_scale,
};
use crate::ModelError;
use crate::conditional::ConditionalError;
use crate::conditional::error::require_between;
use crate::conditional::regression::RegressionConditionals;
use crate::prelude::*;

/// The most predictors. Setting up takes a time that grows with their cube.
const MOST_PREDICTORS: f64 = 2000.0;

/// `y` ~ N(`intercept` + predictors·`slope`, `sigma`).
///
/// The coefficients have independent normal priors, and `sigma` a half-Cauchy prior.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct LinearRegression {
    predictors: DMatrix<f64>,
    response: Vec<f64>,
    labels: Vec<String>,
    /// A mean and a standard deviation for the intercept, and then for each slope.
    priors: Vec<(f64, f64)>,
    sigma_scale: f64,
}

impl LinearRegression {
    /// `predictors` has a row for each element of `response`, and needs no column of ones.
    pub fn new(predictors: &DMatrix<f64>, response: &[impl Number]) -> Self {
        let response = numbers(response);
        let (centre, spread) = centre_and_spread(&response);
        let mut priors = vec![(centre, VAGUE * spread)];
        for j in 0..predictors.ncols() {
            let (mean, sd) = centre_and_spread(column(predictors, j));
            let slope_sd = VAGUE * spread / sd;
            priors.push((0.0, slope_sd));
            // Predictors far from zero leave the intercept that much less certain.
            priors[0].1 = priors[0].1.hypot(slope_sd * mean);
        }
        Self {
            predictors: predictors.clone(),
            response,
            labels: Vec::new(),
            priors,
            sigma_scale: spread,
        }
    }

    /// Names the predictors, as in `slope[age]`.
    pub fn labels(self, labels: impl IntoIterator<Item: ToString>) -> Self {
        let labels = labels.into_iter().map(|label| label.to_string()).collect();
        Self { labels, ..self }
    }

    /// Gives the intercept a normal prior. The default is centred on the response's mean, and wide
    /// enough for any slopes that their default prior allows.
    pub fn intercept_prior(mut self, mean: f64, sd: f64) -> Self {
        self.priors[0] = (mean, sd);
        self
    }

    /// Gives every slope this normal prior. By default each has mean zero, and ten times the
    /// response's standard deviation over its predictor's.
    pub fn slope_prior(mut self, mean: f64, sd: f64) -> Self {
        self.priors[1..].fill((mean, sd));
        self
    }

    /// Gives `sigma` a half-Cauchy prior of this scale. The default is the response's standard
    /// deviation.
    pub fn sigma_prior(self, scale: f64) -> Self {
        Self {
            sigma_scale: scale,
            ..self
        }
    }

    fn reduce(&self) -> Result<RegressionConditionals, ConditionalError> {
        let (rows, columns) = self.predictors.shape();
        require_between(
            "the number of predictors",
            columns as f64,
            (0.0, MOST_PREDICTORS),
        )?;
        require_numbers("`y`", &self.response)?;
        require_count("rows of predictors", rows, self.response.len(), "responses")?;
        require_columns("the predictors", &self.predictors)?;
        if !self.labels.is_empty() {
            require_count("labels", self.labels.len(), columns, "predictors")?;
        }
        require_normal("intercept_prior", self.priors[0])?;
        self.priors[1..]
            .iter()
            .try_for_each(|&prior| require_normal("slope_prior", prior))?;
        require_scale("`sigma_prior`", self.sigma_scale)?;
        let mut conditionals = RegressionConditionals::new(
            &self.predictors,
            &self.response,
            &self.priors,
            self.sigma_scale,
        )?;
        conditionals.labels.clone_from(&self.labels);
        Ok(conditionals)
    }
}

impl ReadyMade for LinearRegression {
    fn model(&self) -> Result<Model, ModelError> {
        self.reduce()?;
        let (means, sds): (Vec<f64>, Vec<f64>) = self.priors.iter().copied().unzip();
        let mut m = Model::builder();
        let intercept = m.param("intercept", Normal::new(means[0], sds[0]));
        let slope = m.params(
            "slope",
            means.len() - 1,
            Normal::new(&means[1..], &sds[1..]),
        );
        let sigma = m.param("sigma", HalfCauchy::new(self.sigma_scale));
        if !self.labels.is_empty() {
            m.label("slope", &self.labels);
        }
        m.observe(
            "y",
            &self.response,
            Normal::new(intercept + &self.predictors * slope, sigma),
        );
        m.build()
    }

    fn conditionals(&self) -> Result<impl FullConditionals, ModelError> {
        Ok(self.reduce()?)
    }
}
