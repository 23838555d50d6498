//! Exact sequential updating: the daily rate of death notices, learnt as the days go by.

use credible::draws::text::write_table;
use credible::prelude::*;
use credible::rand::seq::SliceRandom;
use credible::target::stream;
use serde::Serialize;

use super::output;
use crate::Outcome;

/// The days after which the belief is shown, besides the last.
const SHOWN: [u64; 6] = [0, 1, 3, 10, 30, 100];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Picks the order in which the days arrive, which the final posterior does not depend on
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// What is known after some days.
#[derive(Serialize)]
struct Stage {
    days: u64,
    shape: f64,
    rate: f64,
    mean: f64,
    interval: (f64, f64),
    /// The predictive probability that the next day has no notice.
    chance_of_none: f64,
    free_energy: f64,
}

pub(super) fn run(options: &Options) -> Outcome {
    let table = Csv::default().parse(include_str!("../../data/death-notices.csv"))?;
    let mut counts = table.only_numeric_column()?.counts()?;
    // The file is sorted by count.
    counts.shuffle(&mut stream(options.seed));

    let mut belief = Conjugate::gamma_poisson(Gamma::new(1.0, 1.0))?;
    let mut history = vec![belief.clone()];
    for count in counts {
        belief.observe(count as f64)?;
        history.push(belief.clone());
    }

    let is_shown = |days| SHOWN.contains(&days) || days == belief.observations();
    history.retain(|belief| is_shown(belief.observations()));
    let stages = history.iter().map(|belief| {
        let posterior = belief.posterior();
        Stage {
            days: belief.observations(),
            shape: posterior.shape,
            rate: posterior.rate,
            mean: posterior.mean(),
            interval: posterior.interval(0.95),
            chance_of_none: belief.predictive().density(0.0),
            free_energy: belief.free_energy(),
        }
    });
    show(&stages.collect::<Vec<_>>(), options.json)
}

fn show(stages: &[Stage], json: bool) -> Outcome {
    const STORY: &str = "Daily death notices in the London Times, 1910 to 1912, in a random order.\n\
        Counts are Poisson, and their rate has a Gamma(1, 1) prior. Every figure is exact.";
    let header = [
        "days",
        "posterior",
        "mean",
        "95% interval",
        "P(none next)",
        "free energy",
    ];
    let mut rows = vec![header.map(String::from).to_vec()];
    rows.extend(stages.iter().map(|stage| {
        vec![
            stage.days.to_string(),
            format!("Gamma({}, {})", stage.shape, stage.rate),
            format!("{:.3}", stage.mean),
            format!("{:.3} to {:.3}", stage.interval.0, stage.interval.1),
            format!("{:.3}", stage.chance_of_none),
            format!("{:.4}", stage.free_energy),
        ]
    }));
    if json {
        println!("{:#}", serde_json::json!({ "stages": stages }));
    } else {
        let mut table = String::new();
        write_table(&mut table, &rows)?;
        println!("{STORY}\n\n{table}");
    }

    let curve = |stage: &Stage| {
        let posterior = Gamma::new(stage.shape, stage.rate);
        let rates = (0..=500).map(|step| f64::from(step) / 100.0);
        rates.map(move |rate| (rate, posterior.density(rate)))
    };
    let mut plot = Plot::line("prior", curve(&stages[0]));
    for stage in &stages[1..] {
        plot = plot.with_line(&format!("day {}", stage.days), curve(stage));
    }
    let plot = plot
        .with_title("The posterior narrows")
        .with_axis_labels("notices a day", "density");
    let report = Report::new("Sequential updating").text(STORY).table(rows);
    output::write_report("conjugate", &report.plot(plot))
}
