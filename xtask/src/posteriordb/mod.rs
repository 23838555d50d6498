//! Fitting posteriordb's posteriors at default settings, and holding them to its reference draws.

mod approximations;
mod database;
mod models;

use std::path::PathBuf;

use credible::draws::Summary;
use credible::draws::diagnostics::mcse_mean;
use credible::draws::text::write_table;
use credible::prelude::*;
use serde::Serialize;

use database::ReferenceDraws;
pub(crate) use database::{Data, Database};
pub(crate) use models::Posterior;

use crate::Outcome;

const MAX_MEAN_ERRORS: f64 = 4.0;
const MAX_SD_ERROR: f64 = 0.1;
const MAX_R_HAT: f64 = 1.01;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder that holds `posterior_database`
    folder: PathBuf,
    /// Fit each posterior with seeds 1 to this
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// Fit only the posterior of this data set, such as `garch`
    #[arg(long, value_name = "DATA")]
    only: Option<String>,
    /// Check the mode, Laplace, ADVI and Pathfinder instead of NUTS
    #[arg(long)]
    approximations: bool,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

/// The worst of each measure, over all seeds and variables.
#[derive(Default, Serialize)]
struct Agreement {
    name: &'static str,
    passed: bool,
    /// The difference of the means, in combined Monte Carlo errors.
    mean_error: f64,
    /// The relative difference of the standard deviations.
    sd_error: f64,
    r_hat: f64,
    divergences: usize,
}

pub(crate) fn run(options: &Options) -> Outcome {
    let database = Database::open(&options.folder)?;
    let posteriors = match &options.only {
        Some(name) => std::slice::from_ref(Posterior::of_data(name)?),
        None => &models::WITH_REFERENCE,
    };
    if options.approximations {
        return approximations::run(posteriors, &database, options);
    }
    let results = posteriors
        .iter()
        .map(|posterior| agreement(posterior, &database, options.seeds));
    let results: Vec<Agreement> = results.collect::<Outcome<_>>()?;
    if options.json {
        println!("{}", serde_json::json!({ "posteriors": results }));
    } else {
        print_table(&results)?;
    }
    match results.iter().filter(|result| !result.passed).count() {
        0 => Ok(()),
        failed => Err(format!("{failed} of {} posteriors failed", results.len()).into()),
    }
}

fn agreement(posterior: &Posterior, database: &Database, seeds: u64) -> Outcome<Agreement> {
    let model = posterior.model(&posterior.data(database)?)?;
    let reference = database.reference_draws(posterior.name)?;
    let mut worst = Agreement {
        name: posterior.name,
        ..Agreement::default()
    };
    for seed in 1..=seeds {
        let fit = model.sample(Nuts::default().seed(seed))?;
        let summary = fit.summary();
        worst.divergences = worst.divergences.max(fit.divergences());
        for row in summary.rows() {
            raise(&mut worst.r_hat, row.r_hat.unwrap_or(f64::NAN));
        }
        worst.compare(&summary, &reference)?;
    }
    worst.passed = worst.has_close_moments() && worst.r_hat < MAX_R_HAT;
    Ok(worst)
}

impl Agreement {
    /// Takes in the means and standard deviations of one more fit.
    fn compare(&mut self, summary: &Summary, reference: &ReferenceDraws) -> Outcome {
        for name in reference
            .first()
            .ok_or("the reference has no chain")?
            .keys()
        {
            let chains: Vec<&[f64]> = reference
                .iter()
                .filter_map(|chain| Some(&chain.get(name)?[..]))
                .collect();
            let theirs = DVector::from_vec(chains.concat());
            let ours = summary.get(&counted_from_zero(name))?;
            let error = mcse_mean(&chains)?.hypot(ours.mcse.unwrap_or(f64::NAN));
            raise(
                &mut self.mean_error,
                (ours.mean - theirs.mean()).abs() / error,
            );
            raise(
                &mut self.sd_error,
                (ours.sd / theirs.variance().sqrt() - 1.0).abs(),
            );
        }
        Ok(())
    }

    fn has_close_moments(&self) -> bool {
        self.mean_error < MAX_MEAN_ERRORS && self.sd_error < MAX_SD_ERROR
    }
}

/// Unlike `max`, this keeps a NaN, which then fails every limit.
fn raise(worst: &mut f64, value: f64) {
    if value > *worst || value.is_nan() {
        *worst = value;
    }
}

/// Turns `beta[1]` into `beta[0]`.
fn counted_from_zero(name: &str) -> String {
    let shifted = || {
        let (variable, index) = name.strip_suffix(']')?.split_once('[')?;
        Some(format!(
            "{variable}[{}]",
            index.parse::<usize>().ok()?.checked_sub(1)?
        ))
    };
    shifted().unwrap_or_else(|| name.into())
}

fn print_table(results: &[Agreement]) -> Outcome {
    let header = [
        "posterior",
        "mean, in MC errors",
        "sd error",
        "R-hat",
        "divergences",
        "",
    ];
    let rows = results.iter().map(|result| {
        vec![
            result.name.into(),
            format!("{:.1}", result.mean_error),
            format!("{:.1}%", 100.0 * result.sd_error),
            format!("{:.4}", result.r_hat),
            result.divergences.to_string(),
            if result.passed { "passed" } else { "FAILED" }.into(),
        ]
    });
    let rows: Vec<Vec<String>> = std::iter::once(header.map(String::from).to_vec())
        .chain(rows)
        .collect();
    let mut table = String::new();
    write_table(&mut table, &rows)?;
    println!("The worst over all seeds and variables:\n\n{table}");
    Ok(())
}
