//! How long the chains should be.

use credible_draws::diagnostics::{self, MINIMUM_CHAIN_LENGTH};
use credible_draws::{Chain, Finding, Statistic, Verdict};
use rayon::prelude::*;

use super::RunSettings;
use super::screen::screen;
use crate::McmcError;

/// The draws that a run keeps at first, over all its chains.
const DEFAULT_DRAWS: usize = 4000;

/// The shortest chain that the defaults give, however many chains there are.
const SHORTEST_DEFAULT: usize = 250;

/// R-hat is so noisy on shorter chains that any doubt is better met with more draws.
const AMPLE: usize = 500;

/// How many times its first, or an ample, length a run may reach by default, and when it has a target.
const DEFAULT_GROWTH: usize = 16;
const TARGETED_GROWTH: usize = 1024;

/// The most numbers that a run may store (32 GiB), and may come to by growing (2 GiB).
const MOST_NUMBERS: f64 = (1_u64 << 32) as f64;
const MOST_GROWN_NUMBERS: f64 = (1_u64 << 28) as f64;

/// A value is examined in full if the screen puts it above this R-hat, or within this factor of
/// the goal for the ESS.
const SUSPECT_R_HAT: f64 = 1.006;
const SUSPECT_ESS_FACTOR: f64 = 3.0;

/// Chains that are still this far apart will not meet, if they have four times the first length,
/// or this share of their trajectories is as long as allowed.
const HOPELESS_R_HAT: f64 = 1.3;
const HOPELESS_TRUNCATION: f64 = 0.25;

/// Decides the first length of the chains, and each later one.
pub(super) struct Lengths {
    pub(super) first: usize,
    pub(super) longest: usize,
    target_ess: Option<f64>,
}

/// The worst diagnostics of the values that were examined.
#[derive(Clone, Copy)]
struct Worst {
    r_hat: f64,
    effective_size: f64,
}

impl Lengths {
    /// The plan for draws of `width` numbers each.
    pub(super) fn new(settings: &RunSettings, width: usize) -> Result<Self, McmcError> {
        let default = DEFAULT_DRAWS.div_ceil(settings.chains);
        let first = settings.draws.unwrap_or(default.max(SHORTEST_DEFAULT));
        let row = settings.chains as f64 * width as f64;
        let numbers = row * first as f64;
        if numbers > MOST_NUMBERS {
            let limit = MOST_NUMBERS;
            return Err(McmcError::TooLarge { numbers, limit });
        }
        let wanted = match (settings.target_ess, settings.draws) {
            (Some(_), _) if settings.time_budget.is_some() => usize::MAX,
            (Some(_), _) => first.max(default).saturating_mul(TARGETED_GROWTH),
            (None, None) => first.max(AMPLE) * DEFAULT_GROWTH,
            (None, Some(_)) => first,
        };
        Ok(Self {
            first,
            longest: wanted.min((MOST_GROWN_NUMBERS / row) as usize).max(first),
            target_ess: settings.target_ess,
        })
    }

    /// The length to go on to, if the run is not over. The chains are equally long.
    pub(super) fn after(&self, chains: &[Chain]) -> Option<usize> {
        let length = chains[0].len();
        if length >= self.longest {
            return None;
        }
        if self.target_ess.is_none() && length < AMPLE {
            return (!suspects(chains).is_empty()).then_some(AMPLE.min(self.longest));
        }
        let goal = self.target_ess.unwrap_or(Verdict::ESS_WARNING);
        let factor = if length < MINIMUM_CHAIN_LENGTH || goal.is_infinite() {
            2.0
        } else {
            let worst = self.worst(chains);
            let mut shortfall = goal / worst.effective_size;
            if self.target_ess.is_none() {
                shortfall = shortfall.max((worst.r_hat - 1.0) / (Verdict::R_HAT_WARNING - 1.0));
            }
            let tried = length >= 4 * self.first.max(AMPLE)
                || share(chains, Statistic::HitMaximumDepth) > HOPELESS_TRUNCATION;
            let hopeless = worst.r_hat > HOPELESS_R_HAT && tried;
            if shortfall <= 1.0 || hopeless {
                return None;
            }
            (1.2 * shortfall).min(4.0)
        };
        Some(((length as f64 * factor).ceil() as usize).min(self.longest))
    }

    /// Says so if the chains have ended short of the effective sample size that was asked for.
    pub(super) fn missed_target(&self, chains: &[Chain]) -> Option<Finding> {
        let target = self.target_ess.filter(|target| target.is_finite())?;
        let reached = self.worst(chains).effective_size;
        (reached < target).then(|| {
            let problem = format!(
                "The run ended at an effective sample size of {reached:.0}, short of its target \
                 of {target}."
            );
            Finding::warning(problem, "If the chains agree, allow more time or draws.")
        })
    }

    fn worst(&self, chains: &[Chain]) -> Worst {
        let suspects: Vec<usize> = match self.target_ess {
            Some(_) => (0..chains[0].iter().next().map_or(0, <[f64]>::len)).collect(),
            None => suspects(chains),
        };
        let best = Worst {
            r_hat: 1.0,
            effective_size: f64::INFINITY,
        };
        // Constant and non-finite values have no diagnostics, and more draws would give them none.
        let examine = |&element: &usize| {
            let columns = chains.iter().map(|chain| chain.column(element).collect());
            let columns: Vec<Vec<f64>> = columns.collect();
            let sizes = [
                diagnostics::ess_bulk(&columns),
                diagnostics::ess_tail(&columns),
            ];
            Worst {
                r_hat: diagnostics::r_hat(&columns).unwrap_or(best.r_hat),
                effective_size: sizes.into_iter().flatten().fold(f64::INFINITY, f64::min),
            }
        };
        let worse = |a: Worst, b: Worst| Worst {
            r_hat: a.r_hat.max(b.r_hat),
            effective_size: a.effective_size.min(b.effective_size),
        };
        suspects.par_iter().map(examine).reduce(|| best, worse)
    }
}

/// The share of the draws that have this flag.
pub(super) fn share(chains: &[Chain], flag: Statistic) -> f64 {
    let flags = chains.iter().flat_map(|chain| chain.statistic(flag));
    flags.flatten().sum::<f64>() / chains.iter().map(Chain::len).sum::<usize>() as f64
}

/// The values that look worst, if they look bad enough to need a full examination.
fn suspects(chains: &[Chain]) -> Vec<usize> {
    const MOST_SUSPECTS: usize = 32;
    let scores = screen(chains).into_iter().map(|rough| {
        let disagreement = (rough.r_hat - 1.0) / (SUSPECT_R_HAT - 1.0);
        disagreement.max(SUSPECT_ESS_FACTOR * Verdict::ESS_WARNING / rough.effective_size)
    });
    let mut scored: Vec<(usize, f64)> = scores.enumerate().filter(|&(_, s)| s > 1.0).collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.truncate(MOST_SUSPECTS);
    scored.into_iter().map(|(element, _)| element).collect()
}
