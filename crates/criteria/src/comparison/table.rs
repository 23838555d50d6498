//! Printing a comparison.

use std::fmt;

use credible_draws::text::{paragraph, write_table};

use super::words::{bayes_factor, behind, plus_or_minus, probability};
use super::{Answer, Basis, Candidate, Ranking, Standing};
use crate::Classical;

/// Marks a value whose theory does not apply.
const NOT_VALID: &str = "*";
/// Marks a value whose own diagnostics, or those of its fit, failed.
const UNRELIABLE: &str = "?";

/// The table is printed in parts of at most this many models, so that it fits a terminal.
const MOST_COLUMNS: usize = 4;

/// One line of the table, or nothing if no model has the value.
type Row = Option<Vec<String>>;

impl Ranking {
    /// The table as it is printed, with a column for each model and the names first. A row of one
    /// cell is a heading.
    pub fn cells(&self) -> Vec<Vec<String>> {
        let names = self.candidates.iter().map(|c| c.name.clone());
        let mut table = vec![[String::new()].into_iter().chain(names).collect()];
        let sections = [
            ("Loss per observation", self.loss_rows()),
            ("Prediction", self.prediction_rows()),
            ("−log marginal likelihood", self.marginal_rows()),
            ("Evidence", self.evidence_rows()),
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
        let is_used = |mark| table[1..].iter().flatten().any(|c| c.starts_with(mark));
        let marks = [
            (NOT_VALID, "Not valid, as the model is singular."),
            (UNRELIABLE, "Unreliable."),
        ];
        let reading = "Smaller criteria are better, but for elpd. ± is one standard error: over \
                       data sets for elpd, and of Monte Carlo for the rest.";
        let used = marks.into_iter().filter(|&(mark, _)| is_used(mark));
        used.fold(reading.into(), |legend, (mark, meaning)| {
            format!("{legend} {mark} {meaning}")
        })
    }

    /// The two questions, each with its answer in words.
    pub fn answers(&self) -> [(&'static str, String); 2] {
        let words = |answer: Option<&Answer>| {
            answer.map_or("No model can be ranked.".into(), Answer::to_string)
        };
        [
            ("Which model predicts best?", words(self.prediction())),
            ("Which most likely made the data?", words(self.evidence())),
        ]
    }

    fn row(&self, label: &str, cell: impl Fn(&Candidate) -> Option<String>) -> Row {
        let cells: Vec<Option<String>> = self.candidates.iter().map(cell).collect();
        cells.iter().any(Option::is_some).then(|| {
            let cells = cells.into_iter().map(|c| c.unwrap_or_else(|| "-".into()));
            [format!("  {label}")].into_iter().chain(cells).collect()
        })
    }

    /// A row of values from draws, each given with whether its own diagnostics passed.
    fn sampled_row(&self, label: &str, cell: impl Fn(&Candidate) -> Option<(String, bool)>) -> Row {
        self.row(label, |candidate| {
            let (value, passed) = cell(candidate)?;
            Some(marked(
                value,
                passed && candidate.failure.is_none(),
                UNRELIABLE,
            ))
        })
    }

    fn standing_row(
        &self,
        label: &str,
        answer: &Answer,
        cell: impl Fn(&Standing) -> String,
    ) -> Row {
        self.row(label, |candidate| {
            answer.standing(&candidate.name).map(&cell)
        })
    }

    /// A row of each model's distance from the leader.
    fn gap_row(&self, label: &str, answer: &Answer, gap: impl Fn(&Standing) -> String) -> Row {
        let leader = &answer.standings()[0].name;
        self.standing_row(label, answer, |standing| match standing.name == *leader {
            true => "best".into(),
            false => gap(standing),
        })
    }

    fn classical_row(&self, label: &str, value: impl Fn(&Classical) -> String) -> Row {
        self.row(label, |candidate| {
            let criteria = candidate.classical.as_ref()?;
            Some(marked(value(criteria), criteria.is_valid(), NOT_VALID))
        })
    }

    fn loss_rows(&self) -> Vec<Row> {
        // Enough decimals to show a difference of 0.1 in the sum over observations.
        let decimals = (self.observation_count().unwrap_or(1).ilog10() as usize + 2).max(4);
        let loss = |value: f64| format!("{value:.decimals$}");
        vec![
            self.sampled_row("empirical", |c| {
                Some((loss(c.waic.as_ref()?.empirical_loss().value), true))
            }),
            self.sampled_row("WAIC", |c| Some((loss(c.waic.as_ref()?.loss()), true))),
            self.sampled_row("LOO", |c| {
                let loo = c.loo.as_ref()?;
                Some((loss(loo.loss()), loo.is_reliable()))
            }),
            self.row("cross-validation", |c| {
                Some(loss(c.cross_validation.as_ref()?.loss()))
            }),
            self.classical_row("AIC", |criteria| loss(criteria.aic())),
            self.sampled_row("true generalisation loss", |c| {
                Some((loss(c.generalisation?.loss.value), true))
            }),
            self.sampled_row("KL from the truth", |c| {
                Some((loss(c.generalisation?.divergence.value), true))
            }),
        ]
    }

    fn prediction_rows(&self) -> Vec<Row> {
        let Some(answer) = self.prediction() else {
            return Vec::new();
        };
        let basis = answer.basis();
        vec![
            self.row(&format!("elpd by {basis}"), |candidate| {
                let loss = candidate.predictive_loss(basis)?;
                answer.standing(&candidate.name)?;
                Some(plus_or_minus(loss.elpd(), loss.elpd_standard_error(), 1))
            }),
            self.gap_row("behind the best", answer, |s| behind(basis, s)),
            self.standing_row("stacking weight", answer, |s| format!("{:.2}", s.weight)),
        ]
    }

    fn marginal_rows(&self) -> Vec<Row> {
        vec![
            self.sampled_row("free energy", |c| {
                let energy = c.free_energy.as_ref()?;
                let cell = plus_or_minus(energy.value, energy.standard_error, 2);
                Some((cell, energy.is_reliable()))
            }),
            self.sampled_row("WBIC", |c| {
                let wbic = c.wbic.as_ref()?;
                Some((
                    plus_or_minus(wbic.value(), wbic.mcse(), 2),
                    wbic.is_reliable(),
                ))
            }),
            self.classical_row("BIC", |criteria| format!("{:.2}", criteria.bic())),
            self.row("singular BIC", |c| Some(format!("{:.2}", c.singular_bic?))),
        ]
    }

    fn evidence_rows(&self) -> Vec<Row> {
        let Some(answer) = self.evidence() else {
            return Vec::new();
        };
        let gap = |standing: &Standing| behind(answer.basis(), standing);
        // WBIC can be several units off, which would make a Bayes factor meaningless.
        if answer.basis() == Basis::Wbic {
            return vec![self.gap_row("WBIC behind the best", answer, gap)];
        }
        vec![
            self.gap_row("behind the best", answer, gap),
            self.gap_row("Bayes factor against", answer, bayes_factor),
            self.standing_row("probability", answer, probability),
        ]
    }

    fn complexity_rows(&self) -> Vec<Row> {
        vec![
            self.row("half the parameters, d/2", |c| {
                Some(format!("{:.1}", c.parameters? as f64 / 2.0))
            }),
            self.sampled_row("learning coefficient, λ", |c| {
                let wbic = c.wbic.as_ref()?;
                let lambda = wbic.learning_coefficient();
                Some((
                    plus_or_minus(lambda.value, lambda.mcse, 2),
                    wbic.is_reliable(),
                ))
            }),
            self.sampled_row("singular fluctuation, ν", |c| {
                let nu = c.waic.as_ref()?.singular_fluctuation();
                Some((plus_or_minus(nu.value, nu.mcse, 2), true))
            }),
        ]
    }
}

fn marked(cell: String, is_sound: bool, mark: &str) -> String {
    if is_sound {
        cell
    } else {
        format!("{mark}{cell}")
    }
}

impl fmt::Display for Ranking {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (table, count) = (self.cells(), self.candidates.len());
        let width = count.div_ceil(count.div_ceil(MOST_COLUMNS));
        for first in (1..=count).step_by(width) {
            let part = |row: &Vec<String>| {
                let cells = row.iter().skip(first).take(width);
                row[..1].iter().chain(cells).cloned().collect()
            };
            write_table(formatter, &table.iter().map(part).collect::<Vec<_>>())?;
            writeln!(formatter)?;
        }
        writeln!(formatter, "{}", paragraph("", &self.legend()))?;
        for remark in self.remarks() {
            writeln!(formatter, "{}", paragraph("- ", &remark))?;
        }
        self.answers().iter().try_for_each(|(question, answer)| {
            write!(formatter, "\n{question}\n{}", paragraph("  ", answer))
        })
    }
}
