//! Whether a sampler that started from the prior found mass that a bridge's draws did not.

use super::{Doubt, FreeEnergy};

/// The share of the posterior that another sampler may find beyond the draws by chance.
const STRAY_SHARE: f64 = 0.015;

/// What is known of each draw of each chain.
pub(super) struct Sample {
    /// The log density of the posterior, up to its constant.
    pub densities: Vec<Vec<f64>>,
    /// Its log ratio to a proposal that imitates the bridge's draws.
    pub ratios: Vec<Vec<f64>>,
}

/// A stray is one of the `others` that the proposal covers worse than any of the `draws`.
///
/// The draws of a run that failed to reach the posterior are strays too. So one whose density is
/// below that of all the `draws` counts only in proportion to the mass that its run found.
///
/// A missed mode makes a free energy too large, so only a lower estimate counts against this one.
pub(super) fn missed_mass(
    estimate: &FreeEnergy,
    draws: &Sample,
    other: &FreeEnergy,
    others: &Sample,
) -> Option<Doubt> {
    let reach = draws.ratios.concat().into_iter().fold(f64::MIN, f64::max);
    let floor = (draws.densities.concat().into_iter()).fold(f64::MAX, f64::min);
    let found = (estimate.value - other.value).exp();
    let (ratios, densities) = (others.ratios.concat(), others.densities.concat());
    let strays = ratios.iter().zip(densities).filter(|pair| *pair.0 > reach);
    let weights = strays.map(|(_, density)| match density < floor {
        true => found.min(1.0),
        false => 1.0,
    });
    let share = weights.sum::<f64>() / ratios.len() as f64;
    if share > STRAY_SHARE {
        return Some(Doubt::MissedMass { share });
    }
    (found > 1.0 && !estimate.agrees_with(other)).then_some(Doubt::MethodsDisagree)
}
