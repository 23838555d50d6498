//! What can be asked for its free energy.

use credible_mcmc::smc::{SmcRun, Stage};
use credible_mcmc::tempering::Ladder;
use credible_models::Model;

use super::{CurvePoint, Doubt, Evidence, FreeEnergy, Method, TemperedPath};
use crate::{Error, Fit};

/// A model, a fit, or a run that has passed from the prior to the posterior.
pub trait HasFreeEnergy {
    /// The free energy, −log marginal likelihood, with its standard error.
    ///
    /// A [`Model`] or [`Fit`] uses the defaults of [`Evidence`]. A ladder gives its stepping stone
    /// and a run of SMC its own estimate, with no more sampling.
    ///
    /// # Errors
    /// If a prior is improper, naming the variable, or a ladder has under 12 draws in a chain.
    fn free_energy(&self) -> Result<FreeEnergy, Error>;
}

impl HasFreeEnergy for Model {
    fn free_energy(&self) -> Result<FreeEnergy, Error> {
        Evidence::default().run(self)
    }
}

impl HasFreeEnergy for Fit {
    fn free_energy(&self) -> Result<FreeEnergy, Error> {
        Evidence::default().run_from(self.model(), self.draws())
    }
}

impl HasFreeEnergy for Ladder {
    fn free_energy(&self) -> Result<FreeEnergy, Error> {
        along_ladder(self, Method::SteppingStone)
    }
}

impl HasFreeEnergy for SmcRun {
    fn free_energy(&self) -> Result<FreeEnergy, Error> {
        let point = |stage: &Stage| CurvePoint {
            inverse_temperature: stage.inverse_temperature,
            mean: -stage.mean_log_likelihood,
            variance: stage.log_likelihood_variance,
        };
        let method = Method::SequentialMonteCarlo;
        let mut estimate = FreeEnergy::new(-self.log_evidence, self.standard_error, method);
        estimate.curve = self.stages.iter().map(point).collect();
        if !self.draws.findings().is_empty() {
            let effective = self.families;
            estimate.doubts.push(Doubt::FewEffectiveDraws { effective });
        }
        Ok(estimate)
    }
}

/// The stepping stone or the thermodynamic integral, with the other as its cross-check.
pub(super) fn along_ladder(ladder: &Ladder, method: Method) -> Result<FreeEnergy, Error> {
    let path = TemperedPath::new(&ladder.inverse_temperatures, &ladder.log_likelihoods)?;
    let (stone, integral) = (path.stepping_stone(), path.thermodynamic_integration());
    let mut estimate = match method {
        Method::ThermodynamicIntegration => integral.checked_by(&stone),
        _ => stone.checked_by(&integral),
    };
    if !ladder.is_connected() {
        let trips = ladder.total_round_trips();
        estimate.doubts.push(Doubt::FewRoundTrips { trips });
    }
    Ok(estimate)
}
