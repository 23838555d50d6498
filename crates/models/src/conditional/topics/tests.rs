//! The sweep against the generative model, with and without a parallel partition.

use credible_core::{FullConditionals, Stream, stream};
use credible_math::log_sum_exp;

use super::*;
use crate::conditional::geweke::{Joint, assert_invariant, categorical, dirichlet};

const DOCUMENT_PRIOR: f64 = 0.4;
const WORD_PRIOR: f64 = 0.3;

/// A document, a word and a topic for each token.
type Tokens = Vec<[usize; 3]>;

struct Library {
    documents: usize,
    length: usize,
    words: usize,
    topics: usize,
    parts: usize,
}

impl Library {
    fn corpus(&self, tokens: &Tokens) -> Corpus {
        let documents = tokens
            .chunks(self.length)
            .map(|tokens| tokens.iter().map(|token| (token[1], 1)));
        Corpus::from_counts((0..self.words).map(|word| word.to_string()), documents).unwrap()
    }

    /// Runs `work` on the state that `tokens` describe, and reads them back.
    fn with_state(
        &self,
        tokens: &mut Tokens,
        stream: &mut Stream,
        work: impl FnOnce(&TopicConditionals, &mut TopicState, &mut Stream),
    ) {
        let corpus = self.corpus(tokens);
        let model = TopicModel::new(&corpus, self.topics)
            .document_prior(DOCUMENT_PRIOR)
            .word_prior(WORD_PRIOR);
        let conditionals = TopicConditionals::new(&model, self.parts);
        let partition = &conditionals.partition;
        let mut unused: Vec<usize> = (0..tokens.len()).collect();
        let mut places = Vec::new();
        let mut state = conditionals.labelled(stream, |block, group, place| {
            let token = partition.cells[block][group][place];
            let document =
                partition.block_sizes[..block].iter().sum::<usize>() + token.document as usize;
            let wanted = [document, partition.groups[group][token.word as usize]];
            let index = unused.remove(
                unused
                    .iter()
                    .position(|&index| tokens[index][..2] == wanted)
                    .unwrap(),
            );
            places.push((index, block, group, place));
            tokens[index][2]
        });
        work(&conditionals, &mut state, stream);
        for (index, block, group, place) in places {
            tokens[index][2] = state.blocks[block].labels[group][place].into();
        }
    }
}

impl Joint for Library {
    type Parameters = Vec<usize>;
    type Data = Vec<usize>;

    fn prior(&self, stream: &mut Stream) -> Vec<usize> {
        let mut labels = Vec::new();
        for _ in 0..self.documents {
            let shares = dirichlet(DOCUMENT_PRIOR, self.topics, stream);
            labels.extend((0..self.length).map(|_| categorical(shares.iter().copied(), stream)));
        }
        labels
    }

    fn data(&self, labels: &Vec<usize>, stream: &mut Stream) -> Vec<usize> {
        let topics: Vec<_> = (0..self.topics)
            .map(|_| dirichlet(WORD_PRIOR, self.words, stream))
            .collect();
        labels
            .iter()
            .map(|&label| categorical(topics[label].iter().copied(), stream))
            .collect()
    }

    fn sweep(&self, labels: &mut Vec<usize>, words: &Vec<usize>, stream: &mut Stream) {
        let mut tokens = (0..labels.len())
            .map(|i| [i / self.length, words[i], labels[i]])
            .collect();
        self.with_state(&mut tokens, stream, |conditionals, state, stream| {
            conditionals.sweep(state, stream).unwrap();
        });
        *labels = tokens.into_iter().map(|token| token[2]).collect();
    }

    /// How often tokens share their topic, among all pairs and among related ones.
    fn features(&self, labels: &Vec<usize>, words: &Vec<usize>) -> Vec<f64> {
        let share = |related: &dyn Fn(usize, usize) -> bool| {
            let pairs = (0..labels.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let alike = pairs.filter(|&(a, b)| labels[a] == labels[b] && related(a, b));
            alike.count() as f64 / (labels.len() * self.length) as f64
        };
        let size = |topic| {
            labels.iter().filter(|&&label| label == topic).count() as f64 / self.length as f64
        };
        vec![
            share(&|_, _| true),
            share(&|a, b| a / self.length == b / self.length),
            share(&|a, b| words[a] == words[b]),
            size(0),
            size(self.topics - 1),
        ]
    }
}

#[test]
fn geweke_in_one_part() {
    assert_invariant(&Library {
        documents: 7,
        length: 3,
        words: 12,
        topics: 3,
        parts: 1,
    });
}

#[test]
fn geweke_in_parallel_parts_with_several_chunks_of_topics() {
    assert_invariant(&Library {
        documents: 10,
        length: 4,
        words: 14,
        topics: 19,
        parts: 2,
    });
}

#[test]
fn the_joint_probability_sums_to_one() {
    let library = Library {
        documents: 2,
        length: 2,
        words: 3,
        topics: 2,
        parts: 2,
    };
    let mut logs = Vec::new();
    for case in 0..6_usize.pow(4) {
        let digits = (0..4).map(|i| (i as usize, case / 6_usize.pow(i) % 6));
        let mut tokens = digits
            .map(|(i, digit)| [i / 2, digit % 3, digit / 3])
            .collect();
        library.with_state(&mut tokens, &mut stream(1), |conditionals, state, _| {
            logs.push(conditionals.log_joint(state));
        });
    }
    assert!(log_sum_exp(&logs).abs() < 1e-12);
}
