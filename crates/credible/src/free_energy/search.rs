//! Choosing a method, and lengthening its runs until the error is small enough.

use std::borrow::Cow;

use credible_core::{LaneMask, Target, TargetError};
use credible_draws::{Dependence, Draws, Verdict};
use credible_mcmc::McmcError;
use credible_mcmc::smc::Smc;

use super::runs::{CHAINS, Runs};
use super::sources::along_ladder;
use super::{BridgeSampling, Doubt, Evidence, FreeEnergy, FreeEnergyError, HasFreeEnergy, Method};
use crate::Error;

/// The draws or particles of a first run, and of the longest.
const FIRST_SIZE: usize = 4000;
const LARGEST_SIZE: usize = 2_000_000;

/// The most coordinates, over all its draws, that a run may grow to: 512 MiB.
const MOST_NUMBERS: usize = 1 << 26;

/// The fewest draws that are worth starting from, in all and in each chain.
const FEWEST_DRAWS: usize = 1000;
const SHORTEST_CHAIN: usize = 100;

/// Chains that diverge more often than this are kept out of some part of the posterior.
const MOST_DIVERGENT: f64 = 0.002;

/// Chains with an R-hat above this are in separate modes, which more draws would not mend.
const R_HAT_APART: f64 = 1.2;

/// A run is repeated at this many times its length, at least and at most.
const LEAST_GROWTH: f64 = 2.0;
const MOST_GROWTH: f64 = 16.0;

/// The next run aims this far below the target, so that it is likely to be the last.
const MARGIN: f64 = 1.2;

/// One estimation.
pub(super) struct Search<'a> {
    settings: &'a Evidence,
    target: &'a dyn Target,
    runs: Runs<'a>,
}

impl<'a> Search<'a> {
    pub(super) fn new(settings: &'a Evidence, target: &'a dyn Target) -> Result<Self, Error> {
        if settings.target_error.is_nan() || settings.target_error <= 0.0 {
            return Err(Error::from(FreeEnergyError::Setting {
                name: "target_error",
                expected: "positive",
                value: settings.target_error,
            }));
        }
        Ok(Self {
            settings,
            target,
            runs: Runs::new(settings, target).map_err(FreeEnergyError::Prior)?,
        })
    }

    pub(super) fn run(mut self, draws: Option<&Draws>) -> Result<FreeEnergy, Error> {
        if self.target.dimension() == 0 {
            let terms = self.target.evaluator().density(&[], LaneMask::only(0));
            return Ok(FreeEnergy::new(-terms.likelihood[0], 0.0, Method::Exact));
        }
        let draws = draws.filter(|draws| is_worth_bridging(draws));
        let mut estimate = match self.settings.method {
            None => self.bridge_or_temper(draws),
            Some(Method::BridgeSampling) => self.bridge(draws),
            Some(Method::SequentialMonteCarlo) => self.refine(|search, size| {
                let run = search.runs.smc(Smc::default().particles(size))?;
                run.free_energy()
            }),
            Some(method @ (Method::SteppingStone | Method::ThermodynamicIntegration)) => {
                self.refine(|search, size| along_ladder(&search.runs.temper(size)?.ladder, method))
            }
            Some(_) => Err(FreeEnergyError::NoClosedForm.into()),
        }?;
        let target = self.settings.target_error;
        let doubt = Doubt::TargetNotReached { target };
        if estimate.standard_error > target && !estimate.doubts.contains(&doubt) {
            estimate.doubts.push(doubt);
        }
        Ok(estimate)
    }

    /// The default: a bridge, and tempering if that cannot be trusted.
    fn bridge_or_temper(&mut self, given: Option<&Draws>) -> Result<FreeEnergy, Error> {
        let bridge = self.bridge(given)?;
        if bridge.is_reliable() {
            return Ok(bridge);
        }
        let mut tempered = match self.refine(Self::temper_and_bridge) {
            Err(Error::Mcmc(error)) if is_out_of_reach(&error) => return Ok(bridge),
            result => result?,
        };
        // One chain in a mode can make a bridge count it as if all had been there, but no more.
        let mut least_found = bridge.clone();
        least_found.value += (CHAINS as f64).ln();
        if least_found.value < tempered.value && !tempered.agrees_with(&least_found) {
            tempered = tempered.checked_by(&bridge);
            tempered.doubts.push(Doubt::MethodsDisagree);
        }
        Ok(tempered)
    }

    /// Bridges from the `given` draws, and then from longer and longer runs while they can help.
    fn bridge(&mut self, given: Option<&Draws>) -> Result<FreeEnergy, Error> {
        let scouts = match self.runs.scout() {
            Ok(run) => Some((run.free_energy()?, run.draws)),
            Err(error) if is_out_of_reach(&error) => None,
            Err(error) => return Err(error.into()),
        };
        let mut draws = match given {
            Some(draws) => Cow::Borrowed(draws),
            None => Cow::Owned(self.runs.sample(FIRST_SIZE)?),
        };
        loop {
            let (before, size) = (self.runs.left(), draws.len());
            self.runs.charge(&draws);
            let mut bridge = self.bridge_sampling(size);
            if let Some((estimate, particles)) = &scouts {
                bridge = bridge.checked_against(particles, estimate);
            }
            let mut estimate = bridge.run(self.target, &draws)?;
            review(&mut estimate, &draws);
            let next = self.next_size(&estimate, size, before);
            match next.filter(|_| !estimate.doubts.iter().any(is_lasting)) {
                Some(next) => draws = Cow::Owned(self.runs.sample(next)?),
                None => {
                    (estimate.doubts).extend(scouts.is_none().then_some(Doubt::ModesNotSought));
                    return Ok(estimate);
                }
            }
        }
    }

