//! A number with its Monte Carlo error.

use std::fmt;

use credible_draws::diagnostics::{self, Undefined};
use credible_draws::text::with_error;

/// An estimate from posterior draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The estimate.
    pub value: f64,
    /// Its Monte Carlo standard error, which more draws would shrink. It is infinite if the chains
    /// are too short to tell.
    pub mcse: f64,
}

impl Estimate {
    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            mcse: self.mcse * factor.abs(),
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&with_error(self.value, self.mcse))
    }
}

/// Cuts the values of all draws into chains.
pub(crate) fn split<'a>(mut values: &'a [f64], chain_lengths: &[usize]) -> Vec<&'a [f64]> {
    let chains = chain_lengths.iter();
    chains.filter_map(|&n| values.split_off(..n)).collect()
}

/// The Monte Carlo standard error of the mean over `chains`.
pub(crate) fn error_of_mean(chains: &[impl AsRef<[f64]>]) -> f64 {
    match diagnostics::mcse_mean(chains) {
        Ok(error) => error,
        Err(Undefined::Constant) => 0.0,
        Err(_) => f64::INFINITY,
    }
}
