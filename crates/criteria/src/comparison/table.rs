//! Printing a comparison.

use std::f64::consts::LN_10;
use std::fmt;

use credible_draws::text::{paragraph, write_table};

use super::{Answer, Candidate, Ranking, Standing};
use crate::Classical;

/// Marks a value whose theory does not apply.
const NOT_VALID: &str = "*";
/// Marks a value whose own diagnostics failed.
const UNRELIABLE: &str = "?";

impl Ranking {
    /// The table as it is printed, with a column for each model and the names first. A row of one
    /// cell is a heading.
    pub fn cells(&self) -> Vec<Vec<String>> {
        let names = self.candidates.iter().map(|c| c.name.clone());
        let mut table = vec![[String::new()].into_iter().chain(names).collect()];
        let sections = [
            ("Loss per observation", self.prediction_rows()),
            ("−log marginal likelihood", self.evidence_rows()),
            ("Complexity", self.complexity_rows()),
        ];
        for (heading, rows) in sections {
            if rows.iter().any(Option::is_some) {
                table.push(vec![heading.into()]);
                table.extend(rows.into_iter().flatten());
            }
        }
        table
    }

    /// How to read the table, and what its marks mean.
    pub fn legend(&self) -> String {
        let table = self.cells();
        let is_used = |mark| {
            table[1..]
                .iter()
                .flatten()
                .any(|cell| cell.starts_with(mark))
        };
        let marks = [
            (NOT_VALID, "Not valid for a singular model."),
            (UNRELIABLE, "Unreliable."),
        ];
        let used = marks.into_iter().filter(|&(mark, _)| is_used(mark));
        used.fold(
            "Smaller criteria are better.".into(),
            |legend, (mark, meaning)| format!("{legend} {mark} {meaning}"),
        )
    }

    /// Everything that the reader should know about each model's numbers.
    pub fn remarks(&self) -> Vec<String> {
        let named = self.candidates.iter().flat_map(|candidate| {
            let remarks = candidate.remarks().into_iter();
            remarks.map(|remark| format!("`{}`: {remark}", candidate.name))
        });
        named.collect()
    }

