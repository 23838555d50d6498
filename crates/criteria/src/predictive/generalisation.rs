//! The generalisation loss itself, for simulations in which the truth is known.

use credible_core::PointwiseLikelihood;
use credible_draws::moments::standard_deviation;

use super::density::LogPredictive;
use crate::scan::Scanner;
use crate::{CriteriaError, Estimate};

/// How far the predictive distribution p* is from the true distribution q.
///
/// The errors count the posterior draws and, for a sample from the truth, that sample too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generalisation {
    /// G = −∫ q log p*, which WAIC and LOO estimate.
    pub loss: Estimate,
    /// The Kullback-Leibler divergence from q to p*, or generalisation error: G less the entropy
    /// of q. Its mean over data sets is about λ/n.
    pub divergence: Estimate,
}

impl Generalisation {
    /// From a table of every value that a discrete truth can take, and their true probabilities.
    ///
    /// # Errors
    /// If there is not one probability for each observation, they do not sum to one, or a log
    /// likelihood is NaN or +∞.
    pub fn over_support(
        table: &dyn PointwiseLikelihood,
        probabilities: &[f64],
    ) -> Result<Self, CriteriaError> {
        const TOLERANCE: f64 = 1e-6;
        let total: f64 = probabilities.iter().sum();
        if !(probabilities.iter().all(|&p| p >= 0.0) && (total - 1.0).abs() < TOLERANCE) {
            return Err(CriteriaError::Invalid(format!(
                "true probabilities must not be negative and must sum to 1, not {total}: \
                 list every value that the truth can take"
            )));
        }
        let log_truth: Vec<f64> = probabilities.iter().map(|p| p.ln()).collect();
        Ok(Self::weighted(table, probabilities, &log_truth)?.0)
    }

    /// From a table of fresh draws from the truth, and their true log densities.
    ///
    /// # Errors
    /// If there is not one density for each observation, or a log likelihood is NaN or +∞.
    pub fn over_sample(
        table: &dyn PointwiseLikelihood,
        true_log_densities: &[f64],
    ) -> Result<Self, CriteriaError> {
        let count = true_log_densities.len();
        CriteriaError::require(2, "draws from the truth", count)?;
        let weights = vec![1.0 / count as f64; count];
        let (mut result, predicted) = Self::weighted(table, &weights, true_log_densities)?;
        let pairs = true_log_densities.iter().zip(&predicted);
        let gaps: Vec<f64> = pairs.map(|(truth, predicted)| truth - predicted).collect();
        for (estimate, terms) in [
            (&mut result.loss, predicted),
            (&mut result.divergence, gaps),
        ] {
            let sampling_error = standard_deviation(&terms) / (count as f64).sqrt();
            estimate.mcse = estimate.mcse.hypot(sampling_error);
        }
        Ok(result)
    }

    /// The weighted averages, and each observation's log predictive density.
    fn weighted(
        table: &dyn PointwiseLikelihood,
        weights: &[f64],
        log_truth: &[f64],
    ) -> Result<(Self, Vec<f64>), CriteriaError> {
        let scanner = Scanner::new(table)?;
        let (count, given) = (scanner.columns.len(), weights.len());
        if count != given {
            let reason = format!("it has {count} observations, but the truth is given at {given}");
            return Err(CriteriaError::MalformedTable { reason });
        }
        let column_weights = scanner.weigh(weights.iter().copied().enumerate());
        let (densities, [influences]) = scanner.scan(&column_weights, &LogPredictive)?;
        let predicted: Vec<f64> = scanner.columns.iter().map(|&c| densities[c]).collect();
        let cross_entropy = |logs: &[f64]| {
            let terms = weights
                .iter()
                .zip(logs)
                .filter(|(weight, _)| **weight > 0.0);
            -terms.map(|(weight, log)| weight * log).sum::<f64>()
        };
        let loss = Estimate {
            value: cross_entropy(&predicted),
            mcse: scanner.error(&influences),
        };
        let divergence = Estimate {
            value: loss.value - cross_entropy(log_truth),
            ..loss
        };
        Ok((Self { loss, divergence }, predicted))
    }
}
