//! Runs a compiled Stan program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use credible::draws::Draws;
use rayon::prelude::*;

use super::Script;
use crate::Outcome;
use crate::bench::Bench;
use crate::bench::timing::timed;

/// A compiled Stan program.
pub(in crate::bench) struct StanProgram {
    executable: PathBuf,
    /// How long it took to compile, whenever that was.
    pub(in crate::bench) compile_seconds: f64,
}

impl StanProgram {
    pub(super) fn at(executable: PathBuf) -> Outcome<Self> {
        let seconds = fs::read_to_string(executable.with_file_name("seconds"))?;
        Ok(Self {
            executable,
            compile_seconds: seconds.trim().parse()?,
        })
    }

    /// Runs CmdStan's `method`, such as `"optimize jacobian=1"`, and returns its wall time.
    ///
    /// That includes the [start-up](Self::startup_seconds).
    pub(in crate::bench) fn run(
        &self,
        method: &str,
        data: &Path,
        seed: u64,
        output: &Path,
    ) -> Outcome<f64> {
        let mut command = Command::new(&self.executable);
        command.args(method.split_whitespace());
        command.args(["data", &format!("file={}", data.display())]);
        command.args(["random", &format!("seed={seed}")]);
        command.args(["output", &format!("file={}", output.display()), "refresh=0"]);
        let (printed, seconds) = timed(|| Script::new("CmdStan", command).output());
        printed.map(|_| seconds)
    }

    /// The time to start the process and read `data`, which is building the model, not fitting it.
    pub(in crate::bench) fn startup_seconds(&self, bench: &Bench, data: &Path) -> Outcome<f64> {
        let method = "sample num_warmup=0 num_samples=0 algorithm=fixed_param";
        let output = bench.scratch("startup.csv");
        let run = |least: f64, seed| Ok(least.min(self.run(method, data, seed, &output)?));
        (1..=3).try_fold(f64::INFINITY, run)
    }

    /// Runs `sample` with `settings`, a process for each chain and a core for each process.
    ///
    /// Returns the draws and the wall time, without the processes' start-up.
    pub(in crate::bench) fn sample(
        &self,
        bench: &Bench,
        settings: &str,
        data: &Path,
        chains: usize,
        seed: u64,
    ) -> Outcome<(Draws, f64)> {
        let startup = self.startup_seconds(bench, data)?;
        let file = |chain| bench.scratch(&format!("chain-{chain}.csv"));
        let files: Vec<PathBuf> = (1..=chains).map(file).collect();
        let run_chain = |(index, file): (usize, &PathBuf)| {
            let method = format!("id={} sample {settings}", index + 1);
            self.run(&method, data, seed, file).map(drop)
        };
        let (result, seconds) = timed(|| files.par_iter().enumerate().try_for_each(run_chain));
        result?;
        let rounds = chains.div_ceil(bench.cores()) as f64;
        Ok((Draws::read_stan_csv(&files)?, seconds - rounds * startup))
    }
}
