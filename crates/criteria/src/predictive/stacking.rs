//! Stacking: the mixture of models that predicts best (Yao, Vehtari, Simpson and Gelman 2018).

use nalgebra::{DMatrix, DVector};

use super::PredictiveLoss;
use crate::CriteriaError;

/// The weights w, summing to one, that maximise Σᵢ log Σₖ wₖ p*ₖ(xᵢ) over held-out densities.
///
/// Models that predict alike share their weight, so a small weight need not mean a bad model.
///
/// # Errors
/// If there is no model, the numbers of observations differ, or no model allows an observation.
pub fn stacking_weights(models: &[&PredictiveLoss]) -> Result<Vec<f64>, CriteriaError> {
    CriteriaError::require(1, "model", models.len())?;
    let mut densities = Vec::with_capacity(models.len() * models[0].observation_count());
    for model in models {
        models[0].check_pairs_with(model)?;
    }
    for observation in 0..models[0].observation_count() {
        let logs = models.iter().map(|model| model.pointwise_elpd[observation]);
        let best = logs.clone().fold(f64::NEG_INFINITY, f64::max);
        if !best.is_finite() {
            let message = format!("every model gives observation {observation} no probability");
            return Err(CriteriaError::Invalid(message));
        }
        densities.extend(logs.map(|log| (log - best).exp()));
    }
    Ok(maximise(&densities, models.len()))
}

/// Maximises mean log(p·w) − Σw over w ≥ 0, whose solution sums to one by itself, by primal-dual
/// interior-point steps. They stay well defined when two models predict identically.
fn maximise(densities: &[f64], models: usize) -> Vec<f64> {
    const ITERATIONS: usize = 200;
    const TOLERANCE: f64 = 1e-12;
    const CENTRING: f64 = 0.1;
    const SHARE_TO_BOUNDARY: f64 = 0.9;
    let mut weights = DVector::repeat(models, 1.0 / models as f64);
    let mut slacks = DVector::repeat(models, 1.0);
    for _ in 0..ITERATIONS {
        let (slope, mut curvature) = derivatives(densities, &weights);
        let gap = weights.dot(&slacks);
        if gap < TOLERANCE && (&slope + &slacks).amax() < TOLERANCE.sqrt() {
            break;
        }
        let barrier = weights.map(|weight| CENTRING * gap / models as f64 / weight);
        let stiffness = slacks.component_div(&weights);
        curvature.set_diagonal(&(curvature.diagonal() + &stiffness));
        // Only rounding, at the very end, can cost the matrix its positive definiteness.
        let Some(factor) = curvature.cholesky() else {
            break;
        };
        let step = factor.solve(&(slope + &barrier));
        let slack_step = barrier - &slacks - stiffness.component_mul(&step);
        let falls = [(&step, &weights), (&slack_step, &slacks)];
        let falls = falls.map(|(change, now)| -change.component_div(now).min());
        let length = SHARE_TO_BOUNDARY / falls.into_iter().fold(SHARE_TO_BOUNDARY, f64::max);
        weights += step * length;
        slacks += slack_step * length;
    }
    weights.iter().map(|w| w / weights.sum()).collect()
}

/// The gradient of the objective, and the lower triangle of minus its Hessian.
fn derivatives(densities: &[f64], weights: &DVector<f64>) -> (DVector<f64>, DMatrix<f64>) {
    let models = weights.len();
    let (mut slope, mut curvature) = (DVector::zeros(models), DMatrix::zeros(models, models));
    for row in densities.chunks(models) {
        let mixed: f64 = row.iter().zip(weights).map(|(p, w)| p * w).sum();
        let scale = mixed.recip();
        for (i, density) in row.iter().enumerate() {
            slope[i] += density * scale;
            for j in 0..=i {
                curvature[(i, j)] += (density * scale) * (row[j] * scale);
            }
        }
    }
    let count = (densities.len() / models) as f64;
    (slope.map(|sum: f64| sum / count - 1.0), curvature / count)
}
