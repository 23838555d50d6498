//! The part of a report that describes one run.

use std::ops::Range;

use credible_draws::{Dependence, Draws, Marginal, Summary, Variable};

use super::{Report, Tone};
use crate::Plot;
use crate::plot::Value;

/// How many values get a row of the table, and how many get charts. These bound a page's size.
const MOST_ROWS: usize = 10_000;
const MOST_CHARTED: usize = 12;

/// How many vectors get a forest plot, and how long they may be.
const MOST_FORESTS: usize = 6;
const LONGEST_FOREST: usize = 100;

impl Report {
    /// Adds a run: its verdict, its table of estimates, the intervals of its vectors, and the
    /// densities, traces and ranks of up to 12 values, among them those that mix worst. If it has
    /// divergences, a pairs plot shows where. `name` tells several runs apart, and may be empty.
    pub fn draws(self, name: &str, draws: &Draws) -> Self {
        let summary = draws.summary();
        let (mut report, charted) = (
            self.estimates_of(name, &summary),
            worth_a_chart(draws, &summary),
        );
        if draws.is_empty() || charted.is_empty() {
            return report;
        }
        let vectors = shown(draws).filter(|(_, range)| (3..=LONGEST_FOREST).contains(&range.len()));
        let forests = vectors.filter_map(|(vector, _)| Plot::forest(draws, &[&vector.name]).ok());
        report = forests.take(MOST_FORESTS).fold(report, Self::plot);

        let count = summary.shown().count();
        report = report.section(named(name, "Posterior and chains"));
        if count > MOST_CHARTED {
            let shown = charted.len();
            report = report.text(format!(
                "These are {shown} of the {count} values, among them those that mix worst."
            ));
        }
        if draws.dependence() != Dependence::Markov {
            return report.plot(Plot::grid("", charted.iter().map(Value::density).collect()));
        }
        let rows = charted
            .iter()
            .flat_map(|value| [value.density(), value.trace(), value.ranks()]);
        report = report
            .text("Chains that agree have traces that overlap and flat histograms of ranks.")
            .plot(Plot::grid("", rows.collect()));
        if draws.divergences() > 0 && charted.len() > 1 {
            report = report
                .section(named(name, "Where the divergences are"))
                .plot(Plot::pairs_of(&charted[..charted.len().min(4)]));
        }
        report
    }

    /// Adds a run's verdict and table of estimates, with no plots.
    pub fn estimates(self, name: &str, draws: &Draws) -> Self {
        self.estimates_of(name, &draws.summary())
    }

    fn estimates_of(self, name: &str, summary: &Summary) -> Self {
        let heading = summary.heading();
        let verdict = summary.verdict();
        let tone = match (verdict.passed(), verdict.is_clean()) {
            (false, _) => Tone::Bad,
            (true, false) => Tone::Caution,
            (true, true) => Tone::Good,
        };
        let header = Marginal::COLUMNS.map(String::from).to_vec();
        let rows = summary.shown().take(MOST_ROWS).map(Marginal::cells);
        let omission = match summary.shown().count() {
            ..=MOST_ROWS => String::new(),
            count => format!(" The table has the first {MOST_ROWS} of {count} values."),
        };
        self.verdict(tone, &named(name, &verdict.headline()), verdict.findings())
            .section(named(name, "Estimates"))
            .text(format!("{heading}.{omission}"))
            .table([header].into_iter().chain(rows))
    }
}

fn named(name: &str, text: &str) -> String {
    match name {
        "" => text.into(),
        _ => format!("{name}: {text}"),
    }
}

/// The three values that mix worst, then the first of every variable, the second and so on.
fn worth_a_chart<'a>(draws: &'a Draws, summary: &Summary) -> Vec<Value<'a>> {
    let rows = summary.rows();
    let ranges = || shown(draws).map(|(_, range)| range);
    let varies = |&element: &usize| rows[element].sd != 0.0;
    let size = |element: usize| {
        let sizes = [rows[element].ess_bulk, rows[element].ess_tail];
        sizes.into_iter().flatten().reduce(f64::min).unwrap_or(0.0)
    };
    let mut chosen: Vec<usize> = ranges().flatten().filter(varies).collect();
    chosen.sort_by(|&a, &b| size(a).total_cmp(&size(b)));
    chosen.truncate(3);

    let in_turn =
        (0..MOST_CHARTED).flat_map(|nth| ranges().filter_map(move |mut range| range.nth(nth)));
    let others = in_turn.filter(|element| varies(element) && !chosen.contains(element));
    let others: Vec<usize> = others.take(MOST_CHARTED - chosen.len()).collect();
    chosen.extend(others);
    chosen.sort_unstable();
    chosen
        .into_iter()
        .map(|element| Value::at(draws, element))
        .collect()
}

fn shown(draws: &Draws) -> impl Iterator<Item = (&Variable, Range<usize>)> {
    draws
        .layout()
        .variables()
        .filter(|(variable, _)| !variable.is_working())
}
