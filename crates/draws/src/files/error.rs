//! What can be wrong with a file of draws.

use std::io;
use std::path::{Path, PathBuf};

/// Why a file of draws could not be written or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum FileError {
    /// The file could not be opened or read.
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    /// The file could not be written. Whatever was there before is untouched.
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    /// The file holds something else.
    #[error("{} is not {expected}", path.display())]
    WrongKind {
        path: PathBuf,
        expected: &'static str,
    },
    /// A later release wrote the file, in a format that this one does not know.
    #[error("{} is in format {format}, which needs a later release of credible", path.display())]
    LaterFormat { path: PathBuf, format: u32 },
    /// The end of the file is missing, or something was added to it.
    #[error(
        "{} is truncated, or not as long as it was when saved: copy it again, in binary mode",
        path.display()
    )]
    Truncated { path: PathBuf },
    /// The contents are not what was saved, or contradict each other.
    #[error("{} is damaged: {reason}", path.display())]
    Damaged { path: PathBuf, reason: String },
    /// The file belongs to another model than the one at hand.
    #[error(
        "{} was saved from another model, or from other priors or data: build the model as it \
         was, or use another file",
        path.display()
    )]
    OtherModel { path: PathBuf },
    /// A line of a Stan CSV file cannot be read.
    #[error("{}, line {line}: {reason}", path.display())]
    Line {
        path: PathBuf,
        line: usize,
        reason: String,
    },
    /// The file's draws do not go with those of the files before it.
    #[error("{}: {cause}", path.display())]
    Mismatch {
        path: PathBuf,
        cause: crate::DrawsError,
    },
    /// The list of files is empty.
    #[error("no files were given")]
    NoFiles,
}

impl FileError {
    pub(super) fn reading(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |cause| Self::Read {
            path: path.into(),
            cause,
        }
    }

    pub(super) fn writing(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |cause| Self::Write {
            path: path.into(),
            cause,
        }
    }

    pub(super) fn damaged(path: &Path, reason: impl ToString) -> Self {
        Self::Damaged {
            path: path.into(),
            reason: reason.to_string(),
        }
    }
}
