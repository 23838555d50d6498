//! The results as Markdown or JSON.

use std::iter::once;

use credible::SimdLevel;
use serde_json::{Map, Value, json};

use super::row::{Entry, Remarks};
use super::{Bench, Row};
use crate::Outcome;

/// A case that ran.
pub(super) struct Measured {
    pub(super) group: &'static str,
    pub(super) name: String,
    pub(super) row: Row,
}

impl Measured {
    fn entries(&self) -> impl Iterator<Item = &Entry> {
        let row = &self.row;
        once(&row.ours).chain(&row.variants).chain(&row.peers)
    }

    /// The ratio against the best peer, and then the case's further ones.
    fn ratios(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let main = self.row.ratio().map(|ratio| ("ratio", ratio));
        main.into_iter().chain(self.row.ratios.iter().copied())
    }

    fn ratio(&self, heading: &str) -> Option<f64> {
        let found = self.ratios().find(|ratio| ratio.0 == heading);
        found.map(|ratio| ratio.1)
    }

    fn json(&self) -> Value {
        let entry = |entry: &Entry| json!({"name": entry.name, "score": entry.score, "details": object(&entry.details)});
        let peer = self.row.best_peer();
        json!({
            "group": self.group,
            "name": self.name,
            "unit": self.row.unit.name(),
            "ours": self.row.ours.score,
            "peer": peer.map(|peer| peer.score),
            "peer_name": peer.map(|peer| &peer.name),
            "ratio": self.row.ratio(),
            "other_ratios": object(&self.row.ratios),
            "entries": self.entries().map(entry).collect::<Vec<_>>(),
        })
    }
}

/// The results of a whole run.
pub(super) struct Report {
    setting: String,
    cases: Vec<Measured>,
    remarks: Remarks,
}

impl Report {
    pub(super) fn new(bench: &Bench) -> Self {
        let setting = format!(
            "Cores: {}. SIMD: {}. Seeds: {}. ESS estimator: {}. A ratio above 1 favours credible.",
            bench.cores(),
            SimdLevel::best(),
            bench.seeds().count(),
            bench.estimator(),
        );
        Self {
            setting,
            cases: Vec::new(),
            remarks: Remarks::default(),
        }
    }

    pub(super) fn add(&mut self, case: Measured) {
        let placed = |remark| format!("{}/{}, {remark}", case.group, case.name);
        let Remarks { skipped, failures } = &case.row.remarks;
        self.remarks.skipped.extend(skipped.iter().map(placed));
        self.remarks.failures.extend(failures.iter().map(placed));
        self.cases.push(case);
    }

