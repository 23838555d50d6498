//! Free energies, scored by squared error × time, which running any method for longer leaves alone.
//!
//! The time is from a built model to the estimate, sampling included. The error is measured from
//! an exact value, over many runs.

use std::collections::BTreeMap;

use credible::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::peers::Peers;
use super::reference;
use super::row::{Entry, Row, Unit};
use super::timing::{median, on_one_thread, timed};
use super::{Bench, Case};
use crate::Outcome;

/// A squared error is noisy, so each seed stands for this many runs of the faster tools.
const OUR_RUNS: usize = 16;
const BRIDGE_RUNS: usize = 6;

const STAN_CHAINS: usize = 4;
const STAN_DRAWS: usize = 4000;

pub(super) fn cases() -> Vec<Case> {
    vec![
        Case::new("two_rates", |bench| Problem::two_rates(3)?.measure(bench)),
        Case::new("pima", |bench| Problem::pima()?.measure(bench)),
    ]
}

/// A model, as each tool takes it.
struct Problem {
    /// What the peers' programs call it.
    name: &'static str,
    model: Model,
    exact: f64,
    /// The data for Stan and PyMC, and for R.
    data: Value,
    matrix: DMatrix<f64>,
}

/// One estimate of a free energy.
#[derive(Deserialize)]
struct Run {
    value: f64,
    seconds: f64,
}

fn exact(file: &str, pointer: &str) -> Outcome<f64> {
    let values: Value = serde_json::from_slice(&std::fs::read(reference::path(file))?)?;
    let value = values.pointer(pointer).and_then(Value::as_f64);
    Ok(value.ok_or_else(|| format!("{file} has no {pointer}"))?)
}

impl Problem {
    fn two_rates(components: usize) -> Outcome<Self> {
        let counts = reference::two_rates()?;
        let mut merged = BTreeMap::new();
        for &count in &counts {
            *merged.entry(count).or_insert(0.0) += 1.0;
        }
        let (value, frequency): (Vec<f64>, Vec<f64>) =
            merged.into_iter().map(|(x, n)| (x as f64, n)).unzip();
        let mixture = PoissonMixture::new(&counts, components).rate_prior(1.0, 1.0);
        let pointer = format!("/two-rates/K/{components}/free_energy/value");
        Ok(Self {
            name: "mixture",
            model: mixture.model()?,
            exact: exact("poisson-mixture/exact.json", &pointer)?,
            data: json!({"K": components, "M": value.len(), "value": value, "frequency": frequency}),
            matrix: DMatrix::from_vec(value.len(), 2, [value, frequency].concat()),
        })
    }

    fn pima() -> Outcome<Self> {
        let table = Table::read(reference::path("linear-gaussian/pima.csv"))?;
        let rows = table.row_count();
        let mut columns = vec![DVector::repeat(rows, 1.0)];
        for name in ["npreg", "glu", "bmi", "ped"] {
            let x = DVector::from_column_slice(table.column(name)?.numbers()?);
            columns.push(x.add_scalar(-x.mean()).normalize() * (rows as f64 - 1.0).sqrt());
        }
        let (design, diabetes) = (DMatrix::from_columns(&columns), table.column("diabetes")?);

        let mut m = Model::builder();
        let beta = m.params("beta", design.ncols(), Normal::new(0.0, 10.0));
        let logit = Expr::from(&design).dot(beta);
        m.observe("y", diabetes.numbers()?, BernoulliLogit::new(logit));

        let by_row = design.row_iter().map(|row| row.iter().copied().collect());
        let by_row: Vec<Vec<f64>> = by_row.collect();
        columns.push(DVector::from_column_slice(diabetes.numbers()?));
        let pointer = "/pima/without_age/log_evidence";
        Ok(Self {
            name: "logistic",
            model: m.build()?,
            exact: -exact("linear-gaussian/exact.json", pointer)?,
            data: json!({"N": rows, "K": design.ncols(), "X": by_row, "y": diabetes.counts()?}),
            matrix: DMatrix::from_columns(&columns),
        })
    }

