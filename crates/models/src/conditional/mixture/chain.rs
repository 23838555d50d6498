//! A mixture's chain: Gibbs sweeps, with jumps between its modes.
//!
//! A sweep cannot move a component across empty space. So the posterior is first explored from
//! many starts, and the different labellings that they reach are kept as anchors. Now and then a
//! chain proposes components from their conditional given an anchor, and a Metropolis-Hastings
//! test on the likelihood with the labels summed out gives each mode its due weight. The proposal
//! is the importance density of Frühwirth-Schnatter (2004), on sorted components.

use credible_core::{FullConditionals, Layout, Schedule, Stream, TargetError, streams};
use credible_math::log_sum_exp;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::Exp1;
use rayon::prelude::*;

/// The starts that all chains share, and the sweeps that each of them gets.
pub(crate) const STARTS: usize = 48;
const EXPLORING_SWEEPS: usize = 12;

/// The most rows that compete to be each centre of a start. Many find the best mode more often,
/// and few find more of the others.
const CANDIDATES: [usize; 3] = [4, 1, 1];

/// A start whose log likelihood ends this far below the best is of no use as an anchor.
const HOPELESS: f64 = 30.0;

/// Nor is one whose proposals have a log density within this much under another anchor.
const COVERED: f64 = 10.0;

const MOST_ANCHORS: usize = 12;

/// Past this size of log likelihood, rounding would decide the jumps, so there are none.
const LARGEST_TESTED: f64 = 1e11;

const SWEEPS_PER_JUMP: usize = 4;

/// The conditionals of one kind of mixture.
pub(crate) trait Family: Sync {
    /// The components, with tallies of the observations that each was last given.
    type State: Clone + Send + Sync;

    /// The most sweeps to spend on one kept draw.
    const MOST_THINNING: usize;

    fn layout(&self) -> Layout;

    /// Components on well spread observations, each the best of this many `candidates`.
    fn seed(&self, candidates: usize, stream: &mut Stream) -> Self::State;

    /// Draws every label and tallies them. Returns the log likelihood, up to a constant.
    fn label(&self, state: &mut Self::State, stream: &mut Stream) -> f64;

    /// Redraws any parameters of the components' prior.
    fn redraw_prior(
        &self,
        _state: &mut Self::State,
        _stream: &mut Stream,
    ) -> Result<(), TargetError> {
        Ok(())
    }

    /// The components and tallies of `anchor`, under the prior of `state`.
    fn visit(anchor: &Self::State, _state: &Self::State) -> Self::State {
        anchor.clone()
    }

    /// Redraws the components and their weights, given the tallies.
    fn redraw(&self, state: &mut Self::State, stream: &mut Stream) -> Result<(), TargetError>;

    /// The log density, up to a constant, with which `redraw` leads from `anchor` to `state`.
    /// Without an anchor there are no tallies, so it is the prior's.
    fn log_density(&self, state: &Self::State, anchor: Option<&Self::State>) -> f64;

    /// Puts the components in the order in which they are reported, but not their tallies. Says
    /// whether any moved.
    fn sort(state: &mut Self::State) -> bool;

    fn report(&self, state: &Self::State, values: &mut [f64]);
}

/// The full conditionals of a mixture.
pub(crate) struct MixtureConditionals<F: Family> {
    family: F,
    /// The likeliest first.
    anchors: Vec<Anchor<F::State>>,
}

struct Anchor<S> {
    state: S,
    log_likelihood: f64,
}

/// One chain of a mixture.
pub(crate) struct MixtureChain<S> {
    state: S,
    /// The chain's own start, if it found a mode that the shared ones missed.
    discovery: Option<S>,
    sweeps: usize,
}

impl<F: Family> MixtureConditionals<F> {
    /// Explores the posterior for its modes.
    pub(crate) fn new(family: F) -> Result<Self, TargetError> {
        let mut conditionals = Self {
            family,
            anchors: Vec::new(),
        };
        let starts: Vec<_> = streams(u64::MAX)
            .zip(CANDIDATES.into_iter().cycle())
            .take(STARTS)
            .collect();
        let explored = starts.into_par_iter().map(|(mut stream, candidates)| {
            Ok((
                conditionals.explore(candidates, EXPLORING_SWEEPS, &mut stream)?,
                stream,
            ))
        });
        let mut explored = explored.collect::<Result<Vec<_>, TargetError>>()?;
        explored.sort_by(|(a, _), (b, _)| b.log_likelihood.total_cmp(&a.log_likelihood));
        for (anchor, mut stream) in explored {
            let has_room = conditionals.anchors.len() < MOST_ANCHORS;
            if has_room
                && !conditionals.is_hopeless(&anchor)
                && !conditionals.covers(&anchor.state, &mut stream)?
            {
                conditionals.anchors.push(anchor);
            }
        }
        Ok(conditionals)
    }

    fn is_hopeless(&self, anchor: &Anchor<F::State>) -> bool {
        let best = self.anchors.first().unwrap_or(anchor);
        anchor.log_likelihood < best.log_likelihood - HOPELESS
    }

