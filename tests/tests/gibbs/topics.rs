//! The topic model on corpora whose topics are known.

use credible::prelude::*;
use credible::rand::RngExt;

use crate::{assert_same_on_any_threads, numbers};

const TOPICS: usize = 4;
const WORDS: usize = 10;

/// Each document draws evenly from the words of one topic, such as `2:0` to `2:9`.
fn planted(documents: usize, length: usize) -> Corpus {
    let stream = &mut credible::target::stream(1);
    Corpus::from_words((0..documents).map(|document| {
        let word = |_| format!("{}:{}", document % TOPICS, stream.random_range(0..WORDS));
        Vec::from_iter((0..length).map(word))
    }))
}

#[test]
fn planted_topics_are_found_and_predict_new_documents() {
    let (fitted, held_out) = planted(240, 40).hold_out(|document| document >= 200);
    let fit = TopicModel::new(&fitted, TOPICS)
        .sample(Gibbs::default().chains(4))
        .unwrap();
    let topics = fit.topics();
    let mut found: Vec<&str> = Vec::new();
    for topic in 0..TOPICS {
        let words = topics.top_words(topic, WORDS);
        found.push(&words[0].0[..1]);
        assert!(words.iter().all(|(word, _)| word.starts_with(found[topic])));
        assert!(
            (topics
                .word_probabilities(topic)
                .map(|(_, p)| p)
                .sum::<f64>()
                - 1.0)
                .abs()
                < 1e-9
        );
    }
    let new_shares = topics.shares_of(&held_out).unwrap();
    let documents = topics
        .documents()
        .chain(new_shares.iter().map(Vec::as_slice));
    for (document, shares) in documents.enumerate() {
        let own = found
            .iter()
            .position(|&name| name == (document % TOPICS).to_string());
        assert!(shares[own.unwrap()] > 0.95);
    }
    // Twenty seen tokens leave a document's own topic a share of 20.1 in 20.4.
    let perplexity = topics.perplexity(&held_out).unwrap();
    let exact = WORDS as f64 * 20.4 / 20.1;
    assert!(
        (perplexity.value - exact).abs() < 4.0 * perplexity.standard_error,
        "{perplexity:?}"
    );
    assert_eq!(
        (perplexity.scored_tokens, perplexity.unknown_tokens),
        (800, 0)
    );
}

#[test]
fn one_topic_is_the_smoothed_word_frequencies() {
    let corpus = Corpus::from_words([vec!["a", "a", "b"], vec![], vec!["a"]]);
    let fit = TopicModel::new(&corpus, 1)
        .word_prior(1.0)
        .sample(Gibbs::default())
        .unwrap();
    assert_eq!(
        fit.topics().top_words(0, 5),
        [("a", 4.0 / 6.0), ("b", 2.0 / 6.0)]
    );
    let perplexity = fit
        .topics()
        .perplexity(&Corpus::from_words([["b", "new", "b"]]))
        .unwrap();
    assert!((perplexity.value - 3.0).abs() < 1e-12 && perplexity.unknown_tokens == 1);
    assert!(
        fit.topics()
            .perplexity(&Corpus::from_words([["new"]]))
            .is_err()
    );
}

#[test]
fn a_corpus_that_threads_share_gives_the_same_draws_on_any() {
    let corpus = planted(1000, 170);
    assert_same_on_any_threads(|| {
        let fit = TopicModel::new(&corpus, 9)
            .sample(Gibbs::default().chains(2).warmup(3).draws(2))
            .unwrap();
        (numbers(&fit), fit.topics().clone())
    });
}
