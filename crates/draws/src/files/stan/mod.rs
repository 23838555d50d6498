//! Stan CSV, as the CmdStan User's Guide lays it out: a file for each chain, with settings in
//! comments, the sampler's columns ending in `__`, and elements named `theta.1` or `m.2.3`.

mod columns;
mod read;
mod settings;
mod write;

use crate::Statistic;

/// Stan's own seven in Stan's order, and then two that Stan does not record.
const STATISTICS: [(Statistic, &str); 9] = [
    (Statistic::LogDensity, "lp__"),
    (Statistic::Acceptance, "accept_stat__"),
    (Statistic::StepSize, "stepsize__"),
    (Statistic::TreeDepth, "treedepth__"),
    (Statistic::Gradients, "n_leapfrog__"),
    (Statistic::Divergent, "divergent__"),
    (Statistic::Energy, "energy__"),
    (Statistic::HitMaximumDepth, "reached_max_treedepth__"),
    (Statistic::LogLikelihood, "total_log_lik__"),
];

/// The setting that holds what Stan's names cannot: labels, findings and the names as given.
const DESCRIPTION: &str = "credible_run";
