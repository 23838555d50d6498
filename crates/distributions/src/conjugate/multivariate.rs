//! The normal-inverse-Wishart prior on the mean and covariance of normal vectors.

use std::f64::consts::PI;

use credible_math::{Elements, Real};
use nalgebra::{DMatrix, DVector};
use rand::Rng;

use super::{Conjugate, NAME, Pair, check_value, check_vector};
use crate::guard::require_size;
use crate::joint::{log_diagonal, log_multivariate_gamma};
use crate::{
    DistributionError, Domain, InverseWishart, JointDensity, Multivariate, MultivariateNormal,
    MultivariateStudentT,
};

/// An inverse Wishart covariance, and a mean that is N(`location`, covariance / `weight`) given
/// that.
#[derive(Clone, Debug, PartialEq)]
pub struct NormalInverseWishart {
    /// The centre of the mean.
    pub location: Vec<f64>,
    /// How many observations the location is worth.
    pub weight: f64,
    /// The distribution of the covariance.
    pub covariance: InverseWishart,
}

impl NormalInverseWishart {
    /// Takes the fields in order.
    pub fn new(
        location: impl Elements<f64>,
        weight: f64,
        covariance: InverseWishart<f64, impl Elements<f64>>,
    ) -> Self {
        let covariance =
            InverseWishart::new(covariance.degrees_of_freedom, covariance.scale.elements());
        Self {
            location: location.elements(),
            weight,
            covariance,
        }
    }

    /// The distribution of the mean alone.
    pub fn marginal_mean(&self) -> MultivariateStudentT {
        self.averaged(self.weight.recip())
    }

    /// The joint log density, with the covariance listed by columns.
    pub fn log_density(&self, mean: &[f64], covariance: &[f64]) -> f64 {
        match self.covariance.log_density(covariance) {
            f64::NEG_INFINITY => f64::NEG_INFINITY,
            marginal => marginal + self.mean_given(covariance).log_density(mean),
        }
    }

    /// Draws a mean and a covariance.
    ///
    /// # Errors
    /// If a field is invalid.
    pub fn draw<R: Rng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(DVector<f64>, DMatrix<f64>), DistributionError> {
        let covariance = self.covariance.draw(rng)?;
        Ok((
            self.mean_given(covariance.as_slice()).draw(rng)?,
            covariance,
        ))
    }

    fn mean_given(&self, covariance: &[f64]) -> MultivariateNormal<&[f64], DVector<f64>> {
        MultivariateNormal::new(
            &self.location,
            DVector::from_column_slice(covariance) / self.weight,
        )
    }

    /// The distribution of N(location, `multiple` × the covariance).
    fn averaged(&self, multiple: f64) -> MultivariateStudentT {
        let freedom = self.covariance.degrees_of_freedom + 1.0 - self.location.len() as f64;
        let scale = self
            .covariance
            .scale
            .iter()
            .map(|entry| entry * multiple / freedom);
        MultivariateStudentT::new(freedom, self.location.clone(), scale.collect())
    }

    /// The part of the log normalising constant that an update changes.
    fn log_normaliser(&self) -> f64 {
        let (order, freedom) = (self.location.len(), self.covariance.degrees_of_freedom);
        let factor = f64::cholesky_factor(&self.covariance.scale, order);
        log_multivariate_gamma(order, 0.5 * freedom)
            - freedom * log_diagonal(&factor)
            - 0.5 * order as f64 * self.weight.ln()
    }
}

/// A [`NormalInverseWishart`] prior on normal vectors. An observation is one vector.
#[derive(Clone, Debug, PartialEq)]
pub struct MeanAndCovariance {
    prior: NormalInverseWishart,
    count: f64,
    mean: DVector<f64>,
    /// The sum of outer products of the distances from the mean.
    scatter: DMatrix<f64>,
}

impl Pair for MeanAndCovariance {
    type Observation<'a> = &'a [f64];
    type Belief = NormalInverseWishart;

    fn absorb(&mut self, x: &[f64]) -> Result<(), DistributionError> {
        check_vector("value", x, self.mean.len(), Domain::Finite)?;
        let offset = DVector::from_column_slice(x) - &self.mean;
        self.count += 1.0;
        self.mean += &offset / self.count;
        self.scatter
            .ger(1.0 - self.count.recip(), &offset, &offset, 1.0);
        Ok(())
    }

    fn posterior(&self, beta: f64) -> NormalInverseWishart {
        let NormalInverseWishart {
            location,
            weight,
            covariance,
        } = &self.prior;
        let (order, count) = (location.len(), beta * self.count);
        let location = DVector::from_column_slice(location);
        let (offset, pull) = (&self.mean - &location, count / (weight + count));
        let mut scale =
            DMatrix::from_column_slice(order, order, &covariance.scale) + &self.scatter * beta;
        scale.ger(weight * pull, &offset, &offset, 1.0);
        let covariance = InverseWishart::new(covariance.degrees_of_freedom + count, scale);
        NormalInverseWishart::new(location + offset * pull, weight + count, covariance)
    }

    fn log_evidence(&self, beta: f64) -> f64 {
        let values = beta * self.count * self.mean.len() as f64;
        self.posterior(beta).log_normaliser() - self.prior.log_normaliser() - 0.5 * values * PI.ln()
    }
}

impl Conjugate<MeanAndCovariance> {
    /// Normal vectors whose mean and covariance are both unknown.
    ///
    /// # Errors
    /// If the prior is invalid.
    pub fn normal_inverse_wishart(prior: NormalInverseWishart) -> Result<Self, DistributionError> {
        prior.covariance.check()?;
        let order = prior.covariance.scale.len().isqrt();
        require_size(
            NAME,
            "elements in the prior location",
            order,
            prior.location.len(),
        )?;
        check_vector("prior location", &prior.location, order, Domain::Finite)?;
        check_value("prior weight", prior.weight, Domain::Positive)?;
        let (mean, scatter) = (DVector::zeros(order), DMatrix::zeros(order, order));
        Ok(Self::new(MeanAndCovariance {
            prior,
            count: 0.0,
            mean,
            scatter,
        }))
    }

    /// The next vector.
    pub fn predictive(&self) -> MultivariateStudentT {
        let posterior = self.posterior();
        posterior.averaged(1.0 + posterior.weight.recip())
    }
}
