//! Choosing the rank of a regression by WBIC, after the experiment of Watanabe (2013).

use credible::criteria::{LearningCoefficient, Wbic};
use credible::draws::moments::{mean, standard_deviation};
use credible::draws::text::{with_error, write_table};
use credible::prelude::*;
use credible::rand::RngExt;
use credible::target::{Stream, streams};
use rayon::prelude::*;

use super::output;
use crate::Outcome;

const OBSERVATIONS: usize = 500;
/// The number of inputs, and of outputs.
const WIDTH: usize = 6;
const TRUE_RANK: usize = 3;
const INPUT_SD: f64 = 3.0;
const NOISE_SD: f64 = 0.1;
const PRIOR_SD: f64 = 10.0;
const TRUE_ENTRY_SD: f64 = 0.2;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// How many data sets to simulate
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(2..))]
    data_sets: u16,
    /// The seed of the data and of the sampler
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(super) fn run(options: &Options) -> Outcome {
    let streams: Vec<Stream> = streams(options.seed)
        .take(options.data_sets.into())
        .collect();
    let results = streams.into_par_iter().map(wbic_of_each_rank);
    let results: Vec<Vec<Wbic>> = results.collect::<Result<_, _>>()?;

    let header = [
        "rank",
        "WBIC above the true rank's",
        "times chosen",
        "estimated λ",
        "exact λ",
        "d/2",
        "doubtful runs",
    ];
    let mut table = vec![header.map(String::from).to_vec()];
    let mut points = Vec::new();
    for rank in 1..=WIDTH {
        let over_data_sets = |value: &dyn Fn(&[Wbic]) -> f64| -> Vec<f64> {
            results.iter().map(|by_rank| value(by_rank)).collect()
        };
        let gaps = over_data_sets(&|all| all[rank - 1].value() - all[TRUE_RANK - 1].value());
        let lambdas = over_data_sets(&|all| all[rank - 1].learning_coefficient().value);
        let is_chosen = |all: &&Vec<Wbic>| all.iter().all(|w| all[rank - 1].value() <= w.value());
        let exact = LearningCoefficient::reduced_rank(WIDTH, WIDTH, rank, TRUE_RANK)?.value;
        table.push(vec![
            rank.to_string(),
            if rank == TRUE_RANK {
                "0".into()
            } else {
                average(&gaps)
            },
            results.iter().filter(is_chosen).count().to_string(),
            average(&lambdas),
            format!("{exact:.1}"),
            (WIDTH * rank).to_string(),
            results
                .iter()
                .filter(|all| !all[rank - 1].is_reliable())
                .count()
                .to_string(),
        ]);
        points.push([rank as f64, mean(&lambdas), exact, (WIDTH * rank) as f64]);
    }

    let setting = format!(
        "y = B·A·x + noise, with {WIDTH} inputs, {WIDTH} outputs and true rank {TRUE_RANK}: \
         means over {} data sets of {OBSERVATIONS} rows.",
        results.len()
    );
    let lesson = "Past the true rank λ grows far more slowly than d/2, so BIC would overcharge.\n\
                  A run is doubtful if it failed its diagnostics, even after a longer warm-up.";
    let mut text = String::new();
    write_table(&mut text, &table)?;
    println!("{setting}\n\n{text}\n{lesson}");

    let series = |column: usize| points.iter().map(move |point| (point[0], point[column]));
    let plot = Plot::line("exact λ", series(2))
        .with_line("d/2", series(3))
        .with_points("estimated λ", series(1))
        .with_title("The learning coefficient")
        .with_axis_labels("rank", "λ");
    let report = Report::new("Reduced-rank regression").text(setting);
    output::write_report("singular", &report.table(table).text(lesson).plot(plot))
}

fn wbic_of_each_rank(mut stream: Stream) -> Result<Vec<Wbic>, credible::Error> {
    let mut normal = |rows, columns, sd: f64| -> Result<DMatrix<f64>, credible::Error> {
        let entries = (0..rows * columns).map(|_| Normal::new(0.0, sd).draw(&mut stream));
        Ok(DMatrix::from_vec(
            rows,
            columns,
            entries.collect::<Result<_, _>>()?,
        ))
    };
    let truth = normal(WIDTH, TRUE_RANK, TRUE_ENTRY_SD)? * normal(TRUE_RANK, WIDTH, TRUE_ENTRY_SD)?;
    let x = normal(OBSERVATIONS, WIDTH, INPUT_SD)?;
    let y = &x * truth.transpose() + normal(OBSERVATIONS, WIDTH, NOISE_SD)?;

    // A and B wander along thin, curved ridges and never settle, so the run gets a fixed length and
    // short, careful steps.
    let sampler = Nuts::default().chains(8).draws(500);
    let sampler = sampler.metric(MetricKind::Diagonal);
    let sampler = sampler.maximum_depth(7).target_acceptance(0.95);
    let criteria = Criteria::default().seed(stream.random());
    let wbic = |rank| {
        let regression = ReducedRank::new(&x, &y, rank).prior_sd(PRIOR_SD);
        let model = regression.noise_sd(NOISE_SD).model()?;
        let after = |warmup| {
            criteria
                .clone()
                .sampler(sampler.clone().warmup(warmup))
                .wbic(&model)
        };
        match after(500)? {
            wbic if wbic.is_reliable() => Ok(wbic),
            _ => after(4000),
        }
    };
    (1..=WIDTH).into_par_iter().map(wbic).collect()
}

/// The mean over data sets, with its standard error.
pub(super) fn average(values: &[f64]) -> String {
    with_error(mean(values), standard_error(values))
}

pub(super) fn standard_error(values: &[f64]) -> f64 {
    standard_deviation(values) / (values.len() as f64).sqrt()
}
