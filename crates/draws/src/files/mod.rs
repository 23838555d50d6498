//! Draws on disk: saved runs, checkpoints, Stan CSV for ArviZ and wide CSV for R.
//!
//! Every file is written under a temporary name and then renamed, so a crash leaves the old file
//! or the new one and never a part of either.
//!
//! ```
//! use credible_draws::{Chain, Draws, Layout, Shape, Variable};
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! let layout = Layout::from_iter([Variable::new("mu", Shape::Scalar)]);
//! let draws = Draws::new("my sampler", layout, vec![Chain::from_iter([[0.1], [0.3]])])?;
//!
//! draws.save(folder.join("run.credible"))?;
//! assert_eq!(Draws::load(folder.join("run.credible"))?, draws);
//!
//! let files = draws.write_stan_csv(folder)?;
//! assert_eq!(Draws::read_stan_csv(files)?, draws);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atomic;
mod cells;
mod checkpoint;
mod container;
mod description;
mod error;
mod log_likelihood;
mod saved;
mod stan;
mod wide;

pub use checkpoint::CheckpointFile;
pub use container::ModelStamp;
pub use error::FileError;
pub use saved::SavedRun;
