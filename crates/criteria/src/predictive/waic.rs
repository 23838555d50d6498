//! The widely applicable information criterion (Watanabe 2010).

use std::fmt;
use std::ops::Deref;

use credible_core::{LANES, Lanes, PointwiseLikelihood};
use credible_draws::text::{listing, paragraph};
use credible_math::Vector;

use super::PredictiveLoss;
use crate::scan::{ColumnWork, Outline, Scanner, add_scaled};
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
        let outline = Outline::of(column)?;
        Ok(WaicTerms::of::<V>(
            column,
            outline,
            weight,
            scratch,
            [of_density, of_variance],
        ))
    }
}

impl WaicTerms {
    /// Reading a column costs about as much as the arithmetic, so the sums share their passes.
    #[inline(always)]
    pub(super) fn of<V: Vector>(
        column: &[f64],
        outline: Outline,
        weight: f64,
        scratch: &mut [f64],
        [of_density, of_variance]: [&mut [f64]; 2],
    ) -> Self {
        let (mut squares, mut likelihoods) = (V::from(0.0), V::from(0.0));
        let (chunks, rest) = column.as_chunks::<LANES>();
        let (kept, kept_rest) = scratch.as_chunks_mut::<LANES>();
        let (influences, influences_rest) = of_variance.as_chunks_mut::<LANES>();
        for ((&chunk, kept), influence) in chunks.iter().zip(kept).zip(influences) {
            let value = V::load(&Lanes(chunk));
            let (square, likelihood) = (
                (value - outline.mean).square(),
                (value - outline.largest).decay(),
            );
            *influence = square
                .mul_add(weight, V::load(&Lanes(*influence)))
                .store()
                .0;
            *kept = likelihood.store().0;
            (squares, likelihoods) = (squares + square, likelihoods + likelihood);
        }
        let mut squares: f64 = squares.store().0.iter().sum();
        let mut likelihoods: f64 = likelihoods.store().0.iter().sum();
        for ((value, kept), influence) in rest.iter().zip(kept_rest).zip(influences_rest) {
            let square = (value - outline.mean).powi(2);
            *influence += weight * square;
            *kept = (value - outline.largest).exp();
            (squares, likelihoods) = (squares + square, likelihoods + *kept);
        }
        let draws = column.len() as f64;
        add_scaled(of_density, weight * draws / likelihoods, scratch);
        Self {
            log_predictive: outline.largest + (likelihoods / draws).ln(),
            variance: squares / draws,
        }
    }
}
