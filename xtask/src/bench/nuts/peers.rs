//! The other implementations of NUTS, each with a diagonal metric and with its correlated one.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::problems::Problem;
use super::{CHAINS, DRAWS};
use crate::Outcome;
use crate::bench::assess::Sample;
use crate::bench::peers::Peers;
use crate::bench::row::Entry;
use crate::bench::run::{Run, Runs};
use crate::bench::{Bench, Row};
use crate::posteriordb::Data;

#[derive(Clone, Copy)]
enum Tool {
    CmdStan,
    Nutpie,
    NumPyro,
    NutsRs,
    ReducedNutsRs,
}

/// Each tool, its name, and the name of its metric for correlated parameters.
const TOOLS: [(Tool, &str, &str); 4] = [
    (Tool::CmdStan, "CmdStan", "dense"),
    (Tool::Nutpie, "nutpie", "low-rank"),
    (Tool::NumPyro, "NumPyro", "dense"),
    (Tool::NutsRs, "nuts-rs", "low-rank"),
];

/// Adds every tool at every metric to `row`.
pub(super) fn add_all(
    row: &mut Row,
    bench: &Bench,
    problem: &Problem,
    data: &Data,
    ours: &Runs,
) -> Outcome {
    let data = &bench.write_json(&format!("{}.json", problem.name), &data.0)?;
    let add = |row: &mut Row, tool, name: &str, correlated| {
        row.peer(bench, name, |peers| {
            Job {
                bench,
                peers,
                problem,
                data,
                correlated,
            }
            .entry(tool, name, ours)
        });
    };
    if problem.reducible {
        // No plain gradient, so it has a ratio of its own.
        add(
            row,
            Tool::ReducedNutsRs,
            "nuts-rs, low-rank, QR by hand",
            true,
        );
        row.ratios
            .extend(row.ratio().map(|ratio| ("to QR by hand", ratio)));
        row.variants.append(&mut row.peers);
    }
    for (tool, name, correlated_metric) in TOOLS {
        for &correlated in problem.correlated {
            let metric = if correlated {
                correlated_metric
            } else {
                "diagonal"
            };
            add(row, tool, &format!("{name}, {metric}"), correlated);
        }
    }
    Ok(())
}

struct Job<'a> {
    bench: &'a Bench,
    peers: &'a Peers,
    problem: &'a Problem,
    data: &'a Path,
    correlated: bool,
}

/// What the Python scripts and the nuts-rs program answer.
#[derive(Deserialize)]
struct Answer {
    seconds: f64,
    compile_seconds: Option<f64>,
    divergences: usize,
}

impl Job<'_> {
    fn entry(&self, tool: Tool, name: &str, ours: &Runs) -> Outcome<Entry> {
        let mut compile_seconds = None;
        let runs = Runs::measure(self.bench, |seed| {
            let (run, seconds) = self.run(tool, seed)?;
            compile_seconds = seconds;
            Ok(run)
        })?;
        runs.check_against(ours)?;
        Ok(compile_seconds
            .into_iter()
            .fold(runs.entry(name), Entry::built_in))
    }

    /// A run, and the seconds that compiling its model took, if the tool compiles models.
    fn run(&self, tool: Tool, seed: u64) -> Outcome<(Run, Option<f64>)> {
        let (bench, output) = (self.bench, self.bench.scratch("peer.f64"));
        let mut request = self.request(seed, &output);
        let answer: Answer = match tool {
            Tool::CmdStan => return self.cmdstan(seed),
            Tool::Nutpie => {
                bench.ask_python("nuts/run_nutpie.py", &["nutpie", "pymc"], &request)?
            }
            Tool::NumPyro => bench.ask_python("nuts/run_numpyro.py", &["numpyro"], &request)?,
            Tool::NutsRs => self.peers.nuts_rs()?.arg(request.to_string()).answer()?,
            Tool::ReducedNutsRs => {
                request["case"] = format!("{}_reduced", self.problem.name).into();
                self.peers.nuts_rs()?.arg(request.to_string()).answer()?
            }
        };
        let width = std::fs::metadata(&output)?.len() as usize / (8 * CHAINS * DRAWS);
        let run = Run {
            values: Sample::read(&output, CHAINS, width)?,
            seconds: answer.seconds,
            divergences: answer.divergences,
        };
        Ok((run, answer.compile_seconds))
    }

    fn request(&self, seed: u64, output: &Path) -> Value {
        json!({
            "case": self.problem.name,
            "data": self.data,
            "variables": self.problem.variables,
            "correlated": self.correlated,
            "chains": CHAINS,
            "draws": DRAWS,
            "cores": self.bench.cores(),
            "seed": seed,
            "output": output,
        })
    }

    fn cmdstan(&self, seed: u64) -> Outcome<(Run, Option<f64>)> {
        let program = self
            .peers
            .stan(&format!("nuts/{}.stan", self.problem.name))?;
        let metric = if self.correlated { "dense_e" } else { "diag_e" };
        let settings = format!("num_samples={DRAWS} algorithm=hmc metric={metric}");
        let (draws, seconds) = program.sample(self.bench, &settings, self.data, CHAINS, seed)?;
        let run = Run {
            values: Sample::of(&draws, self.problem.variables)?,
            seconds,
            divergences: draws.divergences(),
        };
        Ok((run, Some(program.compile_seconds)))
    }
}