    /// Repeats `attempt` with more and more draws or particles.
    fn refine(
        &mut self,
        attempt: impl Fn(&mut Self, usize) -> Result<FreeEnergy, Error>,
    ) -> Result<FreeEnergy, Error> {
        let (mut size, mut before) = (FIRST_SIZE, self.runs.left());
        let mut estimate = attempt(self, size)?;
        while let Some(next) = self.next_size(&estimate, size, before) {
            (size, before) = (next, self.runs.left());
            match attempt(self, size) {
                Err(Error::Mcmc(McmcError::OverBudget { .. })) => break,
                result => estimate = result?,
            }
        }
        Ok(estimate)
    }

    /// The size of the next run, if one is needed and the budget allows it. The latest began with
    /// `before` evaluations left.
    fn next_size(&self, latest: &FreeEnergy, size: usize, before: u64) -> Option<usize> {
        let excess = latest.standard_error / self.settings.target_error;
        if latest.is_reliable() && excess <= 1.0 {
            return None;
        }
        let least = LEAST_GROWTH.powi(if latest.is_reliable() { 1 } else { 2 });
        let wanted = (MARGIN * excess).powi(2).max(least).min(MOST_GROWTH);
        let left = self.runs.left();
        let affordable = left as f64 / (before - left).max(size as u64) as f64;
        let largest = LARGEST_SIZE.min(MOST_NUMBERS / self.target.dimension());
        let growth = wanted.min(affordable).min(largest as f64 / size as f64);
        (growth >= LEAST_GROWTH).then_some((size as f64 * growth) as usize)
    }

    /// Tempering weighs the modes, and a bridge from its draws then sharpens the estimate.
    fn temper_and_bridge(&mut self, size: usize) -> Result<FreeEnergy, Error> {
        let run = self.runs.temper(size)?;
        let stone = run.ladder.free_energy()?;
        let Ok(mut bridge) = self.bridge_sampling(size).run(self.target, &run.draws) else {
            return Ok(stone);
        };
        allow_for_unseen(&mut bridge, run.ladder.total_round_trips() as f64);
        if !bridge.is_reliable() || bridge.standard_error >= stone.standard_error {
            return Ok(stone);
        }
        let agree = bridge.agrees_with(&stone);
        if agree && stone.is_reliable() {
            return Ok(bridge.checked_by(&stone));
        }
        let mut estimate = stone.checked_by(&bridge);
        (estimate.doubts).extend((!agree).then_some(Doubt::MethodsDisagree));
        Ok(estimate)
    }

    fn bridge_sampling<'b>(&mut self, size: usize) -> BridgeSampling<'b> {
        BridgeSampling::default()
            .seed(self.runs.seed())
            .proposals(8 * size.min(LARGEST_SIZE))
            .target_error(self.settings.target_error)
    }
}

fn is_worth_bridging(draws: &Draws) -> bool {
    let mut lengths = draws.chain_lengths().into_iter();
    draws.dependence() == Dependence::Markov
        && draws.inverse_temperature() == 1.0
        && draws.len() >= FEWEST_DRAWS
        && lengths.all(|length| length >= SHORTEST_CHAIN)
}

/// Adds what the chains show and a bridge cannot: modes of one shape give it the same ratios.
fn review(bridge: &mut FreeEnergy, draws: &Draws) {
    let verdict = draws.verdict();
    // Half of each chain enters the estimate.
    allow_for_unseen(
        bridge,
        verdict.smallest_ess().unwrap_or(f64::INFINITY) / 2.0,
    );
    let (r_hat, doubts) = (verdict.largest_r_hat(), &mut bridge.doubts);
    if let Some(r_hat) = r_hat.filter(|&r_hat| r_hat > Verdict::R_HAT_FAILURE) {
        doubts.retain(|doubt| !matches!(doubt, Doubt::ChainsDisagree { .. }));
        doubts.push(Doubt::ChainsDisagree { r_hat });
    }
    let share = draws.divergences() as f64 / draws.len() as f64;
    doubts.extend((share > MOST_DIVERGENT).then_some(Doubt::Divergences { share }));
}

/// After n independent `visits`, about 1/n of the posterior lies where none of them went. A bridge
/// misses that much, and the spread of its draws cannot show it.
fn allow_for_unseen(bridge: &mut FreeEnergy, visits: f64) {
    bridge.standard_error = bridge.standard_error.hypot(visits.recip());
}

/// Whether longer chains would leave the doubt as it is.
fn is_lasting(doubt: &Doubt) -> bool {
    match doubt {
        Doubt::ChainsDisagree { r_hat } => *r_hat > R_HAT_APART,
        Doubt::MissedMass { .. } | Doubt::MethodsDisagree | Doubt::Divergences { .. } => true,
        _ => false,
    }
}

/// Whether a run from the prior failed for its cost, or because no draw had any likelihood.
fn is_out_of_reach(error: &McmcError) -> bool {
    matches!(
        error,
        McmcError::OverBudget { .. }
            | McmcError::TooLarge { .. }
            | McmcError::Target(TargetError::NoStart { .. })
    )
}
