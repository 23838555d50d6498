//! Where a long run keeps its state, so that it can be resumed.

use std::time::Duration;

/// A store for the latest state of one run. Only the sampler knows what the bytes mean.
pub trait Checkpoints: Send + Sync {
    /// The least time between two saves. A run also saves when it ends or is cancelled.
    fn interval(&self) -> Duration;

    /// The state that was saved last, or `None` if the run is new.
    ///
    /// # Errors
    /// A message for the user, if there is a state but it cannot be read.
    fn load(&self) -> Result<Option<Vec<u8>>, String>;

    /// Replaces the state.
    ///
    /// # Errors
    /// A message for the user, if it could not be stored.
    fn save(&self, state: &[u8]) -> Result<(), String>;
}
