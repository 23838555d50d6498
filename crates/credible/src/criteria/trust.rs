//! Whether a run is good enough for criteria.
//!
//! A singular model's parameters can wander along ridges, or settle in mirror images, that all
//! give the data the same distribution. Criteria see the draws only through the log likelihoods,
//! so for such a model it is those that have to mix.

use credible_core::{PointwiseLikelihood, Target};
use credible_draws::diagnostics::{Undefined, ess_bulk, r_hat};
use credible_draws::{Cause, Finding, Verdict};

use crate::Fit;

/// The log likelihoods of up to this many observations, evenly spaced, are examined.
const EXAMINED: usize = 32;

const OF_MIXING: [Cause; 4] = [
    Cause::SeparateModes,
    Cause::Drift,
    Cause::NotMixed,
    Cause::LowEffectiveSize,
];

/// The first reason not to compute criteria from draws of the posterior. A mixture's parameters
/// are reported with their labels sorted, and so they must mix.
pub(super) fn posterior_failure(fit: &Fit) -> Option<Finding> {
    let (first, model) = (first_failure(fit, false)?, fit.model());
    let is_unidentified = model.is_singular() && model.log_relabellings() == 0.0;
    if is_unidentified && likelihoods_have_mixed(fit) {
        return first_failure(fit, true);
    }
    Some(first)
}

/// The first reason not to compute WBIC, which checks the total log likelihood for itself.
pub(super) fn tempered_failure(fit: &Fit) -> Option<Finding> {
    first_failure(fit, fit.model().is_singular())
}

fn first_failure(fit: &Fit, excuse_mixing: bool) -> Option<Finding> {
    let counts = |finding: &&Finding| !(excuse_mixing && OF_MIXING.contains(&finding.cause));
    fit.verdict().failures().find(counts).cloned()
}

fn likelihoods_have_mixed(fit: &Fit) -> bool {
    let (table, lengths) = (fit.pointwise(), fit.chain_lengths());
    let (count, mut values) = (table.column_count(), vec![0.0; fit.len()]);
    (0..count)
        .step_by(count.div_ceil(EXAMINED).max(1))
        .all(|column| {
            table.fill(column..column + 1, &mut values);
            let mut rest = &values[..];
            let chains: Vec<&[f64]> = lengths
                .iter()
                .filter_map(|&n| rest.split_off(..n))
                .collect();
            match (r_hat(&chains), ess_bulk(&chains)) {
                (Ok(r_hat), Ok(size)) => {
                    r_hat <= Verdict::R_HAT_FAILURE && size >= Verdict::ESS_FAILURE
                }
                (r_hat, _) => r_hat == Err(Undefined::Constant),
            }
        })
}
