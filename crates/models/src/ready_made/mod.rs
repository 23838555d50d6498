//! Common models, written with the public builder.

mod poisson_mixture;

pub use poisson_mixture::PoissonMixture;
