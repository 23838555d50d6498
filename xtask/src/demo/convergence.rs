//! What step size, burn-in and thinning do to Metropolis, on a posterior that is known exactly.

use credible::draws::text::write_table;
use credible::prelude::*;
use credible::rand::RngExt;

use super::output;
use crate::Outcome;

const TRUE_MEAN: f64 = 1.0;
const NOISE: f64 = 0.1;

/// A name, the step, the burn-in and the thinning. Each run after the first changes one of them.
const RUNS: [(&str, f64, usize, usize); 6] = [
    ("textbook", 0.001, 20_000, 20),
    ("no burn-in", 0.001, 0, 20),
    ("no thinning", 0.001, 20_000, 1),
    ("tiny step", 0.000_01, 20_000, 20),
    ("good step", 0.008, 20_000, 20),
    ("huge step", 10.0, 20_000, 20),
];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The seed of the data and of the chains
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(super) fn run(&Options { seed }: &Options) -> Outcome {
    let mut stream = credible::target::stream(seed.wrapping_add(1));
    let truth = Normal::new(TRUE_MEAN, NOISE);
    let y: Vec<f64> = (0..1000).map(|_| stream.sample(truth)).collect();

    let prior = Normal::new(0.0, 10.0);
    let mut m = Model::builder();
    let mu = m.param("mu", prior);
    m.observe("y", &y, Normal::new(mu, NOISE));
    let model = m.build()?;

    let mut conjugate = Conjugate::normal_known_variance(prior, NOISE)?;
    conjugate.observe_all(&y)?;
    let exact = conjugate.posterior();

    let fixed = RUNS.map(|(name, step, burn_in, thinning)| {
        let walk = Metropolis::default().step_size(step).warmup(burn_in);
        let label = format!("{name}: {step}, {burn_in}, {thinning}");
        (label, walk.thinning(thinning))
    });
    let tuned = ("self-tuning".into(), Metropolis::default());
    let mut rows = vec![
        [
            "step, burn-in, thinning",
            "mean",
            "sd",
            "accepted",
            "ESS",
            "R-hat",
            "verdict",
        ]
        .map(String::from)
        .to_vec(),
        vec![
            "exact".into(),
            format!("{:.5}", exact.location),
            format!("{:.5}", exact.scale),
        ],
    ];
    let mut plots = Report::new("");
    for (label, walk) in fixed.into_iter().chain([tuned]) {
        let fit = output::watch(|bar| model.sample(walk.draws(1000).seed(seed).observer(bar)))?;
        rows.push(describe(&label, &fit)?);
        plots = (plots.section(label).printed(fit.verdict()))
            .plot(Plot::trace(&fit, "mu")?)
            .plot(Plot::histogram(&fit, "mu")?.with_curve("exact", |x| exact.density(x)));
    }

    let setting = "The mean of 1,000 normal observations of sd 0.1, under the prior N(0, 10). \
                   Each run keeps 1,000 draws from each of 8 chains.";
    let lesson = "Without a burn-in, the way from the start is counted as posterior. Without \
                  thinning, neighbouring draws repeat each other. A tiny step is mostly \
                  accepted but gets nowhere, and a huge one is nearly always rejected.";
    let mut table = String::new();
    write_table(&mut table, &rows)?;
    let [before, after] = [setting, lesson].map(|text| credible::draws::text::paragraph("", text));
    println!("{before}\n\n{table}\n{after}");
    let report = Report::new("Step size, burn-in and thinning").text(setting);
    output::write_report(
        "convergence",
        &report.table(rows).text(lesson).append(plots),
    )
}

fn describe(label: &str, fit: &Fit) -> Outcome<Vec<String>> {
    let verdict = fit.verdict();
    let judgement = match (verdict.is_clean(), verdict.passed()) {
        (true, _) => "clean",
        (_, true) => "warning",
        _ => "failed",
    };
    let shown = |value: Option<f64>, digits| value.map_or("".into(), |x| format!("{x:.digits$}"));
    Ok(vec![
        label.into(),
        format!("{:.5}", fit.mean("mu")?),
        format!("{:.5}", fit.sd("mu")?),
        shown(fit.acceptance_rate(), 3),
        shown(verdict.smallest_ess(), 0),
        shown(verdict.largest_r_hat(), 3),
        judgement.into(),
    ])
}
