//! A sweep over every token of a corpus.
//!
//! Threads that work on different groups of words would still share each topic's total. So the
//! probability that a topic gives to each whole group is drawn explicitly, and only the
//! probabilities within a group are integrated out. Given those masses the groups are independent,
//! which makes the parallel sweep exact.

use credible_core::{
    FullConditionals, Layout, Schedule, Shape, Stream, TargetError, Variable, stream,
};
use credible_math::Real;
use rand::{Rng, RngExt};
use rayon::prelude::*;

use super::counts::{Counts, Group};
use super::estimate::Totals;
use super::partition::Partition;
use super::relabel::{Relabel, Scratch};
use super::{TopicModel, Topics};
use crate::conditional::draw::log_dirichlet;

/// Counts below this have their log-gamma terms looked up.
const TABULATED: usize = 1024;

/// The full conditionals of a [`TopicModel`].
#[derive(Clone, Debug)]
pub struct TopicConditionals<'a> {
    pub(super) model: TopicModel<'a>,
    pub(super) partition: Partition,
    document_terms: RisingFactorials,
    word_terms: RisingFactorials,
    /// The part of the log joint probability that depends only on the documents' lengths.
    length_term: f64,
}

/// One chain's topic for every token, and its running averages.
#[derive(Clone, Debug)]
pub struct TopicState {
    pub(super) blocks: Vec<Block>,
    pub(super) groups: Vec<Group>,
    pub(super) totals: Totals,
}

/// What one thread holds of a block of documents.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub(super) documents: Counts,
    /// The topic of each token, for each group of words.
    pub(super) labels: Vec<Vec<u16>>,
    scratch: Scratch,
    stream: Stream,
}

impl<'a> TopicConditionals<'a> {
    pub(super) fn new(model: &TopicModel<'a>, parts: usize) -> Self {
        let tokens = model.corpus.token_count();
        let lengths = RisingFactorials::new(model.document_prior * model.topics as f64, 0);
        let length_terms = model.corpus.document_lengths().map(|n| lengths.log(n));
        Self {
            model: model.clone(),
            partition: Partition::new(model.corpus, parts),
            document_terms: RisingFactorials::new(model.document_prior, tokens),
            word_terms: RisingFactorials::new(model.word_prior, tokens),
            length_term: -length_terms.sum::<f64>(),
        }
    }

    /// The topics that one chain found, averaged over its kept draws. A chain that kept none gives
    /// those of its last sweep.
    ///
    /// Chains are not averaged with each other, since each finds its topics in its own order, and
    /// on real text somewhat different ones.
    pub fn topics(&self, mut state: TopicState) -> Topics {
        if state.totals.is_empty() {
            self.keep(&mut state);
        }
        state.totals.into_topics(&self.model)
    }

    /// The state in which each token has the topic `label(block, group, token)`.
    pub(super) fn labelled(
        &self,
        stream: &mut Stream,
        mut label: impl FnMut(usize, usize, usize) -> usize,
    ) -> TopicState {
        let (topics, partition) = (self.model.topics, &self.partition);
        let groups = partition.groups.iter().enumerate();
        let mut groups: Vec<Group> = groups
            .map(|(index, words)| Group::new(index, words.len(), topics, self.model.word_prior))
            .collect();
        let mut blocks = Vec::new();
        for (block, cells) in partition.cells.iter().enumerate() {
            let mut documents = Counts::new(partition.block_sizes[block], topics);
            let labels = cells.iter().zip(&mut groups).map(|(tokens, group)| {
                let labels = tokens.iter().enumerate().map(|(place, token)| {
                    let topic = label(block, group.index, place);
                    documents.add(token.document, topic, 1.0);
                    group.words.add(token.word, topic, 1.0);
                    group.totals[topic] += 1;
                    topic as u16
                });
                labels.collect()
            });
            blocks.push(Block {
                labels: labels.collect(),
                documents,
                scratch: Scratch::new(topics),
                stream: offspring(stream),
            });
        }
        TopicState {
            blocks,
            groups,
            totals: Totals::default(),
        }
    }

    fn redraw_masses(&self, groups: &mut [Group], stream: &mut Stream) {
        for topic in 0..self.model.topics {
            let shapes = groups.iter();
            let shapes =
                shapes.map(|group| f64::from(group.totals[topic]) + f64::from(group.smoothing));
            let log_masses = log_dirichlet(shapes, stream);
            for (group, log_mass) in groups.iter_mut().zip(&log_masses) {
                group.masses[topic] = log_mass.exp() as f32;
            }
        }
    }

