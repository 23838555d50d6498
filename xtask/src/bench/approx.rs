//! Laplace, ADVI and Pathfinder beside CmdStan's: the time to 4,000 draws, and their accuracy.
//!
//! Each side evaluates the posterior at all of its draws. Accuracy is measured against a long run
//! of NUTS, whose own Monte Carlo error is part of both sides' figures.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use credible::draws::Summary;
use credible::prelude::*;

use super::peers::StanProgram;
use super::row::{Entry, Row, Unit};
use super::synthetic::Logistic;
use super::timing::{median, on_one_thread, timed};
use super::{Bench, Case};
use crate::Outcome;
use crate::posteriordb::{Data, Database, Posterior};

/// As many as our approximations draw by default.
const DRAWS: usize = 4000;
const REFERENCE_CHAINS: usize = 8;
const MEAN_ERROR: &str = "error of means, in sd";
const SD_ERROR: &str = "relative error of sds";

#[derive(Clone, Copy)]
enum Method {
    Laplace,
    FullRank,
    MeanField,
    Pathfinder,
}

impl Method {
    const ALL: [(&str, Self); 4] = [
        ("laplace", Self::Laplace),
        ("advi", Self::FullRank),
        ("mean_field", Self::MeanField),
        ("pathfinder", Self::Pathfinder),
    ];

    fn ours(self, model: &Model, seed: u64) -> Outcome<(Draws, f64)> {
        let (fit, seconds) = timed(|| match self {
            Self::Laplace => model.approximate(Laplace::default().seed(seed)),
            Self::FullRank => model.approximate(Advi::full_rank().seed(seed)),
            Self::MeanField => model.approximate(Advi::mean_field().seed(seed)),
            Self::Pathfinder => model.approximate(Pathfinder::default().seed(seed)),
        });
        Ok((fit?.into_fit().into_draws(), seconds))
    }

    /// CmdStan's commands, each with the file that it writes. The last one writes the draws.
    fn stan_commands(self, mode: &Path, draws: &Path) -> Vec<(String, PathBuf)> {
        let advi = |family| format!("variational algorithm={family} output_samples={DRAWS}");
        let command = match self {
            Self::Laplace => format!("laplace mode={} draws={DRAWS}", mode.display()),
            Self::FullRank => advi("fullrank"),
            Self::MeanField => advi("meanfield"),
            // Its four paths draw a thousand each.
            Self::Pathfinder => format!("pathfinder num_psis_draws={DRAWS}"),
        };
        let climb =
            matches!(self, Self::Laplace).then(|| ("optimize jacobian=1".into(), mode.into()));
        climb.into_iter().chain([(command, draws.into())]).collect()
    }
}

/// A posterior, with all that its cases share.
struct Problem {
    model: Model,
    /// Its Stan program in `xtask/peers`, and the data for that.
    program: &'static str,
    data: Data,
    reference: Summary,
    /// The file of data, and the seconds that CmdStan takes to start and read it.
    staged: OnceCell<(PathBuf, f64)>,
}

impl Problem {
    fn wells(bench: &Bench) -> Outcome<Self> {
        let posterior = Posterior::of_data("wells_data")?;
        let data = posterior.data(&Database::open(bench.posteriordb()?)?)?;
        Self::new(posterior.model(&data)?, "nuts/wells.stan", data, 20_000)
    }

    fn logistic(_: &Bench) -> Outcome<Self> {
        let simulated = Logistic::simulate(100_000, 25);
        let model = Logistic::model(&simulated.predictors, &simulated.outcomes)?;
        Self::new(model, "nuts/logistic.stan", simulated.data(), 2000)
    }

    fn new(model: Model, program: &'static str, data: Data, draws: usize) -> Outcome<Self> {
        let long_run = model.sample(Nuts::default().chains(REFERENCE_CHAINS).draws(draws))?;
        if !long_run.verdict().passed() {
            return Err(format!("the reference run failed: {}", long_run.verdict()).into());
        }
        Ok(Self {
            reference: long_run.summary(),
            model,
            program,
            data,
            staged: OnceCell::new(),
        })
    }

