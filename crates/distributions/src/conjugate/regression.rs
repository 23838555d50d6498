//! Bayesian linear regression, with the noise known or unknown.
//!
//! The rows are rotated into one triangle as they arrive (Givens 1958). Unlike XᵀX, that loses no
//! digits when predictors are nearly collinear or the fit is close.

use credible_math::linear::rotate_into;
use credible_math::{Elements, Real};
use nalgebra::{DMatrix, DVector};
use rand::Rng;

use super::normal::{Residuals, averaged_over};
use super::{Conjugate, Pair, check_value, check_vector};
use crate::{
    Density, DistributionError, Domain, InverseGamma, JointDensity, Multivariate,
    MultivariateNormal, MultivariateStudentT, Normal, StudentT, Univariate,
};

/// `start` with every column of `columns` rotated into it.
fn triangle(mut start: DMatrix<f64>, columns: &DMatrix<f64>) -> DMatrix<f64> {
    for column in columns.column_iter() {
        rotate_into(start.as_mut_slice(), column.into_owned().as_mut_slice());
    }
    start
}

/// Coefficients N(`mean`, σ² · `factor` · `factor`ᵀ), where σ is the noise.
#[derive(Clone, Debug, PartialEq)]
struct Relative {
    mean: DVector<f64>,
    factor: DMatrix<f64>,
}

impl Relative {
    fn new(
        prior: &MultivariateNormal<impl Elements<f64>, impl Elements<f64>>,
        noise: f64,
    ) -> Result<Self, DistributionError> {
        Ok(Self {
            factor: prior.cholesky_factor()? / noise,
            mean: prior.mean(),
        })
    }

    fn at(&self, noise: f64) -> MultivariateNormal {
        MultivariateNormal::from_cholesky(self.mean.elements(), (&self.factor * noise).elements())
    }

    /// The mean of a response, and its variance in units of the noise's.
    fn response(&self, predictors: &[f64]) -> Result<(f64, f64), DistributionError> {
        check_vector("predictor", predictors, self.mean.len(), Domain::Finite)?;
        let predictors = DVector::from_column_slice(predictors);
        Ok((
            self.mean.dot(&predictors),
            1.0 + self.factor.tr_mul(&predictors).norm_squared(),
        ))
    }
}

#[derive(Clone, Debug, PartialEq)]
struct LinearModel {
    prior: Relative,
    count: f64,
    /// The Cholesky factor of [X y]ᵀ[X y].
    rows: DMatrix<f64>,
}

struct Solution {
    posterior: Relative,
    residuals: Residuals,
    /// The logarithm of the posterior's volume over the prior's.
    log_shrinkage: f64,
}

impl LinearModel {
    fn new(prior: Relative) -> Self {
        let width = prior.mean.len() + 1;
        Self {
            prior,
            count: 0.0,
            rows: DMatrix::zeros(width, width),
        }
    }

    fn add(&mut self, (predictors, response): (&[f64], f64)) -> Result<(), DistributionError> {
        check_vector(
            "predictor",
            predictors,
            self.prior.mean.len(),
            Domain::Finite,
        )?;
        check_value("response", response, Domain::Finite)?;
        rotate_into(
            self.rows.as_mut_slice(),
            &mut [predictors, &[response]].concat(),
        );
        self.count += 1.0;
        Ok(())
    }

    /// Ridge regression, in the coordinates where the prior is standard normal.
    fn solve(&self, beta: f64) -> Solution {
        let (Relative { mean, factor }, size) = (&self.prior, self.prior.mean.len());
        let predictors = self.rows.rows(0, size);
        let mut standardised = factor.tr_mul(&predictors).insert_row(size, 0.0);
        standardised.set_row(size, &(self.rows.row(size) - mean.tr_mul(&predictors)));
        let mut ridge = DMatrix::identity(size + 1, size + 1);
        ridge[(size, size)] = 0.0;
        let joined = triangle(ridge, &(standardised * beta.sqrt()));

        let precision = joined.view((0, 0), (size, size));
        let root = precision
            .solve_lower_triangular_unchecked(&factor.transpose())
            .transpose();
        let shift = &root * joined.view((size, 0), (1, size)).transpose();
        Solution {
            posterior: Relative {
                mean: mean + shift,
                factor: triangle(DMatrix::zeros(size, size), &root),
            },
            residuals: Residuals {
                count: beta * self.count,
                squares: joined[(size, size)].square(),
            },
            log_shrinkage: -precision.diagonal().map(f64::ln).sum(),
        }
    }
}

/// A normal prior on regression coefficients, with known noise. An observation is
/// `(predictors, response)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Coefficients {
    model: LinearModel,
    noise: f64,
}

impl Pair for Coefficients {
    type Observation<'a> = (&'a [f64], f64);
    type Belief = MultivariateNormal;

    fn absorb(&mut self, row: (&[f64], f64)) -> Result<(), DistributionError> {
        self.model.add(row)
    }

    fn posterior(&self, beta: f64) -> MultivariateNormal {
        self.model.solve(beta).posterior.at(self.noise)
    }

    fn log_evidence(&self, beta: f64) -> f64 {
        let solution = self.model.solve(beta);
        solution.residuals.log_likelihood(self.noise) + solution.log_shrinkage
    }
}

