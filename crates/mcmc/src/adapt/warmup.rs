//! The warm-up of chains that sample one distribution.
//!
//! It goes in short rounds, and each stage lasts only until its job is done:
//!
//! 1. **Climb.** Each chain finds its own way up from its start, with its own rough scales.
//! 2. **Scout.** Modes that no chain started near are looked for.
//! 3. **Shape.** The chains pool their draws, each about its own mean, into one metric.
//! 4. **Step.** They tune one step under the final metric.
//!
//! No chain is pulled towards another, so chains in different modes stay there for R-hat to see.
//! The exception is a chain that is caught where there is next to no probability.

use credible_core::{LaneMask, Lanes, Target};
use credible_draws::Finding;

use super::climb::{climb, guess_scales};
use super::round::{Round, sweep};
use super::standing::{Standing, median};
use super::{StepTuner, Tuning, scout};
use crate::kernel::Kernel;
use crate::metric::{Geometry, Metric};
use crate::run::{Archive, LaneChains, Monitor};

/// The lengths of rounds, in sweeps of each of eight chains. Shaping repeats its last.
const CLIMB_ROUND: usize = 10;
const SHAPE_ROUNDS: [usize; 6] = [12, 20, 30, 45, 70, 100];
const STEP_ROUND: usize = 15;

/// The most rounds of a stage, when the sampler decides.
const MOST_CLIMB_ROUNDS: usize = 40;
const MOST_SHAPE_ROUNDS: usize = 12;

/// The factors within which rough scales agree, and within which a metric has stopped changing.
const ROUGH_AGREEMENT: f64 = 10.0;
const SHAPE_AGREEMENT: f64 = 1.7;

/// A step below this share of a normal's shows a posterior whose curvature varies. Chains stick in
/// its sharper parts, unless the step is tuned to this higher acceptance rate.
const UNEVEN_STEP: f64 = 0.6;
const UNEVEN_ACCEPTANCE: f64 = 0.9;

/// The acceptance rates to try in turn when there are too many divergences.
const CAUTIOUS_ACCEPTANCES: [f64; 2] = [0.93, 0.99];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Climb,
    Scout,
    Shape,
    Step,
    /// Waits out the iterations of a kernel that is not tuned.
    BurnIn,
    Done,
}

/// The state of a warm-up between two rounds.
#[derive(Clone, Debug)]
pub(crate) struct Warmup {
    tuning: Tuning,
    /// The iterations of each chain, if the user has set them.
    budget: Option<usize>,
    may_restart: bool,
    stage: Stage,
    /// The rounds of this stage so far, and the iterations of all stages.
    rounds: usize,
    iterations: usize,
    retunings: usize,
    uneven: bool,
    /// The best level of each lane so far.
    record: Lanes,
    /// The shared metric, once there is one.
    geometry: Option<Geometry>,
    restarted: LaneMask,
}

impl Warmup {
    pub(crate) fn new<K: Kernel>(
        chains: &mut LaneChains<K>,
        tuning: Tuning,
        budget: Option<usize>,
        may_restart: bool,
    ) -> Self {
        chains.refresh();
        let stage = match tuning.step {
            Some(step) => {
                *chains.kernel.step_mut() = Lanes::splat(step);
                Stage::BurnIn
            }
            None => {
                guess_scales(chains.kernel.state_mut());
                chains.refresh();
                Stage::Climb
            }
        };
        Self {
            tuning,
            budget,
            may_restart,
            stage,
            rounds: 0,
            iterations: 0,
            retunings: 0,
            uneven: false,
            record: Lanes::splat(f64::NEG_INFINITY),
            geometry: None,
            restarted: LaneMask::NONE,
        }
    }

