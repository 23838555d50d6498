//! Bridge sampling between a posterior and a mixture of normals fitted to its draws.
//!
//! Half of each chain fits the proposal and the other half enters the estimate (Overstall and
//! Forster 2010). Exchangeable mixture components are handled exactly: all the work is done where
//! the labels are sorted, which holds 1/K! of the mass whether or not the chains switched labels.

use credible_core::{Evaluator, LaneMask, Lanes, Stream, Target, Terms, stream, streams};
use credible_draws::{Chain, Dependence, Draws};
use credible_math::{LANES, SimdLevel, SimdTask, Vector};
use rand::RngExt;
use rayon::prelude::*;

use super::bridge_equation::solve;
use super::missed_mass::{Sample, missed_mass};
use super::points::Points;
use super::proposal::Proposal;
use super::series::SHORTEST_CHAIN;
use super::{Doubt, FreeEnergy, FreeEnergyError};

/// Groups of proposals that share a random stream and a thread.
const BATCH_GROUPS: usize = 256;
const MOST_PROPOSALS: usize = 1 << 26;
/// The proposals are doubled at most this often on the way to the target error.
const MOST_DOUBLINGS: usize = 4;
const FEWEST_DRAWS: usize = 128;
/// The draws that fit the proposal are thinned to about this many, or 64 for each coordinate.
const TRAINING_DRAWS: usize = 4096;
/// The share of the proposal that imitates another sampler's draws.
const SCOUT_SHARE: f64 = 0.2;

/// Settings for bridge sampling, the most precise way to a free energy up to a few hundred
/// parameters.
///
/// It is only as right as the draws: if they miss a mode, so does the estimate, with no sign of
/// it. [`checked_against`](Self::checked_against) looks for that.
///
/// ```
/// use credible_core::{LogDensity, Target, stream};
/// use credible_criteria::free_energy::BridgeSampling;
/// use credible_draws::{Chain, Draws};
/// use rand::RngExt;
/// use rand_distr::StandardNormal;
///
/// // The prior is N(0, 1) and the log likelihood −3x²/2, so the posterior is N(0, ½²) and F = ln 2.
/// let target = LogDensity::new(1, |x| -1.5 * x[0] * x[0])
///     .prior(|x| -0.5 * (x[0] * x[0] + std::f64::consts::TAU.ln()))
///     .prior_draws(|stream, x| x[0] = stream.sample(StandardNormal));
/// let mut stream = stream(1);
/// let chain = (0..2000).map(|_| [0.5 * stream.sample::<f64, _>(StandardNormal)]);
/// let draws = Draws::new("exact", target.layout(), vec![Chain::from_iter(chain)])?;
///
/// let estimate = BridgeSampling::default().run(&target, &draws)?;
/// assert!((estimate.value - 2_f64.ln()).abs() < 4.0 * estimate.standard_error);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct BridgeSampling<'a> {
    seed: u64,
    proposals: usize,
    target_error: f64,
    check: Option<(&'a Draws, &'a FreeEnergy)>,
}

impl Default for BridgeSampling<'_> {
    fn default() -> Self {
        Self {
            seed: 1,
            proposals: 32_768,
            target_error: 0.05,
            check: None,
        }
    }
}

impl<'a> BridgeSampling<'a> {
    /// The seed of the proposals. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many points to propose at first, each of which costs one density and no gradient. The
    /// default is 32,768 and the limit 2²⁶; the number is rounded up to a multiple of 2,048.
    pub fn proposals(self, proposals: usize) -> Self {
        Self { proposals, ..self }
    }

    /// The proposals are doubled, up to four times, while that can bring the standard error down
    /// to this. The default is 0.05.
    pub fn target_error(self, target_error: f64) -> Self {
        Self {
            target_error,
            ..self
        }
    }

    /// Checks for missed modes with the draws and estimate of a sampler that started from the
    /// prior, such as SMC. The estimate gets a [`Doubt`] if that sampler found more mass, or mass
    /// elsewhere. The proposal also covers its draws, so that a little missed mass is counted.
    pub fn checked_against(self, draws: &'a Draws, estimate: &'a FreeEnergy) -> Self {
        Self {
            check: Some((draws, estimate)),
            ..self
        }
    }

