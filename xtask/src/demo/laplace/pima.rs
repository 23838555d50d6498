//! Laplace, ADVI, Pathfinder and NUTS on one logistic regression.

use std::time::Instant;

use credible::approx::{ApproximationMethod, Estimate, Trust};
use credible::draws::text::with_error;
use credible::prelude::*;
use serde_json::{Value, json};

use super::{Page, output};
use crate::Outcome;

const COVARIATES: [&str; 4] = ["npreg", "glu", "bmi", "ped"];

fn model() -> Outcome<Model> {
    let table = Csv::default().parse(include_str!("../../../data/pima.csv"))?;
    let mut m = Model::builder();
    let mut logit = m.param("intercept", Normal::new(0.0, 10.0));
    for name in COVARIATES {
        let values = Expr::from(table.column(name)?.numbers()?);
        let centred = values - values.mean();
        let sd = ((centred * centred).sum() / (table.row_count() as f64 - 1.0)).sqrt();
        logit += m.param(name, Normal::new(0.0, 10.0)) * (centred / sd);
    }
    m.observe(
        "diabetes",
        table.column("diabetes")?.numbers()?,
        BernoulliLogit::new(logit),
    );
    Ok(m.build()?)
}

/// What one method found.
struct Answer {
    method: &'static str,
    fit: Fit,
    seconds: f64,
    trust: Option<Trust>,
    log_evidence: Option<Estimate>,
    trace: Vec<f64>,
}

impl Answer {
    fn approximate(
        model: &Model,
        method: &'static str,
        settings: impl ApproximationMethod,
    ) -> Outcome<Self> {
        let start = Instant::now();
        let fit = model.approximate(settings)?;
        Ok(Self {
            method,
            seconds: start.elapsed().as_secs_f64(),
            trust: Some(fit.trust().clone()),
            log_evidence: fit.log_evidence()?.corrected,
            trace: fit.approximation().trace().into(),
            fit: fit.into_fit(),
        })
    }

    fn sample(model: &Model, nuts: Nuts) -> Outcome<Self> {
        let start = Instant::now();
        Ok(Self {
            method: "NUTS",
            fit: output::watch(|bar| model.sample(nuts.observer(bar)))?,
            seconds: start.elapsed().as_secs_f64(),
            trust: None,
            log_evidence: None,
            trace: Vec::new(),
        })
    }

    fn pareto_k(&self) -> Option<f64> {
        self.trust.as_ref()?.pareto_k
    }

    /// Its column of the table.
    fn cells(&self) -> Vec<String> {
        let summary = self.fit.summary();
        let estimates = summary
            .rows()
            .iter()
            .map(|row| with_error(row.mean, row.sd));
        let checks = [
            self.log_evidence
                .map_or("-".into(), |evidence| evidence.to_string()),
            self.pareto_k().map_or("-".into(), |k| format!("{k:.2}")),
            if self.fit.verdict().passed() {
                "yes"
            } else {
                "no"
            }
            .into(),
            format!("{:.1}", 1e3 * self.seconds),
        ];
        estimates.chain(checks).collect()
    }

    fn json(&self) -> Value {
        let summary = self.fit.summary();
        json!({
            "method": self.method,
            "mean": summary.rows().iter().map(|row| row.mean).collect::<Vec<_>>(),
            "sd": summary.rows().iter().map(|row| row.sd).collect::<Vec<_>>(),
            "log_evidence": self.log_evidence.map(|evidence| evidence.value),
            "log_evidence_error": self.log_evidence.map(|evidence| evidence.standard_error),
            "pareto_k": self.pareto_k(),
            "trusted": self.fit.verdict().passed(),
            "seconds": self.seconds,
        })
    }
}

pub(super) fn compare_methods(page: &mut Page, seed: u64) -> Outcome<Value> {
    let model = model()?;
    let answers = [
        Answer::approximate(&model, "Laplace", Laplace::default().seed(seed))?,
        Answer::approximate(&model, "ADVI", Advi::full_rank().seed(seed))?,
        Answer::approximate(&model, "Pathfinder", Pathfinder::default().seed(seed))?,
        Answer::sample(&model, Nuts::default().seed(seed))?,
    ];

    page.section("Four methods on a logistic regression");
    page.say(
        "Diabetes in 532 Pima women, by their standardised pregnancies, glucose, body mass index \
         and pedigree. This posterior is not Gaussian, so each approximation is checked against it \
         and corrected by importance sampling. The coefficients are given as mean ± sd.",
    );
    let coefficients: Vec<&str> = model.parameter_names().collect();
    let checks = ["log evidence", "Pareto k", "trusted", "milliseconds"];
    let columns = answers.each_ref().map(Answer::cells);
    let rows = coefficients
        .iter()
        .chain(&checks)
        .enumerate()
        .map(|(row, &name)| {
            let cells = columns.iter().map(|column| column[row].clone());
            Vec::from_iter([name.into()].into_iter().chain(cells))
        });
    let [laplace, advi, pathfinder, nuts] = &answers;
    page.table(
        [
            "",
            laplace.method,
            advi.method,
            pathfinder.method,
            nuts.method,
        ],
        rows,
    )?;
    page.plot(Plot::elbo_trace(&advi.trace).with_title("ADVI's evidence lower bound"));
    page.plot(
        Plot::elbo_trace(&pathfinder.trace).with_title("The bound along Pathfinder's best path"),
    );
    for answer in &answers {
        page.add(|report| report.estimates(&format!("Pima by {}", answer.method), &answer.fit));
    }
    Ok(json!({"coefficients": coefficients, "methods": answers.each_ref().map(Answer::json)}))
}