    /// Goes on until the warm-up is over, which it returns, or the monitor is interrupted.
    pub(crate) fn run<K: Kernel>(
        &mut self,
        target: &dyn Target,
        chains: &mut LaneChains<K>,
        monitor: &mut Monitor,
    ) -> bool {
        while self.stage != Stage::Done && Some(self.iterations) != self.budget {
            self.hold_labels(target, chains);
            let before = (chains.kernel.state().clone(), chains.streams.clone());
            let outcome = match self.stage {
                Stage::Scout => {
                    scout::explore(target, chains, monitor).map(|()| self.enter(Stage::Shape))
                }
                _ => self.round(chains, monitor),
            };
            if outcome.is_none() {
                // A checkpoint then holds the state from between two rounds.
                (*chains.kernel.state_mut(), chains.streams) = before;
                return false;
            }
            chains.refresh();
            if monitor.interrupted() {
                return false;
            }
        }
        self.hold_labels(target, chains);
        chains.kernel.limit_depth(usize::MAX);
        true
    }

    /// Once the chains have been sorted to share a metric, they stay so. Scouts are free.
    fn hold_labels<K: Kernel>(&self, target: &dyn Target, chains: &mut LaneChains<K>) {
        let sorted = self.geometry.is_some() && self.stage != Stage::Scout;
        chains.kernel.state_mut().keeps_labels = sorted && target.log_relabellings() > 0.0;
    }

    /// Plans more rounds that aim at a higher acceptance rate, unless the user's settings or
    /// earlier attempts rule that out.
    pub(crate) fn retune(&mut self) -> bool {
        let Tuning {
            acceptance, step, ..
        } = self.tuning;
        let free = acceptance.is_none() && step.is_none() && self.budget.is_none();
        let allowed = free && self.retunings < CAUTIOUS_ACCEPTANCES.len();
        if allowed {
            self.retunings += 1;
            self.enter(Stage::Step);
        }
        allowed
    }

    /// A warning if so few chains found the main mode that a better one may have been missed.
    pub(crate) fn finding(&self, lanes: LaneMask) -> Option<Finding> {
        (2 * self.restarted.lanes().count() > lanes.lanes().count()).then(|| {
            Finding::warning(
                "Most chains got caught in regions of negligible probability, and were restarted \
                 beside the others. There may be modes that no chain found.",
                "Check with more chains, or with parallel tempering.",
            )
        })
    }

    pub(crate) fn exchange<K: Kernel>(&mut self, kernel: &mut K, archive: &mut Archive) {
        use Stage::*;
        let (mut stage, mut restarted) = (self.stage as usize, usize::from(self.restarted.0));
        archive.count(&mut stage, Done as usize);
        archive.count(&mut restarted, u8::MAX.into());
        self.stage = [Climb, Scout, Shape, Step, BurnIn, Done][stage];
        self.restarted = LaneMask(restarted as u8);
        let most = self.budget.unwrap_or(usize::MAX / 2);
        archive.count(&mut self.rounds, most);
        archive.count(&mut self.iterations, most);
        archive.count(&mut self.retunings, CAUTIOUS_ACCEPTANCES.len());
        archive.flag(&mut self.uneven);
        archive.lanes([&mut self.record, kernel.step_mut()]);

        let scales = &mut kernel.state_mut().dynamics.metric.scales;
        archive.lanes(&mut *scales);
        let mut shared = self.geometry.is_some();
        archive.flag(&mut shared);
        if shared {
            let blank = || Geometry::diagonal(vec![1.0; scales.len()]);
            let geometry = self.geometry.get_or_insert_with(blank);
            geometry.exchange(archive);
            kernel.set_metric(Metric::shared(geometry));
        }
    }

    fn enter(&mut self, stage: Stage) {
        (self.stage, self.rounds) = (stage, 0);
    }

    fn acceptance<K: Kernel>(&self, dimension: usize) -> f64 {
        let cautious = self
            .retunings
            .checked_sub(1)
            .map(|i| CAUTIOUS_ACCEPTANCES[i])
            .or(self.uneven.then_some(UNEVEN_ACCEPTANCE));
        (self.tuning.acceptance.or(cautious)).unwrap_or(K::natural_acceptance(dimension))
    }

