//! The settings that every sampler of chains has, and their setters.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use credible_core::{Checkpoints, LANES, Observer, Stream, Unobserved, streams};

use super::Archive;
use crate::McmcError;
use crate::error::require;

/// The most chains, counting those before the first. Reaching a stream takes a jump for each.
const MOST_CHAINS: usize = 1_000_000;

/// The most warm-up iterations, and the most iterations between kept draws.
const MOST_ITERATIONS: usize = 1_000_000_000;

/// How many chains run, for how long, and who watches. `None` leaves a choice to the sampler.
#[derive(Clone, Debug)]
pub(crate) struct RunSettings {
    pub(crate) chains: usize,
    pub(crate) first_chain: usize,
    pub(crate) draws: Option<usize>,
    pub(crate) warmup: Option<usize>,
    pub(crate) thinning: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) target_ess: Option<f64>,
    pub(crate) time_budget: Option<Duration>,
    pub(crate) observer: SharedObserver,
    pub(crate) checkpoints: Option<Shared<dyn Checkpoints>>,
}

impl Default for RunSettings {
    fn default() -> Self {
        Self {
            chains: LANES,
            first_chain: 0,
            draws: None,
            warmup: None,
            thinning: None,
            seed: 1,
            target_ess: None,
            time_budget: None,
            observer: SharedObserver::default(),
            checkpoints: None,
        }
    }
}

impl RunSettings {
    /// Each chain's own stream.
    pub(crate) fn streams(&self) -> impl Iterator<Item = Stream> + use<> {
        streams(self.seed).skip(self.first_chain).take(self.chains)
    }

    /// The settings that shape the draws, which a resumed run must share.
    pub(super) fn exchange(&self, archive: &mut Archive) {
        let counts = [
            ("`seed`", Some(self.seed)),
            ("`chains`", Some(self.chains as u64)),
            ("`first_chain`", Some(self.first_chain as u64)),
            ("`draws`", self.draws.map(|count| count as u64)),
            ("`warmup`", self.warmup.map(|count| count as u64)),
            ("`thinning`", self.thinning.map(|count| count as u64)),
        ];
        let settings = counts.map(|(name, count)| (name, count.map(|count| count.to_string())));
        let target = ("`target_ess`", self.target_ess.map(|size| size.to_string()));
        for (name, value) in settings.into_iter().chain([target]) {
            archive.unchanged(name, value.as_deref().unwrap_or("the default"));
        }
    }

    pub(crate) fn validate(&self) -> Result<(), McmcError> {
        let counts = [
            ("chains", Some(self.chains), 1, MOST_CHAINS),
            ("first_chain", Some(self.first_chain), 0, MOST_CHAINS),
            ("warmup", self.warmup, 0, MOST_ITERATIONS),
            ("thinning", self.thinning, 1, MOST_ITERATIONS),
        ];
        for (name, count, least, most) in counts {
            let count = count.unwrap_or(least);
            let range = format_args!("between {least} and {most}");
            require((least..=most).contains(&count), name, count, range)?;
        }
        require(self.draws != Some(0), "draws", 0, "at least 1")?;
        let ess = self.target_ess.unwrap_or(1.0);
        require(ess > 0.0, "target_ess", ess, "positive")?;
        let ends = ess.is_finite() || self.time_budget.is_some();
        require(ends, "target_ess", ess, "finite without a `time_budget`")
    }
}

/// A user's object that settings can clone and print.
pub(crate) struct Shared<T: ?Sized>(pub(crate) Arc<T>);

/// An observer in a sampler's settings.
pub(crate) type SharedObserver = Shared<dyn Observer>;

impl Default for SharedObserver {
    fn default() -> Self {
        Self(Arc::new(Unobserved))
    }
}

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: ?Sized> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> fmt::Debug for Shared<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

/// The setters of a sampler that has a field `run: RunSettings`. Use it inside the `impl`.
macro_rules! run_setters {
    () => {
        /// The number of independent chains. The default is 16 for NUTS, and otherwise 8.
        pub fn chains(mut self, chains: usize) -> Self {
            self.run.chains = chains;
            self
        }

        /// The number of the first chain, which picks its random stream. Runs of one seed whose
        /// ranges of chains do not overlap can be merged.
        pub fn first_chain(mut self, first_chain: usize) -> Self {
            self.run.first_chain = first_chain;
            self
        }

        /// Keeps exactly this many draws from each chain.
        ///
        /// By default a run keeps 4,000 draws over all its chains, and then goes on while R-hat or
        /// the effective sample size falls short, up to 8,000 in each of eight or more chains.
        pub fn draws(mut self, draws: usize) -> Self {
            self.run.draws = Some(draws);
            self
        }

        /// Tunes for exactly this many iterations of each chain, which are not kept. By default
        /// the sampler decides.
        pub fn warmup(mut self, iterations: usize) -> Self {
            self.run.warmup = Some(iterations);
            self
        }

        /// Keeps one draw in every `thinning` iterations.
        pub fn thinning(mut self, thinning: usize) -> Self {
            self.run.thinning = Some(thinning);
            self
        }

        /// The seed of the random streams. The default is 1.
        pub fn seed(mut self, seed: u64) -> Self {
            self.run.seed = seed;
            self
        }

        /// Goes on until every value has this bulk and tail effective sample size, over all
        /// chains. [`draws`](Self::draws) is then the least that a chain keeps.
        pub fn target_ess(mut self, effective_size: f64) -> Self {
            self.run.target_ess = Some(effective_size);
            self
        }

        /// Stops after this long at the latest, and returns the draws so far. To use all of the
        /// time, also set an infinite [`target_ess`](Self::target_ess).
        pub fn time_budget(mut self, budget: std::time::Duration) -> Self {
            self.run.time_budget = Some(budget);
            self
        }

        /// Reports progress to `observer`, which can also cancel the run. A cancelled run returns
        /// the draws so far, marked as incomplete.
        pub fn observer(mut self, observer: std::sync::Arc<dyn credible_core::Observer>) -> Self {
            self.run.observer = $crate::run::Shared(observer);
            self
        }
    };
}

/// The setter of checkpoints, for a sampler whose groups can be saved.
macro_rules! checkpoint_setter {
    () => {
        /// Saves the run to `store` as it goes, and resumes it from there if it holds a state. A
        /// resumed run gives the same draws as one that was never interrupted.
        pub fn checkpoints(
            mut self,
            store: std::sync::Arc<dyn credible_core::Checkpoints>,
        ) -> Self {
            self.run.checkpoints = Some($crate::run::Shared(store));
            self
        }
    };
}

pub(crate) use {checkpoint_setter, run_setters};
