//! What can go wrong in drawing or saving.

use std::path::{Path, PathBuf};
use std::{fs, io};

use credible_draws::DrawsError;

/// Why a plot or report could not be made or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// A name is not among the draws.
    #[error(transparent)]
    Draws(#[from] DrawsError),
    /// There is no finite number to draw.
    #[error("there is nothing to plot: {0}")]
    NothingToPlot(&'static str),
    /// More values were named than one plot can show.
    #[error("this plot shows up to {limit} values, not {count}: name fewer, as in `theta[0]`")]
    TooMany {
        /// How many were named.
        count: usize,
        /// How many fit.
        limit: usize,
    },
    /// Lists that go together differ in length.
    #[error("a curve has {found} values, but there are {expected} places on the x axis")]
    Lengths {
        /// The length of the curve.
        found: usize,
        /// The length of `x`.
        expected: usize,
    },
    /// The file could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// Writes a file, making its folder if need be.
pub(crate) fn save(path: &Path, contents: &str) -> Result<(), ReportError> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let written = folder.and_then(|()| fs::write(path, contents));
    written.map_err(|cause| ReportError::Write {
        path: path.into(),
        cause,
    })
}