    fn measure(&self, bench: &Bench, method: Method) -> Outcome<Row> {
        let model = &self.model;
        let ours = self.entry(bench, "credible", |seed| method.ours(model, seed))?;
        let alone = self.entry(bench, "credible, 1 thread", |seed| {
            on_one_thread(|| method.ours(model, seed))
        })?;
        let mut row = Row::new(Unit::Cost("seconds"), ours);
        row.peer(bench, "CmdStan", |peers| {
            let program = peers.stan(self.program)?;
            let entry = self.entry(bench, "CmdStan", |seed| {
                self.stan(bench, &program, method, seed)
            })?;
            Ok(entry.built_in(program.compile_seconds))
        });
        // CmdStan runs these methods on one thread.
        if let Some(stan) = row.peers.first() {
            row.ratios.push(("on 1 thread", stan.score / alone.score));
            for (heading, error) in [("accuracy of means", MEAN_ERROR), ("of sds", SD_ERROR)] {
                let errors = stan.detail(error).zip(row.ours.detail(error));
                row.ratios
                    .extend(errors.map(|(theirs, ours)| (heading, theirs / ours)));
            }
        }
        row.variants.push(alone);
        Ok(row)
    }

    /// CmdStan's draws and its time, without that of starting and reading the data.
    fn stan(
        &self,
        bench: &Bench,
        program: &StanProgram,
        method: Method,
        seed: u64,
    ) -> Outcome<(Draws, f64)> {
        let (data, startup) = once(&self.staged, || {
            let name = format!("{}.json", self.program.replace('/', "-"));
            let data = bench.write_json(&name, &self.data.0)?;
            let startup = program.startup_seconds(bench, &data)?;
            Ok((data, startup))
        })?;
        let (mode, draws) = (
            bench.scratch("mode.csv"),
            bench.scratch("approximation.csv"),
        );
        let mut seconds = 0.0;
        for (command, output) in method.stan_commands(&mode, &draws) {
            seconds += program.run(&command, data, seed, &output)? - startup;
        }
        Ok((Draws::read_stan_csv([draws])?, seconds))
    }

    /// The medians over the seeds of the time and the errors.
    fn entry(
        &self,
        bench: &Bench,
        name: &str,
        run: impl Fn(u64) -> Outcome<(Draws, f64)>,
    ) -> Outcome<Entry> {
        let mut figures = Vec::new();
        for seed in bench.seeds() {
            let (draws, seconds) = run(seed)?;
            let [of_means, of_sds] = self.errors(&draws)?;
            figures.push([seconds, of_means, of_sds]);
        }
        let [seconds, of_means, of_sds] =
            [0, 1, 2].map(|k| median(figures.iter().map(|run| run[k])));
        Ok(Entry::new(name, seconds)
            .with(MEAN_ERROR, of_means)
            .with(SD_ERROR, of_sds))
    }

    /// The root mean square errors of the means and of the standard deviations.
    fn errors(&self, draws: &Draws) -> Outcome<[f64; 2]> {
        let rows = self.reference.rows();
        let mut squares = [0.0; 2];
        for row in rows {
            squares[0] += ((draws.mean(&row.name)? - row.mean) / row.sd).powi(2);
            squares[1] += (draws.sd(&row.name)? / row.sd - 1.0).powi(2);
        }
        Ok(squares.map(|sum| (sum / rows.len() as f64).sqrt()))
    }
}

/// What `cell` holds, which `make` provides the first time.
fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Outcome<T>) -> Outcome<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

pub(super) fn cases() -> Vec<Case> {
    let cases_of = |name: &str, prepare: fn(&Bench) -> Outcome<Problem>| {
        let shared = Rc::new(OnceCell::new());
        Method::ALL.map(|(method_name, method)| {
            let shared = Rc::clone(&shared);
            Case::new(format!("{method_name}_{name}"), move |bench| {
                once(&shared, || prepare(bench))?.measure(bench, method)
            })
        })
    };
    let problems = [
        cases_of("wells", Problem::wells),
        cases_of("logistic", Problem::logistic),
    ];
    problems.into_iter().flatten().collect()
}
