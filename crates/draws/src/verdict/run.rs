//! Checks on a run as a whole and on its sampler's statistics.

use super::finding;
use crate::diagnostics::{MINIMUM_CHAIN_LENGTH, e_bfmi};
use crate::text::listing;
use crate::{Cause, Chain, Dependence, Draws, Finding, Statistic};

const DIVERGENT_SHARE_FAILURE: f64 = 0.002;
const DEEP_SHARE_WARNING: f64 = 0.01;
const E_BFMI_WARNING: f64 = 0.3;
const E_BFMI_FAILURE: f64 = 0.2;

pub(super) fn findings(draws: &Draws) -> impl Iterator<Item = Finding> {
    let checks = [incomplete, too_short, stuck, divergences, energy, depth];
    checks.into_iter().filter_map(|check| check(draws))
}

fn incomplete(draws: &Draws) -> Option<Finding> {
    (!draws.is_complete()).then(|| {
        let problem = format!("The run was stopped early, after {} draws.", draws.len());
        let remedy = "Resume or repeat it to get the rest.";
        finding(Cause::Incomplete, false, problem, remedy)
    })
}

fn too_short(draws: &Draws) -> Option<Finding> {
    let lengths = draws.chain_lengths().into_iter().filter(|&n| n > 0);
    let shortest = match draws.dependence() {
        Dependence::Markov => lengths.min().unwrap_or(0),
        _ => draws.len(),
    };
    (shortest < MINIMUM_CHAIN_LENGTH).then(|| {
        let problem = format!(
            "R-hat and ESS are undefined: they need {MINIMUM_CHAIN_LENGTH} draws in every chain, \
             and the shortest has {shortest}."
        );
        finding(Cause::TooFewDraws, true, problem, "Take more draws.")
    })
}

fn stuck(draws: &Draws) -> Option<Finding> {
    if draws.dependence() != Dependence::Markov || draws.layout().is_empty() {
        return None;
    }
    let is_stuck = |chain: &Chain| {
        chain.len() >= MINIMUM_CHAIN_LENGTH && chain.iter().all(|draw| draw == chain.draw(0))
    };
    let chains = draws.chains().iter().enumerate();
    let stuck = chains.filter(|(_, chain)| is_stuck(chain));
    let stuck = listing(stuck.map(|(index, _)| format!("chain {index}")));
    (!stuck.is_empty()).then(|| {
        let problem = format!("Every draw is the same in {stuck}: no proposal was accepted.");
        let remedy = "Use a smaller step or a longer warm-up, and check that the density is \
                      finite around the start.";
        finding(Cause::Stuck, true, problem, remedy)
    })
}

fn divergences(draws: &Draws) -> Option<Finding> {
    let (divergent, count) = (draws.divergences(), draws.len());
    (divergent > 0).then(|| {
        let failed = divergent as f64 > DIVERGENT_SHARE_FAILURE * count as f64;
        let problem = format!(
            "{divergent} of {count} trajectories diverged, so a sharply curved part of the \
             posterior may have been missed."
        );
        let remedy = "Raise the target acceptance rate. If they persist, write hierarchical \
                      effects in non-centred form (mean + scale × z), or tighten the priors on \
                      scales.";
        finding(Cause::Divergences, failed, problem, remedy)
    })
}

fn energy(draws: &Draws) -> Option<Finding> {
    let chains = draws.statistic(Statistic::Energy)?;
    let lowest = chains.into_iter().flat_map(e_bfmi).reduce(f64::min)?;
    (lowest < E_BFMI_WARNING).then(|| {
        let problem = format!(
            "The chains move slowly between energy levels (E-BFMI {lowest:.2}), so the tails may \
             be unexplored."
        );
        let remedy =
            "Write hierarchical effects in non-centred form, or use lighter-tailed priors.";
        let failed = lowest < E_BFMI_FAILURE;
        finding(Cause::LowEnergyFraction, failed, problem, remedy)
    })
}

fn depth(draws: &Draws) -> Option<Finding> {
    let (deep, count) = (draws.total(Statistic::HitMaximumDepth)?, draws.len());
    (deep > DEEP_SHARE_WARNING * count as f64).then(|| {
        let problem = format!(
            "{deep} of {count} trajectories were cut short by the limit on tree depth, which \
             makes sampling slow."
        );
        let remedy = "Look for parameters that the data cannot tell apart and give them tighter \
                      priors, or raise the limit.";
        finding(Cause::TreeDepth, false, problem, remedy)
    })
}
