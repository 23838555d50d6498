//! Priors on the mean or the variance of normal observations, or on both.

use credible_math::{HALF_LN_TWO_PI, Real};
use rand::Rng;

use super::{Conjugate, Pair, check_value, log_gamma_moment};
use crate::running::RunningMoments;
use crate::{Density, DistributionError, Domain, InverseGamma, Normal, StudentT, Univariate};

/// Normal observations as a variance sees them: their number and their sum of squares.
#[derive(Clone, Copy)]
pub(super) struct Residuals {
    pub(super) count: f64,
    pub(super) squares: f64,
}

impl Residuals {
    pub(super) fn update(self, prior: InverseGamma) -> InverseGamma {
        InverseGamma::new(
            prior.shape + 0.5 * self.count,
            prior.scale + 0.5 * self.squares,
        )
    }

    /// The log likelihood, averaged over a prior on the variance.
    pub(super) fn log_evidence(self, prior: InverseGamma) -> f64 {
        log_gamma_moment(
            prior.shape,
            prior.scale,
            0.5 * self.count,
            0.5 * self.squares,
        ) - self.count * HALF_LN_TWO_PI
    }

    /// The log likelihood at a known standard deviation.
    pub(super) fn log_likelihood(self, noise: f64) -> f64 {
        -0.5 * self.squares / noise.square() - self.count * (noise.ln() + HALF_LN_TWO_PI)
    }
}

/// The distribution of N(`location`, `multiple` × the variance).
pub(super) fn averaged_over(variance: InverseGamma, location: f64, multiple: f64) -> StudentT {
    StudentT::new(
        2.0 * variance.shape,
        location,
        (multiple * variance.scale / variance.shape).sqrt(),
    )
}

/// The update of a mean whose prior is worth `weight` observations.
struct Pooled {
    location: f64,
    weight: f64,
    residuals: Residuals,
    /// The logarithm of the posterior's width over the prior's.
    log_shrinkage: f64,
}

impl Pooled {
    fn new(location: f64, weight: f64, data: RunningMoments) -> Self {
        let RunningMoments {
            count,
            mean,
            squares,
        } = data;
        let (offset, pull) = (mean - location, count / (weight + count));
        Self {
            location: location + pull * offset,
            weight: weight + count,
            residuals: Residuals {
                count,
                squares: squares + weight * pull * offset.square(),
            },
            log_shrinkage: -0.5 * (count / weight).ln_1p(),
        }
    }
}

fn add_value(data: &mut RunningMoments, x: f64) -> Result<(), DistributionError> {
    check_value("value", x, Domain::Finite).map(|()| data.add(x))
}

/// A normal prior on the mean of normal observations whose variance is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NormalMean {
    prior: Normal,
    noise: f64,
    data: RunningMoments,
}

impl NormalMean {
    fn pooled(&self, beta: f64) -> Pooled {
        Pooled::new(
            self.prior.location,
            (self.noise / self.prior.scale).square(),
            self.data.weighted(beta),
        )
    }
}

impl Pair for NormalMean {
    type Observation<'a> = f64;
    type Belief = Normal;

    fn absorb(&mut self, x: f64) -> Result<(), DistributionError> {
        add_value(&mut self.data, x)
    }

    fn posterior(&self, beta: f64) -> Normal {
        let pooled = self.pooled(beta);
        Normal::new(pooled.location, self.noise / pooled.weight.sqrt())
    }

    fn log_evidence(&self, beta: f64) -> f64 {
        let pooled = self.pooled(beta);
        pooled.residuals.log_likelihood(self.noise) + pooled.log_shrinkage
    }
}

impl Conjugate<NormalMean> {
    /// Normal observations with a normal prior on their mean. `noise` is their standard deviation.
    ///
    /// # Errors
    /// If the prior or the noise is invalid.
    pub fn normal_known_variance(prior: Normal, noise: f64) -> Result<Self, DistributionError> {
        prior.check()?;
        check_value("noise", noise, Domain::Positive)?;
        check_value(
            "ratio of the variances",
            (noise / prior.scale).square(),
            Domain::Positive,
        )?;
        Ok(Self::new(NormalMean {
            prior,
            noise,
            data: RunningMoments::default(),
        }))
    }

    /// The next observation.
    pub fn predictive(&self) -> Normal {
        let Normal { location, scale } = self.posterior();
        Normal::new(location, scale.hypot(self.pair.noise))
    }
}

/// An inverse gamma prior on the variance of normal observations whose mean is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NormalVariance {
    prior: InverseGamma,
    mean: f64,
    data: RunningMoments,
}

