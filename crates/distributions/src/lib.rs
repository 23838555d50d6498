#![doc = include_str!("../README.md")]

mod combinators;
pub mod conjugate;
mod continuous;
mod contract;
mod discrete;
mod divergence;
mod error;
mod family;
mod guard;
mod joint;
mod limits;
mod random;
mod running;
mod special;
mod univariate;
mod weights;

pub use contract::{Domain, JointSupport, Parameter, Sampler, Support, Tail};
pub use error::DistributionError;
#[doc(inline)]
pub use prelude::*;
pub use random::{binomial_draw, log_dirichlet_draw, log_gamma_draw};
pub use univariate::Moments;

/// Every distribution, and the traits that give them their methods.
pub mod prelude {
    pub use crate::combinators::*;
    pub use crate::conjugate::{
        Conjugate, MultivariateNormalInverseGamma, NormalInverseGamma, NormalInverseWishart,
    };
    pub use crate::continuous::*;
    pub use crate::contract::{Density, JointDensity};
    pub use crate::discrete::*;
    pub use crate::divergence::{KlDivergence, KlEstimate};
    pub use crate::joint::*;
    pub use crate::univariate::Univariate;
}
