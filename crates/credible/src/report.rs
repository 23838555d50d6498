//! The report of a fit, and the plots that need its model.

use credible_report::{Plot, Report};

use crate::{Error, Fit};

/// How many observed variables get a predictive check in a report.
const MOST_CHECKS: usize = 6;

/// A check simulates about this many numbers, within the limits on the number of replicates.
const SIMULATED: usize = 1 << 22;

impl Fit {
    /// One HTML page: the verdict, the estimates, the chains, and a predictive check of each
    /// observed variable. More can be added before it is [saved](Report::save).
    ///
    /// ```no_run
    /// # fn show(fit: &credible::Fit) -> Result<(), credible::Error> {
    /// fit.report("Goals per match").save("goals.html")?;
    /// # Ok(()) }
    /// ```
    pub fn report(&self, title: &str) -> Report {
        let mut report = Report::new(title).draws("", self);
        for (name, _) in self.model().observations().take(MOST_CHECKS) {
            report = report.section(format_args!("Does the model reproduce {name}?"));
            report = match self.plot_predictive(name, 1) {
                Ok(plot) => report.plot(plot),
                Err(error) => report.text(format_args!("This cannot be shown: {error}.")),
            };
        }
        report
    }

    /// The distribution of the observed variable `name`, among those of up to 200 replications.
    ///
    /// # Errors
    /// If the model does not observe `name` under a distribution, it is censored row by row, or
    /// there are no draws.
    pub fn plot_predictive(&self, name: &str, seed: u64) -> Result<Plot, Error> {
        let observed = self.replicable(name)?;
        let count = (SIMULATED / observed.len().max(1)).clamp(8, 200);
        let draws: Vec<&[f64]> = self
            .iter()
            .step_by(self.len().div_ceil(count).max(1))
            .collect();
        let replicates = self.replications(name, &draws, seed)?;
        Ok(Plot::predictive_check(name, observed, replicates)?)
    }
}
