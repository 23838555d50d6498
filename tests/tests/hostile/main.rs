//! Bad input to the builder and the facade gives a clear error, never a panic or a hang.

mod expressions;
mod input;
mod laws;
mod ready_made;
mod requests;
mod usage;

use std::panic::{AssertUnwindSafe, catch_unwind};

use credible::models::ModelError;
use credible::prelude::*;
use input::Input;

/// How many inputs each property is tried on.
const SEEDS: u64 = 400;

/// Tries to build a model from each seed's input, and uses those that build in every way.
///
/// The inputs must be neither so bad that nothing builds, nor so tame that nothing is refused.
fn survive(seeds: u64, build: impl Fn(&mut Input) -> Result<Model, ModelError>) {
    let (mut built, mut panicked) = (0, Vec::new());
    for seed in 0..seeds {
        let input = &mut Input::new(seed);
        let attempt = || usage::explained(build(input)).map(|model| usage::use_fully(&model));
        match catch_unwind(AssertUnwindSafe(attempt)) {
            Ok(used) => built += u64::from(used.is_some()),
            Err(_) => panicked.push(format!("seed {seed}: {}", input.story())),
        }
    }
    assert!(panicked.is_empty(), "{}", panicked.join("\n"));
    assert!(
        (seeds / 10..seeds * 9 / 10).contains(&built),
        "{built} of {seeds} built"
    );
}

fn model(write: impl FnOnce(&mut ModelBuilder)) -> Result<Model, ModelError> {
    let mut m = Model::builder();
    write(&mut m);
    m.build()
}
