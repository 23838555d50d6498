//! The demos. Each is a short program that uses only the facade.

mod mixture;
mod output;

use crate::Outcome;

#[derive(clap::Subcommand)]
pub(crate) enum Demo {
    /// Fit and compare mixtures of 1 to K components on your own data
    Mixture(mixture::Options),
}

pub(crate) fn run(demo: Option<Demo>) -> Outcome {
    match demo {
        None => mixture::run(&clap::Parser::parse_from(["mixture"])),
        Some(Demo::Mixture(options)) => mixture::run(&options),
    }
}
