//! How many Poisson components do some counts have?

mod frequencies;
mod json;

use std::path::PathBuf;

use credible::SimdLevel;
use credible::draws::text::{rounded, write_table};
use credible::prelude::*;

use super::output;
use crate::Outcome;

#[derive(clap::Parser)]
pub(crate) struct Options {
    /// A CSV file of counts [default: the London Times death notices]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// The column of counts, if the file has several
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Fit mixtures of 1 to this many components
    #[arg(long, value_name = "K", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=20))]
    max_components: u8,
    #[arg(long, value_enum, default_value_t = Method::Nuts)]
    sampler: Method,
    /// The gamma prior of each rate [default: shape 1, with the mean of the counts]
    #[arg(long, value_name = "SHAPE,RATE", value_parser = shape_and_rate)]
    rate_prior: Option<(f64, f64)>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    Nuts,
    Metropolis,
}

fn shape_and_rate(text: &str) -> Result<(f64, f64), &'static str> {
    let positive = |part: &str| {
        part.trim()
            .parse()
            .ok()
            .filter(|&x: &f64| x > 0.0 && x.is_finite())
    };
    let pair = text
        .split_once(',')
        .and_then(|(shape, rate)| positive(shape).zip(positive(rate)));
    pair.ok_or("give two positive numbers with a comma between them, such as 1,0.5")
}

pub(super) fn run(options: &Options) -> Outcome {
    let counts = read_counts(options)?;
    let scaled_to_data = PoissonMixture::new(&counts, 1).rate_prior_parameters();
    let (shape, rate) = options.rate_prior.unwrap_or(scaled_to_data);
    let setting = format!(
        "{} counts. Each rate has the prior Gamma(shape {shape}, rate {}), and the weights \
         Dirichlet(1, …, 1). Running on {}.",
        counts.len(),
        rounded(rate, rate / 1000.0),
        SimdLevel::best()
    );

    let (mut fits, seed) = (Vec::new(), options.seed);
    for components in 1..=options.max_components {
        let model = PoissonMixture::new(&counts, components.into())
            .rate_prior(shape, rate)
            .model()?;
        let fit = output::watch(|bar| match options.sampler {
            Method::Nuts => model.sample(Nuts::default().seed(seed).observer(bar)),
            Method::Metropolis => model.sample(Metropolis::default().seed(seed).observer(bar)),
        })?;
        fits.push((format!("K = {components}"), fit));
    }
    let criteria = match options.sampler {
        Method::Nuts => Criteria::default(),
        Method::Metropolis => Criteria::default().sampler(Metropolis::default()),
    };
    let comparison = criteria
        .seed(seed)
        .compare_fits(fits.iter().map(|(name, fit)| (name, fit)))?;

    let mut frequencies = String::new();
    write_table(
        &mut frequencies,
        &frequencies::observed_and_predicted(&counts, &fits)?,
    )?;
    if options.json {
        eprintln!("{setting}");
        println!("{}", json::describe(&comparison, (shape, rate))?);
    } else {
        println!("{setting}\n");
        for (name, fit) in &fits {
            println!("{name}\n{}\n", fit.summary());
        }
        println!("Observed and predicted frequencies\n{frequencies}\n{comparison}");
    }
    let report = Report::new("Poisson mixtures")
        .printed(&comparison)
        .section("Data and priors")
        .text(setting);
    output::write_report("mixture", &report.printed(frequencies))
}

fn read_counts(options: &Options) -> Outcome<Vec<u64>> {
    let csv = Csv::default().columns(options.column.clone());
    let table = match &options.data {
        Some(path) => csv.read(path)?,
        None => {
            eprintln!("Daily death notices in the London Times, 1910-12 (Hasselblad 1969).");
            csv.parse(include_str!("../../../data/death-notices.csv"))?
        }
    };
    table
        .notes()
        .iter()
        .for_each(|note| eprintln!("note: {note}"));
    let column = match &options.column {
        Some(name) => table.column(name)?,
        None => table.only_numeric_column()?,
    };
    Ok(column.counts()?)
}
