//! All the criteria of one model. One that cannot be had costs a note, and not the others.

use credible_approx::ApproxError;
use credible_core::{Target, TargetError, stream};
use credible_criteria::{Candidate, waic_and_loo};
use credible_models::Model;

use super::Criteria;
use super::refit::Run;
use super::trust::posterior_failure;
use crate::{Error, Fit};

/// A comparison leaves AIC and BIC out for models with more parameters than this.
const MOST_CLASSICAL_PARAMETERS: usize = 200;

const ONLY_LIKELIHOODS_MIXED: &str = "The chains differ in parameters that the data do not \
    determine. They agree on the log likelihoods, which is what the criteria need.";

impl Criteria {
    pub(super) fn assess(&self, name: String, fit: &Fit) -> Candidate {
        let model = fit.model();
        let mut candidate = Candidate::new(name);
        candidate.parameters = Some(model.dimension());
        candidate.failure = posterior_failure(fit).map(|why| why.to_string());
        let notes = &mut candidate.notes;
        if candidate.failure.is_none() && !fit.verdict().passed() {
            notes.push(ONLY_LIKELIHOODS_MIXED.into());
        }
        let predictive = || Ok(waic_and_loo(&fit.posterior_table()?)?);
        (candidate.waic, candidate.loo) = noting(notes, "WAIC or LOO", Some(predictive())).unzip();
        // More runs would be wasted on a model that is not ranked, or unwelcome after a stop.
        if candidate.failure.is_some() || !fit.is_complete() {
            return candidate;
        }

        let improper = why_no_evidence(model);
        let is_proper = improper.is_none();
        notes.extend(improper.map(|reason| format!("No free energy or WBIC: {reason}.")));
        let is_small = model.dimension() <= MOST_CLASSICAL_PARAMETERS;
        if !is_small {
            notes.push(format!(
                "No AIC or BIC with more than {MOST_CLASSICAL_PARAMETERS} parameters."
            ));
        }

        let loo = || Some(self.mend(candidate.loo.clone()?, model));
        let folds = || Some(self.cross_validate(model, self.folds.as_ref()?));
        let free_energy = || {
            let settings = self.evidence.clone().filter(|_| is_proper)?;
            Some(
                settings
                    .seed(self.seed_of(Run::Evidence))
                    .run_from(model, fit),
            )
        };
        let wbic = || is_proper.then(|| self.wbic(model));
        let classical = || is_small.then(|| self.aic_and_bic(model));
        let ((free_energy, classical), (wbic, (loo, folds))) = rayon::join(
            || rayon::join(free_energy, classical),
            || rayon::join(wbic, || rayon::join(loo, folds)),
        );
        candidate.loo = noting(notes, "refits for LOO", loo).or(candidate.loo);
        candidate.cross_validation = noting(notes, "cross-validation", folds);
        candidate.free_energy = noting(notes, "free energy", free_energy);
        candidate.wbic = noting(notes, "WBIC", wbic);
        candidate.classical = noting(notes, "AIC or BIC", classical);
        candidate
    }
}

/// The marginal likelihood, and so any approximation of it, needs a prior that is normalised.
fn why_no_evidence(model: &Model) -> Option<String> {
    let drawn = model.draw_prior(&mut stream(0), &mut vec![0.0; model.dimension()]);
    drawn.err().map(|error| match error {
        TargetError::NoPriorDraws { reason } => reason,
        other => other.to_string(),
    })
}

/// The criterion if it was attempted and found. A failure leaves a note.
fn noting<T>(
    notes: &mut Vec<String>,
    criterion: &str,
    attempt: Option<Result<T, Error>>,
) -> Option<T> {
    let note = |error: Error| {
        let reason = match error {
            // Which scale shrinks, and how to stop it, is no concern of a comparison.
            Error::Approx(ApproxError::Unbounded { .. }) => "the likelihood is unbounded".into(),
            other => other.to_string(),
        };
        notes.push(format!("No {criterion}: {}.", reason.trim_end_matches('.')));
    };
    attempt?.map_err(note).ok()
}
