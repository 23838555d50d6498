//! The mode and each approximation, on posteriordb's posteriors.
//!
//! An approximation may decline a posterior or distrust itself. It fails only if it passes its own
//! check and yet disagrees with the reference draws.

use credible::draws::text::write_table;
use credible::prelude::*;
use serde::Serialize;

use super::{Agreement, Database, Options, Posterior, ReferenceDraws};
use crate::Outcome;

type Method = fn(&Model, u64) -> Result<ApproximateFit, credible::Error>;

const METHODS: [(&str, Method); 4] = [
    ("Laplace", |model, seed| {
        model.approximate(Laplace::default().seed(seed))
    }),
    ("full-rank", |model, seed| {
        model.approximate(Advi::full_rank().seed(seed))
    }),
    ("mean-field", |model, seed| {
        model.approximate(Advi::mean_field().seed(seed))
    }),
    ("Pathfinder", |model, seed| {
        model.approximate(Pathfinder::default().seed(seed))
    }),
];

/// Two climbs found the same mode if their heights are this close.
const SAME_HEIGHT: f64 = 1e-6;

#[derive(Serialize)]
struct Results {
    name: &'static str,
    /// The values at the highest mode of any seed.
    mode: Option<Vec<f64>>,
    /// How many seeds found that mode.
    mode_found: usize,
    methods: Vec<Record>,
}

/// How one method fared over the seeds.
#[derive(Default, Serialize)]
struct Record {
    method: &'static str,
    trusted: usize,
    /// How many of the trusted fits disagree with the reference.
    wrong: usize,
    /// Why each of the other seeds gave no fit, or none to trust.
    refusals: Vec<String>,
    /// The worst difference of the means in a trusted fit, in combined Monte Carlo errors.
    mean_error: f64,
    /// The worst relative difference of the standard deviations in a trusted fit.
    sd_error: f64,
}

pub(super) fn run(posteriors: &[Posterior], database: &Database, options: &Options) -> Outcome {
    let results = posteriors
        .iter()
        .map(|posterior| results(posterior, database, options.seeds));
    let results: Vec<Results> = results.collect::<Outcome<_>>()?;
    if options.json {
        println!("{}", serde_json::json!({ "posteriors": results }));
    } else {
        print_table(&results, options.seeds)?;
    }
    let records = results.iter().flat_map(|result| &result.methods);
    match records.map(|record| record.wrong).sum() {
        0_usize => Ok(()),
        wrong => Err(format!("{wrong} trusted fits disagree with the reference").into()),
    }
}

fn results(posterior: &Posterior, database: &Database, seeds: u64) -> Outcome<Results> {
    let model = posterior.model(&posterior.data(database)?)?;
    let reference = database.reference_draws(posterior.name)?;
    let climb = |seed| Optimiser::default().seed(seed).posterior_mode(&model).ok();
    let modes: Vec<_> = (1..=seeds).filter_map(climb).collect();
    let highest = modes.iter().max_by(|a, b| a.value().total_cmp(&b.value()));
    let least = highest.map_or(0.0, |mode| mode.value() - SAME_HEIGHT);
    let methods = METHODS.map(|method| record(method, &model, &reference, seeds));
    Ok(Results {
        name: posterior.name,
        mode: highest.map(|mode| mode.values().into()),
        mode_found: modes.iter().filter(|mode| mode.value() >= least).count(),
        methods: methods.into_iter().collect::<Outcome<_>>()?,
    })
}

fn record(
    (method, fit): (&'static str, Method),
    model: &Model,
    reference: &ReferenceDraws,
    seeds: u64,
) -> Outcome<Record> {
    let mut record = Record {
        method,
        ..Record::default()
    };
    for seed in 1..=seeds {
        match fit(model, seed) {
            Ok(fit) if fit.trust().is_reliable() => {
                let mut agreement = Agreement::default();
                agreement.compare(&fit.summary(), reference)?;
                record.trusted += 1;
                record.wrong += usize::from(!agreement.has_close_moments());
                record.mean_error = record.mean_error.max(agreement.mean_error);
                record.sd_error = record.sd_error.max(agreement.sd_error);
            }
            Ok(fit) => record.refusals.push(fit.trust().to_string()),
            Err(error) => record.refusals.push(error.to_string()),
        }
    }
    Ok(record)
}

fn print_table(results: &[Results], seeds: u64) -> Outcome {
    let cell = |record: &Record| match record.wrong {
        0 => record.trusted.to_string(),
        wrong => format!("{} ({wrong} WRONG)", record.trusted),
    };
    let header = ["posterior", "mode"]
        .into_iter()
        .chain(METHODS.map(|method| method.0));
    let mut rows = vec![header.map(String::from).collect()];
    rows.extend(results.iter().map(|result| {
        let lead = [result.name.into(), result.mode_found.to_string()];
        lead.into_iter()
            .chain(result.methods.iter().map(cell))
            .collect()
    }));
    let mut table = String::new();
    write_table(&mut table, &rows)?;
    println!("Of {seeds} seeds, those that found the mode or gave a trusted fit:\n\n{table}");
    Ok(())
}
