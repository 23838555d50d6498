//! Estimates of the logarithm of a density's integral.

use std::fmt;

use credible_draws::text::with_error;

/// A number with its Monte Carlo standard error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The estimate.
    pub value: f64,
    /// Its Monte Carlo standard error.
    pub standard_error: f64,
}

impl Estimate {
    /// The mean of independent values.
    pub(crate) fn mean_of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let value = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|each| (each - value).powi(2)).sum();
        Self {
            value,
            standard_error: (squares / (count * (count - 1.0))).sqrt(),
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&with_error(self.value, self.standard_error))
    }
}

/// The log marginal likelihood, which is minus the free energy. Both estimates count all the
/// labellings of a mixture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LogEvidence {
    /// The estimate by importance sampling, if the approximation passed its check.
    pub corrected: Option<Estimate>,
    /// What the approximation itself gives, with an unknown bias: Laplace's formula, or the ELBO.
    pub uncorrected: f64,
}
