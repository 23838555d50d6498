//! Convergence diagnostics of one quantity, given its draws in each chain.
//!
//! They follow Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), Rank-normalization, folding,
//! and localization, and agree with R's posterior. Every chain is split in half, so one chain is
//! enough. Chains may differ in length: longer ones are cut into more pieces, and empty ones are
//! left out.
//!
//! ```
//! use credible_draws::diagnostics::{self, Undefined};
//!
//! let wave = |centre: f64| (0..200).map(move |t| centre + (t as f64).powi(2).sin());
//! let apart: [Vec<f64>; 2] = [wave(0.0).collect(), wave(3.0).collect()];
//! assert!(diagnostics::r_hat(&apart)? > 1.5);
//! assert_eq!(diagnostics::r_hat(&[[1.0; 50]]), Err(Undefined::Constant));
//! # Ok::<(), Undefined>(())
//! ```

mod effective_size;
mod halves;
mod ranks;
mod series;

use std::fmt;

use statrs::function::beta::beta_reg;

pub(crate) use halves::Halves;
pub(crate) use series::Series;

use crate::moments::{mean, standard_deviation};

/// The fewest draws in a chain from which R-hat and ESS are computed.
pub const MINIMUM_CHAIN_LENGTH: usize = 12;

/// Why a diagnostic has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Undefined {
    /// A chain has fewer than [`MINIMUM_CHAIN_LENGTH`] draws.
    TooFewDraws,
    /// Every draw is the same.
    Constant,
    /// A draw is infinite or NaN.
    NotFinite,
    /// The draws are not Markov chains, so there is no convergence to check.
    NotMarkov,
    /// The probability of a quantile is not strictly between 0 and 1.
    NotAProbability,
}

impl fmt::Display for Undefined {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooFewDraws => write!(
                formatter,
                "a chain has fewer than {MINIMUM_CHAIN_LENGTH} draws"
            ),
            Self::Constant => write!(formatter, "every draw is the same"),
            Self::NotFinite => write!(formatter, "some draws are infinite or NaN"),
            Self::NotMarkov => write!(formatter, "the draws are not Markov chains"),
            Self::NotAProbability => write!(formatter, "the probability is not between 0 and 1"),
        }
    }
}

impl std::error::Error for Undefined {}

/// A diagnostic's value, or why it has none.
pub type Diagnostic = Result<f64, Undefined>;

fn diagnose(
    chains: &[impl AsRef<[f64]>],
    diagnostic: impl FnOnce(&Series) -> Diagnostic,
) -> Diagnostic {
    let chains = || chains.iter().map(AsRef::as_ref);
    let halves = Halves::new(chains().map(<[f64]>::len))?;
    let values: Vec<f64> = chains().flatten().copied().collect();
    diagnostic(&Series::new(&values, &halves)?)
}

/// The rank-normalised split R-hat: the larger of those for location and for scale. It is near 1
/// when the chains agree.
pub fn r_hat(chains: &[impl AsRef<[f64]>]) -> Diagnostic {
    diagnose(chains, |series| series.r_hat_and_ess_bulk().0)
}

/// The split R-hat of the values themselves, which heavy tails can fool. Prefer [`r_hat`].
pub fn r_hat_basic(chains: &[impl AsRef<[f64]>]) -> Diagnostic {
    diagnose(chains, |series| Ok(series.centred()?.r_hat()))
}

/// How many independent draws these are worth for the centre of the distribution.
pub fn ess_bulk(chains: &[impl AsRef<[f64]>]) -> Diagnostic {
    diagnose(chains, |series| series.r_hat_and_ess_bulk().1)
}

/// The smaller of the effective sample sizes of the 5% and 95% quantiles.
pub fn ess_tail(chains: &[impl AsRef<[f64]>]) -> Diagnostic {
    diagnose(chains, |series| series.ess_tail())
}

/// How many independent draws these are worth for the mean.
pub fn ess_mean(chains: &[impl AsRef<[f64]>]) -> Diagnostic {
    diagnose(chains, |series| series.ess_mean())
}

