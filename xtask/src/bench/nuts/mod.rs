//! NUTS on twelve posteriors: the smallest effective sample size per second, warm-up included.

mod peers;
mod problems;

use credible::prelude::*;

use super::assess::Sample as Values;
use super::row::{Row, Unit};
use super::run::{Run, Runs, TAIL};
use super::timing::{on_one_thread, timed};
use super::{Bench, Case};
use crate::Outcome;
use problems::{PROBLEMS, Problem};

/// Every peer runs this many chains.
const CHAINS: usize = 4;

/// Every peer keeps this many draws of each chain.
const DRAWS: usize = 1000;

/// The default number of chains of `Nuts`.
const OUR_CHAINS: usize = 16;

pub(super) fn cases() -> Vec<Case> {
    let case = |problem: &'static Problem| Case::new(problem.name, |bench| measure(bench, problem));
    PROBLEMS.iter().map(case).collect()
}

fn measure(bench: &Bench, problem: &Problem) -> Outcome<Row> {
    let data = problem.data(bench)?;
    let (model, build_seconds) = timed(|| problem.model(&data));
    let model = model?;
    let sample = |nuts: Nuts| -> Outcome<Run> {
        let (fit, seconds) = timed(|| model.sample(nuts));
        let fit = fit?;
        Ok(Run {
            values: Values::of(&fit, problem.variables)?,
            seconds,
            divergences: fit.divergences(),
        })
    };
    let seeded = |seed| Nuts::default().seed(seed);

    let ours = Runs::measure(bench, |seed| sample(seeded(seed)))?;
    let entry = ours.entry("credible").built_in(build_seconds);
    let mut row = Row::new(Unit::Rate("bulk ESS/s"), entry);
    let four_chains = Runs::measure(bench, |seed| sample(seeded(seed).chains(CHAINS)))?;
    let one_thread = Runs::measure(bench, |seed| on_one_thread(|| sample(seeded(seed))))?;
    // A default run goes on past the peers' number of draws if its diagnostics are in doubt.
    let as_many = |seed| {
        seeded(seed)
            .chains(OUR_CHAINS)
            .draws(CHAINS * DRAWS / OUR_CHAINS)
    };
    let as_many =
        Runs::measure(bench, |seed| sample(as_many(seed)))?.entry("credible, 4,000 draws");
    let as_many_score = as_many.score;
    row.variants = vec![
        as_many,
        four_chains.entry("credible, 4 chains"),
        one_thread.entry("credible, 1 thread"),
    ];

    peers::add_all(&mut row, bench, problem, &data, &ours)?;
    let best = row.best_peer().map(|peer| peer.score);
    row.ratios
        .extend(best.map(|best| ("at 4,000 draws", as_many_score / best)));
    let tails = row.peers.iter().filter_map(|peer| peer.detail(TAIL));
    if let Some((best, ours)) = tails.reduce(f64::max).zip(row.ours.detail(TAIL)) {
        row.ratios.push(("tail ratio", ours / best));
    }
    for (heading, tool) in [("to CmdStan", "CmdStan"), ("to nutpie", "nutpie")] {
        let of_tool = row.peers.iter().filter(|peer| peer.name.starts_with(tool));
        if let Some(best) = of_tool.map(|peer| peer.score).reduce(f64::max) {
            row.ratios.push((heading, row.ours.score / best));
        }
    }
    Ok(row)
}
