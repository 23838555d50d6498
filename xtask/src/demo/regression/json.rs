//! The results as JSON. A number that is undefined is `null`.

use credible::criteria::Candidate;
use credible::draws::Marginal;
use credible::prelude::*;
use serde_json::{Value, json};

use super::Fitted;

pub(super) fn describe(
    models: &[Fitted<'_>],
    family: Family,
    comparison: Option<&Comparison>,
) -> Value {
    let describe = |(place, model): (usize, &Fitted<'_>)| {
        let summary = model.fit.summary();
        let priors = model.regression.priors().iter().map(|named| {
            json!({ "name": named.name, "prior": named.prior.to_string(), "centred": named.centred })
        });
        let findings = summary.verdict().findings().iter().map(ToString::to_string);
        json!({
            "formula": model.text,
            "family": family.to_string(),
            "method": model.fit.method(),
            "priors": priors.collect::<Value>(),
            "parameters": summary.shown().map(parameter).collect::<Value>(),
            "passed": summary.verdict().passed(),
            "divergences": model.fit.divergences(),
            "findings": findings.collect::<Value>(),
            "criteria": comparison.map(|all| criteria(&all.candidates()[place])),
        })
    };
    json!({ "models": models.iter().enumerate().map(describe).collect::<Value>() })
}

fn parameter(row: &Marginal) -> Value {
    json!({
        "name": row.name,
        "mean": row.mean,
        "sd": row.sd,
        "q5": row.lower,
        "median": row.median,
        "q95": row.upper,
        "mcse": row.mcse.ok(),
        "ess_bulk": row.ess_bulk.ok(),
        "ess_tail": row.ess_tail.ok(),
        "r_hat": row.r_hat.ok(),
    })
}

fn criteria(candidate: &Candidate) -> Value {
    json!({
        "waic": candidate.waic.as_ref().map(|waic| waic.loss()),
        "loo": candidate.loo.as_ref().map(|loo| loo.loss()),
        "wbic": candidate.wbic.as_ref().map(|wbic| wbic.value()),
        "free_energy": candidate.free_energy.as_ref().map(|estimate| estimate.value),
        "notes": candidate.notes,
    })
}
