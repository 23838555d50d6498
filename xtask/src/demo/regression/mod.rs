//! From a CSV file and formulas to estimates, a comparison and a report.

mod json;
mod report;

use std::path::PathBuf;

use credible::models::formula::{FormulaError, Prior};
use credible::prelude::*;

use super::output;
use crate::Outcome;

const EPILEPSY: &str = "seizures ~ treatment + log(baseline) + age + visit + (1 | patient)";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A CSV file [default: Thall and Vail's epilepsy trial]
    #[arg(long, value_name = "FILE", requires = "formula")]
    data: Option<PathBuf>,
    /// A formula such as "y ~ x + (1 | g)"; several are compared
    #[arg(long, value_name = "F", num_args = 1..)]
    formula: Vec<String>,
    /// gaussian, student, bernoulli, binomial, poisson, negative-binomial or lognormal
    /// [default: gaussian, or poisson for the epilepsy trial]
    #[arg(long, value_name = "NAME")]
    family: Option<Family>,
    /// Replace a prior, as in "age ~ normal(0, 1)"; may be repeated
    #[arg(long, value_name = "NAME ~ PRIOR", value_parser = named_prior)]
    prior: Vec<(String, Prior)>,
    /// Leave out the rows in which a column of any formula is missing or unreadable
    #[arg(long)]
    drop_incomplete: bool,
    #[arg(long, value_enum, default_value_t = Method::Nuts)]
    method: Method,
    /// Where to write the HTML report [default: target/reports/regression.html]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write Stan CSV for ArviZ and draws.csv for R here, or in model-1, model-2… for several
    #[arg(long, value_name = "DIR")]
    draws: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    Nuts,
    Laplace,
    Advi,
    Pathfinder,
}

fn named_prior(text: &str) -> Outcome<(String, Prior)> {
    let parts = text.rsplit_once('~');
    let (name, prior) = parts.ok_or("write a prior like \"age ~ normal(0, 1)\"")?;
    Ok((name.trim().into(), prior.trim().parse()?))
}

/// One formula's part of the results.
struct Fitted<'a> {
    text: &'a str,
    formula: Formula,
    regression: Regression,
    fit: Fit,
}

pub(super) fn run(options: &Options) -> Outcome {
    let mut texts: Vec<&str> = options.formula.iter().map(String::as_str).collect();
    if texts.is_empty() {
        texts.push(EPILEPSY);
    }
    let usual = options
        .data
        .as_ref()
        .map_or(Family::Poisson, |_| Family::Gaussian);
    let family = options.family.unwrap_or(usual);
    let formulas = texts
        .iter()
        .map(|text| Ok(Formula::parse(text)?.family(family)));
    let formulas: Vec<Formula> = formulas.collect::<Outcome<_>>()?;
    let table = read_table(options, &formulas)?;
    let regressions = build(&formulas, &options.prior, &table)?;

    let mut models = Vec::new();
    for ((text, formula), regression) in texts.into_iter().zip(formulas).zip(regressions) {
        let fit = fit(&regression, options.method, options.seed)?;
        if !options.json {
            println!("{regression}\n\n{}\n", fit.summary());
        }
        models.push(Fitted {
            text,
            formula,
            regression,
            fit,
        });
    }
    let named = models
        .iter()
        .zip(1..)
        .map(|(model, number)| (name(number), &model.fit));
    let compare = || Criteria::default().seed(options.seed).compare_fits(named);
    let comparison = (models.len() > 1).then(compare).transpose()?;
    if options.json {
        println!("{}", json::describe(&models, family, comparison.as_ref()));
    } else if let Some(comparison) = &comparison {
        println!("{}\n\n{comparison}", legend(&models).join("\n"));
    }

    if let Some(folder) = &options.draws {
        for (model, number) in models.iter().zip(1..) {
            let own = folder.join(format!("model-{number}"));
            let folder = if models.len() > 1 { &own } else { folder };
            model.fit.write_stan_csv(folder)?;
            model.fit.write_wide_csv(folder.join("draws.csv"))?;
        }
        eprintln!("Draws: {}", folder.display());
    }
    let report = report::describe(&models, &table, comparison.as_ref());
    match &options.report {
        Some(path) => output::write_report_to(path, &report),
        None => output::write_report("regression", &report),
    }
}

fn name(number: usize) -> String {
    format!("model {number}")
}

fn legend(models: &[Fitted<'_>]) -> Vec<String> {
    let numbered = models.iter().zip(1..);
    numbered
        .map(|(model, number)| format!("{}: {}", name(number), model.text))
        .collect()
}

fn read_table(options: &Options, formulas: &[Formula]) -> Outcome<Table> {
    let csv = Csv::default()
        .columns(formulas.iter().flat_map(Formula::columns))
        .drop_incomplete_rows(options.drop_incomplete);
    let table = match &options.data {
        Some(path) => csv.read(path)?,
        None => {
            eprintln!("Seizures of 59 patients at four visits (Thall and Vail 1990).");
            csv.parse(include_str!("../../../data/epilepsy.csv"))?
        }
    };
    table
        .notes()
        .iter()
        .for_each(|note| eprintln!("note: {note}"));
    Ok(table)
}

/// Builds each formula with those of `priors` that it has a parameter for.
fn build(
    formulas: &[Formula],
    priors: &[(String, Prior)],
    table: &Table,
) -> Outcome<Vec<Regression>> {
    let (mut regressions, mut misses) = (Vec::new(), vec![0; priors.len()]);
    for formula in formulas {
        let mut kept: Vec<usize> = (0..priors.len()).collect();
        regressions.push(loop {
            let with = |formula: Formula, &k: &usize| formula.prior(&priors[k].0, priors[k].1);
            let error = match kept.iter().fold(formula.clone(), with).build(table) {
                Ok(regression) => break regression,
                Err(error) => error,
            };
            let is_unknown = |&k: &usize| {
                matches!(&error, FormulaError::UnknownParameter { name, .. } if *name == priors[k].0)
            };
            match kept.iter().position(is_unknown) {
                Some(place) if misses[kept[place]] + 1 < formulas.len() => misses[kept.remove(place)] += 1,
                _ => return Err(error.into()),
            }
        });
    }
    Ok(regressions)
}

fn fit(model: &Model, method: Method, seed: u64) -> Outcome<Fit> {
    let approximation = match method {
        Method::Nuts => {
            return output::watch(|bar| model.sample(Nuts::default().seed(seed).observer(bar)));
        }
        Method::Laplace => model.approximate(Laplace::default().seed(seed)),
        Method::Advi => model.approximate(Advi::default().seed(seed)),
        Method::Pathfinder => model.approximate(Pathfinder::default().seed(seed)),
    }?;
    eprintln!("{}", approximation.trust());
    Ok(approximation.into_fit())
}
