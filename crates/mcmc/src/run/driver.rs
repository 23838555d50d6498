//! Runs groups of chains over rayon's threads until the draws are enough.

use std::time::Instant;

use credible_core::{Layout, Observer, Stream};
use credible_draws::{Chain, Draws, Finding, Statistic};
use rayon::prelude::*;

use super::length::Lengths;
use super::{Monitor, RunSettings};
use crate::McmcError;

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
        let budget = settings.time_budget;
        let deadline = budget.and_then(|budget| Instant::now().checked_add(budget));
        let monitor = || Monitor::new(&*settings.observer, deadline, None);
        let width = self.layout.len() + self.dimension + Statistic::ALL.len();
        let lengths = Lengths::new(settings, width)?;

        let streams: Vec<Stream> = settings.streams().collect();
        let groups = streams.par_chunks(self.group_size).enumerate();
        let mut groups = first_error(groups.map(|(index, streams)| {
            let first_chain = settings.first_chain + index * self.group_size;
            start(first_chain, streams.to_vec())
        }))?;

        let mut length = lengths.first;
        let mut chains = vec![Chain::with_capacity(length); settings.chains];
        monitor().plan(length * chains.len());
        loop {
            let shares = chains.par_chunks_mut(self.group_size);
            let work = groups.par_iter_mut().zip(shares);
            first_error(work.map(|(group, chains)| group.advance(length, chains, &mut monitor())))?;
            if monitor().stopped() {
                break;
            }
            let Some(longer) = lengths.after(&chains) else {
                break;
            };
            monitor().plan((longer - length) * chains.len());
            length = longer;
        }

        // Running out of time is a planned end, once the first length has been reached.
        let cancelled = settings.observer.cancelled();
        let promised = if cancelled { length } else { lengths.first };
        let complete = chains.iter().all(|chain| chain.len() >= promised);
        Ok(Draws::new(self.method, self.layout, chains)?
            .with_complete(complete)
            .with_findings(groups.iter().flat_map(Group::findings)))
    }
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
