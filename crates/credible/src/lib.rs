//! Bayesian inference: write a model once, then sample it, predict from it and compare it.
//!
//! ```
//! use credible::prelude::*;
//!
//! let mut m = Model::builder();
//! let rate = m.param("rate", Gamma::new(2.0, 1.0));
//! m.observe("goals", [0, 3, 1, 2], Poisson::new(rate));
//! let fit = m.build()?.sample(Nuts::default().seed(1))?;
//!
//! println!("{}", fit.summary());
//! // The exact posterior is Gamma(8, 5).
//! assert!((fit.mean("rate")? - 1.6).abs() < 0.05);
//! # Ok::<(), credible::Error>(())
//! ```
//!
//! The [`prelude`] holds all that most programs need. Each module below is a crate that can also
//! be used alone.

mod approximate;
pub mod calibration;
pub mod criteria;
mod error;
mod fit;
pub mod free_energy;
mod gibbs;
mod predict;
#[cfg(feature = "progress")]
mod progress;
#[cfg(feature = "plots")]
mod report;
#[cfg(feature = "files")]
mod saved;

pub use credible_approx as approx;
pub use credible_core as target;
pub use credible_distributions as distributions;
pub use credible_draws as draws;
pub use credible_math::SimdLevel;
pub use credible_mcmc as mcmc;
pub use credible_models as models;
#[cfg(feature = "plots")]
pub use credible_report as plots;
pub use credible_table as table;
pub use nalgebra;
pub use rand;

pub use approximate::{Approximate, ApproximateFit};
pub use criteria::compare;
pub use error::Error;
pub use fit::{Fit, Sample};
pub use gibbs::{SampleReadyMade, SampleTopics, TopicFit};
pub use predict::{PredictiveCheck, PredictiveDensity};
#[cfg(feature = "progress")]
pub use progress::ProgressBar;

/// All that most programs need: `use credible::prelude::*;`.
pub mod prelude {
    pub use credible_approx::{Advi, Laplace, Optimiser, Pathfinder};
    pub use credible_core::{LogDensity, Target, check_gradient};
    pub use credible_draws::Draws;
    #[cfg(feature = "files")]
    pub use credible_draws::files::CheckpointFile;
    pub use credible_mcmc::gibbs::{Blocks, Gibbs};
    pub use credible_mcmc::smc::Smc;
    pub use credible_mcmc::tempering::Tempering;
    pub use credible_mcmc::{Hmc, MetricKind, Metropolis, MetropolisHastings, Nuts};
    pub use credible_models::conditional::{Corpus, TopicModel};
    pub use credible_models::formula::{Family, Formula, Regression};
    pub use credible_models::prelude::*;
    pub use credible_models::ready_made::*;
    #[cfg(feature = "plots")]
    pub use credible_report::{Plot, Report, Tone};
    pub use credible_table::{Csv, Table};
    pub use nalgebra::{DMatrix, DVector};

    #[cfg(feature = "progress")]
    pub use crate::ProgressBar;
    pub use crate::calibration::Calibration;
    pub use crate::criteria::{Assess, Comparison, Criteria, Folds, compare};
    pub use crate::free_energy::{Evidence, FreeEnergy, HasFreeEnergy};
    pub use crate::{Approximate, ApproximateFit};
    pub use crate::{Fit, Sample, SampleReadyMade, SampleTopics};
}
