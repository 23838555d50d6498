//! Simulation-based calibration of every sampler, and of two planted faults that must fail it.

mod faults;
mod gibbs;
mod models;
mod topics;

use credible::calibration::CalibrationCheck;
use credible::prelude::*;
use serde_json::json;

use crate::Outcome;
use crate::demo::output::write_report;

/// The greatest chance that right samplers fail the command, over all its cases together.
const FALSE_ALARM_RATE: f64 = 0.01;

/// The draws that each of eight chains keeps. Runs are short, but tune themselves as usual.
const DRAWS: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// How many data sets each case simulates and fits
    #[arg(long, default_value_t = 500)]
    replications: usize,
    /// Run only the cases whose name holds this text
    #[arg(long)]
    only: Option<String>,
    /// The seed of all simulations and fits
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

type Checked = Result<CalibrationCheck, credible::Error>;

/// One sampler on one model.
struct Case {
    name: String,
    run: Box<dyn Fn(&Calibration) -> Checked>,
    /// Whether it is wrong on purpose, and so must fail.
    is_planted: bool,
}

impl Case {
    fn new(name: impl Into<String>, run: impl Fn(&Calibration) -> Checked + 'static) -> Self {
        Self {
            name: name.into(),
            run: Box::new(run),
            is_planted: false,
        }
    }
}

fn nuts(seed: u64) -> Nuts {
    Nuts::default().chains(8).draws(DRAWS).seed(seed)
}

fn cases() -> Vec<Case> {
    let general = [
        models::cases("Metropolis", |seed| {
            Metropolis::default().draws(DRAWS).seed(seed)
        }),
        models::cases("HMC", |seed| Hmc::default().draws(DRAWS).seed(seed)),
        models::cases("NUTS", nuts),
        vec![models::case("NUTS, funnel", models::funnel, nuts)],
        models::cases("tempering", |seed| {
            Tempering::default()
                .chains(1)
                .draws(4 * DRAWS)
                .thinning(2)
                .seed(seed)
        }),
        models::cases("SMC", |seed| Smc::default().particles(400).seed(seed)),
    ];
    let others = [gibbs::cases(), faults::cases()];
    general.into_iter().chain(others).flatten().collect()
}

pub(crate) fn run(options: &Options) -> Outcome {
    let mut cases = cases();
    // Each case keeps its threshold when it runs alone.
    let threshold = FALSE_ALARM_RATE / cases.len() as f64;
    let wanted = options.only.as_deref().unwrap_or_default();
    cases.retain(|case| case.name.to_lowercase().contains(&wanted.to_lowercase()));
    if cases.is_empty() {
        return Err(format!("no case has `{wanted}` in its name").into());
    }
    let settings = Calibration::default()
        .replications(options.replications)
        .false_alarm_rate(threshold)
        .seed(options.seed);
    if !options.json {
        println!("A case fails if its p-value is below {threshold:.1e}.\n");
        println!(
            "{:<44}{:>11}{:>16}{:>10}",
            "", "quantities", "untrusted fits", "p-value"
        );
    }

    let mut report = Report::new("Calibration of the samplers");
    let (mut rows, mut wrong) = (Vec::new(), Vec::new());
    for case in &cases {
        let check = (case.run)(&settings.clone().observer(ProgressBar::new()));
        let check = check.map_err(|error| format!("{}: {error}", case.name))?;
        if !options.json {
            print_row(case, &check);
        }
        if check.passed() == case.is_planted {
            wrong.push(case.name.as_str());
        }
        rows.push(json!({
            "name": case.name,
            "planted_fault": case.is_planted,
            "passed": check.passed(),
            "p_value": check.p_value(),
            "quantities": check.quantities().len(),
            "untrusted_fits": check.untrusted_fits(),
        }));
        report = report
            .section(&case.name)
            .printed(&check)
            .plot(check.plot());
    }

    if options.json {
        let replications = options.replications;
        let all = json!({ "replications": replications, "threshold": threshold, "cases": rows });
        println!("{all:#}");
    }
    let (tone, headline) = match wrong.is_empty() {
        true => (Tone::Good, "Every case came out as it should."),
        false => (Tone::Bad, "These cases did not come out as they should:"),
    };
    write_report("calibrate", &report.verdict(tone, headline, &wrong))?;
    if !wrong.is_empty() {
        return Err(format!("{headline} {}", wrong.join("; ")).into());
    }
    eprintln!("{headline}");
    Ok(())
}

fn print_row(case: &Case, check: &CalibrationCheck) {
    let outcome = match (check.passed(), case.is_planted) {
        (true, false) => "passed".into(),
        (false, true) => "failed, as it must".into(),
        (true, true) => "PASSED, but must fail".into(),
        (false, false) => format!("FAILED\n\n{check}\n"),
    };
    let (quantities, untrusted) = (check.quantities().len(), check.untrusted_fits());
    let (name, p_value) = (&case.name, check.p_value());
    println!("{name:<44}{quantities:>11}{untrusted:>16}{p_value:>10.1e}  {outcome}");
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The planted faults are cheap, and need more replications to show beyond doubt.
    #[test]
    fn a_short_run_passes_the_samplers_and_fails_the_planted_faults() {
        let cases = cases();
        let settings =
            Calibration::default().false_alarm_rate(FALSE_ALARM_RATE / cases.len() as f64);
        for case in cases {
            let replications = if case.is_planted { 250 } else { 25 };
            let check = (case.run)(&settings.clone().replications(replications)).unwrap();
            assert_ne!(check.passed(), case.is_planted, "{}\n{check}", case.name);
        }
    }
}
