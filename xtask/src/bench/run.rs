//! One tool's runs on one posterior, and their score.

use crate::Outcome;
use crate::bench::Bench;
use crate::bench::assess::{Assessment, Sample};
use crate::bench::row::Entry;
use crate::bench::timing::median;

/// The heading of the smallest tail effective sample size per second.
pub(super) const TAIL: &str = "tail ESS/s";

/// What one seed gave.
pub(super) struct Run {
    pub(super) values: Sample,
    pub(super) seconds: f64,
    pub(super) divergences: usize,
}

struct Assessed {
    assessment: Assessment,
    draws: usize,
    seconds: f64,
    divergences: usize,
}

/// A run for each seed.
pub(super) struct Runs(Vec<Assessed>);

impl Runs {
    pub(super) fn measure(bench: &Bench, run: impl FnMut(u64) -> Outcome<Run>) -> Outcome<Self> {
        let runs: Vec<Run> = bench.seeds().map(run).collect::<Outcome<_>>()?;
        let assess = |run: Run| {
            Ok(Assessed {
                assessment: bench.assess(&run.values)?,
                draws: run.values.draws(),
                seconds: run.seconds,
                divergences: run.divergences,
            })
        };
        Ok(Self(runs.into_iter().map(assess).collect::<Outcome<_>>()?))
    }

    /// The medians over the seeds.
    pub(super) fn entry(&self, name: &str) -> Entry {
        let of = |figure: fn(&Assessed) -> f64| median(self.0.iter().map(figure));
        Entry::new(name, of(|run| run.assessment.ess_bulk() / run.seconds))
            .with(TAIL, of(|run| run.assessment.ess_tail() / run.seconds))
            .with("bulk ESS", of(|run| run.assessment.ess_bulk()))
            .with("draws", of(|run| run.draws as f64))
            .with("seconds", of(|run| run.seconds))
            .with("divergences", of(|run| run.divergences as f64))
    }

    /// An error unless the run of median quality agrees with ours. A seed at which a chain stuck
    /// lowers a tool's score, and says nothing of whether the two models are the same.
    pub(super) fn check_against(&self, ours: &Self) -> Outcome {
        self.typical().check_against(ours.typical())
    }

    fn typical(&self) -> &Assessment {
        let mut assessments: Vec<_> = self.0.iter().map(|run| &run.assessment).collect();
        assessments.sort_by(|a, b| a.ess_bulk().total_cmp(&b.ess_bulk()));
        assessments[assessments.len() / 2]
    }
}
