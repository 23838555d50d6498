//! The comparison as JSON. A criterion that a model does not have is `null`.

use credible::criteria::{Candidate, Comparison};
use credible::prelude::*;
use serde_json::{Value, json};

use crate::Outcome;

pub(super) fn describe(
    comparison: &Comparison,
    members: &[Vec<usize>],
    rate_prior: Option<Value>,
) -> Outcome<Value> {
    let models = comparison
        .candidates()
        .iter()
        .zip(comparison.fits())
        .zip(members);
    let models: Vec<Value> = models
        .map(|((candidate, fit), members)| model(candidate, fit, members))
        .collect::<Outcome<_>>()?;
    Ok(json!({ "models": models, "rate_prior": rate_prior }))
}

fn model(candidate: &Candidate, fit: &Fit, members: &[usize]) -> Outcome<Value> {
    let weights = fit.means("weight")?;
    let (waic, wbic) = (candidate.waic.as_ref(), candidate.wbic.as_ref());
    let (free_energy, classical) = (candidate.free_energy.as_ref(), candidate.classical.as_ref());
    let mut model = json!({
        "components": weights.len(),
        "members": members,
        "weights": weights,
        "empirical_loss": waic.map(|waic| waic.empirical_loss().value),
        "functional_variance": waic.map(|waic| waic.functional_variance().value),
        "waic": waic.map(|waic| waic.loss()),
        "waic_mcse": waic.map(|waic| waic.mcse()),
        "loo": candidate.loo.as_ref().map(|loo| loo.loss()),
        "wbic": wbic.map(|wbic| wbic.value()),
        "wbic_mcse": wbic.map(|wbic| wbic.mcse()),
        "learning_coefficient": wbic.map(|wbic| wbic.learning_coefficient().value),
        "free_energy": free_energy.map(|estimate| estimate.value),
        "free_energy_se": free_energy.map(|estimate| estimate.standard_error),
        "aic": classical.map(|both| both.aic()),
        "bic": classical.map(|both| both.bic()),
        "singular_bic": candidate.singular_bic,
    "aic_and_bic_valid": classical.map(|both| both.is_valid()),
        "passed": candidate.failure.is_none(),
        "failure": candidate.failure,
        "notes": candidate.notes,
    });
    // Each family has some of these.
    for (key, variable) in [("rates", "rate"), ("means", "mean"), ("sds", "sd")] {
        if let Ok(means) = fit.means(variable) {
            model[key] = means.into();
        }
    }
    Ok(model)
}