    /// The length of the next round, and whether the budget makes it the last of its stage.
    fn next_length<K: Kernel>(&self, dimension: usize, chains: usize) -> (usize, bool) {
        let sweep = sweep::<K>(dimension);
        let pooled = |sweeps: usize| (sweeps * sweep * 8).div_ceil(chains.max(2));
        let (wanted, share) = match self.stage {
            Stage::Climb | Stage::Scout => (CLIMB_ROUND * sweep, 0.4),
            Stage::Shape => {
                let sweeps = SHAPE_ROUNDS[self.rounds.min(SHAPE_ROUNDS.len() - 1)];
                let for_covariance = if K::USES_GRADIENT {
                    0
                } else {
                    2 * dimension.min(100)
                };
                (pooled(sweeps + for_covariance), 0.85)
            }
            Stage::Step => (pooled(STEP_ROUND << (2 * self.retunings.min(1))), 1.0),
            Stage::BurnIn | Stage::Done => (1000, 1.0),
        };
        let Some(budget) = self.budget else {
            return (wanted, false);
        };
        let end = (share * budget as f64).ceil() as usize;
        let left = end.saturating_sub(self.iterations).max(1);
        let wanted = match self.stage {
            Stage::Step => 1000,
            Stage::Shape => wanted.max(self.iterations / 3),
            _ => wanted,
        };
        if left < 2 * wanted {
            (left, true)
        } else {
            (wanted, false)
        }
    }

    /// Returns `None` if the run was stopped, and then leaves `self` as it was.
    fn round<K: Kernel>(
        &mut self,
        chains: &mut LaneChains<K>,
        monitor: &mut Monitor,
    ) -> Option<()> {
        let dimension = chains.kernel.position().len();
        let (length, last) = self.next_length::<K>(dimension, chains.streams.len());
        monitor.plan(length * chains.streams.len());
        let mut steps = StepTuner::new(self.acceptance::<K>(dimension));
        let (stage, rounds) = (self.stage, self.rounds);
        let finished = match stage {
            Stage::Climb => {
                let before = chains.kernel.state().dynamics.metric.scales.clone();
                let round = climb(chains, monitor, rounds, length)?;
                self.after_climb(chains, round, &before, last)
            }
            Stage::Shape => {
                chains.kernel.limit_depth(5 + rounds);
                let round = Round::run(chains, monitor, length, true, |state, lanes| {
                    steps.update(&mut state.step, &state.outcome.acceptance, lanes);
                })?;
                self.after_shape(chains, round, last)
            }
            Stage::Step => {
                chains.kernel.limit_depth(usize::MAX);
                let mut steps = steps.trusting(8.0 + self.iterations as f64 * rounds as f64);
                Round::run(chains, monitor, length, false, |state, lanes| {
                    steps.update_shared(&mut state.step, &state.outcome.acceptance, lanes);
                })?;
                self.budget.is_none()
            }
            _ => {
                Round::run(chains, monitor, length, false, |_, _| {})?;
                self.budget.is_none()
            }
        };
        self.iterations += length;
        self.rounds += 1;
        if finished {
            self.enter(match stage {
                Stage::Climb if self.may_restart && self.budget.is_none() => Stage::Scout,
                Stage::Climb => Stage::Shape,
                Stage::Shape => Stage::Step,
                _ => Stage::Done,
            });
        }
        Some(())
    }

    /// Climbing is over once one metric will do for all chains, or they have all come to rest.
    fn after_climb<K: Kernel>(
        &mut self,
        chains: &mut LaneChains<K>,
        mut round: Round,
        before: &[Lanes],
        last: bool,
    ) -> bool {
        let (lanes, scales) = (chains.lanes, &chains.kernel.state().dynamics.metric.scales);
        let standing = Standing::new(&round, &mut self.record, lanes, scales.len());
        let close =
            |a: &Lanes, b: &Lanes| lanes.lanes().all(|i| within(ROUGH_AGREEMENT, a[i], b[i]));
        let typical: Vec<f64> = scales.iter().map(|scale| median(scale, lanes)).collect();
        let alike = (scales.iter().zip(&typical)).all(|(own, &all)| close(own, &Lanes::splat(all)));
        let steady = scales
            .iter()
            .zip(before)
            .all(|(now, then)| close(now, then));
        let arrived = self.rounds > 0 && (!standing.is_climbing() || (steady && alike));
        let arrived = arrived && (steady || self.rounds >= MOST_CLIMB_ROUNDS / 4);
        let finished = arrived || last || self.rounds + 1 == MOST_CLIMB_ROUNDS;
        if finished {
            // Until their components are sorted, the chains of a mixture have no metric in common.
            let moved = (chains.evaluator).sort_labels(chains.kernel.position_mut(), lanes);
            if moved.any() {
                round.window.sort_labels(&mut *chains.evaluator);
            }
            let geometry = self.fit(chains, &mut round, &standing);
            self.adopt(chains, geometry.unwrap_or(Geometry::diagonal(typical)));
            *chains.kernel.step_mut() = Lanes::splat(K::natural_step(before.len()));
        }
        finished
    }

