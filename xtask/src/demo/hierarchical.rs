//! Eight schools (Rubin 1981): how far should each school's estimate move towards the others?

use credible::draws::text::write_table;
use credible::prelude::*;
use serde_json::json;

use super::output;
use crate::Outcome;

const SCHOOLS: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "H"];

/// The estimated effect of coaching on test scores in each school, and its standard error.
const EFFECTS: [f64; 8] = [28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0];
const ERRORS: [f64; 8] = [15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0];

const SETTING: &str = "The effect of coaching in eight schools (Rubin 1981). The effects theta are \
                       N(mu, tau), with mu ~ N(0, 5) and tau ~ half-Cauchy(5).";

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Outcome {
    let schools = HierarchicalNormal::from_estimates(&EFFECTS, &ERRORS)
        .labels(SCHOOLS)
        .mu_prior(0.0, 5.0)
        .tau_prior(5.0);
    let (model, seed) = (schools.model()?, options.seed);
    let gibbs = output::watch(|bar| schools.sample(Gibbs::default().seed(seed).observer(bar)))?;
    let nuts = output::watch(|bar| model.sample(Nuts::default().seed(seed).observer(bar)))?;

    let best = chances_of_being_best(&gibbs)?;
    let header = ["school", "alone", "Gibbs", "NUTS", "P(best)"];
    let mut table = vec![header.map(String::from).to_vec()];
    for (index, school) in SCHOOLS.into_iter().enumerate() {
        let name = format!("theta[{school}]");
        let pooled = |fit: &Fit| -> Outcome<_> {
            Ok(format!("{:.1} ± {:.1}", fit.mean(&name)?, fit.sd(&name)?))
        };
        let alone = format!("{:.1} ± {:.1}", EFFECTS[index], ERRORS[index]);
        table.push(vec![
            school.into(),
            alone,
            pooled(&gibbs)?,
            pooled(&nuts)?,
            format!("{:.2}", best[index]),
        ]);
    }

    if options.json {
        let describe = |fit: &Fit| -> Outcome<_> {
            let (mu, tau, theta) = (fit.mean("mu")?, fit.mean("tau")?, fit.means("theta")?);
            Ok(json!({ "mu": mu, "tau": tau, "theta": theta, "passed": fit.verdict().passed() }))
        };
        let (gibbs, nuts) = (describe(&gibbs)?, describe(&nuts)?);
        println!(
            "{}",
            json!({ "gibbs": gibbs, "nuts": nuts, "probability_best": best })
        );
    } else {
        let mut shrinkage = String::new();
        write_table(&mut shrinkage, &table)?;
        println!("{SETTING}\n");
        for fit in [&gibbs, &nuts] {
            println!("{}\n", fit.summary().only(["mu", "tau"])?);
        }
        println!("Each school's effect, as mean ± sd, alone and partly pooled\n{shrinkage}");
    }
    let report = gibbs
        .report("Eight schools")
        .section("Partial pooling")
        .text(SETTING);
    output::write_report(
        "hierarchical",
        &report.table(table).plot(Plot::forest(&gibbs, &["theta"])?),
    )
}

fn chances_of_being_best(fit: &Fit) -> Outcome<[f64; 8]> {
    let mut wins = [0.0; 8];
    for effects in fit.vectors("theta")? {
        let best = (0..8).max_by(|&a, &b| effects[a].total_cmp(&effects[b]));
        wins[best.unwrap_or(0)] += 1.0;
    }
    Ok(wins.map(|wins| wins / fit.len() as f64))
}
