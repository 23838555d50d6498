//! Numbers that tell models, and their observations, apart.
//!
//! Saved runs hold them, so they must never change: the hash is FNV-1a, over what users declared.

use super::Model;

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

fn absorb(hash: u64, bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(hash, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME)
    })
}

impl Model {
    /// A number that is the same for models of the same observed values, in the same order and
    /// with the same weights, whatever they are called. Only such models can be compared.
    pub fn observation_fingerprint(&self) -> u64 {
        let outcomes = &self.definition().outcomes;
        let data = outcomes.iter().flat_map(|outcome| &outcome.data).flatten();
        let weights = outcomes
            .iter()
            .flat_map(|outcome| &outcome.weights)
            .flatten();
        // Adding zero turns −0 into 0.
        let numbers = data
            .chain(weights)
            .flat_map(|number| (number + 0.0).to_le_bytes());
        let kept = self.posterior.kept.iter().map(|&kept| u8::from(kept));
        absorb(FNV_OFFSET, numbers.chain(kept))
    }

    /// A number that depends on the observations and on the names of all reported values, and is
    /// the same in every release. It ignores priors and predictors: [`log_joint`](Self::log_joint)
    /// tells those apart.
    pub fn fingerprint(&self) -> u64 {
        let names = self.definition().layout.element_names();
        absorb(
            self.observation_fingerprint(),
            names.flat_map(|name| name.into_bytes().into_iter().chain([0])),
        )
    }
}
