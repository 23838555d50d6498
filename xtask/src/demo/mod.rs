//! The demos. Each is a short program that uses only the facade.

mod conjugate;
mod convergence;
mod hierarchical;
mod laplace;
mod learning_curve;
mod mixture;
pub(crate) mod output;
mod regression;
mod singular;
mod topics;

use crate::Outcome;

#[derive(clap::Subcommand)]
pub(crate) enum Demo {
    /// Pool the estimates of eight schools, by Gibbs sampling and by NUTS
    Hierarchical(hierarchical::Options),
    /// Follow Laplace's approximation step by step, then set it beside ADVI, Pathfinder and NUTS
    Laplace(laplace::Options),
    /// Update a Poisson rate exactly, one day at a time
    Conjugate(conjugate::Options),
    /// Show what step size, burn-in and thinning do to Metropolis
    Convergence(convergence::Options),
    /// Fit and compare mixtures of 1 to K components on your own data
    Mixture(mixture::Options),
    /// Find the topics of simulated documents, or of your own text
    Topics(topics::Options),
    /// Fit and compare regressions, written as formulas, on your own data
    Regression(regression::Options),
    /// Choose the rank of a regression by WBIC, and estimate its learning coefficient
    Singular(singular::Options),
    /// Show WAIC and LOO tracking the generalisation loss, which falls as λ/n
    LearningCurve(learning_curve::Options),
}

pub(crate) fn run(demo: Option<Demo>) -> Outcome {
    match demo {
        None => mixture::run(&clap::Parser::parse_from(["mixture"])),
        Some(Demo::Hierarchical(options)) => hierarchical::run(&options),
        Some(Demo::Laplace(options)) => laplace::run(&options),
        Some(Demo::Conjugate(options)) => conjugate::run(&options),
        Some(Demo::Convergence(options)) => convergence::run(&options),
        Some(Demo::Mixture(options)) => mixture::run(&options),
        Some(Demo::Topics(options)) => topics::run(&options),
        Some(Demo::Regression(options)) => regression::run(&options),
        Some(Demo::Singular(options)) => singular::run(&options),
        Some(Demo::LearningCurve(options)) => learning_curve::run(&options),
    }
}