    /// Whether the anchors already propose what `rival` would.
    fn covers(&self, rival: &F::State, stream: &mut Stream) -> Result<bool, TargetError> {
        let mut proposal = rival.clone();
        self.family.redraw(&mut proposal, stream)?;
        let density = |anchor| self.family.log_density(&proposal, Some(anchor));
        let least = density(rival) - COVERED;
        Ok(self
            .anchors
            .iter()
            .any(|anchor| density(&anchor.state) > least))
    }

    fn plain_sweep(&self, state: &mut F::State, stream: &mut Stream) -> Result<(), TargetError> {
        self.family.label(state, stream);
        self.redraw_given_labels(state, stream)
    }

    fn redraw_given_labels(
        &self,
        state: &mut F::State,
        stream: &mut Stream,
    ) -> Result<(), TargetError> {
        self.family.redraw_prior(state, stream)?;
        self.family.redraw(state, stream)
    }

    fn explore(
        &self,
        candidates: usize,
        sweeps: usize,
        stream: &mut Stream,
    ) -> Result<Anchor<F::State>, TargetError> {
        let mut state = self.family.seed(candidates, stream);
        for _ in 0..sweeps {
            self.plain_sweep(&mut state, stream)?;
        }
        F::sort(&mut state);
        let log_likelihood = self.family.label(&mut state, stream);
        Ok(Anchor {
            state,
            log_likelihood,
        })
    }

    /// Tries a jump, and labels the observations wherever that leaves the state.
    fn jump(
        &self,
        state: &mut F::State,
        anchors: &[&F::State],
        stream: &mut Stream,
    ) -> Result<(), TargetError> {
        let log_weight = |state: &mut F::State, stream: &mut Stream| {
            let proposals = anchors
                .iter()
                .map(|anchor| self.family.log_density(state, Some(anchor)));
            let proposal = log_sum_exp(&proposals.collect::<Vec<_>>());
            self.family.label(state, stream) + self.family.log_density(state, None) - proposal
        };
        F::sort(state);
        let current = log_weight(state, stream);
        let mut proposal = F::visit(anchors.choose(stream).map_or(state, |anchor| anchor), state);
        self.family.redraw(&mut proposal, stream)?;
        let is_sorted = !F::sort(&mut proposal);
        if is_sorted && current - log_weight(&mut proposal, stream) < stream.sample(Exp1) {
            *state = proposal;
        }
        Ok(())
    }

    /// A jump from `state` with new anchors, or else a plain sweep, that leaves it sorted.
    #[cfg(test)]
    pub(super) fn sweep_once(family: F, state: &mut F::State, jump: bool, stream: &mut Stream) {
        let this = Self {
            family,
            anchors: Vec::new(),
        };
        if jump {
            let anchors = [0, 1].map(|sweeps| this.explore(1, sweeps, stream).unwrap().state);
            this.jump(state, &anchors.each_ref(), stream).unwrap();
            this.family.redraw_prior(state, stream).unwrap();
        } else {
            this.plain_sweep(state, stream).unwrap();
        }
        F::sort(state);
    }
}

impl<F: Family> FullConditionals for MixtureConditionals<F> {
    type State = MixtureChain<F::State>;

    fn layout(&self) -> Layout {
        self.family.layout()
    }

    fn start(&self, _warmup: usize, stream: &mut Stream) -> Result<Self::State, TargetError> {
        let own = self.explore(1, EXPLORING_SWEEPS, stream)?;
        let start = if self.is_hopeless(&own) {
            &self.anchors[0]
        } else {
            &own
        };
        let state = start.state.clone();
        let discovery = (!self.covers(&state, stream)?).then(|| state.clone());
        Ok(MixtureChain {
            state,
            discovery,
            sweeps: 0,
        })
    }

    fn sweep(&self, chain: &mut Self::State, stream: &mut Stream) -> Result<(), TargetError> {
        chain.sweeps += 1;
        let has_modes = self.anchors.len() > 1 || chain.discovery.is_some();
        let can_jump = has_modes && self.anchors[0].log_likelihood.abs() < LARGEST_TESTED;
        if !(can_jump && chain.sweeps.is_multiple_of(SWEEPS_PER_JUMP)) {
            return self.plain_sweep(&mut chain.state, stream);
        }
        let shared = self.anchors.iter().map(|anchor| &anchor.state);
        let anchors: Vec<_> = shared.chain(&chain.discovery).collect();
        self.jump(&mut chain.state, &anchors, stream)?;
        self.redraw_given_labels(&mut chain.state, stream)
    }

    fn report(&self, chain: &Self::State, values: &mut [f64]) {
        let mut sorted = chain.state.clone();
        F::sort(&mut sorted);
        self.family.report(&sorted, values);
    }

    fn schedule(&self) -> Schedule {
        Schedule {
            most_thinning: F::MOST_THINNING,
            ..Schedule::default()
        }
    }
}