    /// Shaping is over once the metric has stopped changing and no chain is still climbing.
    fn after_shape<K: Kernel>(
        &mut self,
        chains: &mut LaneChains<K>,
        mut round: Round,
        last: bool,
    ) -> bool {
        let dimension = chains.kernel.position().len();
        let standing = Standing::new(&round, &mut self.record, chains.lanes, dimension);
        let fitted = self.fit(chains, &mut round, &standing);
        let steady = fitted
            .as_ref()
            .zip(self.geometry.as_ref())
            .is_some_and(|(new, old)| {
                let mut pairs = new.scales.iter().zip(&old.scales);
                pairs.all(|(&new, &old)| within(SHAPE_AGREEMENT, new, old))
            });
        if let Some(geometry) = fitted {
            self.adopt(chains, geometry);
        }
        let stranded = match self.may_restart && self.rounds > 0 && !last {
            true => standing.stranded(&round),
            false => LaneMask::NONE,
        };
        self.restart(chains, stranded);

        // Where a draw is dear, a better metric repays more rounds.
        let least_rounds = (round.cost.log2() - 1.0).clamp(2.0, 6.0) as usize;
        let least_rounds = if K::USES_GRADIENT { least_rounds } else { 3 };
        let settled = steady && !standing.is_climbing() && !stranded.any();
        let enough = settled && self.rounds + 1 >= least_rounds;
        let finished = match self.budget {
            Some(_) => last,
            None => enough || self.rounds + 1 == MOST_SHAPE_ROUNDS,
        };
        if finished {
            let step = chains.kernel.step_mut();
            *step = Lanes::splat(median(step, chains.lanes));
            self.uneven = K::USES_GRADIENT && step[0] < UNEVEN_STEP * K::natural_step(dimension);
        }
        finished
    }

    fn fit<K: Kernel>(
        &self,
        chains: &mut LaneChains<K>,
        round: &mut Round,
        standing: &Standing,
    ) -> Option<Geometry> {
        if K::USES_GRADIENT {
            let weights = &chains.kernel.state().dynamics.weights;
            round.window.add_gradients(&mut *chains.evaluator, weights);
        }
        round
            .window
            .spread(standing.pack())
            .geometry(self.tuning.metric)
    }

    fn adopt<K: Kernel>(&mut self, chains: &mut LaneChains<K>, geometry: Geometry) {
        chains.kernel.set_metric(Metric::shared(&geometry));
        self.geometry = Some(geometry);
    }

    /// Moves each of the `stranded` chains to where another one is.
    fn restart<K: Kernel>(&mut self, chains: &mut LaneChains<K>, stranded: LaneMask) {
        let others: Vec<usize> = (chains.lanes & !stranded).lanes().collect();
        let state = chains.kernel.state_mut();
        for (lane, &other) in stranded.lanes().zip(others.iter().cycle()) {
            let position = state.point.position.iter_mut();
            for lanes in position.chain([&mut state.step, &mut self.record]) {
                lanes[lane] = lanes[other];
            }
        }
        self.restarted = self.restarted | stranded;
    }
}

/// Whether two positive numbers differ by less than `factor`.
fn within(factor: f64, a: f64, b: f64) -> bool {
    a < factor * b && b < factor * a
}
