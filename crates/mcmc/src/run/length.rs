//! How long the chains should be.

use credible_draws::Chain;

use super::RunSettings;
use crate::McmcError;

/// The draws that a run keeps at first, over all its chains.
const DEFAULT_DRAWS: usize = 4000;

/// The shortest chain that the defaults give, however many chains there are.
const SHORTEST_DEFAULT: usize = 250;

/// The most numbers that a run may store: 32 GiB.
const MOST_NUMBERS: f64 = (1_u64 << 32) as f64;

/// Decides the first length of the chains, and each later one.
pub(super) struct Lengths {
    pub(super) first: usize,
}

impl Lengths {
    /// The plan for draws of `width` numbers each.
    pub(super) fn new(settings: &RunSettings, width: usize) -> Result<Self, McmcError> {
        let default = DEFAULT_DRAWS.div_ceil(settings.chains);
        let first = settings.draws.unwrap_or(default.max(SHORTEST_DEFAULT));
        let numbers = settings.chains as f64 * width as f64 * first as f64;
        if numbers > MOST_NUMBERS {
            let limit = MOST_NUMBERS;
            return Err(McmcError::TooLarge { numbers, limit });
        }
        Ok(Self { first })
    }

    /// The length to go on to, if the run is not over.
    pub(super) fn after(&self, _chains: &[Chain]) -> Option<usize> {
        None
    }
}
