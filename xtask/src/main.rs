//! Demos, benchmarks and long checks: `cargo xtask --help`.

mod bench;
mod calibrate;
mod demo;
mod posteriordb;

use std::process::ExitCode;

use clap::Parser;

/// What every command returns. An error is printed as it is, so it must name its cause.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Demos, benchmarks and long checks of credible.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Time credible, alone or beside the best other tools
    Bench(bench::Options),
    /// Test every sampler by simulation-based calibration
    Calibrate(calibrate::Options),
    /// Run a demo; with no name, compare Poisson mixtures on the London Times death notices
    Demo {
        #[command(subcommand)]
        demo: Option<demo::Demo>,
    },
    /// Fit posteriordb's posteriors at default settings, and compare with its reference draws
    Posteriordb(posteriordb::Options),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Bench(options) => bench::run(&options),
        Command::Calibrate(options) => calibrate::run(&options),
        Command::Demo { demo } => demo::run(demo),
        Command::Posteriordb(options) => posteriordb::run(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
