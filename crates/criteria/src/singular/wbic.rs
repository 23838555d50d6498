//! The widely applicable Bayesian information criterion (Watanabe 2013), and the learning
//! coefficient from the same draws (Imai 2019).

use std::fmt;

use credible_core::PointwiseLikelihood;
use credible_draws::diagnostics::{self, Undefined};
use credible_draws::moments::mean;
use credible_draws::text::{paragraph, rounded};
use credible_draws::{Finding, Severity, Verdict};
use credible_math::Vector;

use crate::estimate::{error_of_mean, split};
use crate::scan::{ColumnWork, Scanner, add_scaled, finite_mean};
use crate::{CriteriaError, Estimate};

/// The mean of −log likelihood under likelihood^β × prior, at β = 1/log n.
///
/// It approximates the free energy, on the same scale, to within a term of the order of √(log n)
/// that no number of draws removes. Smaller is better.
#[derive(Clone, Debug, PartialEq)]
pub struct Wbic {
    estimate: Estimate,
    learning_coefficient: Estimate,
    observations: usize,
    findings: Vec<Finding>,
}

/// WBIC, from the log likelihoods at draws that were made at [`Wbic::inverse_temperature`].
///
/// # Errors
/// As for [`waic`](crate::waic), or if there is only one observation.
pub fn wbic(tempered: &dyn PointwiseLikelihood) -> Result<Wbic, CriteriaError> {
    let scanner = Scanner::new(tempered)?;
    let (_, [totals]) = scanner.scan(&scanner.multiplicities(), &Total)?;
    Wbic::from_totals(
        &split(&totals, &scanner.chain_lengths),
        scanner.columns.len(),
    )
}

impl Wbic {
    /// 1/log n, the β at which to sample.
    ///
    /// # Errors
    /// If there are fewer than two observations.
    pub fn inverse_temperature(observations: usize) -> Result<f64, CriteriaError> {
        if observations < 2 {
            return Err(CriteriaError::NoWbicTemperature(observations));
        }
        Ok((observations as f64).ln().recip())
    }

    /// WBIC from each chain's untempered log likelihoods, summed over the observations.
    ///
    /// # Errors
    /// If there are fewer than two observations or draws, or a log likelihood is not finite.
    pub fn from_totals(
        chains: &[impl AsRef<[f64]>],
        observations: usize,
    ) -> Result<Self, CriteriaError> {
        let beta = Self::inverse_temperature(observations)?;
        let lengths: Vec<usize> = chains.iter().map(|chain| chain.as_ref().len()).collect();
        let totals: Vec<f64> = chains.iter().flat_map(AsRef::as_ref).copied().collect();
        CriteriaError::require(2, "draws", totals.len())?;
        let centre = finite_mean(&totals).map_err(|draw| {
            CriteriaError::Invalid(format!(
                "the log likelihood of draw {draw} is {}",
                totals[draw]
            ))
        })?;
        // The mean falls with β as λ/β, and its slope is minus the variance, so λ = β² · variance.
        let squares: Vec<f64> = totals
            .iter()
            .map(|x| (beta * (x - centre)).powi(2))
            .collect();
        Ok(Self {
            estimate: Estimate {
                value: -centre,
                mcse: error_of_mean(chains),
            },
            learning_coefficient: Estimate {
                value: mean(&squares),
                mcse: error_of_mean(&split(&squares, &lengths)),
            },
            observations,
            findings: mixing(chains).into_iter().collect(),
        })
    }

    /// Adds what the sampler found wrong with the tempered run.
    pub fn with_findings(mut self, findings: impl IntoIterator<Item = Finding>) -> Self {
        self.findings.extend(findings);
        self
    }

    /// WBIC, on the scale of the free energy.
    pub fn value(&self) -> f64 {
        self.estimate.value
    }

    /// Its Monte Carlo standard error.
    pub fn mcse(&self) -> f64 {
        self.estimate.mcse
    }

    /// −WBIC, on the scale of a log marginal likelihood.
    pub fn log_evidence(&self) -> f64 {
        -self.value()
    }

    /// 2 · WBIC, on the scale of R's `BIC`.
    pub fn deviance(&self) -> f64 {
        2.0 * self.value()
    }

    /// The estimate of the learning coefficient λ, which is d/2 for a regular model and less for a
    /// singular one. It also varies from one data set to another, which the error does not count.
    pub fn learning_coefficient(&self) -> Estimate {
        self.learning_coefficient
    }

    /// The number of observations, n.
    pub fn observation_count(&self) -> usize {
        self.observations
    }

    /// What stands against the estimates.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether none of the findings is a failure.
    pub fn is_reliable(&self) -> bool {
        self.findings.iter().all(|f| f.severity < Severity::Failure)
    }
}

/// Only the log likelihood has to mix: a singular model's parameters may wander along a ridge.
fn mixing(chains: &[impl AsRef<[f64]>]) -> Option<Finding> {
    let problem = match (diagnostics::r_hat(chains), diagnostics::ess_bulk(chains)) {
        (Ok(r_hat), Ok(size)) if r_hat > Verdict::R_HAT_FAILURE || size < Verdict::ESS_FAILURE => {
            format!("The tempered log likelihood has not mixed (R-hat {r_hat:.2}, ESS {size:.0}).")
        }
        (Ok(_) | Err(Undefined::Constant), _) => return None,
        (Err(reason), _) => format!("The tempered run cannot be checked: {reason}."),
    };
    Some(Finding::failure(
        problem,
        "Use a longer warm-up and more draws.",
    ))
}

impl fmt::Display for Wbic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "WBIC {} as free energy (deviance {}); learning coefficient {}",
            self.estimate,
            rounded(self.deviance(), self.mcse()),
            self.learning_coefficient
        )?;
        self.findings.iter().try_for_each(|finding| {
            write!(
                formatter,
                "\n{}",
                paragraph("  warning: ", &finding.to_string())
            )
        })
    }
}

/// Sums the log likelihoods of each draw.
struct Total;

impl ColumnWork<1> for Total {
    type Output = ();

    #[inline(always)]
    fn work<V: Vector>(
        &self,
        column: &[f64],
        weight: f64,
        _: &mut [f64],
        [totals]: &mut [Vec<f64>; 1],
    ) -> Result<(), usize> {
        finite_mean(column)?;
        add_scaled(totals, weight, column);
        Ok(())
    }
}
