//! Poisson and binomial probabilities whose terms do not cancel, at counts that need not be whole.
//!
//! Loader (2000), Fast and accurate computation of binomial probabilities.

use credible_math::{HALF_LN_TWO_PI, Real};

use super::elementary::{STIRLING_FROM, log_factorial, stirling_error};

/// count · ln(count / mean) + mean − count.
fn deviance(count: f64, mean: f64, log_mean: f64) -> f64 {
    let contrast = (count - mean) / (count + mean);
    if contrast.abs() < 0.1 {
        let odd_powers = (1..=8).rev().fold(0.0, |sum, order| {
            (sum + f64::from(2 * order + 1).recip()) * contrast.square()
        });
        return contrast * (count - mean + 2.0 * count * odd_powers);
    }
    let ratio = count / mean;
    let log_ratio = if ratio.is_normal() {
        ratio.ln()
    } else {
        count.ln() - log_mean
    };
    count * log_ratio + mean - count
}

/// ln(meanᶜᵒᵘⁿᵗ e⁻ᵐᵉᵃⁿ / count!). The mean comes with its logarithm, since it may have underflowed.
pub(crate) fn log_poisson_term(count: f64, mean: f64, log_mean: f64) -> f64 {
    if mean == f64::INFINITY {
        f64::NEG_INFINITY
    } else if count < STIRLING_FROM {
        count.times_or_zero(log_mean) - mean - log_factorial(count)
    } else {
        -deviance(count, mean, log_mean) - stirling_error(count) - 0.5 * count.ln() - HALF_LN_TWO_PI
    }
}

/// The log probability of so many successes and failures, given the log probability of one of
/// each. It is that of two Poisson counts, given their sum.
pub(crate) fn log_binomial_term(counts: [f64; 2], log_chances: [f64; 2]) -> f64 {
    let trials = counts[0] + counts[1];
    if counts.contains(&0.0) {
        return counts[0].times_or_zero(log_chances[0]) + counts[1].times_or_zero(log_chances[1]);
    }
    let log_trials = trials.ln();
    let term = |count, log_chance: f64| {
        log_poisson_term(count, trials * log_chance.exp(), log_trials + log_chance)
    };
    term(counts[0], log_chances[0]) + term(counts[1], log_chances[1]) - term(trials, 0.0)
}

/// ln(xᵃ (1 − x)ᵇ / B(a, b)), the log density of the logit of a beta variable.
pub(crate) fn log_beta_kernel(a: f64, b: f64, logit: f64) -> f64 {
    let log_chances = [-(-logit).softplus(), -logit.softplus()];
    log_binomial_term([a, b], log_chances) + a.min(b).ln() - (a.min(b) / a.max(b)).ln_1p()
}
