//! Fits and checkpoints on disk, each tied to the model that it came from.

use std::path::Path;

use credible_draws::Draws;
use credible_draws::files::{FileError, ModelStamp, SavedRun};
use credible_models::Model;

use crate::{Error, Fit};

impl Fit {
    /// Saves the draws bit for bit, with what identifies the model, in a format that every later
    /// release reads. The model and its data are not saved.
    ///
    /// ```
    /// use credible::prelude::*;
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("goals.credible");
    /// let mut m = Model::builder();
    /// let rate = m.param("rate", Gamma::new(2.0, 1.0));
    /// m.observe("goals", [0, 3, 1, 2], Poisson::new(rate));
    /// let model = m.build()?;
    ///
    /// let fit = model.sample(Nuts::default())?;
    /// fit.save(&path)?;
    /// assert_eq!(Fit::load(&model, &path)?.draws(), fit.draws());
    /// # Ok::<(), credible::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be written, in which case an older one is untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let stamp = stamp_at_draws(self.model(), self);
        Ok(SavedRun::write(path, self, Some(stamp))?)
    }

    /// Loads a saved fit of `model`. [`Draws::load`] reads the draws alone, with no model.
    ///
    /// # Errors
    /// If the file is truncated or damaged, or was saved from other variables, priors or data.
    pub fn load(model: &Model, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_all(model, [path])
    }

    /// Joins saved fits of `model` into one, as from processes that each ran a range of chains.
    ///
    /// # Errors
    /// As [`load`](Self::load), or if there is no path or two files hold the same chain.
    pub fn load_all(
        model: &Model,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, Error> {
        let read = |path: &Path| {
            let SavedRun {
                draws,
                model: saved,
            } = SavedRun::read(path)?;
            match saved {
                Some(saved) if saved.matches(&stamp_at_draws(model, &draws)) => Ok(draws),
                Some(_) => Err(FileError::OtherModel { path: path.into() }),
                None => Err(FileError::WrongKind {
                    path: path.into(),
                    expected: "a saved fit, but draws of an unknown model: `Draws::load` reads it",
                }),
            }
        };
        Self::new(model.clone(), Draws::merge_files(paths, read)?)
    }
}

/// Probes the model at the first and the last draw. Reported values, unlike positions, mean the
/// same however a release chooses to unconstrain them.
fn stamp_at_draws(model: &Model, draws: &Draws) -> ModelStamp {
    let ends = [draws.iter().next(), draws.iter().last()];
    let joints = ends
        .into_iter()
        .flatten()
        .flat_map(|draw| model.log_joint(draw));
    let probes = joints.flat_map(|joint| [joint.prior, joint.likelihood]);
    ModelStamp::new(model.fingerprint(), probes)
}
