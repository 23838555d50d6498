//! Simulation-based calibration: does a way of fitting a model give its true posterior?
//!
//! Parameters are drawn from the prior, data are drawn given them, and the data are fitted. If all
//! is right, the true parameters are one more draw from that posterior, so their ranks among its
//! draws are uniform (Talts, Betancourt, Simpson, Vehtari and Gelman 2018).

mod check;
mod ranking;
mod simulated;
mod uniformity;

use std::fmt;
use std::sync::Arc;

use credible_core::{Observer, Phase, Progress, Stream, Target, Unobserved, streams};
use credible_draws::Draws;
use credible_models::{MAX_SIMULATED, Model};
use rand::RngExt;
use rayon::prelude::*;

pub use check::CalibrationCheck;
use ranking::Replication;
pub use simulated::Simulated;
pub use uniformity::{Departure, Ranks};

use crate::{Error, Fit};

/// The most replications that may be asked for.
const MOST_REPLICATIONS: usize = 1_000_000;

/// The settings of a calibration.
///
/// ```
/// use credible::prelude::*;
///
/// fn goals(counts: &[f64]) -> Result<Model, credible::Error> {
///     let mut m = Model::builder();
///     let rate = m.param("rate", Gamma::new(2.0, 1.0));
///     m.observe("goals", counts, Poisson::new(rate));
///     Ok(m.build()?)
/// }
///
/// let check = Calibration::default().replications(100).run(&goals(&[0.0; 5])?, |data, seed| {
///     goals(data.values("goals")?)?.sample(Nuts::default().seed(seed))
/// })?;
/// assert!(check.passed(), "{check}");
/// # Ok::<(), credible::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Calibration {
    replications: usize,
    false_alarm_rate: f64,
    seed: u64,
    observer: Arc<dyn Observer>,
}

/// Why a calibration has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CalibrationError {
    /// A setting is out of range.
    #[error("`{name}` is {value}, but must be {range}")]
    Setting {
        /// The name of its setter.
        name: &'static str,
        /// What it was set to.
        value: f64,
        /// What it may be.
        range: String,
    },
    /// Simulating or fitting one data set failed.
    #[error("in replication {number} of the calibration: {cause}")]
    Replication {
        /// The replication, counted from zero.
        number: usize,
        /// What went wrong.
        cause: Box<Error>,
    },
    /// The true values have no rank among the draws.
    #[error("the true values cannot be ranked: {0}")]
    Unranked(String),
}

impl Default for Calibration {
    fn default() -> Self {
        Self {
            replications: 500,
            false_alarm_rate: 0.01,
            seed: 1,
            observer: Arc::new(Unobserved),
        }
    }
}

impl Calibration {
    /// How many data sets are simulated and fitted. The default is 500.
    pub fn replications(mut self, replications: usize) -> Self {
        self.replications = replications;
        self
    }

    /// The greatest chance that a right method fails, over all quantities together. The default
    /// is 0.01.
    pub fn false_alarm_rate(mut self, rate: f64) -> Self {
        self.false_alarm_rate = rate;
        self
    }

    /// The seed of the simulations, and of the seeds that the fits are given. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Reports each replication to `observer`. If that cancels the run, the replications that
    /// have begun are finished and judged.
    pub fn observer(mut self, observer: Arc<dyn Observer>) -> Self {
        self.observer = observer;
        self
    }

    /// Simulates data sets from `model`, and gives each to `fit` with a seed of its own. Every
    /// parameter and derived quantity of the fit is ranked, and so is its log likelihood, which
    /// exposes a fit that ignores data.
    ///
    /// Only the sizes of `model`'s observations matter, not their values. The fitted model may be
    /// written differently, if each of its parameters is a parameter or a derived quantity of
    /// `model`.
    ///
    /// # Errors
    /// If a setting is out of range, `model` has no prior draws, or `fit` returns an error.
    pub fn run(
        &self,
        model: &Model,
        fit: impl Fn(&Simulated, u64) -> Result<Fit, Error> + Sync,
    ) -> Result<CalibrationCheck, Error> {
        self.repeat(|stream| {
            let simulated = Simulated::draw(model, stream.random())?;
            let fit = fit(&simulated, stream.random())?;
            let drawn = [simulated.leading(model.layout().len())];
            // Derived quantities may depend on the data, so the fitted model computes them anew.
            let truth = fit.model().adopt_draws(model, &drawn, stream.random())?;
            Replication::with_likelihood(&truth[0], &fit, stream)
        })
    }

