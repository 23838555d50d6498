//! The singular BIC (Drton and Plummer 2017).

use std::f64::consts::LN_2;

use credible_math::log_sum_exp;

use super::LearningCoefficient;
use crate::CriteriaError;

/// The singular BIC of each of a sequence of nested models, on the scale of the free energy.
///
/// λ depends on the unknown truth, so each model's evidence is averaged over the smaller models
/// that might hold the truth, weighted by their own evidence. `log_likelihoods` are the maxima,
/// smallest model first, and `coefficient(model, truth)` is asked for `truth <= model`. The models
/// are equally probable beforehand.
///
/// ```
/// use credible_criteria::{LearningCoefficient, singular_bic};
///
/// // Poisson mixtures of 1, 2 and 3 components.
/// let coefficient = |model, truth| LearningCoefficient::poisson_mixture(model + 1, truth + 1);
/// let criteria = singular_bic(&[-2001.4, -1989.9, -1989.9], 1096, coefficient)?;
/// assert!(criteria[1] < criteria[0] && criteria[1] < criteria[2]);
/// # Ok::<(), credible_criteria::CriteriaError>(())
/// ```
///
/// # Errors
/// If there is no observation, a maximum is not finite, or `coefficient` fails.
pub fn singular_bic(
    log_likelihoods: &[f64],
    observations: usize,
    coefficient: impl Fn(usize, usize) -> Result<LearningCoefficient, CriteriaError>,
) -> Result<Vec<f64>, CriteriaError> {
    CriteriaError::require(1, "observation", observations)?;
    let mut log_evidences: Vec<f64> = Vec::new();
    for (model, &maximum) in log_likelihoods.iter().enumerate() {
        if !maximum.is_finite() {
            let message = format!("the maximum log likelihood of model {model} is {maximum}");
            return Err(CriteriaError::Invalid(message));
        }
        let given = |truth| Ok(-coefficient(model, truth)?.free_energy(maximum, observations));
        let smaller = log_evidences.iter().enumerate();
        let weighted = smaller.map(|(truth, evidence)| Ok(given(truth)? + evidence));
        let weighted: Vec<f64> = weighted.collect::<Result<_, CriteriaError>>()?;
        let (weights, own) = (log_sum_exp(&log_evidences), given(model)?);
        log_evidences.push(log_root(weights, own, log_sum_exp(&weighted)));
    }
    Ok(log_evidences.into_iter().map(|log| -log).collect())
}

/// The positive root of x² + (a − b)·x − c, with all four as logarithms.
fn log_root(log_a: f64, log_b: f64, log_c: f64) -> f64 {
    let log_unit = log_a.max(log_b).max(log_c / 2.0);
    let linear = (log_a - log_unit).exp() - (log_b - log_unit).exp();
    let log_constant = log_c - 2.0 * log_unit;
    let radical = linear.hypot(2.0 * (log_constant / 2.0).exp());
    // Of the root's two forms, take the one that does not cancel.
    if linear > 0.0 {
        log_unit + LN_2 + log_constant - (radical + linear).ln()
    } else {
        log_unit - LN_2 + (radical - linear).ln()
    }
}