    /// The number of tokens in each topic.
    pub(super) fn topic_sizes(&self, state: &TopicState) -> Vec<f64> {
        let size = |topic: usize| {
            state
                .groups
                .iter()
                .map(move |group| f64::from(group.totals[topic]))
        };
        (0..self.model.topics)
            .map(|topic| size(topic).sum())
            .collect()
    }

    /// The log probability of the words together with their topics.
    pub(super) fn log_joint(&self, state: &TopicState) -> f64 {
        let smoothing = self.model.word_prior * self.model.corpus.vocabulary().len() as f64;
        let sizes = self.topic_sizes(state).into_iter();
        let size_terms = sizes.map(|size| smoothing.log_gamma() - (size + smoothing).log_gamma());
        let documents = state
            .blocks
            .iter()
            .map(|block| self.document_terms.total(&block.documents));
        let words = state
            .groups
            .iter()
            .map(|group| self.word_terms.total(&group.words));
        self.length_term + size_terms.chain(documents).chain(words).sum::<f64>()
    }
}

impl FullConditionals for TopicConditionals<'_> {
    type State = TopicState;

    fn layout(&self) -> Layout {
        Layout::from_iter([
            Variable::new("share", Shape::Vector(self.model.topics)),
            Variable::new("log_joint", Shape::Scalar),
        ])
    }

    fn start(&self, _warmup: usize, stream: &mut Stream) -> Result<TopicState, TargetError> {
        let mut labels = offspring(stream);
        Ok(self.labelled(stream, |_, _, _| labels.random_range(0..self.model.topics)))
    }

    fn sweep(&self, state: &mut TopicState, stream: &mut Stream) -> Result<(), TargetError> {
        let parts = state.groups.len();
        if parts > 1 {
            self.redraw_masses(&mut state.groups, stream);
        }
        for _ in 0..parts {
            let diagonal = (&mut state.blocks, &mut state.groups, &self.partition.cells);
            diagonal.into_par_iter().for_each(|(block, group, cells)| {
                Relabel {
                    tokens: &cells[group.index],
                    labels: &mut block.labels[group.index],
                    documents: &mut block.documents,
                    group,
                    document_prior: self.model.document_prior as f32,
                    word_prior: self.model.word_prior as f32,
                    scratch: &mut block.scratch,
                    stream: &mut block.stream,
                }
                .run();
            });
            state.groups.rotate_left(1);
        }
        Ok(())
    }

    fn report(&self, state: &TopicState, values: &mut [f64]) {
        let mut sizes = self.topic_sizes(state);
        sizes.sort_by(|a, b| b.total_cmp(a));
        let tokens: f64 = sizes.iter().sum();
        for (share, size) in values.iter_mut().zip(sizes) {
            *share = size / tokens;
        }
        values[self.model.topics] = self.log_joint(state);
    }

    fn keep(&self, state: &mut TopicState) {
        let mut totals = std::mem::take(&mut state.totals);
        totals.add(self, state);
        state.totals = totals;
    }

    /// Chains on real text never quite agree, so a longer run would only wait for that in vain.
    fn schedule(&self) -> Schedule {
        Schedule {
            warmup: 500,
            most_thinning: 4,
            draws: Some(250),
        }
    }
}

fn offspring(parent: &mut Stream) -> Stream {
    stream(parent.next_u64())
}

/// ln Γ(base + n) − ln Γ(base) for whole n.
#[derive(Clone, Debug)]
struct RisingFactorials {
    base: f64,
    table: Vec<f64>,
}

impl RisingFactorials {
    fn new(base: f64, largest: usize) -> Self {
        let mut factorials = Self {
            base,
            table: Vec::new(),
        };
        factorials.table = (0..largest.min(TABULATED))
            .map(|n| factorials.log(n))
            .collect();
        factorials
    }

    fn log(&self, n: usize) -> f64 {
        let computed = || (self.base + n as f64).log_gamma() - self.base.log_gamma();
        self.table.get(n).copied().unwrap_or_else(computed)
    }

    fn total(&self, counts: &Counts) -> f64 {
        let occupied = counts.all().filter(|&&chunk| chunk != [0.0; _]);
        let sums = occupied.map(|chunk| chunk.iter().map(|&n| self.log(n as usize)).sum::<f64>());
        sums.sum()
    }
}
