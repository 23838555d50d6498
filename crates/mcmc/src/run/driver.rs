//! Runs groups of chains over rayon's threads until the draws are enough.

use std::time::{Duration, Instant};

use credible_core::{Layout, Observer, Stream};
use credible_draws::{Chain, Draws, Finding, Statistic};
use rayon::prelude::*;

use super::length::{Lengths, share};
use super::{Archive, Monitor, RunSettings};
use crate::McmcError;

/// The share of divergent draws above which a run starts again with smaller steps.
const TOLERATED_DIVERGENCES: f64 = 0.001;

/// The share of divergent or truncated draws above which it does not try.
const FUTILE_SHARE: f64 = 0.25;

/// Chains that one thread advances together, usually one in each lane.
pub(crate) trait Group: Send {
    /// Finishes the warm-up if that is still to do, and then draws until each of `chains` holds
    /// `length` draws. Returns early, with every draw recorded in full, once the monitor is
    /// interrupted.
    fn advance(
        &mut self,
        length: usize,
        chains: &mut [Chain],
        monitor: &mut Monitor,
    ) -> Result<(), McmcError>;

    /// What the verdict should say on behalf of this group.
    fn findings(&self) -> Vec<Finding> {
        Vec::new()
    }

    /// Plans more warm-up that leads to smaller steps, or returns `false` if there is to be none.
    /// All groups of a run must give the same answer.
    fn retune(&mut self) -> bool {
        false
    }

    /// Saves or restores all that the group's later draws depend on.
    fn exchange(&mut self, archive: &mut Archive) {
        archive.refuse("this sampler cannot be resumed");
    }
}

/// One run of a sampler.
pub(crate) struct Run<'a> {
    /// The name that the draws carry.
    pub(crate) method: &'static str,
    pub(crate) settings: &'a RunSettings,
    pub(crate) layout: Layout,
    /// The length of the position that is recorded with each draw; 0 if none is.
    pub(crate) dimension: usize,
    /// The most chains in a group.
    pub(crate) group_size: usize,
}