    fn measure(&self, bench: &Bench) -> Outcome<Row> {
        let seeds = bench.seeds().count();
        let ours = self.ours("credible", OUR_RUNS * seeds)?;
        let mut row = Row::new(Unit::Cost("10⁻⁶ squared error × s"), ours);
        let alone = || self.ours("credible, one thread", OUR_RUNS * seeds);
        row.variants.push(on_one_thread(alone)?);

        let mut warped = None;
        row.peer(bench, "CmdStan and bridgesampling", |peers| {
            let [normal, warp] = self.bridges(bench, peers, BRIDGE_RUNS * seeds)?;
            warped = Some(warp);
            Ok(normal)
        });
        row.peers.extend(warped);
        row.peer(bench, "PyMC", |_| {
            let seeds: Vec<u64> = bench.seeds().collect();
            let (name, data, cores) = (self.name, &self.data, bench.cores());
            let request = json!({"model": name, "data": data, "seeds": seeds, "cores": cores});
            let runs: Vec<Run> = bench.ask_python("evidence/smc.py", &["pymc"], &request)?;
            Ok(self.score("PyMC SMC", &runs))
        });
        if let Some(smc) = row.peers.iter().find(|peer| peer.name == "PyMC SMC") {
            row.ratios
                .push(("ratio to SMC", smc.score / row.ours.score));
        }
        Ok(row)
    }

    fn score(&self, name: &str, runs: &[Run]) -> Entry {
        let squares = runs.iter().map(|run| (run.value - self.exact).powi(2));
        let squared_error = squares.sum::<f64>() / runs.len() as f64;
        let seconds = median(runs.iter().map(|run| run.seconds));
        Entry::new(name, 1e6 * squared_error * seconds)
            .with("rms error", squared_error.sqrt())
            .with("seconds", seconds)
            .with("runs", runs.len() as f64)
    }

    fn ours(&self, name: &str, runs: usize) -> Outcome<Entry> {
        let run = |seed| {
            let (estimate, seconds) = timed(|| Evidence::default().seed(seed).run(&self.model));
            match estimate? {
                doubtful if !doubtful.is_reliable() => Err(doubtful.to_string().into()),
                FreeEnergy { value, .. } => Ok(Run { value, seconds }),
            }
        };
        let runs: Outcome<Vec<Run>> = (1..=runs as u64).map(run).collect();
        Ok(self.score(name, &runs?))
    }

    /// Both of bridgesampling's methods, on the same runs of CmdStan.
    fn bridges(&self, bench: &Bench, peers: &Peers, runs: usize) -> Outcome<[Entry; 2]> {
        let script = || peers.r("evidence/bridge.R", &["bridgesampling"]);
        let scripts = [("normal", script()?), ("warp3", script()?)];
        let program = peers.stan(&format!("evidence/{}.stan", self.name))?;
        let data = bench.write_json("data.json", &self.data)?;
        let settings = format!("num_samples={}", STAN_DRAWS / STAN_CHAINS);
        let (mut numbers, mut sampling) = (Vec::new(), Vec::new());
        for seed in 1..=runs as u64 {
            let (draws, seconds) = program.sample(bench, &settings, &data, STAN_CHAINS, seed)?;
            numbers.extend(draws.iter().flatten());
            sampling.push(seconds);
        }
        let matrix = bench.write_numbers("data", self.matrix.as_slice())?;
        let draws = bench.write_numbers("draws", &numbers)?;
        let width = numbers.len() / (runs * STAN_DRAWS);
        let [normal, warp] = scripts.map(|(method, script)| -> Outcome<Entry> {
            let script = script.arg(self.name).arg(method);
            let script = script.arg(&matrix).arg(self.matrix.nrows().to_string());
            let script = script.arg(&draws).arg(STAN_DRAWS.to_string());
            let mut runs: Vec<Run> = script.arg(width.to_string()).answer()?;
            for (run, seconds) in runs.iter_mut().zip(&sampling) {
                run.seconds += seconds;
            }
            let name = format!("CmdStan and bridgesampling, {method}");
            Ok(self.score(&name, &runs).built_in(program.compile_seconds))
        });
        Ok([normal?, warp?])
    }
}
