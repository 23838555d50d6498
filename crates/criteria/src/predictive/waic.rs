//! The widely applicable information criterion (Watanabe 2010).

use std::fmt;
use std::ops::Deref;

use credible_core::PointwiseLikelihood;
use credible_draws::moments::{extremes, sum_of};
use credible_draws::text::{listing, paragraph};
use credible_math::Vector;

use super::PredictiveLoss;
use super::density::log_predictive;
use crate::scan::{ColumnWork, Scanner, finite_mean};
use crate::{CriteriaError, Estimate};

/// Past this variance of one log likelihood, WAIC's expansion starts to fail (Vehtari, Gelman and
/// Gabry 2017).
const INFLUENTIAL_VARIANCE: f64 = 0.4;

/// WAIC = T + V/n, with its parts. It dereferences to its [`PredictiveLoss`].
#[derive(Clone, Debug, PartialEq)]
pub struct Waic {
    loss: PredictiveLoss,
    empirical_loss: Estimate,
    functional_variance: Estimate,
    influential: Vec<usize>,
    draws: usize,
}

/// WAIC, from the log likelihoods at posterior draws.
///
/// ```
/// use credible_criteria::{LogLikelihood, waic};
///
/// let table = LogLikelihood::from_rows([[-1.0, -2.0], [-2.0, -2.0], [-3.0, -5.0]])?;
/// assert!((waic(&table)?.loss() - 3.369275).abs() < 1e-6);
/// # Ok::<(), credible_criteria::CriteriaError>(())
/// ```
///
/// # Errors
/// If there is no observation or only one draw, or a log likelihood is not finite.
pub fn waic(table: &dyn PointwiseLikelihood) -> Result<Waic, CriteriaError> {
    let scanner = Scanner::new(table)?;
    let (columns, influences) = scanner.scan(&scanner.multiplicities(), &WaicWork)?;
    Ok(Waic::assemble(&scanner, &columns, &influences))
}

impl Waic {
    pub(super) fn assemble(
        scanner: &Scanner,
        columns: &[WaicTerms],
        [of_density, of_variance]: &[Vec<f64>; 2],
    ) -> Self {
        let terms = || scanner.columns.iter().map(|&column| columns[column]);
        let pointwise = terms().map(|t| t.log_predictive - t.variance).collect();
        let pairs = of_density.iter().zip(of_variance);
        let of_elpd: Vec<f64> = pairs
            .map(|(density, variance)| density - variance)
            .collect();
        let log_predictive = Estimate {
            value: terms().map(|terms| terms.log_predictive).sum(),
            mcse: scanner.error(of_density),
        };
        let influential = terms().enumerate();
        let influential = influential.filter(|(_, terms)| terms.variance > INFLUENTIAL_VARIANCE);
        Self {
            loss: PredictiveLoss::new("WAIC", pointwise, scanner.error(&of_elpd)),
            empirical_loss: log_predictive.scaled(-1.0 / scanner.columns.len() as f64),
            functional_variance: Estimate {
                value: terms().map(|terms| terms.variance).sum(),
                mcse: scanner.error(of_variance),
            },
            influential: influential.map(|(observation, _)| observation).collect(),
            draws: scanner.draws,
        }
    }

    /// T = −(1/n) Σ log p*(xᵢ), the loss on the observations that were fitted.
    pub fn empirical_loss(&self) -> Estimate {
        self.empirical_loss
    }

    /// V = Σ Var log p(xᵢ | w), the effective number of parameters. The variance divides by the
    /// number of draws, as in ArviZ.
    pub fn functional_variance(&self) -> Estimate {
        self.functional_variance
    }

    /// V/2, which estimates the singular fluctuation ν. A regular model that holds the truth has
    /// ν = d/2.
    pub fn singular_fluctuation(&self) -> Estimate {
        self.functional_variance.scaled(0.5)
    }

    /// The elpd as R's loo gives it, whose variance divides by one less than the number of draws.
    pub fn elpd_with_sample_variance(&self) -> f64 {
        self.elpd() - self.functional_variance.value / (self.draws - 1) as f64
    }

    /// The observations whose log likelihood has a variance above 0.4. If there are any, prefer
    /// LOO.
    pub fn influential_observations(&self) -> &[usize] {
        &self.influential
    }
}

impl Deref for Waic {
    type Target = PredictiveLoss;

    fn deref(&self) -> &PredictiveLoss {
        &self.loss
    }
}

impl fmt::Display for Waic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (loss, variance) = (self.empirical_loss, self.functional_variance);
        writeln!(formatter, "{}", self.loss)?;
        write!(
            formatter,
            "  empirical loss {loss}, functional variance {variance}"
        )?;
        if self.influential.is_empty() {
            return Ok(());
        }
        let warning = format!(
            "Some observations ({}) sway the posterior too much for WAIC. Use LOO.",
            listing(&self.influential)
        );
        write!(formatter, "\n{}", paragraph("  warning: ", &warning))
    }
}

/// One observation's share of WAIC.
#[derive(Clone, Copy, Default)]
pub(super) struct WaicTerms {
    log_predictive: f64,
    variance: f64,
}

struct WaicWork;

impl ColumnWork<2> for WaicWork {
    type Output = WaicTerms;

    #[inline(always)]
    fn work<V: Vector>(
        &self,
        column: &[f64],
        weight: f64,
        scratch: &mut [f64],
        [of_density, of_variance]: &mut [Vec<f64>; 2],
    ) -> Result<WaicTerms, usize> {
        WaicTerms::of::<V>(column, weight, scratch, of_density, of_variance)
    }
}

impl WaicTerms {
    #[inline(always)]
    pub(super) fn of<V: Vector>(
        column: &[f64],
        weight: f64,
        scratch: &mut [f64],
        of_density: &mut [f64],
        of_variance: &mut [f64],
    ) -> Result<Self, usize> {
        let (mean, (_, largest)) = (finite_mean(column)?, extremes(column));
        let square = |value: f64| (value - mean) * (value - mean);
        for (influence, &value) in of_variance.iter_mut().zip(column) {
            *influence += weight * square(value);
        }
        Ok(Self {
            log_predictive: log_predictive::<V>(column, largest, weight, scratch, of_density),
            variance: sum_of(column, square) / column.len() as f64,
        })
    }
}