/// How many independent draws these are worth for a quantile.
pub fn ess_quantile(chains: &[impl AsRef<[f64]>], probability: f64) -> Diagnostic {
    diagnose(chains, |series| series.ess_quantile(probability))
}

/// The Monte Carlo standard error of the mean.
pub fn mcse_mean(chains: &[impl AsRef<[f64]>]) -> Diagnostic {
    diagnose(chains, |series| {
        Ok(standard_deviation(series.values()) / series.ess_mean()?.sqrt())
    })
}

/// The Monte Carlo standard error of the standard deviation, by the delta method.
pub fn mcse_sd(chains: &[impl AsRef<[f64]>]) -> Diagnostic {
    diagnose(chains, |series| {
        let (centre, spread) = (mean(series.values()), standard_deviation(series.values()));
        let square = |value: &f64| ((value - centre) / spread).powi(2);
        let squares = chains
            .iter()
            .map(|chain| chain.as_ref().iter().map(square).collect());
        Ok(spread * mcse_mean(&squares.collect::<Vec<Vec<f64>>>())? / 2.0)
    })
}

/// The Monte Carlo standard error of a quantile.
pub fn mcse_quantile(chains: &[impl AsRef<[f64]>], probability: f64) -> Diagnostic {
    diagnose(chains, |series| {
        let effective = series.ess_quantile(probability)?;
        let (below, above) = (effective * probability, effective * (1.0 - probability));
        let [low, high] = one_sigma_beta_interval(below + 1.0, above + 1.0);
        let sorted = series.sorted().values();
        let count = sorted.len() as f64;
        let at_rank = |rank: f64| sorted[rank.clamp(1.0, count) as usize - 1];
        Ok((at_rank((high * count).ceil()) - at_rank((low * count).floor())) / 2.0)
    })
}

/// The central interval of Beta(a, b) that holds as much as a normal's mean ± one sd.
fn one_sigma_beta_interval(a: f64, b: f64) -> [f64; 2] {
    /// Past this the continued fraction is slow to converge, and the normal limit is exact enough:
    /// at one sd its skewness correction vanishes.
    const NORMAL_SHAPE: f64 = 2000.0;
    const BELOW_ONE_SIGMA: f64 = 0.158_655_253_931_457;
    if a.min(b) > NORMAL_SHAPE {
        let centre = a / (a + b);
        let spread = (centre * (1.0 - centre) / (a + b + 1.0)).sqrt();
        return [centre - spread, centre + spread];
    }
    [BELOW_ONE_SIGMA, 1.0 - BELOW_ONE_SIGMA].map(|probability| {
        let bisect = |low: f64, halvings: i32| {
            let middle = low + 0.5_f64.powi(halvings);
            let is_below = beta_reg(a, b, middle) < probability;
            if is_below { middle } else { low }
        };
        (1..=40).fold(0.0, bisect)
    })
}

/// The autocorrelation of one chain at lags 0 to `maximum_lag`, or as far as the chain reaches.
///
/// # Errors
/// If the chain is too short, constant or not finite.
pub fn autocorrelation(chain: &[f64], maximum_lag: usize) -> Result<Vec<f64>, Undefined> {
    let halves = Halves::new([chain.len()])?;
    Series::new(chain, &halves)?;
    let (centre, spread) = (mean(chain), standard_deviation(chain));
    let deviations: Vec<f64> = chain.iter().map(|x| (x - centre) / spread).collect();
    let mut products = effective_size::all_lag_products(&deviations, chain.len());
    products.truncate(maximum_lag.saturating_add(1));
    Ok(products.iter().map(|sum| sum / products[0]).collect())
}

/// The E-BFMI of one Hamiltonian chain's energies (Betancourt 2016). Below 0.3, fresh momenta
/// explore the energy too slowly.
pub fn e_bfmi(energies: &[f64]) -> Diagnostic {
    diagnose(&[energies], |_| {
        let spread = standard_deviation(energies);
        let steps = energies.windows(2).map(|pair| (pair[1] - pair[0]) / spread);
        Ok(steps.map(|step| step * step).sum::<f64>() / (energies.len() - 1) as f64)
    })
}
