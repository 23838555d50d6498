//! How many Poisson or normal components do some observations have?

mod family;
mod frequencies;
mod json;

use std::path::PathBuf;

use credible::SimdLevel;
use credible::criteria::LearningCoefficient;
use credible::draws::text::write_table;
use credible::prelude::*;

use self::family::{Data, Family};
use super::output;
use crate::Outcome;

#[derive(clap::Parser)]
pub(crate) struct Options {
    /// A CSV file [default: the London Times death notices, or Old Faithful's eruptions]
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// The column to fit, if the file has several
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Leave out the rows whose value is missing or unreadable
    #[arg(long)]
    drop_incomplete: bool,
    /// The components' distribution: Poisson for counts, normal for any numbers
    #[arg(long, value_enum, default_value_t = Family::Poisson)]
    family: Family,
    /// Fit mixtures of 1 to this many components
    #[arg(long, value_name = "K", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=20))]
    max_components: u8,
    /// [default: nuts for Poisson components, gibbs for normal ones]
    #[arg(long, value_enum)]
    sampler: Option<Method>,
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
    Gibbs,
}

impl Options {
    fn method(&self) -> Method {
        self.sampler.unwrap_or(match self.family {
            Family::Poisson => Method::Nuts,
            Family::Normal => Method::Gibbs,
        })
    }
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
    let data = Data::read(options)?;
    let setting = format!("{} Running on {}.", data.setting(), SimdLevel::best());

    let (mut fits, mut members) = (Vec::new(), Vec::new());
    for components in 1..=options.max_components {
        let (fit, sizes) = data.fit(components.into(), options)?;
        fits.push((format!("K = {components}"), fit));
        members.push(sizes);
    }
    // WBIC tempers the likelihood with the labels summed out, which Gibbs sampling cannot do.
    let criteria = match options.method() {
        Method::Nuts | Method::Gibbs => Criteria::default(),
        Method::Metropolis => Criteria::default().sampler(Metropolis::default()),
    };
    let mut comparison = criteria
        .seed(options.seed)
        .compare_fits(fits.iter().map(|(name, fit)| (name, fit)))?;
    if options.family == Family::Poisson {
        comparison = comparison.with_singular_bic(|model, truth| {
            LearningCoefficient::poisson_mixture(model + 1, truth + 1)
        })?;
    }

    let frequencies = frequencies::observed_and_predicted(options.family, &data.values, &fits)?;
    if options.json {
        eprintln!("{setting}");
        println!(
            "{}",
            json::describe(&comparison, &members, data.prior_as_json())?
        );
    } else {
        println!("{setting}\n");
        for ((name, fit), sizes) in fits.iter().zip(&members) {
            println!("{name}\n{}", fit.summary());
            println!("Observations by likeliest component: {sizes:?}\n");
        }
        let mut table = String::new();
        write_table(&mut table, &frequencies)?;
        println!("Observed and predicted frequencies\n{table}\n{comparison}");
    }
    let report = comparison
        .report("How many components?")
        .section("Data and priors")
        .text(setting);
    output::write_report("mixture", &report.table(frequencies))
}
