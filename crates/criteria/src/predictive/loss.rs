//! What WAIC, LOO and cross-validation have in common: a loss for each observation.

use std::fmt;

use credible_draws::moments::{mean, standard_deviation};
use credible_draws::text::{rounded, with_error};

use crate::CriteriaError;

/// An estimate of the generalisation loss, −E log p*(x) for a new observation x.
///
/// | scale | method | in terms of the loss | better |
/// | --- | --- | --- | --- |
/// | loss per observation | [`loss`](Self::loss) | | smaller |
/// | elpd, as in loo and ArviZ | [`elpd`](Self::elpd) | −n · loss | larger |
/// | deviance, as AIC is usually given | [`deviance`](Self::deviance) | 2n · loss | smaller |
///
/// It has two errors. [`standard_error`](Self::standard_error) comes from having only n
/// observations, and [`mcse`](Self::mcse) from having only so many draws.
#[derive(Clone, Debug, PartialEq)]
pub struct PredictiveLoss {
    pub(super) name: &'static str,
    pub(super) pointwise_elpd: Vec<f64>,
    pub(super) elpd_mcse: f64,
    /// Each observation's group, if groups rather than observations are independent.
    pub(super) groups: Option<Vec<usize>>,
}

/// How much larger one model's loss is than another's, on the same observations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The difference, per observation.
    pub loss: f64,
    /// Its standard error from pairing the observations, usually far below either model's own.
    pub standard_error: f64,
    /// Its Monte Carlo standard error.
    pub mcse: f64,
}

impl PredictiveLoss {
    pub(super) fn new(name: &'static str, pointwise_elpd: Vec<f64>, elpd_mcse: f64) -> Self {
        Self {
            name,
            pointwise_elpd,
            elpd_mcse,
            groups: None,
        }
    }

    /// The loss per observation. Smaller is better.
    pub fn loss(&self) -> f64 {
        -self.elpd() / self.count()
    }

    /// The standard error of the loss over data sets of this size; infinite for one observation.
    pub fn standard_error(&self) -> f64 {
        self.error_of_mean(&self.pointwise_elpd)
    }

    /// The Monte Carlo standard error of the loss.
    pub fn mcse(&self) -> f64 {
        self.elpd_mcse / self.count()
    }

    /// The expected log predictive density, summed over observations. Larger is better.
    pub fn elpd(&self) -> f64 {
        self.pointwise_elpd.iter().sum()
    }

    /// The standard error of the elpd over data sets of this size.
    pub fn elpd_standard_error(&self) -> f64 {
        self.standard_error() * self.count()
    }

    /// −2 · elpd. Smaller is better.
    pub fn deviance(&self) -> f64 {
        -2.0 * self.elpd()
    }

    /// Each observation's term of the elpd.
    pub fn pointwise_elpd(&self) -> &[f64] {
        &self.pointwise_elpd
    }

    /// The number of observations, n.
    pub fn observation_count(&self) -> usize {
        self.pointwise_elpd.len()
    }

    /// This loss less that of `other`, which must be of the same observations in the same order.
    ///
    /// # Errors
    /// If the numbers of observations differ.
    pub fn minus(&self, other: &Self) -> Result<Difference, CriteriaError> {
        self.check_pairs_with(other)?;
        let pairs = self.pointwise_elpd.iter().zip(&other.pointwise_elpd);
        let losses: Vec<f64> = pairs.map(|(own, other)| other - own).collect();
        Ok(Difference {
            loss: mean(&losses),
            standard_error: self.error_of_mean(&losses),
            mcse: self.mcse().hypot(other.mcse()),
        })
    }

    pub(super) fn check_pairs_with(&self, other: &Self) -> Result<(), CriteriaError> {
        let (own, other) = (self.observation_count(), other.observation_count());
        if own == other {
            return Ok(());
        }
        Err(CriteriaError::Invalid(format!(
            "a loss on {own} observations cannot be paired with one on {other}"
        )))
    }

    pub(super) fn count(&self) -> f64 {
        self.observation_count() as f64
    }

    fn error_of_mean(&self, values: &[f64]) -> f64 {
        let spread_of_sum = |terms: &[f64]| match terms.len() {
            0 | 1 => f64::INFINITY,
            count => standard_deviation(terms) * (count as f64).sqrt(),
        };
        let Some(groups) = &self.groups else {
            return spread_of_sum(values) / self.count();
        };
        let centre = mean(values);
        let mut totals = vec![0.0; groups.iter().max().map_or(0, |last| last + 1)];
        for (&group, value) in groups.iter().zip(values) {
            totals[group] += value - centre;
        }
        spread_of_sum(&totals) / self.count()
    }
}

impl fmt::Display for PredictiveLoss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let elpd_error = self.elpd_standard_error();
        write!(
            formatter,
            "{} {} as loss per observation (Monte Carlo error {}); elpd {}, deviance {}",
            self.name,
            with_error(self.loss(), self.standard_error()),
            rounded(self.mcse(), self.mcse()),
            with_error(self.elpd(), elpd_error),
            rounded(self.deviance(), elpd_error),
        )
    }
}
