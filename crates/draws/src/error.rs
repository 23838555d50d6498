//! What can go wrong in building or reading draws.

/// Why draws could not be built, merged or read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawsError {
    /// No variable or element has this name.
    #[error("the draws have no `{name}`{}", suggest(nearest))]
    UnknownName {
        /// The name that was asked for.
        name: String,
        /// The most similar name that exists.
        nearest: Option<String>,
    },
    /// One number was wanted, but the name is that of a vector or matrix.
    #[error("`{name}` has {elements} elements: name one of them, as in `{example}`")]
    NotOneElement {
        /// The name that was asked for.
        name: String,
        /// How many elements it has.
        elements: usize,
        /// The name of its first element.
        example: String,
    },
    /// Two variables share a name.
    #[error("two variables are called `{name}`")]
    DuplicateName {
        /// The name.
        name: String,
    },
    /// A chain does not fit the layout.
    #[error("chain {chain} is malformed: {reason}")]
    MalformedChain {
        /// The chain, counted from zero.
        chain: usize,
        /// What is wrong with it.
        reason: String,
    },
    /// Two sets of draws are not chains of one run.
    #[error("these draws cannot be merged: {reason}")]
    CannotMerge {
        /// How they differ.
        reason: String,
    },
    /// There is no draw to compute from.
    #[error("there are no draws")]
    NoDraws,
    /// A probability is out of range.
    #[error("a probability must lie between 0 and 1, not {0}")]
    NotAProbability(f64),
    /// Importance ratios cannot be made into weights.
    #[error("the importance ratios cannot be used: {reason}")]
    UnusableRatios {
        /// What is wrong with them.
        reason: String,
    },
}

fn suggest(nearest: &Option<String>) -> String {
    nearest
        .as_ref()
        .map(|name| format!("; did you mean `{name}`?"))
        .unwrap_or_default()
}
