//! Where the true values fall among the draws of one fit.

use credible_core::Stream;
use credible_draws::{Draws, Finding};
use rand::RngExt;
use rand::distr::Open01;

use super::CalibrationError;
use crate::{Error, Fit};

/// More draws than this would hardly sharpen a rank.
const MOST_KEPT: f64 = 100.0;

/// One draw is kept for this many effective ones. At one for one, neighbours in a chain with
/// geometric memory would still have a correlation of e⁻².
const EFFECTIVE_PER_KEPT: f64 = 2.0;

/// Values that differ by this share of their size are taken to differ only by rounding.
const ROUNDING: f64 = 1e-13;

/// The outcome of one replication.
pub(super) struct Replication {
    pub(super) names: Vec<String>,
    pub(super) ranking: Ranking,
}

pub(super) struct Ranking {
    /// One for each quantity.
    pub(super) ranks: Vec<Rank>,
    /// How many draws they are ranks among.
    pub(super) kept: usize,
    /// Why the fit failed its own diagnostics, if it did.
    pub(super) failure: Option<Finding>,
}

#[derive(Clone, Copy)]
pub(super) struct Rank {
    /// Uniform between 0 and 1 if the true value is exchangeable with the draws.
    pub(super) share: f64,
    /// Whether every draw equals the true value.
    pub(super) is_constant: bool,
}

impl Replication {
    pub(super) fn new(truth: &[f64], draws: &Draws, stream: &mut Stream) -> Result<Self, Error> {
        let (kept, failure) = thin(draws);
        let names = draws.layout().element_names().collect();
        Ok(Self::rank(names, truth, &kept, failure, stream)?)
    }

    /// With the log likelihood as a last quantity (Modrák and others 2023).
    pub(super) fn with_likelihood(
        truth: &[f64],
        fit: &Fit,
        stream: &mut Stream,
    ) -> Result<Self, Error> {
        let extend = |draw: &[f64]| -> Result<Vec<f64>, Error> {
            Ok([draw, &[fit.model().log_joint(draw)?.likelihood]].concat())
        };
        let (kept, failure) = thin(fit);
        let kept: Vec<_> = kept.into_iter().map(extend).collect::<Result<_, _>>()?;
        let names = fit
            .layout()
            .element_names()
            .chain(["log likelihood".into()]);
        Ok(Self::rank(
            names.collect(),
            &extend(truth)?,
            &kept,
            failure,
            stream,
        )?)
    }

    fn rank(
        names: Vec<String>,
        truth: &[f64],
        kept: &[impl AsRef<[f64]>],
        failure: Option<Finding>,
        stream: &mut Stream,
    ) -> Result<Self, CalibrationError> {
        let refuse = |reason: String| Err(CalibrationError::Unranked(reason));
        if kept.is_empty() || names.is_empty() {
            return refuse("the fit has no draws".into());
        } else if truth.len() != names.len() {
            let (given, expected) = (truth.len(), names.len());
            return refuse(format!(
                "there are {given} of them, but a draw holds {expected}"
            ));
        }
        let mut ranks = Vec::with_capacity(names.len());
        for (element, (&truth, name)) in truth.iter().zip(&names).enumerate() {
            let values = kept.iter().map(|draw| draw.as_ref()[element]);
            if truth.is_nan() || values.clone().any(f64::is_nan) {
                return refuse(format!("`{name}` is NaN, in the simulation or in a draw"));
            }
            ranks.push(Rank::new(truth, values, stream));
        }
        let ranking = Ranking {
            ranks,
            kept: kept.len(),
            failure,
        };
        Ok(Self { names, ranking })
    }

    pub(super) fn ranking_like(self, first: &Self) -> Result<Ranking, Error> {
        if self.names != first.names {
            let reason = "this fit has other variables than the first".into();
            return Err(CalibrationError::Unranked(reason).into());
        }
        Ok(self.ranking)
    }
}

impl Rank {
    /// The rank is spread at random over the places that the true value could take among its ties.
    /// That makes it continuous, so fits may keep different numbers of draws.
    fn new(truth: f64, values: impl ExactSizeIterator<Item = f64>, stream: &mut Stream) -> Self {
        let (count, mut below, mut tied) = (values.len() as f64, 0.0, 0.0);
        for value in values {
            if value == truth || (value - truth).abs() < ROUNDING * truth.abs() {
                tied += 1.0;
            } else if value < truth {
                below += 1.0;
            }
        }
        let place: f64 = stream.sample(Open01);
        Self {
            share: (below + place * (tied + 1.0)) / (count + 1.0),
            is_constant: tied == count,
        }
    }
}

/// Evenly spaced draws that are as good as independent, and the run's first failed diagnostic.
fn thin(draws: &Draws) -> (Vec<&[f64]>, Option<Finding>) {
    let (verdict, all) = (draws.verdict(), Vec::from_iter(draws.iter()));
    let worth = verdict.smallest_ess().unwrap_or(0.0) / EFFECTIVE_PER_KEPT;
    // Chains are independent of each other, however badly each one mixes.
    let count = worth.max(draws.chains().len() as f64).min(MOST_KEPT) as usize;
    let count = count.min(all.len());
    let spaced = (1..=count).map(|step| all[step * all.len() / count - 1]);
    let failure = verdict.failures().next().cloned();
    (spaced.collect(), failure)
}
