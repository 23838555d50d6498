use std::fs;

use credible_core::Checkpoints;
use credible_draws::files::{CheckpointFile, ModelStamp, SavedRun};
use credible_draws::{Dependence, Draws};

use crate::{assert_says, example, fixture};

#[test]
fn a_saved_run_is_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/folder/run");
    let resampled = Dependence::Resampled {
        effective_size: 1.0 / 3.0,
    };
    for draws in [example(true), example(false).with_dependence(resampled)] {
        let model = Some(ModelStamp::new(u64::MAX, [0.1, f64::NAN]));
        SavedRun::write(&path, &draws, model.clone()).unwrap();
        assert_eq!(SavedRun::read(&path).unwrap(), SavedRun { draws, model });
    }
}

/// Users have files like this one. Never write it anew.
#[test]
fn the_first_format_still_opens() {
    let saved = SavedRun::read(fixture("format-1.credible")).unwrap();
    assert_eq!(saved.draws, example(true));
    assert!(saved.model.unwrap().matches(&ModelStamp::new(7, [-1.5])));
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    let whole = fs::read(fixture("format-1.credible")).unwrap();
    let load = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        Draws::load(&path)
    };
    for at in 0..whole.len() {
        assert_says(load(&whole[..at]), "is truncated");
        let mut changed = whole.clone();
        changed[at] ^= 4;
        assert!(load(&changed).is_err(), "byte {at}");
    }
    assert_says(load(b"credible run 2\n"), "needs a later release");
    assert_says(load(b"x,y\n1,2\n"), "is not a saved run");
}

#[test]
fn a_checkpoint_is_read_back_and_told_from_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let file = CheckpointFile::new(&path);
    assert_eq!(file.load().unwrap(), None);
    file.save(b"\n\0state").unwrap();
    assert_eq!(file.load().unwrap().unwrap(), b"\n\0state");
    example(true).save(&path).unwrap();
    assert!(file.load().unwrap_err().contains("is not a checkpoint"));
}
