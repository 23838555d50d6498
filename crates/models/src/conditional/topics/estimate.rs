//! The topics that a chain found: its counts, averaged over the kept draws and smoothed.

use super::{TopicConditionals, TopicModel, TopicState};

/// Counts by topic, summed over a chain's kept draws.
#[derive(Clone, Debug, Default)]
pub(super) struct Totals {
    draws: usize,
    /// Word by word.
    words: Vec<f64>,
    /// Document by document.
    documents: Vec<f64>,
}

impl Totals {
    pub(super) fn is_empty(&self) -> bool {
        self.draws == 0
    }

    pub(super) fn add(&mut self, conditionals: &TopicConditionals, state: &TopicState) {
        let (TopicModel { corpus, topics, .. }, partition) =
            (&conditionals.model, &conditionals.partition);
        self.draws += 1;
        self.words.resize(corpus.vocabulary().len() * topics, 0.0);
        self.documents.resize(corpus.document_count() * topics, 0.0);
        for (group, words) in state.groups.iter().zip(&partition.groups) {
            for (row, word) in words.iter().enumerate() {
                group
                    .words
                    .add_row_to(row, &mut self.words[word * topics..][..*topics]);
            }
        }
        let mut documents = self.documents.chunks_exact_mut(*topics);
        for (block, &size) in state.blocks.iter().zip(&partition.block_sizes) {
            for (row, totals) in (0..size).zip(&mut documents) {
                block.documents.add_row_to(row, totals);
            }
        }
    }

    pub(super) fn into_topics(self, model: &TopicModel) -> Topics {
        let (topics, draws) = (model.topics, self.draws as f64);
        let vocabulary = model.corpus.vocabulary();
        let size = |topic: usize| self.words[topic..].iter().step_by(topics).sum::<f64>() / draws;
        let mut order: Vec<(usize, f64)> = (0..topics).map(|topic| (topic, size(topic))).collect();
        order.sort_by(|a, b| b.1.total_cmp(&a.1));

        let smoothing = model.word_prior * vocabulary.len() as f64;
        let words = self.words.chunks_exact(topics).flat_map(|totals| {
            let order = order.iter();
            order.map(move |&(topic, size)| {
                (totals[topic] / draws + model.word_prior) / (size + smoothing)
            })
        });
        let documents = self.documents.chunks_exact(topics).flat_map(|totals| {
            let length = totals.iter().sum::<f64>() / draws + model.document_prior * topics as f64;
            let order = order.iter();
            order.map(move |&(topic, _)| (totals[topic] / draws + model.document_prior) / length)
        });
        let tokens = model.corpus.token_count() as f64;
        Topics {
            vocabulary: vocabulary.to_vec(),
            shares: order.iter().map(|(_, size)| size / tokens).collect(),
            words: words.collect(),
            documents: documents.collect(),
            document_prior: model.document_prior,
        }
    }
}

/// Estimated topics, numbered from the largest down.
#[derive(Clone, Debug, PartialEq)]
pub struct Topics {
    pub(super) vocabulary: Vec<String>,
    shares: Vec<f64>,
    /// Word by word, its probability in each topic.
    pub(super) words: Vec<f64>,
    /// Document by document, its share of each topic.
    documents: Vec<f64>,
    pub(super) document_prior: f64,
}

impl Topics {
    /// Each topic's fraction of all tokens.
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// Every word of the vocabulary with its probability in `topic`; nothing if there is no such
    /// topic.
    pub fn word_probabilities(&self, topic: usize) -> impl Iterator<Item = (&str, f64)> {
        let rows = self
            .vocabulary
            .iter()
            .zip(self.words.chunks_exact(self.shares.len()));
        rows.map_while(move |(word, row)| Some((word.as_str(), *row.get(topic)?)))
    }

    /// The `count` likeliest words of `topic`, likeliest first.
    pub fn top_words(&self, topic: usize, count: usize) -> Vec<(&str, f64)> {
        let mut words: Vec<_> = self.word_probabilities(topic).collect();
        words.sort_by(|a, b| b.1.total_cmp(&a.1));
        words.truncate(count);
        words
    }

    /// For each fitted document, its share of each topic.
    pub fn documents(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.documents.chunks_exact(self.shares.len())
    }
}
