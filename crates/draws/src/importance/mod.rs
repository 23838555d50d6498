//! Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry 2024).
//!
//! The largest importance ratios are replaced by the quantiles of a generalised Pareto
//! distribution fitted to them. That steadies the estimates, and the fitted shape k says whether
//! they can be trusted.
//!
//! ```
//! use credible_draws::importance::Weights;
//!
//! // An even grid on (0, 1), weighted towards the density 2x.
//! let points: Vec<f64> = (0..1000).map(|i| (i as f64 + 0.5) / 1000.0).collect();
//! let log_ratios: Vec<f64> = points.iter().map(|x| (2.0 * x).ln()).collect();
//! let weights = Weights::smooth(&log_ratios)?;
//! assert!(weights.is_reliable());
//! let mean: f64 = points.iter().zip(weights.normalised()).map(|(x, w)| x * w).sum();
//! assert!((mean - 2.0 / 3.0).abs() < 0.01);
//! # Ok::<(), credible_draws::DrawsError>(())
//! ```

mod pareto;
mod tail;

use credible_core::Stream;
use rand::RngExt;
use rand::seq::SliceRandom;

pub(crate) use pareto::Pareto;
pub use tail::Tail;
pub(crate) use tail::tail_length;

use crate::DrawsError;
use crate::moments::{dot, extremes, sum_of};

/// The largest Pareto k at which an estimate from this many draws can be trusted: 0.7, or less
/// for fewer than about 2,200 draws.
pub fn pareto_k_limit(draws: usize) -> f64 {
    (1.0 - (draws as f64).log10().recip()).min(0.7)
}

/// Smoothed importance weights, with their diagnostics.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    normalised: Vec<f64>,
    pareto_k: Option<f64>,
    log_mean_ratio: f64,
}

impl Weights {
    /// Smooths the values of log target − log proposal at independent draws from the proposal.
    /// A ratio of −∞ gets no weight.
    ///
    /// # Errors
    /// If a ratio is NaN or +∞, or none is finite.
    pub fn smooth(log_ratios: &[f64]) -> Result<Self, DrawsError> {
        let refuse = |reason| Err(DrawsError::UnusableRatios { reason });
        let unusable = |ratio: &f64| ratio.is_nan() || *ratio == f64::INFINITY;
        if let Some(draw) = log_ratios.iter().position(unusable) {
            return refuse(format!("that of draw {draw} is {}", log_ratios[draw]));
        }
        let (_, largest) = extremes(log_ratios);
        if !largest.is_finite() {
            return refuse("no draw has a positive density under the target".into());
        }
        let mut weights: Vec<f64> = log_ratios.iter().map(|r| (r - largest).exp()).collect();
        let tail = Tail::smooth(&weights, 1.0);
        for (position, smoothed) in tail.replacements {
            weights[position] = smoothed;
        }
        let total = sum_of(&weights, |weight| weight);
        weights.iter_mut().for_each(|weight| *weight /= total);
        Ok(Self {
            log_mean_ratio: largest + (total / weights.len() as f64).ln(),
            pareto_k: tail.pareto_k,
            normalised: weights,
        })
    }

    /// The weight of each draw. They sum to one.
    pub fn normalised(&self) -> &[f64] {
        &self.normalised
    }

    /// The shape of the ratios' tail. It is `None` where the largest ratios are all alike, so that
    /// there is no tail to fear, and infinite where the tail could not be fitted.
    pub fn pareto_k(&self) -> Option<f64> {
        self.pareto_k
    }

    /// Whether Pareto k is within [`pareto_k_limit`].
    pub fn is_reliable(&self) -> bool {
        let limit = pareto_k_limit(self.normalised.len());
        self.pareto_k.is_none_or(|k| k <= limit)
    }

    /// How many independent draws from the target these are worth.
    pub fn effective_size(&self) -> f64 {
        dot(&self.normalised, &self.normalised).recip()
    }

    /// The logarithm of the mean smoothed ratio, which estimates the target's log normalising
    /// constant if the proposal is normalised.
    pub fn log_mean_ratio(&self) -> f64 {
        self.log_mean_ratio
    }

    /// The Monte Carlo standard error of [`log_mean_ratio`](Self::log_mean_ratio).
    pub fn log_mean_ratio_error(&self) -> f64 {
        let excess = self.effective_size().recip() - (self.normalised.len() as f64).recip();
        excess.max(0.0).sqrt()
    }

    /// The positions of `count` draws, chosen by systematic resampling and then shuffled.
    pub fn resample(&self, count: usize, stream: &mut Stream) -> Vec<usize> {
        let last = self.normalised.iter().rposition(|&weight| weight > 0.0);
        let offset: f64 = stream.random();
        let (mut position, mut reached) = (0, self.normalised[0]);
        let choose = |index: usize| {
            while reached <= (index as f64 + offset) / count as f64 && Some(position) < last {
                position += 1;
                reached += self.normalised[position];
            }
            position
        };
        let mut chosen: Vec<usize> = (0..count).map(choose).collect();
        chosen.shuffle(stream);
        chosen
    }
}
