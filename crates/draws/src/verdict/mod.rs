//! Whether a run can be trusted, in plain words, and what to do if not.

mod mixing;
mod run;

use std::fmt;

use crate::convergence::{Convergence, Examiner};
use crate::text::paragraph;
use crate::{Cause, Draws, Finding, Severity};

/// Everything that the diagnostics hold against a run, failures first.
///
/// | check | warning | failure |
/// | --- | --- | --- |
/// | R-hat of any element | above 1.01 | above 1.05 |
/// | bulk or tail ESS of any element | below 400 | below 100 |
/// | divergent draws | any | above 0.2% |
/// | E-BFMI of any chain | below 0.3 | below 0.2 |
/// | draws at the limit on tree depth | above 1% | |
/// | Pareto k of a tail of any element | above 0.7 | |
/// | the run | was stopped early | has a stuck chain, too few draws, or draws that are not finite |
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    findings: Vec<Finding>,
    largest_r_hat: Option<f64>,
    smallest_ess: Option<f64>,
}

impl Draws {
    /// Whether the run can be trusted, and if not what to do. [`summary`](Self::summary) includes
    /// it.
    pub fn verdict(&self) -> Verdict {
        if let Some(elements) = self.examined.0.get() {
            return Verdict::judge(self, elements);
        }
        // The work stays outside the cell's lock, which a thread that steals work could meet again.
        let examiner = Examiner::new(self);
        let elements = self.map_columns(|values| examiner.convergence(&examiner.series(values)));
        Verdict::judge(self, self.examined.0.get_or_init(|| elements))
    }
}

impl Verdict {
    /// An R-hat above this is a warning.
    pub const R_HAT_WARNING: f64 = 1.01;
    /// An R-hat above this is a failure.
    pub const R_HAT_FAILURE: f64 = 1.05;
    /// An effective sample size below this is a warning.
    pub const ESS_WARNING: f64 = 400.0;
    /// An effective sample size below this is a failure.
    pub const ESS_FAILURE: f64 = 100.0;

    pub(crate) fn judge(draws: &Draws, elements: &[Convergence]) -> Self {
        let mut findings = draws.findings().to_vec();
        findings.extend(run::findings(draws));
        findings.extend(mixing::findings(draws, elements));
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        let r_hats = elements.iter().flat_map(|element| element.r_hat);
        let sizes = elements.iter().filter_map(mixing::smaller_ess);
        Self {
            findings,
            largest_r_hat: r_hats.reduce(f64::max),
            smallest_ess: sizes.reduce(f64::min),
        }
    }

    /// Whether the results can be used: there may be warnings, but no failure.
    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    /// Whether there is not even a warning.
    pub fn is_clean(&self) -> bool {
        self.findings.is_empty()
    }

    /// Every finding, failures first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The findings that make the results untrustworthy.
    pub fn failures(&self) -> impl Iterator<Item = &Finding> {
        let findings = self.findings.iter();
        findings.filter(|finding| finding.severity == Severity::Failure)
    }

    /// Whether some finding has this cause.
    pub fn has(&self, cause: Cause) -> bool {
        self.findings.iter().any(|finding| finding.cause == cause)
    }

    /// The largest R-hat of any element that has one.
    pub fn largest_r_hat(&self) -> Option<f64> {
        self.largest_r_hat
    }

    /// The smallest bulk or tail ESS of any element that has one.
    pub fn smallest_ess(&self) -> Option<f64> {
        self.smallest_ess
    }

    /// The verdict in one sentence, without the findings.
    pub fn headline(&self) -> String {
        if !self.passed() {
            return "Do not trust these results.".into();
        }
        if !self.is_clean() {
            return "These results can be used, with care.".into();
        }
        let figures = match (self.largest_r_hat, self.smallest_ess) {
            (Some(r_hat), Some(size)) => {
                format!(": R-hat is at most {r_hat:.3} and ESS at least {size:.0}")
            }
            _ => String::new(),
        };
        format!("The diagnostics found no problem{figures}.")
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.headline())?;
        self.findings.iter().try_for_each(|finding| {
            let lead = match finding.severity {
                Severity::Failure => "  failure: ",
                Severity::Warning => "  warning: ",
            };
            write!(formatter, "\n{}", paragraph(lead, &finding.to_string()))
        })
    }
}

/// A failure if `failed`, and otherwise a warning.
fn finding(cause: Cause, failed: bool, problem: String, remedy: impl Into<String>) -> Finding {
    let grade = if failed {
        Finding::failure
    } else {
        Finding::warning
    };
    Finding {
        cause,
        ..grade(problem, remedy.into())
    }
}
