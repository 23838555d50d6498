//! Latent Dirichlet allocation (Blei, Ng and Jordan 2003), sampled with the topics' word
//! probabilities and the documents' topic shares integrated out (Griffiths and Steyvers 2004).

mod corpus;
mod counts;
mod estimate;
mod partition;
mod perplexity;
mod relabel;
mod sweep;
#[cfg(test)]
mod tests;

pub use corpus::Corpus;
pub use estimate::Topics;
pub use perplexity::Perplexity;
pub use sweep::{TopicConditionals, TopicState};

use super::ConditionalError;
use super::error::{require_between, require_room};
use counts::Counts;
use partition::Partition;

/// The most topics. A token's topic is stored in 16 bits.
const MOST_TOPICS: f64 = 10_000.0;

/// The range of both priors, within which single precision holds every weight.
const PRIOR_RANGE: (f64, f64) = (1e-6, 1e6);

/// A topic model: each topic is a distribution over words, and each document a mix of topics.
///
/// A draw holds `share`, each topic's fraction of all tokens from the largest down, and
/// `log_joint`, the log probability of the words and their topics. The topics themselves are too
/// large to keep for every draw, so each chain averages them: see [`TopicConditionals::topics`].
#[derive(Clone, Debug)]
#[must_use]
pub struct TopicModel<'a> {
    corpus: &'a Corpus,
    topics: usize,
    document_prior: f64,
    word_prior: f64,
}

impl<'a> TopicModel<'a> {
    /// A model of `corpus` with this many topics.
    pub fn new(corpus: &'a Corpus, topics: usize) -> Self {
        Self {
            corpus,
            topics,
            document_prior: 0.1,
            word_prior: 0.01,
        }
    }

    /// The α of the symmetric Dirichlet prior on a document's topic shares. The smaller it is, the
    /// fewer topics a document has. The default is 0.1.
    pub fn document_prior(mut self, concentration: f64) -> Self {
        self.document_prior = concentration;
        self
    }

    /// The β of the symmetric Dirichlet prior on a topic's word probabilities. The default is
    /// 0.01.
    pub fn word_prior(mut self, concentration: f64) -> Self {
        self.word_prior = concentration;
        self
    }

    /// The full conditionals, for a Gibbs sampler.
    ///
    /// # Errors
    /// If the corpus has no words or is too large, or a setting is out of range.
    pub fn conditionals(&self) -> Result<TopicConditionals<'a>, ConditionalError> {
        self.validate()?;
        Ok(TopicConditionals::new(
            self,
            Partition::best_size(self.corpus),
        ))
    }

    fn validate(&self) -> Result<(), ConditionalError> {
        let corpus = self.corpus;
        require_between(
            "the number of topics",
            self.topics as f64,
            (1.0, MOST_TOPICS),
        )?;
        require_between("`document_prior`", self.document_prior, PRIOR_RANGE)?;
        require_between("`word_prior`", self.word_prior, PRIOR_RANGE)?;
        if corpus.token_count() == 0 {
            return Err(ConditionalError::NoData { what: "words" });
        }
        let most = Counts::LIMIT as f64;
        let longest = corpus.document_lengths().max().unwrap_or(0);
        require_between("the length of a document", longest as f64, (0.0, most))?;
        let commonest = corpus.word_frequencies().into_iter().max().unwrap_or(0);
        require_between("the count of a word", commonest as f64, (0.0, most))?;
        require_room("tokens", corpus.token_count() as f64)?;
        let rows = corpus.document_count() + corpus.vocabulary().len();
        require_room("counts by topic", rows as f64 * self.topics as f64)
    }
}
