//! WAIC and PSIS-LOO of a large table, and the diagnostics of many parameters.

use credible::criteria::{LogLikelihood, loo, waic};
use credible::draws::{Chain, Layout, Shape, Variable};
use credible::prelude::*;
use credible::target::stream;

use super::peers::Script;
use super::row::{Entry, Row, Unit};
use super::{Bench, Case};
use crate::Outcome;

const CHAINS: usize = 4;
const DRAWS: usize = 4000;
const OBSERVATIONS: usize = 10_000;
const PARAMETERS: usize = 1000;

/// How far a peer's answer may be from ours, relatively. The divisors of variances differ.
const AGREEMENT: f64 = 1e-6;

pub(super) fn cases() -> Vec<Case> {
    vec![
        Case::new("waic", |bench| {
            on_table(bench, "waic", |table| Ok(waic(table)?.elpd()))
        }),
        Case::new("loo", |bench| {
            on_table(bench, "loo", |table| Ok(loo(table)?.elpd()))
        }),
        Case::new("diagnostics", diagnostics),
    ]
}

fn normals(count: usize, seed: u64) -> Outcome<Vec<f64>> {
    let mut stream = stream(seed);
    let draws = (0..count).map(|_| Normal::standard().draw(&mut stream));
    Ok(draws.collect::<Result<_, _>>()?)
}

/// Times `elpd` on the log likelihoods of a normal regression, one observation after another.
fn on_table(bench: &Bench, job: &str, elpd: fn(&LogLikelihood) -> Outcome<f64>) -> Outcome<Row> {
    let posterior_sd = (OBSERVATIONS as f64).sqrt().recip();
    let (rows, draws) = (normals(2 * OBSERVATIONS, 1)?, normals(2 * DRAWS, 2)?);
    let peak = Normal::standard().log_density(0.0);
    let mut values = Vec::with_capacity(DRAWS * OBSERVATIONS);
    for [x, y] in rows.as_chunks().0 {
        values.extend(draws.as_chunks().0.iter().map(|[intercept, slope]| {
            let residual = y - posterior_sd * (intercept + slope * x);
            peak - residual * residual / 2.0
        }));
    }
    let table = LogLikelihood::by_observation(&values[..], OBSERVATIONS)?;
    let seconds = bench.median_seconds(|_| elpd(&table))?;
    with_peers(bench, job, "loo", &values, seconds, elpd(&table)?)
}

/// Times R-hat with bulk and tail ESS, on chains whose autocorrelation runs from −0.3 to 0.9.
fn diagnostics(bench: &Bench) -> Outcome<Row> {
    let mut values = normals(DRAWS * PARAMETERS, 1)?;
    for (parameter, series) in values.chunks_mut(DRAWS).enumerate() {
        let correlation = 1.2 * parameter as f64 / PARAMETERS as f64 - 0.3;
        for draw in 1..DRAWS {
            series[draw] += correlation * series[draw - 1];
        }
    }
    let draw = |index| {
        values
            .chunks(DRAWS)
            .map(|series| series[index])
            .collect::<Vec<f64>>()
    };
    let all: Chain = (0..DRAWS).map(draw).collect();
    let length = DRAWS / CHAINS;
    let chains = (0..CHAINS).map(|chain| all.select(chain * length..(chain + 1) * length));
    let layout = Layout::from_iter([Variable::new("x", Shape::Vector(PARAMETERS))]);
    let draws = Draws::new("autoregression", layout, chains.collect())?;
    // The summary, which adds means, quantiles and MCSE, is computed afresh at each call.
    let seconds = bench.median_seconds(|_| Ok(draws.summary()))?;
    let smallest = draws.verdict().smallest_ess().unwrap_or(f64::NAN);
    with_peers(
        bench,
        "diagnostics",
        "posterior",
        &values,
        seconds,
        smallest,
    )
}

/// Has ArviZ and an R package do `job` on `values`, and checks that they get our `answer`.
fn with_peers(
    bench: &Bench,
    job: &str,
    package: &'static str,
    values: &[f64],
    seconds: f64,
    answer: f64,
) -> Outcome<Row> {
    let mut row = Row::new(Unit::Cost("seconds"), Entry::new("credible", seconds));
    if bench.peers().is_none() {
        return Ok(row);
    }
    let path = bench.write_numbers("criteria.bin", values)?;
    let given = |script: Script| {
        let sizes = [DRAWS, CHAINS, bench.cores()].map(|size| size.to_string());
        sizes
            .iter()
            .fold(script.arg(&path).arg(job), Script::arg)
            .answer()
    };
    let entry = |name: &str, [seconds, theirs]: [f64; 2]| -> Outcome<Entry> {
        if (theirs / answer - 1.0).abs() < AGREEMENT {
            return Ok(Entry::new(name, seconds));
        }
        Err(format!("{name} gives {theirs}, and credible {answer}").into())
    };
    row.peer(bench, package, |peers| {
        let script = peers.r("criteria/criteria.R", &[package])?;
        entry(package, given(script)?)
    });
    row.peer(bench, "ArviZ", |peers| {
        let script = peers.python("criteria/criteria.py", &["arviz"])?;
        entry("ArviZ", given(script)?)
    });
    Ok(row)
}
