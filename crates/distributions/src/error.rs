//! The crate's error type.

use crate::Domain;

/// Why a distribution cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DistributionError {
    /// A parameter is outside its domain.
    #[error("the {parameter} of {distribution} is {value}, but it must be {domain}")]
    InvalidParameter {
        /// The name of the family.
        distribution: &'static str,
        /// The name of the parameter.
        parameter: &'static str,
        /// The value that it was given.
        value: f64,
        /// The values that it may take.
        domain: Domain,
    },
    /// The parameters are allowed one by one, but not together.
    #[error("{distribution} needs {requirement}")]
    Inconsistent {
        /// The name of the family.
        distribution: &'static str,
        /// What does not hold.
        requirement: &'static str,
    },
    /// A vector or matrix has the wrong number of elements.
    #[error("{distribution} needs {expected} {what}, but was given {given}")]
    WrongSize {
        /// The name of the family.
        distribution: &'static str,
        /// What was counted.
        what: &'static str,
        /// How many the other arguments call for.
        expected: usize,
        /// How many there are.
        given: usize,
    },
    /// The density does not integrate to one, so there is nothing to draw from.
    #[error("{distribution} is improper, so it cannot be drawn from; use a proper distribution")]
    Improper {
        /// The name of the family.
        distribution: &'static str,
    },
    /// The draws would be larger than a count can be.
    #[error("cannot draw a count near {size:e}: the limit is {limit:e}")]
    CountTooLarge {
        /// The rate or the number of trials.
        size: f64,
        /// The largest that can be drawn from.
        limit: f64,
    },
    /// An observation cannot have come from the likelihood.
    #[error("observation {number} was refused: {cause}")]
    Observation {
        /// Its place among all the observations so far, counted from one.
        number: u64,
        /// What is wrong with it.
        cause: Box<DistributionError>,
    },
}
