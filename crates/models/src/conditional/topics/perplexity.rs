//! How well topics predict new documents, by document completion (Wallach, Murray, Salakhutdinov
//! and Mimno 2009): half of a document's tokens give its topic shares, and the others are scored.

use std::fmt;

use credible_core::stream;
use credible_math::linear::{add_multiple, dot};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::corpus::word_indices;
use super::{Corpus, Topics};
use crate::conditional::ConditionalError;
use crate::conditional::error::require_room;

/// The most rounds spent on a document's shares, and the change at which they have settled.
const MOST_ROUNDS: usize = 200;
const SETTLED: f64 = 1e-5;

/// The number of equally likely words that would be as hard to guess from. Smaller is better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Perplexity {
    /// exp(−mean log probability) of the scored tokens.
    pub value: f64,
    /// Its standard error over documents; NaN for a single document.
    pub standard_error: f64,
    /// How many tokens were scored.
    pub scored_tokens: usize,
    /// How many were left out because the fitted vocabulary lacks their word.
    pub unknown_tokens: usize,
}

impl fmt::Display for Perplexity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.1}", self.value)?;
        if self.standard_error.is_finite() {
            write!(formatter, " ± {:.1}", self.standard_error)?;
        }
        Ok(())
    }
}

impl Topics {
    /// The perplexity of documents that were not fitted. Words are matched by their text.
    ///
    /// # Errors
    /// If they hold no known word.
    pub fn perplexity(&self, held_out: &Corpus) -> Result<Perplexity, ConditionalError> {
        let documents = self.known_tokens(held_out)?;
        let known: usize = documents.iter().map(Vec::len).sum();
        let documents = documents.into_par_iter().enumerate();
        let scores: Vec<(f64, f64)> = documents
            .filter(|(_, tokens)| !tokens.is_empty())
            .map(|(index, mut tokens)| {
                tokens.shuffle(&mut stream(index as u64));
                let (seen, scored) = tokens.split_at(tokens.len() / 2);
                let shares = self.fit_shares(seen);
                let losses = scored.iter().map(|word| -dot(word, &shares).ln());
                (losses.sum(), scored.len() as f64)
            })
            .collect();
        if scores.is_empty() {
            let what = "held-out words that the topics know";
            return Err(ConditionalError::NoData { what });
        }

        let tokens: f64 = scores.iter().map(|(_, tokens)| tokens).sum();
        let mean = scores.iter().map(|(loss, _)| loss).sum::<f64>() / tokens;
        let residuals = scores
            .iter()
            .map(|(loss, tokens)| (loss - mean * tokens).powi(2));
        let count = scores.len() as f64;
        let correction = if count > 1.0 {
            count / (count - 1.0)
        } else {
            f64::NAN
        };
        Ok(Perplexity {
            value: mean.exp(),
            standard_error: mean.exp() * (residuals.sum::<f64>() * correction).sqrt() / tokens,
            scored_tokens: tokens as usize,
            unknown_tokens: held_out.token_count() - known,
        })
    }

    /// For each new document, its share of each topic. Unknown words are left out.
    ///
    /// # Errors
    /// If the corpus is too large.
    pub fn shares_of(&self, documents: &Corpus) -> Result<Vec<Vec<f64>>, ConditionalError> {
        let documents = self.known_tokens(documents)?;
        Ok(documents
            .par_iter()
            .map(|tokens| self.fit_shares(tokens))
            .collect())
    }

    /// Each document's tokens, as their probabilities in each topic.
    fn known_tokens(&self, corpus: &Corpus) -> Result<Vec<Vec<&[f64]>>, ConditionalError> {
        require_room("tokens", corpus.token_count() as f64)?;
        let (indices, topics) = (word_indices(&self.vocabulary), self.shares().len());
        let row =
            |word: &String| Some(&self.words[indices.get(word.as_str())? * topics..][..topics]);
        let rows: Vec<Option<&[f64]>> = corpus.vocabulary().iter().map(row).collect();
        let documents = corpus.documents.iter().map(|entries| {
            let known = entries
                .iter()
                .filter_map(|entry| Some((rows[entry.word]?, entry.count)));
            known
                .flat_map(|(row, count)| std::iter::repeat_n(row, count))
                .collect()
        });
        Ok(documents.collect())
    }

    /// The shares at which a document's expected counts, smoothed by the prior, reproduce them.
    fn fit_shares(&self, tokens: &[&[f64]]) -> Vec<f64> {
        let topics = self.shares().len();
        let total = tokens.len() as f64 + self.document_prior * topics as f64;
        let mut shares = vec![1.0 / topics as f64; topics];
        let mut pulls = vec![0.0; topics];
        for _ in 0..MOST_ROUNDS {
            pulls.fill(0.0);
            for word in tokens {
                add_multiple(&mut pulls, dot(word, &shares).recip(), word);
            }
            let mut change = 0.0;
            for (share, pull) in shares.iter_mut().zip(&pulls) {
                let next = (*share * pull + self.document_prior) / total;
                change += (next - *share).abs();
                *share = next;
            }
            if change < SETTLED {
                break;
            }
        }
        shares
    }
}