    /// Estimates the free energy of `target` from draws of its posterior.
    ///
    /// # Errors
    /// If the prior is improper, naming the variable; if the draws are tempered, belong to another
    /// target or never vary; or if there are under 128 of them in chains of at least 24.
    pub fn run(&self, target: &dyn Target, draws: &Draws) -> Result<FreeEnergy, FreeEnergyError> {
        let refuse = |name, expected, value| {
            Err(FreeEnergyError::Setting {
                name,
                expected,
                value,
            })
        };
        if !(1..=MOST_PROPOSALS).contains(&self.proposals) {
            return refuse("proposals", "from 1 to 2²⁶", self.proposals as f64);
        }
        if self.target_error.is_nan() || self.target_error <= 0.0 {
            return refuse("target_error", "positive", self.target_error);
        }
        target.draw_prior(&mut stream(self.seed), &mut vec![0.0; target.dimension()])?;
        for draws in self.check.iter().map(|check| check.0).chain([draws]) {
            check_origin(target, draws)?;
        }
        SimdLevel::best().run(Bridge {
            settings: self,
            target,
            draws,
        })
    }
}

fn unusable(reason: impl Into<String>) -> FreeEnergyError {
    let reason = reason.into();
    FreeEnergyError::UnusableDraws { reason }
}

fn check_origin(target: &dyn Target, draws: &Draws) -> Result<(), FreeEnergyError> {
    let mut positions = draws.chains().iter().filter_map(|chain| chain.position(0));
    if *draws.layout() != target.layout() || positions.any(|x| x.len() != target.dimension()) {
        return Err(unusable("their variables are not those of the target"));
    }
    match draws.inverse_temperature() {
        1.0 => Ok(()),
        beta => Err(unusable(format!("they are tempered, at β = {beta}"))),
    }
}

fn halfway(chain: &Chain) -> usize {
    chain.len() / 2
}

/// One run.
struct Bridge<'a> {
    settings: &'a BridgeSampling<'a>,
    target: &'a dyn Target,
    draws: &'a Draws,
}

impl SimdTask for Bridge<'_> {
    type Output = Result<FreeEnergy, FreeEnergyError>;

    fn run<V: Vector>(self) -> Self::Output {
        let chains = self.draws.chains().iter();
        let chains: Vec<&Chain> = chains.filter(|c| c.len() >= 2 * SHORTEST_CHAIN).collect();
        if chains.iter().map(|chain| chain.len()).sum::<usize>() < FEWEST_DRAWS {
            let shortest = 2 * SHORTEST_CHAIN;
            return Err(unusable(format!(
                "bridge sampling needs at least {FEWEST_DRAWS}, in chains of at least {shortest}"
            )));
        }
        let own = self.fit::<V>(&chains, halfway);
        let own = own.ok_or_else(|| unusable("some coordinate is constant or not finite"))?;
        let at_draws = self.weigh(&own, &chains, halfway);
        if !at_draws
            .ratios
            .iter()
            .flatten()
            .all(|ratio| ratio.is_finite())
        {
            return Err(unusable(
                "the target's density is zero or undefined at some of them",
            ));
        }
        let Some((others, other)) = self.settings.check else {
            return Ok(self.estimate(&own, &at_draws.ratios));
        };
        let others: Vec<&Chain> = others.chains().iter().collect();
        let at_others = self.weigh(&own, &others, |_| 0);
        let proposal = own.blended(self.fit(&others, Chain::len), SCOUT_SHARE);
        let at_draws_blended = self.weigh(&proposal, &chains, halfway);
        let mut estimate = self.estimate(&proposal, &at_draws_blended.ratios);
        estimate
            .doubts
            .extend(missed_mass(&estimate, &at_draws, other, &at_others));
        Ok(estimate.checked_by(other))
    }
}