impl Run<'_> {
    /// Checks the settings, makes each group from the number of its first chain and its chains'
    /// streams, and advances the groups to the end of the run.
    pub(crate) fn drive<G: Group>(
        self,
        start: impl Fn(usize, Vec<Stream>) -> Result<G, McmcError> + Sync,
    ) -> Result<Draws, McmcError> {
        self.settings.validate()?;
        let _finishing = Finishing(&*self.settings.observer);
        // An evaluator that splits its rows hands them over far faster from inside the pool.
        rayon::scope(|_| self.drive_in_pool(&start))
    }

    fn drive_in_pool<G: Group>(
        self,
        start: &(impl Fn(usize, Vec<Stream>) -> Result<G, McmcError> + Sync),
    ) -> Result<Draws, McmcError> {
        let settings = self.settings;
        let deadline = settings.time_budget.and_then(from_now);
        let width = self.layout.len() + self.dimension + Statistic::ALL.len();
        let lengths = Lengths::new(settings, width)?;

        let streams: Vec<Stream> = settings.streams().collect();
        let groups = streams.par_chunks(self.group_size).enumerate();
        let groups = first_error(groups.map(|(index, streams)| {
            let first_chain = settings.first_chain + index * self.group_size;
            start(first_chain, streams.to_vec())
        }))?;
        let mut work = Work {
            groups,
            chains: vec![Chain::with_capacity(lengths.first); settings.chains],
            length: lengths.first,
            discarded: Vec::new(),
        };
        self.resume(&mut work)?;
        let unsaved = self.continue_to_end(&mut work, &lengths, deadline)?;

        // Running out of time is a planned end, once the first length has been reached.
        let promised = match settings.observer.cancelled() {
            true => work.length,
            false => lengths.first,
        };
        let complete = work.chains.iter().all(|chain| chain.len() >= promised);
        if total(&work.discarded) > total(&work.chains) && !complete {
            work.chains = work.discarded;
        }
        let missed_target = lengths.missed_target(&work.chains);
        Ok(Draws::new(self.method, self.layout, work.chains)?
            .with_complete(complete)
            .with_findings(work.groups.iter().flat_map(Group::findings))
            .with_findings(missed_target.into_iter().chain(unsaved)))
    }

    /// Advances the groups until the draws are enough or the run is stopped. Returns a warning if
    /// the last checkpoint could not be saved.
    fn continue_to_end<G: Group>(
        &self,
        work: &mut Work<G>,
        lengths: &Lengths,
        deadline: Option<Instant>,
    ) -> Result<Option<Finding>, McmcError> {
        let settings = self.settings;
        let monitor = |pause| Monitor::new(&*settings.observer, deadline, pause);
        let plan = |work: &Work<G>| {
            let missing = |chain: &Chain| work.length.saturating_sub(chain.len());
            monitor(None).plan(work.chains.iter().map(missing).sum());
        };
        plan(work);
        loop {
            let store = settings.checkpoints.as_ref();
            let pause = store.and_then(|store| from_now(store.interval()));
            let length = work.length;
            let shares = work.chains.par_chunks_mut(self.group_size);
            let pairs = work.groups.par_iter_mut().zip(shares);
            first_error(pairs.map(|(group, own)| group.advance(length, own, &mut monitor(pause))))?;

            // A full disk must not cost the draws that are in memory.
            let unsaved = self.save(work).err().map(|error| {
                let remedy = "The draws are not affected, but the run would resume from an \
                              earlier point.";
                Finding::warning(format!("In the end, {error}."), remedy)
            });
            if monitor(None).stopped() {
                return Ok(unsaved);
            }
            if work.chains.iter().any(|chain| chain.len() < length) {
                continue;
            }
            if work.retune() {
                let fresh = vec![Chain::with_capacity(lengths.first); settings.chains];
                work.discarded = std::mem::replace(&mut work.chains, fresh);
                work.length = lengths.first;
            } else if let Some(longer) = lengths.after(&work.chains) {
                work.length = longer;
            } else {
                return Ok(unsaved);
            }
            plan(work);
        }
    }

    /// Takes up the saved state. A new run saves at once, to learn early that it cannot.
    fn resume<G: Group>(&self, work: &mut Work<G>) -> Result<(), McmcError> {
        let Some(store) = &self.settings.checkpoints else {
            return Ok(());
        };
        match store.load().map_err(checkpoint_error)? {
            Some(bytes) => self.exchange(work, Archive::Reading(&bytes)),
            None => self.save(work),
        }
    }

    fn save<G: Group>(&self, work: &mut Work<G>) -> Result<(), McmcError> {
        let Some(store) = &self.settings.checkpoints else {
            return Ok(());
        };
        let mut bytes = Vec::new();
        self.exchange(work, Archive::Writing(&mut bytes))?;
        store.save(&bytes).map_err(checkpoint_error)
    }

    fn exchange<G: Group>(
        &self,
        work: &mut Work<G>,
        mut archive: Archive,
    ) -> Result<(), McmcError> {
        archive.unchanged("version", env!("CARGO_PKG_VERSION"));
        archive.unchanged("the method", self.method);
        let shape = format!(
            "{} values of {} coordinates",
            self.layout.len(),
            self.dimension
        );
        archive.unchanged("a target of", &shape);
        self.settings.exchange(&mut archive);
        archive.count(&mut work.length, u32::MAX as usize);
        for group in &mut work.groups {
            group.exchange(&mut archive);
        }
        for chain in &mut work.chains {
            archive.chain(chain, self.layout.len(), self.dimension);
        }
        archive.finish()
    }
}

/// A run that is under way.
struct Work<G> {
    groups: Vec<G>,
    chains: Vec<Chain>,
    /// The length that the chains are being brought to.
    length: usize,
    /// The draws from before the last retuning, in case the run is stopped before it has more.
    discarded: Vec<Chain>,
}

impl<G: Group> Work<G> {
    /// Has the groups tune again with smaller steps, if that is called for and allowed.
    fn retune(&mut self) -> bool {
        let divergent = share(&self.chains, Statistic::Divergent);
        // Smaller steps cure neither a wall that most trajectories meet nor a trajectory too long.
        let futile = divergent.max(share(&self.chains, Statistic::HitMaximumDepth)) > FUTILE_SHARE;
        divergent > TOLERATED_DIVERGENCES && !futile && self.groups.iter_mut().all(Group::retune)
    }
}

fn total(chains: &[Chain]) -> usize {
    chains.iter().map(Chain::len).sum()
}

fn from_now(duration: Duration) -> Option<Instant> {
    Instant::now().checked_add(duration)
}

fn checkpoint_error(reason: String) -> McmcError {
    McmcError::Checkpoint { reason }
}

/// The results, or the error of the earliest group, which unlike rayon's is always the same one.
fn first_error<T: Send>(
    results: impl ParallelIterator<Item = Result<T, McmcError>>,
) -> Result<Vec<T>, McmcError> {
    results.collect::<Vec<_>>().into_iter().collect()
}

/// Tells the observer that the run has ended, even if a user's closure panics.
struct Finishing<'a>(&'a dyn Observer);

impl Drop for Finishing<'_> {
    fn drop(&mut self) {
        self.0.finished();
    }
}
