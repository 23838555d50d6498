//! The Gibbs sampler's settings.

use std::sync::{Mutex, OnceLock, PoisonError};

use credible_core::FullConditionals;
use credible_draws::Draws;

use super::chain::GibbsChain;
use crate::McmcError;
use crate::run::{Run, RunSettings, run_setters};

/// The Gibbs sampler, which redraws each block of variables in turn given the others.
///
/// An iteration is one sweep over the blocks. By default each chain measures how slowly it moves,
/// lengthens its warm-up to match, and keeps only sweeps that lie far enough apart to differ.
/// Setting [`warmup`](Self::warmup) or [`thinning`](Self::thinning) turns that off.
///
/// See [`Blocks`](super::Blocks) for an example.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Gibbs {
    run: RunSettings,
}

impl Gibbs {
    run_setters!();

    /// Draws from the posterior of `conditionals`.
    ///
    /// # Errors
    /// If a setting is out of range, or a block cannot be redrawn.
    pub fn run(&self, conditionals: &impl FullConditionals) -> Result<Draws, McmcError> {
        Ok(self.run_with_states(conditionals)?.0)
    }

    /// Like [`run`](Self::run), but also returns the last state of each chain.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_with_states<C: FullConditionals>(
        &self,
        conditionals: &C,
    ) -> Result<(Draws, Vec<C::State>), McmcError> {
        self.run.validate()?;
        let mut settings = self.run.clone();
        settings.draws = settings.draws.or(conditionals.schedule().draws);
        let run = Run {
            method: "Gibbs",
            settings: &settings,
            layout: conditionals.layout(),
            dimension: 0,
            group_size: 1,
        };
        // The driver borrows the chains from here, so that their states outlive it.
        let chains: Vec<OnceLock<_>> = (0..settings.chains).map(|_| OnceLock::new()).collect();
        let draws = run.drive(|number, mut streams| {
            let chain = GibbsChain::start(conditionals, &settings, streams.swap_remove(0))?;
            Ok(chains[number - settings.first_chain].get_or_init(|| Mutex::new(chain)))
        })?;
        let chains = chains.into_iter().filter_map(OnceLock::into_inner);
        let chains = chains.map(|chain| chain.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok((draws, chains.map(GibbsChain::into_state).collect()))
    }
}
