//! Ready-made models with closed-form full conditionals, for Gibbs sampling.

mod draw;
pub(crate) mod error;
#[cfg(test)]
mod geweke;
pub(crate) mod hierarchical;
pub(crate) mod mixture;
pub(crate) mod regression;
mod topics;

pub use error::ConditionalError;
pub use mixture::Membership;
pub use topics::{Corpus, Perplexity, TopicConditionals, TopicModel, TopicState, Topics};
