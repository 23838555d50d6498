//! The state of a running sampler, kept so that the run can be resumed.

use std::io::Read;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::container::Kind;
use super::{FileError, ModelStamp};

const CHECKPOINT: Kind = Kind {
    opening: "credible checkpoint ",
    noun: "a checkpoint",
};

#[derive(Serialize, Deserialize)]
struct Header {
    model: ModelStamp,
}

/// The file that holds the latest state of a run on one model. Only the sampler knows what the
/// state's bytes mean.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    path: PathBuf,
    model: ModelStamp,
}

impl Checkpoint {
    /// The checkpoint at `path`, which need not exist yet.
    pub fn new(path: impl Into<PathBuf>, model: ModelStamp) -> Self {
        let path = path.into();
        Self { path, model }
    }

    /// Replaces the state.
    ///
    /// # Errors
    /// If the file cannot be written, in which case the last state is kept.
    pub fn save(&self, state: &[u8]) -> Result<(), FileError> {
        let model = self.model.clone();
        CHECKPOINT.write(&self.path, &Header { model }, |body| body.write_all(state))
    }

    /// The last state that was saved, or `None` if there is no file.
    ///
    /// # Errors
    /// If the file is not a checkpoint, is truncated or damaged, or is another model's.
    pub fn load(&self) -> Result<Option<Vec<u8>>, FileError> {
        let failed = FileError::reading(&self.path);
        if !self.path.try_exists().map_err(failed)? {
            return Ok(None);
        }
        let (Header { model }, mut body) = CHECKPOINT.open(&self.path)?;
        if !model.matches(&self.model) {
            let path = self.path.clone();
            return Err(FileError::OtherModel { path });
        }
        let mut state = Vec::new();
        body.read_to_end(&mut state).map_err(failed)?;
        Ok(Some(state))
    }
}