    /// The two questions, each with its answer in words.
    pub fn answers(&self) -> [(&'static str, String); 2] {
        let words = |answer: Option<&Answer>| {
            answer.map_or("No model can be ranked.".into(), Answer::to_string)
        };
        [
            ("Which predicts best?", words(self.prediction())),
            ("Which most likely made the data?", words(self.evidence())),
        ]
    }

    /// One line of the table, or nothing if no model has the value.
    fn row(&self, label: &str, cell: impl Fn(&Candidate) -> Option<String>) -> Option<Vec<String>> {
        let cells: Vec<Option<String>> = self.candidates.iter().map(cell).collect();
        cells.iter().any(Option::is_some).then(|| {
            let cells = cells.into_iter().map(|c| c.unwrap_or_else(|| "-".into()));
            [format!("  {label}")].into_iter().chain(cells).collect()
        })
    }

    fn standing_row(
        &self,
        label: &str,
        answer: Option<&Answer>,
        cell: impl Fn(&Standing) -> String,
    ) -> Option<Vec<String>> {
        self.row(label, |candidate| {
            let mut standings = answer?.standings().iter();
            standings.find(|s| s.name == candidate.name).map(&cell)
        })
    }

    fn classical_row(
        &self,
        label: &str,
        value: impl Fn(&Classical) -> String,
    ) -> Option<Vec<String>> {
        self.row(label, |candidate| {
            let criteria = candidate.classical.as_ref()?;
            Some(marked(value(criteria), criteria.is_valid(), NOT_VALID))
        })
    }

    fn prediction_rows(&self) -> Vec<Option<Vec<String>>> {
        let answer = self.prediction();
        let counts = self
            .candidates
            .iter()
            .flat_map(Candidate::observation_counts);
        // Enough decimals to show a difference of 0.1 in the sum over observations.
        let decimals = (counts.max().unwrap_or(1).ilog10() as usize + 2).max(4);
        let loss = |value: f64| format!("{value:.decimals$}");
        vec![
            self.row("empirical loss", |c| {
                Some(loss(c.waic.as_ref()?.empirical_loss().value))
            }),
            self.row("WAIC", |c| Some(loss(c.waic.as_ref()?.loss()))),
            self.row("LOO", |c| {
                let loo = c.loo.as_ref()?;
                Some(marked(loss(loo.loss()), loo.is_reliable(), UNRELIABLE))
            }),
            self.classical_row("AIC", |criteria| loss(criteria.aic())),
            self.standing_row("elpd behind the best", answer, behind),
            self.standing_row("stacking weight", answer, |s| format!("{:.2}", s.weight)),
        ]
    }

    fn evidence_rows(&self) -> Vec<Option<Vec<String>>> {
        let answer = self.evidence();
        vec![
            self.row("free energy", |c| {
                let energy = c.free_energy.as_ref()?;
                let cell = plus_or_minus(energy.value, energy.standard_error);
                Some(marked(cell, energy.is_reliable(), UNRELIABLE))
            }),
            self.row("WBIC", |c| {
                let wbic = c.wbic.as_ref()?;
                let cell = plus_or_minus(wbic.value(), wbic.mcse());
                Some(marked(cell, wbic.is_reliable(), UNRELIABLE))
            }),
            self.classical_row("BIC", |criteria| format!("{:.2}", criteria.bic())),
            self.standing_row("behind the best", answer, behind),
            self.standing_row("Bayes factor against", answer, bayes_factor),
            self.standing_row("probability", answer, |s| format!("{:.3}", s.weight)),
        ]
    }

    fn complexity_rows(&self) -> Vec<Option<Vec<String>>> {
        vec![
            self.row("half the parameters", |c| {
                Some(format!("{:.1}", c.parameters? as f64 / 2.0))
            }),
            self.row("learning coefficient", |c| {
                let wbic = c.wbic.as_ref()?;
                let lambda = wbic.learning_coefficient();
                let cell = plus_or_minus(lambda.value, lambda.mcse);
                Some(marked(cell, wbic.is_reliable(), UNRELIABLE))
            }),
            self.row("singular fluctuation", |c| {
                let nu = c.waic.as_ref()?.singular_fluctuation();
                Some(plus_or_minus(nu.value, nu.mcse))
            }),
        ]
    }
}

impl Candidate {
    fn remarks(&self) -> Vec<String> {
        let failure = self.failure.iter();
        let failure = failure.map(|why| format!("Not ranked, as its fit failed. {why}"));
        let loo = self.loo.iter().flat_map(|loo| loo.remarks());
        let waic = self.waic.iter().filter(|_| self.loo.is_none());
        let waic = waic.filter(|waic| !waic.influential_observations().is_empty());
        let waic = waic.map(|_| "Some observations sway it too much for WAIC: use LOO.".into());
        let doubts = self.free_energy.iter().flat_map(|energy| &energy.doubts);
        let doubts = doubts.map(|doubt| format!("Free energy: {doubt}."));
        let wbic = self.wbic.iter().filter(|wbic| !wbic.is_reliable());
        let wbic = wbic.flat_map(|wbic| wbic.findings());
        let wbic = wbic.map(|finding| format!("WBIC: {finding}"));
        let remarks = failure.chain(loo).chain(waic).chain(doubts).chain(wbic);
        remarks.chain(self.notes.iter().cloned()).collect()
    }
}

fn marked(cell: String, is_sound: bool, mark: &str) -> String {
    if is_sound {
        cell
    } else {
        format!("{mark}{cell}")
    }
}

fn plus_or_minus(value: f64, error: f64) -> String {
    format!("{value:.2} ± {:.2}", error.max(0.01))
}

fn behind(standing: &Standing) -> String {
    if standing.behind == 0.0 {
        return "best".into();
    }
    plus_or_minus(standing.behind, standing.standard_error)
}

/// Written from its logarithm, since the factor itself may overflow.
fn bayes_factor(standing: &Standing) -> String {
    match standing.behind / LN_10 {
        ..1.0 => format!("{:.1}", standing.bayes_factor()),
        1.0..6.0 => format!("{:.0}", standing.bayes_factor()),
        digits => format!("1e{digits:.0}"),
    }
}

impl fmt::Display for Ranking {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(formatter, &self.cells())?;
        writeln!(formatter, "{}", self.legend())?;
        for remark in self.remarks() {
            writeln!(formatter, "{}", paragraph("- ", &remark))?;
        }
        self.answers().iter().try_for_each(|(question, answer)| {
            write!(
                formatter,
                "\n{}",
                paragraph(&format!("{question} "), answer)
            )
        })
    }
}
