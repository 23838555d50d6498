//! The prior of a Gaussian mixture.
//!
//! No fixed scale for the covariances suits all data: a large one widens narrow clusters, and a
//! small one rewards spikes on a few points. So by default the components share a scale that is
//! itself a parameter, as in Richardson and Green (1997).

use credible_distributions::{Gamma, Truncated};

/// The shape of a learnt scale's gamma prior, under which its square root is half-normal.
pub(crate) const SCALE_SHAPE: f64 = 0.5;

/// The prior of each component, and of the weights.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GaussianPrior {
    /// A normal's mean and standard deviation for each coordinate of the mean.
    pub(crate) means: Vec<(f64, f64)>,
    /// The covariance is inverse Wishart with these degrees of freedom and this scale matrix.
    pub(crate) freedom: f64,
    pub(crate) scale: Scale,
    pub(crate) concentration: f64,
}

/// The scale matrix of the covariances' prior.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scale {
    /// These entries, by columns.
    Fixed(Vec<f64>),
    /// A diagonal matrix whose entries are parameters.
    Learnt(Vec<ScalePrior>),
}

/// The truncated gamma prior of one diagonal entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ScalePrior {
    pub(crate) rate: f64,
    /// Without a lower bound, tied observations would make the posterior improper.
    pub(crate) least: f64,
}

impl ScalePrior {
    /// The conditional, given covariances with `freedom` degrees of freedom in all, whose inverses
    /// sum to `precision` at this entry.
    pub(super) fn given(self, freedom: f64, precision: f64) -> Truncated<Gamma> {
        let gamma = Gamma::new(SCALE_SHAPE + 0.5 * freedom, self.rate + 0.5 * precision);
        Truncated::below(gamma, self.least)
    }
}

impl Scale {
    /// The priors of the entries that are parameters.
    pub(super) fn learnt(&self) -> &[ScalePrior] {
        match self {
            Self::Fixed(_) => &[],
            Self::Learnt(priors) => priors,
        }
    }

    /// The smallest that the matrix can be.
    pub(super) fn least(&self) -> Vec<f64> {
        match self {
            Self::Fixed(matrix) => matrix.clone(),
            Self::Learnt(priors) => {
                let mut matrix = vec![0.0; priors.len().pow(2)];
                for (j, prior) in priors.iter().enumerate() {
                    matrix[j * (priors.len() + 1)] = prior.least;
                }
                matrix
            }
        }
    }
}
