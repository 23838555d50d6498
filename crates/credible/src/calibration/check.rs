//! The result of a calibration, in plain words and as a plot.

use std::fmt;

use credible_draws::Finding;
use credible_draws::text::{listing, paragraph, write_table};
#[cfg(feature = "plots")]
use credible_report::{Plot, Report, Tone};

use super::Ranks;
use super::ranking::Ranking;
use super::uniformity::detectable_bias;

/// The most quantities in a table or a plot.
const MOST_SHOWN: usize = 24;

/// Fits to simulated data fail their diagnostics now and then. More than this share is remarked on.
const USUAL_UNTRUSTED: f64 = 0.05;

/// Ranks among fewer draws than this, on average, are too coarse to show much.
const FEW_KEPT: f64 = 20.0;

/// The ranks of the true values, and whether they are uniform. Printing it gives the verdict and a
/// table of the least uniform quantities.
#[derive(Clone, Debug, PartialEq)]
pub struct CalibrationCheck {
    quantities: Vec<Ranks>,
    replications: usize,
    untrusted: usize,
    typical_failure: Option<Finding>,
    mean_kept: f64,
    false_alarm_rate: f64,
}

impl CalibrationCheck {
    pub(super) fn new(names: Vec<String>, rankings: &[Ranking], false_alarm_rate: f64) -> Self {
        let ranks = |element: usize| rankings.iter().map(move |ranking| ranking.ranks[element]);
        let mut tested: Vec<(usize, String)> = names.into_iter().enumerate().collect();
        tested.retain(|(element, _)| ranks(*element).any(|rank| !rank.is_constant));
        let count = tested.len();
        let test = |(element, name)| {
            Ranks::new(name, ranks(element).map(|rank| rank.share).collect(), count)
        };
        let failures: Vec<&Finding> = rankings
            .iter()
            .flat_map(|ranking| &ranking.failure)
            .collect();
        let kept: usize = rankings.iter().map(|ranking| ranking.kept).sum();
        Self {
            quantities: tested.into_iter().map(test).collect(),
            replications: rankings.len(),
            untrusted: failures.len(),
            typical_failure: typical(&failures).cloned(),
            mean_kept: kept as f64 / rankings.len() as f64,
            false_alarm_rate,
        }
    }

    /// Whether every quantity's ranks could be uniform.
    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    /// The quantities whose p-value is below the false-alarm rate, least uniform first.
    pub fn failures(&self) -> impl Iterator<Item = &Ranks> {
        let suspects = self.least_uniform_first();
        suspects.take_while(|ranks| ranks.p_value < self.false_alarm_rate)
    }

    /// The least of the quantities' corrected p-values.
    pub fn p_value(&self) -> f64 {
        self.quantities
            .iter()
            .map(|ranks| ranks.p_value)
            .fold(1.0, f64::min)
    }

    /// Every quantity that was tested, in the order of the draws. Constants, such as the diagonal
    /// of a correlation matrix, are left out.
    pub fn quantities(&self) -> &[Ranks] {
        &self.quantities
    }

    /// How many data sets were fitted.
    pub fn replications(&self) -> usize {
        self.replications
    }

    /// How many fits failed their own diagnostics. They count like the others, since leaving them
    /// out could bias the ranks.
    pub fn untrusted_fits(&self) -> usize {
        self.untrusted
    }

    fn least_uniform_first(&self) -> impl Iterator<Item = &Ranks> {
        let mut sorted = Vec::from_iter(&self.quantities);
        sorted.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
        sorted.into_iter()
    }

    fn headline(&self) -> String {
        let outcome = if self.passed() {
            "found no fault"
        } else {
            "failed"
        };
        format!(
            "Calibration {outcome} in {} replications.",
            self.replications
        )
    }

    fn remarks(&self) -> Vec<String> {
        let count = self.replications as f64;
        let mut remarks = vec![if self.passed() {
            let bias = detectable_bias(
                self.replications,
                self.quantities.len(),
                self.false_alarm_rate,
            );
            format!(
                "A bias of {bias:.2} posterior standard deviations would very likely have shown."
            )
        } else {
            let faults = self
                .failures()
                .map(|ranks| format!("`{}` ({})", ranks.name, ranks.departure));
            format!(
                "The posterior is wrong for {}. Either the fitted model is not the one that was \
                 simulated, or the method does not reach its posterior.",
                listing(faults)
            )
        }];
        if let Some(failure) = &self.typical_failure
            && self.untrusted as f64 > USUAL_UNTRUSTED * count
        {
            remarks.push(format!(
                "{} of the fits failed their own diagnostics. A typical one: {failure}",
                self.untrusted
            ));
        }
        if self.mean_kept < FEW_KEPT {
            remarks.push(format!(
                "A fit gave only {:.0} independent draws on average, which weakens the test. Run \
                 each fit for longer.",
                self.mean_kept
            ));
        }
        remarks
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let row = |ranks: &Ranks| {
            let p_value = match ranks.p_value {
                small if small < 0.001 => format!("{small:.0e}"),
                p_value => format!("{p_value:.3}"),
            };
            let [bias, width] = [ranks.bias, ranks.width].map(|figure| format!("{figure:.2}"));
            vec![ranks.name.clone(), bias, width, p_value]
        };
        let header = ["", "bias", "width", "p-value"].map(String::from).to_vec();
        let shown = self.least_uniform_first().take(MOST_SHOWN);
        std::iter::once(header).chain(shown.map(row)).collect()
    }
}

/// The first of the failures that have the commonest cause.
fn typical<'a>(failures: &[&'a Finding]) -> Option<&'a Finding> {
    let mut tallies: Vec<(&Finding, usize)> = Vec::new();
    for failure in failures {
        match tallies
            .iter_mut()
            .find(|(first, _)| first.cause == failure.cause)
        {
            Some((_, count)) => *count += 1,
            None => tallies.push((failure, 1)),
        }
    }
    Some(tallies.into_iter().max_by_key(|&(_, count)| count)?.0)
}

#[cfg(feature = "plots")]
impl CalibrationCheck {
    /// Histograms of the ranks of up to 24 quantities, least uniform first. If the ranks are
    /// uniform, about one bar in a hundred ends outside the band.
    pub fn plot(&self) -> Plot {
        use credible_distributions::Univariate;

        use super::uniformity::{bar_height, histogram};
        let shown = self.least_uniform_first().take(MOST_SHOWN);
        let histograms = shown.map(|ranks| (&ranks.name, histogram(&ranks.shares)));
        Plot::rank_histograms(histograms, bar_height(self.replications).interval(0.99))
    }

    /// One HTML page with the verdict, the table and the [`plot`](Self::plot).
    pub fn report(&self, title: &str) -> Report {
        let tone = if self.passed() { Tone::Good } else { Tone::Bad };
        let report = Report::new(title).verdict(tone, &self.headline(), self.remarks());
        report.table(self.rows()).plot(self.plot())
    }
}

impl fmt::Display for CalibrationCheck {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(formatter, &self.rows())?;
        write!(formatter, "\n{}", self.headline())?;
        let mut remarks = self.remarks().into_iter();
        remarks.try_for_each(|remark| write!(formatter, "\n{}", paragraph("  ", &remark)))
    }
}
