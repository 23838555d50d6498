//! The criteria that sample the model again: without some observations, or tempered.

use credible_core::stream;
use credible_criteria::{CriteriaError, Folds, HeldOut, Loo, PredictiveLoss, Wbic};
use credible_draws::{Finding, Statistic};
use credible_models::Model;
use rand::RngExt;

use super::trust::{posterior_failure, tempered_failure};
use super::{Criteria, observation_count};
use crate::{Error, Fit};

/// A run besides the main fit. Each has its own seed, so that their errors are independent.
#[derive(Clone, Copy)]
pub(super) enum Run {
    Evidence,
    Tempered,
    Refit(usize),
}

impl Criteria {
    /// PSIS-LOO of `fit`, with up to [`refits`](Self::refits) refits for the observations that have
    /// a high Pareto k. Those whose refit fails its diagnostics stay marked as unreliable.
    ///
    /// # Errors
    /// As for [`Fit::loo`].
    pub fn loo(&self, fit: &Fit) -> Result<Loo, Error> {
        self.mend(
            credible_criteria::loo(&fit.posterior_table()?)?,
            fit.model(),
        )
    }

    pub(super) fn mend(&self, loo: Loo, model: &Model) -> Result<Loo, Error> {
        loo.refit(self.refits, |number, left_out| {
            Ok(self.hold_out(model, number, left_out)?.ok())
        })
    }

    /// The loss by K-fold or leave-one-group-out cross-validation, with one fit for each fold.
    ///
    /// # Errors
    /// If the folds are of another number of observations, or a fit cannot run or fails its
    /// diagnostics.
    pub fn cross_validate(&self, model: &Model, folds: &Folds) -> Result<PredictiveLoss, Error> {
        check_folds(model, folds)?;
        folds.cross_validate(|fold, left_out| {
            let held_out = self.hold_out(model, fold, left_out)?;
            held_out.map_err(|finding| Error::UntrustedRefit { fold, finding })
        })
    }

    /// WBIC and the estimated learning coefficient, from a run at β = 1/log n. A mixture's
    /// likelihood is tempered with its labels summed out.
    ///
    /// # Errors
    /// If there are fewer than two observations, or the sampler cannot run.
    pub fn wbic(&self, model: &Model) -> Result<Wbic, Error> {
        let count = observation_count(model);
        let beta = Wbic::inverse_temperature(count)?;
        let draws = self
            .sampler
            .draw(model, self.seed_of(Run::Tempered), beta)?;
        let fit = Fit::new(model.clone(), draws)?;
        let wbic = match fit.statistic(Statistic::LogLikelihood) {
            Some(totals) => Wbic::from_totals(&totals, count)?,
            None => credible_criteria::wbic(&fit.pointwise())?,
        };
        Ok(wbic.with_findings(tempered_failure(&fit)))
    }

    /// Scores `left_out` by a fit to the other observations, or says why that fit failed.
    fn hold_out(
        &self,
        model: &Model,
        number: usize,
        left_out: &[usize],
    ) -> Result<Result<HeldOut, Finding>, Error> {
        let rest = model.without_observations(left_out)?;
        let draws = self
            .sampler
            .draw(&rest, self.seed_of(Run::Refit(number)), 1.0)?;
        let whole = Fit::new(model.clone(), draws)?;
        if let Some(failure) = posterior_failure(&whole) {
            return Ok(Err(failure));
        }
        Ok(Ok(HeldOut::new(&whole.pointwise(), left_out)?))
    }

    pub(super) fn seed_of(&self, run: Run) -> u64 {
        let offset = match run {
            Run::Evidence => u64::MAX,
            Run::Tempered => 0,
            Run::Refit(number) => 1 + number as u64,
        };
        stream(self.seed).random::<u64>().wrapping_add(offset)
    }
}

pub(super) fn check_folds(model: &Model, folds: &Folds) -> Result<(), CriteriaError> {
    let (divided, count) = (folds.observation_count(), observation_count(model));
    if divided == count {
        return Ok(());
    }
    Err(CriteriaError::Invalid(format!(
        "the folds hold {divided} observations, but the model has {count}"
    )))
}