impl Conjugate<Coefficients> {
    /// Linear regression whose `noise` has a known standard deviation.
    ///
    /// An observation is `(predictors, response)`. For an intercept, include a predictor of one.
    ///
    /// # Errors
    /// If the prior or the noise is invalid.
    pub fn regression_known_variance(
        prior: MultivariateNormal<impl Elements<f64>, impl Elements<f64>>,
        noise: f64,
    ) -> Result<Self, DistributionError> {
        check_value("noise", noise, Domain::Positive)?;
        Ok(Self::new(Coefficients {
            model: LinearModel::new(Relative::new(&prior, noise)?),
            noise,
        }))
    }

    /// The response at these predictors, noise included.
    ///
    /// # Errors
    /// Unless there is one finite predictor for each coefficient.
    pub fn predictive(&self, predictors: &[f64]) -> Result<Normal, DistributionError> {
        let (mean, multiple) = self
            .pair
            .model
            .solve(self.beta)
            .posterior
            .response(predictors)?;
        Ok(Normal::new(mean, self.pair.noise * multiple.sqrt()))
    }
}

/// An inverse gamma variance, and normal coefficients whose covariance is proportional to it.
#[derive(Clone, Debug, PartialEq)]
pub struct MultivariateNormalInverseGamma {
    coefficients: Relative,
    variance: InverseGamma,
}

impl MultivariateNormalInverseGamma {
    /// `coefficients` is their distribution given a variance of one.
    ///
    /// # Errors
    /// If either distribution is invalid.
    pub fn new(
        coefficients: MultivariateNormal<impl Elements<f64>, impl Elements<f64>>,
        variance: InverseGamma,
    ) -> Result<Self, DistributionError> {
        variance.check()?;
        Ok(Self {
            coefficients: Relative::new(&coefficients, 1.0)?,
            variance,
        })
    }

    /// The distribution of the variance alone.
    pub fn marginal_variance(&self) -> InverseGamma {
        self.variance
    }

    /// The distribution of the coefficients alone.
    pub fn marginal_coefficients(&self) -> MultivariateStudentT {
        let (Relative { mean, factor }, unit) =
            (&self.coefficients, averaged_over(self.variance, 0.0, 1.0));
        MultivariateStudentT::from_cholesky(
            unit.degrees_of_freedom,
            mean.elements(),
            (factor * unit.scale).elements(),
        )
    }

    /// The distribution of the coefficients at a given variance.
    pub fn coefficients_given(&self, variance: f64) -> MultivariateNormal {
        self.coefficients.at(variance.sqrt())
    }

    /// The joint log density.
    pub fn log_density(&self, coefficients: &[f64], variance: f64) -> f64 {
        match self.variance.log_density(variance) {
            f64::NEG_INFINITY => f64::NEG_INFINITY,
            marginal => marginal + self.coefficients_given(variance).log_density(coefficients),
        }
    }

    /// Draws coefficients and a variance.
    ///
    /// # Errors
    /// If data too large for a double have made the distribution invalid.
    pub fn draw<R: Rng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(DVector<f64>, f64), DistributionError> {
        let variance = self.variance.draw(rng)?;
        Ok((self.coefficients_given(variance).draw(rng)?, variance))
    }
}

/// A [`MultivariateNormalInverseGamma`] prior on a regression. An observation is
/// `(predictors, response)`.
#[derive(Clone, Debug, PartialEq)]
pub struct CoefficientsAndVariance {
    model: LinearModel,
    variance: InverseGamma,
}

impl Pair for CoefficientsAndVariance {
    type Observation<'a> = (&'a [f64], f64);
    type Belief = MultivariateNormalInverseGamma;

    fn absorb(&mut self, row: (&[f64], f64)) -> Result<(), DistributionError> {
        self.model.add(row)
    }

    fn posterior(&self, beta: f64) -> MultivariateNormalInverseGamma {
        let Solution {
            posterior,
            residuals,
            ..
        } = self.model.solve(beta);
        MultivariateNormalInverseGamma {
            coefficients: posterior,
            variance: residuals.update(self.variance),
        }
    }

    fn log_evidence(&self, beta: f64) -> f64 {
        let solution = self.model.solve(beta);
        solution.residuals.log_evidence(self.variance) + solution.log_shrinkage
    }
}

impl Conjugate<CoefficientsAndVariance> {
    /// Linear regression whose noise is unknown.
    ///
    /// An observation is `(predictors, response)`. For an intercept, include a predictor of one.
    pub fn regression(prior: MultivariateNormalInverseGamma) -> Self {
        Self::new(CoefficientsAndVariance {
            model: LinearModel::new(prior.coefficients),
            variance: prior.variance,
        })
    }

    /// The response at these predictors, noise included.
    ///
    /// # Errors
    /// Unless there is one finite predictor for each coefficient.
    pub fn predictive(&self, predictors: &[f64]) -> Result<StudentT, DistributionError> {
        let posterior = self.posterior();
        let (mean, multiple) = posterior.coefficients.response(predictors)?;
        Ok(averaged_over(posterior.variance, mean, multiple))
    }
}
