//! The Kullback-Leibler divergence KL(p ‖ q) = Eₚ[ln p − ln q], in nats.

mod joint;
mod univariate;

use credible_math::Elements;
use rand::Rng;

use crate::guard::{require, require_size};
use crate::running::RunningMoments;
use crate::{DistributionError, Multivariate, Univariate};

const NAME: &str = "a KL divergence";

/// The divergence between two members of a family for which it has a closed form.
///
/// [`KlEstimate`] covers every other pair.
///
/// ```
/// use credible_distributions::prelude::*;
///
/// assert_eq!(Normal::new(1.0, 1.0).kl_divergence(&Normal::standard())?, 0.5);
/// # Ok::<(), credible_distributions::DistributionError>(())
/// ```
pub trait KlDivergence<Other = Self> {
    /// KL(`self` ‖ `other`), which is infinite if `other` rules out what `self` allows.
    ///
    /// # Errors
    /// If a parameter is invalid, or the two differ in size or in their number of trials.
    fn kl_divergence(&self, other: &Other) -> Result<f64, DistributionError>;
}

/// A Monte Carlo estimate of a Kullback-Leibler divergence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KlEstimate {
    /// The mean of ln p − ln q over draws from p; infinite if q rules out one of them.
    pub value: f64,
    /// Its standard error.
    pub error: f64,
}

impl KlEstimate {
    /// Estimates KL(`p` ‖ `q`) for any two distributions of one number.
    ///
    /// # Errors
    /// If a parameter is invalid, only one of the two is discrete, or there are under two draws.
    pub fn univariate<R: Rng + ?Sized>(
        p: &impl Univariate,
        q: &impl Univariate,
        draws: usize,
        rng: &mut R,
    ) -> Result<Self, DistributionError> {
        q.check()?;
        let kinds = [p.support(), q.support()].map(|support| (support.discrete, support.has_atoms));
        require(
            kinds[0] == kinds[1],
            NAME,
            "two discrete or two continuous distributions",
        )?;
        Self::average(draws, || {
            p.draw(rng).map(|x| p.log_density(x) - q.log_density(x))
        })
    }

    /// Estimates KL(`p` ‖ `q`) for any two distributions of a vector or matrix.
    ///
    /// # Errors
    /// If a parameter is invalid, the two differ in size or support, or there are under two draws.
    pub fn joint<R: Rng + ?Sized>(
        p: &impl Multivariate<Value: Elements<f64>>,
        q: &impl Multivariate,
        draws: usize,
        rng: &mut R,
    ) -> Result<Self, DistributionError> {
        check_alike(p, q)?;
        Self::average(draws, || {
            let x = p.draw(rng)?.elements();
            Ok(p.log_density(&x) - q.log_density(&x))
        })
    }

    fn average(
        draws: usize,
        mut log_ratio: impl FnMut() -> Result<f64, DistributionError>,
    ) -> Result<Self, DistributionError> {
        require(draws >= 2, NAME, "at least two draws")?;
        let mut ratios = RunningMoments::default();
        for _ in 0..draws {
            match log_ratio()? {
                f64::INFINITY => {
                    return Ok(Self {
                        value: f64::INFINITY,
                        error: 0.0,
                    });
                }
                ratio => ratios.add(ratio),
            }
        }
        let error = (ratios.squares / (ratios.count - 1.0) / ratios.count).sqrt();
        Ok(Self {
            value: ratios.mean,
            error,
        })
    }
}

fn check_alike(p: &impl Multivariate, q: &impl Multivariate) -> Result<(), DistributionError> {
    p.check()?;
    q.check()?;
    require(
        p.support() == q.support(),
        NAME,
        "two distributions with the same support",
    )?;
    require_size(
        NAME,
        "elements in the second distribution",
        p.shape()?.len(),
        q.shape()?.len(),
    )
}

fn require_same(p: f64, q: f64) -> Result<(), DistributionError> {
    require(
        p == q,
        NAME,
        "equal trials or dispersions to have a closed form; use KlEstimate",
    )
}

/// The divergence between two lists of log probabilities.
fn between_logs(p: &[f64], q: &[f64]) -> f64 {
    let term = |(&p, &q): (&f64, &f64)| {
        if p == f64::NEG_INFINITY {
            0.0
        } else {
            p.exp() * (p - q)
        }
    };
    p.iter().zip(q).map(term).sum()
}
