//! The error of an average over Markov chains, and whether that error can be believed.

use credible_draws::diagnostics;

use super::Doubt;

/// Above this R-hat the chains are taken to sample different distributions.
const LARGEST_R_HAT: f64 = 1.05;

/// Below this many effective draws a standard error is itself too uncertain to report as it is.
const FEWEST_EFFECTIVE: f64 = 50.0;

/// The fewest draws in a chain that the diagnostics can judge.
pub(super) const SHORTEST_CHAIN: usize = diagnostics::MINIMUM_CHAIN_LENGTH;

/// The mean and variance of some numbers; NaN if there are none.
pub(super) fn moments(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let (count, sum) = (values.clone()).fold((0.0, 0.0), |(n, sum), x| (n + 1.0, sum + x));
    let mean = sum / count;
    let squares: f64 = values.map(|value| (value - mean).powi(2)).sum();
    (mean, squares / count)
}

/// What the mean of autocorrelated chains is worth.
pub(super) struct Average {
    pub mean: f64,
    /// The variance of one draw.
    pub variance: f64,
    /// The effective number of draws, which falls when the chains disagree.
    pub effective: f64,
    r_hat: f64,
}

impl Average {
    /// The average of finite chains of at least [`SHORTEST_CHAIN`] draws.
    pub(super) fn of(chains: &[Vec<f64>]) -> Self {
        let (mean, variance) = moments(chains.iter().flatten().copied());
        let count = chains.iter().map(Vec::len).sum::<usize>() as f64;
        // Only constant chains have no diagnostics, and their mean is exact if they agree.
        let (effective, r_hat) = if chains.iter().flatten().all(|&x| x == chains[0][0]) {
            (count, 1.0)
        } else {
            (
                diagnostics::ess_mean(chains).unwrap_or(1.0),
                diagnostics::r_hat(chains).unwrap_or(f64::INFINITY),
            )
        };
        Self {
            mean,
            variance,
            effective,
            r_hat,
        }
    }

    pub(super) fn standard_error(&self) -> f64 {
        (self.variance / self.effective).sqrt()
    }

    /// What stands against the mean, when uneven weights leave at most `weighty` draws that count.
    pub(super) fn doubts(&self, weighty: f64) -> Vec<Doubt> {
        let (r_hat, effective) = (self.r_hat, self.effective.min(weighty));
        let disagree = (r_hat > LARGEST_R_HAT).then_some(Doubt::ChainsDisagree { r_hat });
        let few = (effective < FEWEST_EFFECTIVE).then_some(Doubt::FewEffectiveDraws { effective });
        disagree.into_iter().chain(few).collect()
    }
}
