//! The state of a running sampler, kept so that the run can be resumed.

use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use credible_core::Checkpoints;
use serde::de::IgnoredAny;

use super::FileError;
use super::container::Kind;

const CHECKPOINT: Kind = Kind {
    opening: "credible checkpoint ",
    noun: "a checkpoint",
};

/// A file for a sampler's `checkpoints` setting. A run that finds its state there goes on from it,
/// and refuses the state of another model or of other settings.
#[derive(Debug)]
pub struct CheckpointFile {
    path: PathBuf,
    interval: Duration,
}

impl CheckpointFile {
    /// Saves to `path`, which need not exist yet, once a minute.
    pub fn new(path: impl Into<PathBuf>) -> Arc<Self> {
        Self::every(Duration::from_secs(60), path)
    }

    /// Saves to `path` whenever `interval` has passed.
    pub fn every(interval: Duration, path: impl Into<PathBuf>) -> Arc<Self> {
        let path = path.into();
        Arc::new(Self { path, interval })
    }

    fn read(&self) -> Result<Option<Vec<u8>>, FileError> {
        let failed = FileError::reading(&self.path);
        if !self.path.try_exists().map_err(failed)? {
            return Ok(None);
        }
        let (IgnoredAny, mut body) = CHECKPOINT.open(&self.path)?;
        let mut state = Vec::new();
        body.read_to_end(&mut state).map_err(failed)?;
        Ok(Some(state))
    }
}

impl Checkpoints for CheckpointFile {
    fn interval(&self) -> Duration {
        self.interval
    }

    fn load(&self) -> Result<Option<Vec<u8>>, String> {
        self.read().map_err(|error| error.to_string())
    }

    fn save(&self, state: &[u8]) -> Result<(), String> {
        let header = serde_json::Map::new();
        let written = CHECKPOINT.write(&self.path, &header, |body| body.write_all(state));
        written.map_err(|error| error.to_string())
    }
}