    /// Calibrates a sampler that has no [`Model`]. With the stream that it is given, `replicate`
    /// draws parameters and data and fits them. It returns the true values, in the order of the
    /// draws' layout, and the draws.
    ///
    /// Include a value that depends on the data, or a sampler of the prior would pass.
    ///
    /// # Errors
    /// If a setting is out of range, `replicate` returns an error, or its results do not fit each
    /// other.
    pub fn run_custom(
        &self,
        replicate: impl Fn(&mut Stream) -> Result<(Vec<f64>, Draws), Error> + Sync,
    ) -> Result<CalibrationCheck, Error> {
        self.repeat(|stream| {
            let (truth, draws) = replicate(stream)?;
            Replication::new(&truth, &draws, stream)
        })
    }

    fn repeat(
        &self,
        replicate: impl Fn(&mut Stream) -> Result<Replication, Error> + Sync,
    ) -> Result<CalibrationCheck, Error> {
        self.require_replications(MOST_REPLICATIONS)?;
        if !(self.false_alarm_rate > 0.0 && self.false_alarm_rate < 1.0) {
            let (name, value) = ("false_alarm_rate", self.false_alarm_rate);
            let range = "above 0 and below 1".into();
            return Err(CalibrationError::Setting { name, value, range }.into());
        }
        self.observer.planned(self.replications as u64);
        let check = self.gather(replicate);
        self.observer.finished();
        check
    }

    /// The first replication runs alone, so that a mistake shows at once.
    fn gather(
        &self,
        replicate: impl Fn(&mut Stream) -> Result<Replication, Error> + Sync,
    ) -> Result<CalibrationCheck, Error> {
        let observed = |stream: &mut Stream| {
            let replication = replicate(stream);
            self.observer.advanced(Progress {
                phase: Phase::Sampling,
                iterations: 1,
                divergences: 0,
            });
            replication
        };
        let failed = |number| {
            move |cause| CalibrationError::Replication {
                number,
                cause: Box::new(cause),
            }
        };
        let mut streams: Vec<Stream> = streams(self.seed).take(self.replications).collect();
        let first = observed(&mut streams[0]).map_err(failed(0))?;
        self.require_replications(MAX_SIMULATED / first.names.len())?;

        let later = streams.par_iter_mut().enumerate().skip(1);
        let later = later
            .filter(|_| !self.observer.cancelled())
            .map(|(number, stream)| {
                let ranking = observed(stream).and_then(|next| next.ranking_like(&first));
                ranking.map_err(failed(number))
            });
        // Collecting all before looking makes the error the same at any thread count.
        let later: Vec<_> = later.collect();
        let rankings = std::iter::once(Ok(first.ranking)).chain(later);
        let rankings: Vec<_> = rankings.collect::<Result<_, _>>()?;
        Ok(CalibrationCheck::new(
            first.names,
            &rankings,
            self.false_alarm_rate,
        ))
    }

    fn require_replications(&self, most: usize) -> Result<(), CalibrationError> {
        if (1..=most).contains(&self.replications) {
            return Ok(());
        }
        Err(CalibrationError::Setting {
            name: "replications",
            value: self.replications as f64,
            range: format!("between 1 and {most}"),
        })
    }
}

impl fmt::Debug for Calibration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Calibration")
            .field("replications", &self.replications)
            .field("false_alarm_rate", &self.false_alarm_rate)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
