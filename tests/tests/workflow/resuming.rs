//! Runs that outlive their process.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{env, fs};

use credible::prelude::*;
use credible::target::{Observer, Progress};

use crate::{epilepsy, regression};

const CHECKPOINT: &str = "CREDIBLE_TEST_CHECKPOINT";

fn model(formula: &str) -> Regression {
    regression(formula, Family::Poisson, &epilepsy())
}

fn run(checkpoint: &Path, observer: Arc<Counter>) -> Result<Fit, credible::Error> {
    let nuts = Nuts::default()
        .chains(8)
        .warmup(200)
        .draws(200)
        .observer(observer);
    let file = CheckpointFile::every(Duration::ZERO, checkpoint);
    model("seizures ~ age + (1 | patient)").sample(nuts.checkpoints(file))
}

/// Counts iterations and, as the process to be killed, prints each count and stalls near the end.
#[derive(Default)]
struct Counter {
    iterations: AtomicU64,
    is_victim: bool,
}

impl Observer for Counter {
    fn advanced(&self, progress: Progress) {
        let done = self
            .iterations
            .fetch_add(progress.iterations, Ordering::Relaxed)
            + progress.iterations;
        if self.is_victim {
            println!("\n{done}");
            if done > 3000 {
                // Returns only if the parent has gone.
                _ = std::io::stdin().read_line(&mut String::new());
            }
        }
    }
}

#[test]
fn a_killed_run_resumes_to_the_same_draws() {
    if let Some(path) = env::var_os(CHECKPOINT) {
        let victim = Counter {
            is_victim: true,
            ..Counter::default()
        };
        run(path.as_ref(), Arc::new(victim)).unwrap();
        return;
    }
    let whole = model("seizures ~ age + (1 | patient)")
        .sample(Nuts::default().chains(8).warmup(200).draws(200));
    let folder = tempfile::tempdir().unwrap();
    // Of 8 × 400 iterations, the first kill falls in warm-up and the second in sampling.
    for iterations in [800, 2400] {
        let path = folder.path().join(format!("after-{iterations}"));
        let mut child = Command::new(env::current_exe().unwrap())
            .args(["a_killed_run_resumes", "--nocapture"])
            .env(CHECKPOINT, &path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines =
            std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()));
        assert!(lines.any(|line| {
            line.unwrap()
                .parse()
                .is_ok_and(|done: u64| done >= iterations)
        }));
        // On Unix this is SIGKILL.
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());

        let counter = Arc::new(Counter::default());
        assert!(run(&path, counter.clone()).unwrap().draws() == whole.as_ref().unwrap().draws());
        let redone = counter.iterations.load(Ordering::Relaxed);
        assert!((1..3200 - iterations / 2).contains(&redone), "{redone}");
    }
}

#[test]
fn a_truncated_checkpoint_or_another_models_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    let sample = |formula| {
        model(formula).sample(
            Nuts::default()
                .draws(5)
                .checkpoints(CheckpointFile::new(&path)),
        )
    };
    sample("seizures ~ age").unwrap();
    assert!(
        sample("seizures ~ visit")
            .unwrap_err()
            .to_string()
            .contains("another model")
    );
    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 1]).unwrap();
    assert!(
        sample("seizures ~ age")
            .unwrap_err()
            .to_string()
            .contains("truncated")
    );
}

#[test]
fn ranges_of_chains_are_saved_apart_and_joined() {
    let folder = tempfile::tempdir().unwrap();
    let paths = [0, 8].map(|first| {
        let path = folder.path().join(format!("{first}.credible"));
        let fit =
            model("seizures ~ age").sample(Nuts::default().chains(8).first_chain(first).draws(200));
        fit.unwrap().save(&path).unwrap();
        path
    });
    let joined = Fit::load_all(&model("seizures ~ age"), &paths).unwrap();
    assert_eq!(joined.chain_lengths(), [200; 16]);
    assert!(Fit::load_all(&model("seizures ~ age"), [&paths[0], &paths[0]]).is_err());
    assert!(Fit::load(&model("seizures ~ age + offset(visit / 9)"), &paths[0]).is_err());
}
