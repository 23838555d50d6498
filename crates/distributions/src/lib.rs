//! Probability distributions and conjugate updates, accurate far into the tails.

mod contract;

pub use contract::{
    Density, DistributionError, Domain, JointDensity, JointSupport, Parameter, Sampler, Support,
};
