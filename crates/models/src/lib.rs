#![doc = include_str!("../README.md")]

mod build;
pub mod conditional;
mod constraint;
mod error;
pub mod formula;
mod law;
mod model;
pub mod ready_made;

pub use build::{MAX_COORDINATES, ModelBuilder, Observation, Observed};
pub use credible_core::Shape;
pub use credible_distributions as distributions;
pub use credible_graph::{Expr, GraphError};
pub use credible_math::{Differentiable, Real};
pub use error::ModelError;
pub use law::{HiddenMarkov, Law, Ordered};
pub use model::{LogJoint, MAX_SIMULATED, Model, Pointwise, Simulation};

/// All that it takes to write a model.
pub mod prelude {
    pub use credible_distributions::prelude::*;

    pub use crate::{
        Differentiable, Expr, HiddenMarkov, Model, ModelBuilder, Ordered, Real, Shape,
    };
}
