//! Common models, most of which give both an ordinary [`Model`] and its full conditionals.
//!
//! Their default priors are proper, weak, and scaled to the data.

mod data;
mod gaussian_mixture;
mod hierarchical_normal;
mod linear_regression;
mod poisson_mixture;
mod reduced_rank;

use credible_core::{FullConditionals, Layout};

pub use gaussian_mixture::{MultivariateNormalMixture, NormalMixture};
pub use hierarchical_normal::HierarchicalNormal;
pub use linear_regression::LinearRegression;
pub use poisson_mixture::PoissonMixture;
pub use reduced_rank::ReducedRank;

use crate::conditional::Membership;
use crate::{Model, ModelError};

/// One posterior in two forms, which report the same variables.
pub trait ReadyMade {
    /// The form for any sampler, approximation or criterion.
    ///
    /// # Errors
    /// If the data or a prior are out of range.
    fn model(&self) -> Result<Model, ModelError>;

    /// The form for a Gibbs sampler.
    ///
    /// # Errors
    /// As for [`model`](Self::model).
    fn conditionals(&self) -> Result<impl FullConditionals, ModelError>;
}

/// A ready-made model whose observations each come from one of several components.
pub trait ReadyMadeMixture: ReadyMade {
    /// The probability of each component for each observation, under `draws` of this `layout`.
    ///
    /// They may come from any sampler, and from a fit to other observations.
    ///
    /// # Errors
    /// If there are no draws, or they are of another kind or size of mixture.
    fn membership_under(&self, layout: &Layout, draws: &[&[f64]])
    -> Result<Membership, ModelError>;
}