impl NormalVariance {
    fn residuals(&self, beta: f64) -> Residuals {
        let RunningMoments {
            count,
            mean,
            squares,
        } = self.data.weighted(beta);
        Residuals {
            count,
            squares: squares + count * (mean - self.mean).square(),
        }
    }
}

impl Pair for NormalVariance {
    type Observation<'a> = f64;
    type Belief = InverseGamma;

    fn absorb(&mut self, x: f64) -> Result<(), DistributionError> {
        add_value(&mut self.data, x)
    }

    fn posterior(&self, beta: f64) -> InverseGamma {
        self.residuals(beta).update(self.prior)
    }

    fn log_evidence(&self, beta: f64) -> f64 {
        self.residuals(beta).log_evidence(self.prior)
    }
}

impl Conjugate<NormalVariance> {
    /// Normal observations about a known `mean`, with an inverse gamma prior on their variance.
    ///
    /// # Errors
    /// If the prior or the mean is invalid.
    pub fn normal_known_mean(prior: InverseGamma, mean: f64) -> Result<Self, DistributionError> {
        prior.check()?;
        check_value("mean", mean, Domain::Finite)?;
        Ok(Self::new(NormalVariance {
            prior,
            mean,
            data: RunningMoments::default(),
        }))
    }

    /// The next observation.
    pub fn predictive(&self) -> StudentT {
        averaged_over(self.posterior(), self.pair.mean, 1.0)
    }
}

/// An inverse gamma variance, and a mean that is N(`location`, variance / `weight`) given that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NormalInverseGamma {
    /// The centre of the mean.
    pub location: f64,
    /// How many observations the location is worth.
    pub weight: f64,
    /// The distribution of the variance.
    pub variance: InverseGamma,
}

impl NormalInverseGamma {
    /// Takes the fields in order.
    pub const fn new(location: f64, weight: f64, variance: InverseGamma) -> Self {
        Self {
            location,
            weight,
            variance,
        }
    }

    /// The distribution of the mean alone.
    pub fn marginal_mean(&self) -> StudentT {
        averaged_over(self.variance, self.location, self.weight.recip())
    }

    /// The joint log density.
    pub fn log_density(&self, mean: f64, variance: f64) -> f64 {
        match self.variance.log_density(variance) {
            f64::NEG_INFINITY => f64::NEG_INFINITY,
            marginal => marginal + self.mean_given(variance).log_density(mean),
        }
    }

    /// Draws a mean and a variance.
    ///
    /// # Errors
    /// If a field is invalid.
    pub fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<(f64, f64), DistributionError> {
        let variance = self.variance.draw(rng)?;
        Ok((self.mean_given(variance).draw(rng)?, variance))
    }

    fn mean_given(&self, variance: f64) -> Normal {
        Normal::new(self.location, variance.sqrt() / self.weight.sqrt())
    }
}

/// A [`NormalInverseGamma`] prior on the mean and variance of normal observations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanAndVariance {
    prior: NormalInverseGamma,
    data: RunningMoments,
}

impl MeanAndVariance {
    fn pooled(&self, beta: f64) -> Pooled {
        Pooled::new(
            self.prior.location,
            self.prior.weight,
            self.data.weighted(beta),
        )
    }
}

impl Pair for MeanAndVariance {
    type Observation<'a> = f64;
    type Belief = NormalInverseGamma;

    fn absorb(&mut self, x: f64) -> Result<(), DistributionError> {
        add_value(&mut self.data, x)
    }

    fn posterior(&self, beta: f64) -> NormalInverseGamma {
        let pooled = self.pooled(beta);
        NormalInverseGamma::new(
            pooled.location,
            pooled.weight,
            pooled.residuals.update(self.prior.variance),
        )
    }

    fn log_evidence(&self, beta: f64) -> f64 {
        let pooled = self.pooled(beta);
        pooled.residuals.log_evidence(self.prior.variance) + pooled.log_shrinkage
    }
}

impl Conjugate<MeanAndVariance> {
    /// Normal observations whose mean and variance are both unknown.
    ///
    /// # Errors
    /// If the prior is invalid.
    pub fn normal_inverse_gamma(prior: NormalInverseGamma) -> Result<Self, DistributionError> {
        check_value("prior location", prior.location, Domain::Finite)?;
        check_value("prior weight", prior.weight, Domain::Positive)?;
        prior.variance.check()?;
        Ok(Self::new(MeanAndVariance {
            prior,
            data: RunningMoments::default(),
        }))
    }

    /// The next observation.
    pub fn predictive(&self) -> StudentT {
        let NormalInverseGamma {
            location,
            weight,
            variance,
        } = self.posterior();
        averaged_over(variance, location, 1.0 + weight.recip())
    }
}
