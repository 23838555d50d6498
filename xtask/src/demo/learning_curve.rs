//! How the losses of a singular model fall with n, on many data sets from a known truth.

use credible::criteria::{Generalisation, LearningCoefficient};
use credible::draws::moments::mean;
use credible::draws::text::write_table;
use credible::prelude::*;
use credible::rand::RngExt;
use credible::target::{Stream, streams};
use rayon::prelude::*;

use super::output;
use super::singular::{average, standard_error};
use crate::Outcome;

const TRUE_RATE: f64 = 3.0;
const COMPONENTS: usize = 2;
const SIZES: [usize; 4] = [25, 50, 100, 200];
/// The truth gives larger counts a probability below 1e-15.
const LARGEST_COUNT: u32 = 25;
const LOSSES: [&str; 5] = [
    "empirical",
    "WAIC",
    "LOO",
    "generalisation",
    "mean of the last two",
];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// How many data sets of each size to simulate
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u16).range(2..))]
    data_sets: u16,
    /// The seed of the data and of the sampler
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// One data set's [`LOSSES`], each less that of the truth, and whether its fit passed.
struct Trial {
    errors: [f64; 5],
    passed: bool,
}

pub(super) fn run(options: &Options) -> Outcome {
    let lambda = LearningCoefficient::poisson_mixture(COMPONENTS, 1)?.value;
    let mut streams = streams(options.seed);
    let mut table = vec![
        ["n"]
            .into_iter()
            .chain(LOSSES)
            .map(String::from)
            .collect::<Vec<_>>(),
    ];
    let mut curves = LOSSES.map(|name| (name, Vec::new()));
    let mut failed = 0;
    for size in SIZES {
        let streams: Vec<Stream> = streams.by_ref().take(options.data_sets.into()).collect();
        let trials = streams.into_par_iter().map(|stream| trial(size, stream));
        let trials: Vec<Trial> = trials.collect::<Result<_, _>>()?;
        failed += trials.iter().filter(|trial| !trial.passed).count();
        let (n, mut row) = (size as f64, vec![size.to_string()]);
        for (loss, (_, curve)) in curves.iter_mut().enumerate() {
            let scaled: Vec<f64> = trials.iter().map(|trial| n * trial.errors[loss]).collect();
            row.push(average(&scaled));
            curve.push((n, mean(&scaled) / n, standard_error(&scaled) / n));
        }
        table.push(row);
    }

    let setting = format!(
        "A mixture of {COMPONENTS} Poissons, fitted to counts from one Poisson({TRUE_RATE}).\n\
         n × (loss − the truth's loss), averaged over {} data sets of each size:",
        options.data_sets
    );
    let lesson = format!(
        "The empirical loss beats the truth's: it overfits. WAIC and LOO track the generalisation\n\
         loss, whose excess tends to λ/n with λ = {lambda}, where a regular model's d/2 is {}.\n\
         Data that flatter LOO harm generalisation, so the mean of the two shows λ most sharply.\n\
         {failed} of {} fits failed their diagnostics.",
        COMPONENTS as f64 - 0.5,
        SIZES.len() * usize::from(options.data_sets)
    );
    let mut text = String::new();
    write_table(&mut text, &table)?;
    println!("{setting}\n\n{text}\n{lesson}");

    let plot = Plot::learning_curves(curves)
        .with_curve("λ/n", |n| lambda / n)
        .with_axis_labels("observations", "loss − the truth's loss");
    let report = Report::new("Learning curves").text(setting);
    output::write_report(
        "learning-curve",
        &report.table(table).text(lesson).plot(plot),
    )
}

fn trial(size: usize, mut stream: Stream) -> Result<Trial, credible::Error> {
    let truth = Poisson::new(TRUE_RATE);
    let mixture = |counts: &[f64]| {
        let mixture = PoissonMixture::new(counts, COMPONENTS);
        mixture.rate_prior(1.0, 1.0 / TRUE_RATE).model()
    };
    let counts = (0..size).map(|_| truth.draw(&mut stream));
    let counts: Vec<f64> = counts.collect::<Result<_, _>>()?;
    let seed = stream.random();
    let fit = mixture(&counts)?.sample(Nuts::default().chains(8).seed(seed))?;
    let (waic, loo) = (fit.waic()?, Criteria::default().seed(seed).loo(&fit)?);

    let support: Vec<f64> = (0..=LARGEST_COUNT).map(f64::from).collect();
    let probabilities: Vec<f64> = support
        .iter()
        .map(|&x| truth.log_density(x).exp())
        .collect();
    let on_support = mixture(&support)?;
    let exact =
        Generalisation::over_support(&fit.pointwise_on(&on_support, seed)?, &probabilities)?;

    let true_loss = -counts.iter().map(|&x| truth.log_density(x)).sum::<f64>() / size as f64;
    let [empirical, waic, loo] =
        [waic.empirical_loss().value, waic.loss(), loo.loss()].map(|loss| loss - true_loss);
    let divergence = exact.divergence.value;
    Ok(Trial {
        errors: [empirical, waic, loo, divergence, loo.midpoint(divergence)],
        passed: fit.verdict().passed(),
    })
}
