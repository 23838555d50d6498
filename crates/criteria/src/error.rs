//! What can go wrong in computing or comparing criteria.

/// Why a criterion could not be computed, or models not compared.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CriteriaError {
    /// The table does not have the shape that it claims.
    #[error("the log-likelihood table is malformed: {reason}")]
    MalformedTable {
        /// What does not fit.
        reason: String,
    },
    /// There are too few draws, observations or models.
    #[error("this needs at least {needed} {what}, but got {given}")]
    TooFew {
        /// What there is too little of.
        what: &'static str,
        /// How many are needed.
        needed: usize,
        /// How many there are.
        given: usize,
    },
    /// A log likelihood is infinite or NaN.
    #[error(
        "the log likelihood of observation {observation} is {value} at draw {draw}; \
         check that the draws come from this model's posterior"
    )]
    NotFinite {
        /// The observation, counted from zero.
        observation: usize,
        /// The draw, counted from zero through all chains.
        draw: usize,
        /// The log likelihood.
        value: f64,
    },
    /// WBIC's temperature does not exist.
    #[error("WBIC needs at least 2 observations, since it samples at β = 1/log n, but n is {0}")]
    NoWbicTemperature(usize),
    /// Two models do not describe the same data.
    #[error(
        "`{first}` and `{second}` cannot be compared, because their observations differ. Model \
         the same values in the same order: for a model of log y, observe y as log-normal"
    )]
    DifferentObservations {
        /// One model.
        first: String,
        /// The other.
        second: String,
    },
    /// An argument is out of range.
    #[error("{0}")]
    Invalid(String),
}

impl CriteriaError {
    /// Checks that there are at least `needed` of `what`.
    pub(crate) fn require(needed: usize, what: &'static str, given: usize) -> Result<(), Self> {
        if given >= needed {
            return Ok(());
        }
        Err(Self::TooFew {
            what,
            needed,
            given,
        })
    }
}
