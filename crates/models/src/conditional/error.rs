//! What can be wrong with the data or the settings of a ready-made model.

use std::fmt::Display;

/// The most numbers that one table of a sampler may hold.
const MOST_NUMBERS: f64 = 1e9;

/// Why a ready-made model cannot be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ConditionalError {
    /// A setting or a number in the data is out of range.
    #[error("{what} is {value}, but it must be {requirement}")]
    Invalid {
        /// Which setting, or which row.
        what: String,
        /// Its value.
        value: f64,
        /// What it may be.
        requirement: String,
    },
    /// A prior's scale matrix is not one.
    #[error("the scale of `{setter}` must be a symmetric positive definite matrix")]
    NotCovariance {
        /// The method that sets it.
        setter: &'static str,
    },
    /// There is nothing to work on.
    #[error("there are no {what}")]
    NoData {
        /// What is missing.
        what: &'static str,
    },
    /// A sampler would not fit in memory.
    #[error("this would take {numbers:.1e} {what}, and the limit is {MOST_NUMBERS:.0e}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How much.
        numbers: f64,
    },
    /// The observations leave no residual, so the posterior of their noise is improper.
    #[error(
        "{how}, so the noise has no posterior: its likelihood grows without bound towards zero"
    )]
    NoNoise {
        /// How that comes about.
        how: &'static str,
    },
    /// The draws are from another model.
    #[error("the draws have no `{name}` of {length} elements, so they are not from this model")]
    ForeignDraws {
        /// The variable that was looked for.
        name: &'static str,
        /// Its length in this model.
        length: usize,
    },
    /// A vocabulary lists a word twice.
    #[error("the vocabulary lists {word:?} twice")]
    RepeatedWord {
        /// The word.
        word: String,
    },
    /// A document refers to a word beyond the vocabulary.
    #[error("document {document} has word {word}, but the {size} words are numbered from 0")]
    UnknownWord {
        /// The document's index.
        document: usize,
        /// The word's index.
        word: usize,
        /// The size of the vocabulary.
        size: usize,
    },
}

/// Refuses `value` unless it is `valid`.
pub(crate) fn require(
    valid: bool,
    what: impl Display,
    value: f64,
    requirement: impl Display,
) -> Result<(), ConditionalError> {
    if valid {
        return Ok(());
    }
    Err(ConditionalError::Invalid {
        what: what.to_string(),
        value,
        requirement: requirement.to_string(),
    })
}

pub(crate) fn require_between(
    what: impl Display,
    value: f64,
    (least, most): (f64, f64),
) -> Result<(), ConditionalError> {
    let valid = (least..=most).contains(&value);
    require(
        valid,
        what,
        value,
        format_args!("between {least} and {most}"),
    )
}

pub(crate) fn require_room(what: &'static str, numbers: f64) -> Result<(), ConditionalError> {
    if numbers > MOST_NUMBERS {
        return Err(ConditionalError::TooLarge { what, numbers });
    }
    Ok(())
}