    /// Records that `error` stopped a whole case.
    pub(super) fn add_absent(
        &mut self,
        group: &str,
        name: &str,
        error: &(dyn std::error::Error + 'static),
    ) {
        self.remarks.add(&format!("{group}/{name}"), error);
    }

    /// An error if anything failed.
    pub(super) fn outcome(&self) -> Outcome {
        match self.remarks.failures.as_slice() {
            [] => Ok(()),
            failures => Err(failures.join("\n").into()),
        }
    }

    fn groups(&self) -> impl Iterator<Item = &[Measured]> {
        self.cases.chunk_by(|a, b| a.group == b.group)
    }

    pub(super) fn json(&self) -> Value {
        let means = |cases: &[Measured]| (cases[0].group.into(), object(&geometric_means(cases)));
        json!({
            "setting": self.setting,
            "cases": self.cases.iter().map(Measured::json).collect::<Vec<_>>(),
            "geometric_means": self.groups().map(means).collect::<Map<_, _>>(),
            "skipped": self.remarks.skipped,
            "failures": self.remarks.failures,
        })
    }

    pub(super) fn markdown(&self) -> String {
        let mut page = format!("{}\n", self.setting);
        for cases in self.groups() {
            page += &format!("\n### {}\n\n{}", cases[0].group, overview(cases));
            page += &format!("\n{}", all_entries(cases));
        }
        let Remarks { skipped, failures } = &self.remarks;
        for (heading, remarks) in [("Skipped", skipped), ("Failed", failures)] {
            if !remarks.is_empty() {
                page += &format!("\n### {heading}\n\n- {}\n", remarks.join("\n- "));
            }
        }
        page
    }
}

/// A table of each case against its best peer.
fn overview(cases: &[Measured]) -> String {
    let means = geometric_means(cases);
    let mut headings = vec!["case", "unit", "best peer", "credible", "peer"];
    headings.extend(means.iter().map(|mean| mean.0));
    let line = |case: &Measured| {
        let (row, peer) = (&case.row, case.row.best_peer());
        let peer_name = peer.map_or(String::new(), |peer| peer.name.clone());
        let scores = [Some(row.ours.score), peer.map(|peer| peer.score)];
        let ratios = means.iter().map(|mean| case.ratio(mean.0));
        let figures = scores.into_iter().chain(ratios).map(figure);
        let words = [case.name.clone(), row.unit.name().into(), peer_name];
        words.into_iter().chain(figures).collect()
    };
    let mut lines: Vec<Vec<String>> = cases.iter().map(line).collect();
    if cases.len() > 1 && !means.is_empty() {
        let lead = ["geometric mean", "", "", "", ""].map(String::from);
        let figures = means.iter().map(|mean| figure(Some(mean.1)));
        lines.push(lead.into_iter().chain(figures).collect());
    }
    table(&headings, 3, lines)
}

/// A table of every tool and setting.
fn all_entries(cases: &[Measured]) -> String {
    let entries = cases.iter().flat_map(Measured::entries);
    let details = distinct(entries.flat_map(|entry| entry.details.iter().copied()));
    let mut lines = Vec::new();
    for case in cases {
        for (index, entry) in case.entries().enumerate() {
            let name = if index == 0 { &case.name } else { "" };
            let figures = once(Some(entry.score)).chain(details.iter().map(|d| entry.detail(d)));
            let words = [name.into(), entry.name.clone()];
            lines.push(words.into_iter().chain(figures.map(figure)).collect());
        }
    }
    table(
        &[&["case", "tool", "score"], &details[..]].concat(),
        2,
        lines,
    )
}

/// The geometric mean of each kind of ratio, over the cases that have it.
fn geometric_means(cases: &[Measured]) -> Vec<(&'static str, f64)> {
    let mean = |heading| {
        let ratios = cases.iter().filter_map(|case| case.ratio(heading));
        let logs: Vec<f64> = ratios.map(f64::ln).collect();
        (
            heading,
            (logs.iter().sum::<f64>() / logs.len() as f64).exp(),
        )
    };
    let headings = distinct(cases.iter().flat_map(Measured::ratios));
    headings.into_iter().map(mean).collect()
}

/// The headings of `figures`, in the order of their first use.
fn distinct(figures: impl Iterator<Item = (&'static str, f64)>) -> Vec<&'static str> {
    let mut headings = Vec::new();
    for (heading, _) in figures {
        if !headings.contains(&heading) {
            headings.push(heading);
        }
    }
    headings
}

fn object(figures: &[(&str, f64)]) -> Value {
    figures.iter().copied().collect()
}

/// Three significant digits, with commas between thousands.
fn figure(value: Option<f64>) -> String {
    let Some(value) = value else {
        return String::new();
    };
    let scientific = format!("{value:.2e}");
    let rounded: f64 = scientific.parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".into(),
        size @ 1e-4..1e3 => format!("{rounded:.0$}", (2.0 - size.log10().floor()) as usize),
        size @ 1e3..1e12 => {
            let mut digits = format!("{rounded:.0}");
            let length = digits.len();
            for thousands in 1..=size.log10() as usize / 3 {
                digits.insert(length - 3 * thousands, ',');
            }
            digits
        }
        _ => scientific,
    }
}

/// A padded Markdown table whose first `words` columns are flush left, and the others flush right.
fn table(headings: &[&str], words: usize, mut lines: Vec<Vec<String>>) -> String {
    lines.insert(0, headings.iter().map(|&heading| heading.into()).collect());
    let width = |column: usize| {
        let lengths = lines.iter().map(|line| line[column].chars().count());
        lengths.fold(3, usize::max)
    };
    let widths: Vec<usize> = (0..headings.len()).map(width).collect();
    let rule = |(column, &width): (usize, &usize)| {
        "-".repeat(width - 1) + if column < words { "-" } else { ":" }
    };
    lines.insert(1, widths.iter().enumerate().map(rule).collect());
    let cell = |(column, text): (usize, &String)| {
        let width = widths[column];
        if column < words {
            format!("| {text:<width$} ")
        } else {
            format!("| {text:>width$} ")
        }
    };
    let line = |line: &Vec<String>| line.iter().enumerate().map(cell).collect::<String>() + "|\n";
    lines.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::super::row::Unit;
    use super::*;

    fn case(name: &str, ours: f64, peer: Option<f64>) -> Measured {
        let mut row = Row::new(Unit::Rate("ESS/s"), Entry::new("credible", ours));
        row.peers.extend(peer.map(|peer| Entry::new("Stan", peer)));
        let (group, name) = ("nuts", name.into());
        Measured { group, name, row }
    }

    #[test]
    fn figures_keep_three_digits() {
        let shown = [0.001234, 1.0, 99.96, 999.6, -123456.0, 1234567.0, 1e-7];
        let expected = [
            "0.00123",
            "1.00",
            "100",
            "1,000",
            "-123,000",
            "1,230,000",
            "1.00e-7",
        ];
        assert_eq!(shown.map(|value| figure(Some(value))), expected);
    }

    #[test]
    fn a_case_without_a_peer_has_no_ratio_and_stays_out_of_the_mean() {
        let cases = [
            case("a", 2.0, Some(1.0)),
            case("b", 8.0, Some(1.0)),
            case("c", 1.0, None),
        ];
        assert!((geometric_means(&cases)[0].1 - 4.0).abs() < 1e-12);
        assert!(overview(&cases).ends_with("|  4.00 |\n"));
        assert_eq!(cases[1].json()["ratio"], 8.0);
        assert_eq!(cases[1].json()["peer_name"], "Stan");
        assert!(cases[2].json()["ratio"].is_null());
    }
}
