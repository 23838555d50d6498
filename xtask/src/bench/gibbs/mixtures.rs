//! Mixtures of two components: the smallest effective sample size per second, warm-up included.

use credible::prelude::*;

use crate::Outcome;
use crate::bench::Bench;
use crate::bench::assess::Sample as Values;
use crate::bench::reference;
use crate::bench::row::{Row, Unit};
use crate::bench::run::{Run, Runs};
use crate::bench::timing::{on_one_thread, timed};

/// JAGS runs this many chains.
const CHAINS: usize = 4;

/// A sweep's cost is the mean over this many.
const TIMED_SWEEPS: usize = 100_000;

const OLD_FAITHFUL: &str = include_str!("../../../data/old-faithful.csv");

pub(super) fn poisson(bench: &Bench) -> Outcome<Row> {
    let counts = reference::two_rates()?.into_iter();
    let counts = &counts.map(|count| count as f64).collect::<Vec<_>>();
    let mixture = |counts: &[f64]| PoissonMixture::new(counts, 2).rate_prior(1.0, 1.0);
    let mut row = measure(
        bench,
        &mixture(counts),
        "poisson",
        counts,
        &["rate", "weight"],
    )?;

    // The 200 counts are a sample from this distribution.
    let source = Mixture::new([0.5, 0.5], [2.0, 10.0].map(Poisson::new));

    let stream = &mut credible::target::stream(0);
    let million: Vec<f64> = (0..1_000_000)
        .map(|_| source.draw(stream))
        .collect::<Result<_, _>>()?;
    let (small, large) = (
        sweep_cost(bench, &mixture(counts))?,
        sweep_cost(bench, &mixture(&million))?,
    );
    row.ours = row
        .ours
        .with("µs a sweep", small)
        .with("at a million rows", large);
    Ok(row)
}

pub(super) fn normal(bench: &Bench) -> Outcome<Row> {
    let table = Csv::default().parse(OLD_FAITHFUL)?;
    let lengths = table.column("eruptions")?.numbers()?;
    let mixture = NormalMixture::new(lengths, 2)
        .mean_prior(3.5, 3.5)
        .variance_prior(1.0, 0.1);
    measure(
        bench,
        &mixture,
        "normal",
        lengths,
        &["mean", "variance", "weight"],
    )
}

pub(super) fn bivariate(bench: &Bench) -> Outcome<Row> {
    let table = Csv::default().parse(OLD_FAITHFUL)?;
    let columns = [
        table.column("eruptions")?.numbers()?,
        table.column("waiting")?.numbers()?,
    ];
    let points = DMatrix::from_vec(table.row_count(), 2, columns.concat());
    let mixture = MultivariateNormalMixture::new(&points, 2)
        .mean_prior([(3.5, 3.5), (70.0, 50.0)])
        .covariance_prior(3.0, &DMatrix::from_row_slice(2, 2, &[0.3, 0.0, 0.0, 100.0]));
    measure(
        bench,
        &mixture,
        "bivariate",
        points.as_slice(),
        &["mean", "covariance", "weight"],
    )
}

/// `program` names the same model in the JAGS script, which reports these `variables`.
fn measure(
    bench: &Bench,
    mixture: &(impl ReadyMade + Sync),
    program: &str,
    data: &[f64],
    variables: &[&str],
) -> Outcome<Row> {
    let sample = |gibbs: Gibbs| -> Outcome<Run> {
        let (draws, seconds) = timed(|| -> Outcome<_> { Ok(gibbs.run(&mixture.conditionals()?)?) });
        Ok(Run {
            values: Values::of(&draws?, variables)?,
            seconds,
            divergences: 0,
        })
    };
    let seeded = |seed| Gibbs::default().seed(seed);

    let ours = Runs::measure(bench, |seed| sample(seeded(seed)))?;
    let mut row = Row::new(Unit::Rate("bulk ESS/s"), ours.entry("credible"));
    let four_chains = Runs::measure(bench, |seed| sample(seeded(seed).chains(CHAINS)))?;
    let one_thread = Runs::measure(bench, |seed| on_one_thread(|| sample(seeded(seed))))?;
    row.variants = vec![
        four_chains.entry("credible, 4 chains"),
        one_thread.entry("credible, 1 thread"),
    ];

    row.peer(bench, "JAGS", |peers| {
        let (input, output) = (
            bench.write_numbers("data.f64", data)?,
            bench.scratch("jags.f64"),
        );
        let theirs = Runs::measure(bench, |seed| {
            let script = peers
                .r("gibbs/mixtures.R", &["rjags"])?
                .arg(program)
                .arg(&input)
                .arg(&output);
            let script = script
                .arg(CHAINS.to_string())
                .arg(bench.cores().to_string());
            let (seconds, width): (f64, usize) = script.arg(seed.to_string()).answer()?;
            Ok(Run {
                values: Values::read(&output, CHAINS, width)?,
                seconds,
                divergences: 0,
            })
        })?;
        theirs.check_against(&ours)?;
        Ok(theirs.entry("JAGS"))
    });
    Ok(row)
}

/// The microseconds that one sweep takes.
fn sweep_cost(bench: &Bench, mixture: &PoissonMixture) -> Outcome<f64> {
    let conditionals = mixture.conditionals()?;
    let gibbs = Gibbs::default().chains(1).warmup(TIMED_SWEEPS).draws(1);
    let seconds =
        bench.median_seconds(|seed| Ok(gibbs.clone().seed(seed).run(&conditionals)?))?;
    Ok(1e6 * seconds / TIMED_SWEEPS as f64)
}
