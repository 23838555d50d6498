//! What all demos do besides printing: show progress, survive Ctrl-C and write a report.
//!
//! All of it goes to standard error, so that standard output can be JSON alone.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::{env, mem, process};

use credible::prelude::*;
use credible::target::Observer;

use crate::Outcome;

/// What a shell expects of a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// The bars of the runs that Ctrl-C would stop now. With none, it ends the program as usual.
static RUNNING: LazyLock<Mutex<Vec<Arc<ProgressBar>>>> = LazyLock::new(|| {
    let handled = ctrlc::set_handler(|| {
        let bars = with_running(mem::take);
        if bars.is_empty() {
            process::exit(INTERRUPTED);
        }
        bars.iter().for_each(|bar| bar.cancel());
    });
    if let Err(error) = handled {
        eprintln!("warning: Ctrl-C will not keep the draws: {error}");
    }
    Mutex::default()
});

fn with_running<T>(change: impl FnOnce(&mut Vec<Arc<ProgressBar>>) -> T) -> T {
    change(&mut RUNNING.lock().unwrap_or_else(PoisonError::into_inner))
}

/// The result of a sampler, which can be kept if it is cut short.
pub(crate) trait Run {
    fn keep(&self, path: &Path) -> Outcome<&Draws>;
}

impl Run for Draws {
    fn keep(&self, path: &Path) -> Outcome<&Draws> {
        self.save(path)?;
        Ok(self)
    }
}

impl Run for Fit {
    fn keep(&self, path: &Path) -> Outcome<&Draws> {
        self.save(path)?;
        Ok(self)
    }
}

/// Runs a sampler under a progress bar. On Ctrl-C it saves and summarises the draws so far, and
/// ends the program.
///
/// `output::watch(|bar| model.sample(Nuts::default().observer(bar)))?`
pub(crate) fn watch<T: Run, E: Into<credible::Error>>(
    sample: impl FnOnce(Arc<dyn Observer>) -> Result<T, E>,
) -> Outcome<T> {
    let bar = ProgressBar::new();
    with_running(|bars| bars.push(bar.clone()));
    let run = sample(bar.clone());
    with_running(|bars| bars.retain(|other| !Arc::ptr_eq(other, &bar)));
    let run = run.map_err(Into::into)?;
    if !bar.cancelled() {
        return Ok(run);
    }
    let path = folder().join(format!("interrupted-{}.credible", process::id()));
    let draws = run.keep(&path)?;
    eprintln!("\n{}\n", draws.summary());
    eprintln!(
        "Interrupted. The {} draws so far are in {}",
        draws.len(),
        path.display()
    );
    write_report(
        "interrupted",
        &Report::new("An interrupted run").draws("", draws),
    )?;
    process::exit(INTERRUPTED)
}

/// Writes `target/reports/NAME.html` and prints its path.
pub(crate) fn write_report(name: &str, report: &Report) -> Outcome {
    write_report_to(&folder().join(format!("{name}.html")), report)
}

/// Writes a report where the user asked for it, and prints its path.
pub(crate) fn write_report_to(path: &Path, report: &Report) -> Outcome {
    report.save(path)?;
    eprintln!("Report: {}", path.display());
    Ok(())
}

fn folder() -> PathBuf {
    let beside_xtask = || Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target");
    let target = env::var_os("CARGO_TARGET_DIR").map_or_else(beside_xtask, PathBuf::from);
    target.join("reports")
}