impl Bridge<'_> {
    /// The positions of the given draws, with their labels sorted.
    fn points<'c>(
        &self,
        evaluator: &mut dyn Evaluator,
        draws: impl Iterator<Item = (&'c Chain, usize)>,
    ) -> Points {
        let mut points = Points::new(self.target.dimension());
        let mut located = vec![0.0; self.target.dimension()];
        for (chain, index) in draws {
            points.push(chain.position(index).unwrap_or_else(|| {
                self.target.locate(chain.draw(index), &mut located);
                &located
            }));
        }
        for group in 0..points.group_count() {
            let active = points.active(group);
            evaluator.sort_labels(points.group_mut(group), active);
        }
        points
    }

    /// A proposal that imitates each chain up to its `end`.
    fn fit<V: Vector>(&self, chains: &[&Chain], end: fn(&Chain) -> usize) -> Option<Proposal<V>> {
        let available: usize = chains.iter().map(|chain| end(chain)).sum();
        let wanted = TRAINING_DRAWS.max(64 * self.target.dimension());
        let draws = chains
            .iter()
            .flat_map(|&c| (0..end(c)).map(move |index| (c, index)));
        let thinned = draws.step_by((available / wanted).max(1));
        Proposal::fit(&self.points(&mut *self.target.evaluator(), thinned))
    }

    /// Compares the posterior with the proposal, in each chain from its `first` draw on.
    fn weigh<V: Vector>(
        &self,
        proposal: &Proposal<V>,
        chains: &[&Chain],
        first: impl Fn(&Chain) -> usize + Sync,
    ) -> Sample {
        let along = |worker: &mut Worker, &chain: &&Chain| {
            let draws = (first(chain)..chain.len()).map(|index| (chain, index));
            let points = self.points(&mut *worker.evaluator, draws);
            let (mut densities, mut ratios) = (Vec::new(), Vec::new());
            for group in 0..points.group_count() {
                let active = points.active(group);
                let (density, ratio) = worker.weigh(proposal, points.group(group), active);
                densities.extend(active.lanes().map(|lane| density[lane]));
                ratios.extend(active.lanes().map(|lane| ratio[lane]));
            }
            (densities, ratios)
        };
        let worker = || Worker::new(self.target);
        let (densities, ratios) = chains.par_iter().map_init(worker, along).unzip();
        Sample { densities, ratios }
    }

    /// Proposes points until the error meets its target, or more of them would not help.
    fn estimate<V: Vector>(&self, proposal: &Proposal<V>, at_draws: &[Vec<f64>]) -> FreeEnergy {
        let target = self.settings.target_error;
        let repeats = match self.draws.dependence() {
            Dependence::Resampled { effective_size } => self.draws.len() as f64 / effective_size,
            Dependence::Markov | Dependence::Independent => 1.0,
        };
        // The jump keeps clear of the numbers that a sampler with the same seed has used.
        let mut streams = streams(self.settings.seed).map(|mut stream| {
            stream.jump();
            stream
        });
        let mut at_proposals = Vec::new();
        let mut batches = self.settings.proposals.div_ceil(BATCH_GROUPS * LANES);
        let mut doublings = 0;
        loop {
            let streams: Vec<Stream> = streams.by_ref().take(batches).collect();
            let ratios = streams.into_par_iter().map_init(
                || Worker::new(self.target),
                |worker, mut stream| worker.propose(proposal, &mut stream),
            );
            at_proposals.extend(ratios.collect::<Vec<_>>().into_iter().flatten());
            let solution = solve(at_draws, &at_proposals, repeats.max(1.0));
            let mut estimate = solution.estimate;
            estimate.value -= self.target.log_relabellings();
            if estimate.standard_error <= target {
                return estimate;
            }
            let hopeless = solution.error_from_draws > 2.0 * target;
            if hopeless || doublings == MOST_DOUBLINGS || at_proposals.len() >= MOST_PROPOSALS {
                estimate.doubts.push(Doubt::TargetNotReached { target });
                return estimate;
            }
            batches = at_proposals.len() / (BATCH_GROUPS * LANES);
            doublings += 1;
        }
    }
}

/// One thread's working memory.
struct Worker<'a> {
    evaluator: Box<dyn Evaluator + 'a>,
    scratch: Vec<Lanes>,
}

impl<'a> Worker<'a> {
    fn new(target: &'a dyn Target) -> Self {
        Self {
            evaluator: target.evaluator(),
            scratch: vec![Lanes::ZERO; target.dimension()],
        }
    }

    /// The log density of the posterior, and its log ratio to the proposal. The ratio is −∞ outside
    /// `active`, or if it is undefined.
    fn weigh<V: Vector>(
        &mut self,
        proposal: &Proposal<V>,
        positions: &[Lanes],
        active: LaneMask,
    ) -> (Lanes, Lanes) {
        let posterior = self
            .evaluator
            .density(positions, active)
            .weighted(&Terms::POSTERIOR);
        let proposed = proposal.log_density(positions, &mut self.scratch);
        let ratio = Lanes::from_fn(|lane| match posterior[lane] - proposed[lane] {
            ratio if active.contains(lane) && ratio.is_finite() => ratio,
            _ => f64::NEG_INFINITY,
        });
        (posterior, ratio)
    }

    /// The log ratios of one batch of proposals.
    fn propose<V: Vector>(&mut self, proposal: &Proposal<V>, stream: &mut Stream) -> Vec<f64> {
        let mut positions = self.scratch.clone();
        let mut ratios = Vec::with_capacity(BATCH_GROUPS * LANES);
        let offset: f64 = stream.random();
        for group in 0..BATCH_GROUPS {
            let quantile = (group as f64 + offset) / BATCH_GROUPS as f64;
            proposal.draw(quantile, stream, &mut positions);
            // A point whose labels need sorting lies outside the region that is being measured.
            let sorted = !self.evaluator.sort_labels(&mut positions, LaneMask::ALL);
            let (_, ratio) = self.weigh(proposal, &positions, sorted);
            ratios.extend(ratio.0);
        }
        ratios
    }
}
