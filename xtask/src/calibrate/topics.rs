//! The topic model, which has no ordinary model to simulate from.
//!
//! Tokens are drawn one by one, each given the earlier ones, as from Pólya's urns. The product of
//! those probabilities is the joint probability that the sampler reports.

use credible::prelude::*;
use credible::rand::RngExt;
use credible::target::Stream;

use super::gibbs::sampler;

const TOPICS: usize = 3;
const WORDS: [&str; 5] = ["a", "b", "c", "d", "e"];
const LENGTHS: [usize; 4] = [3, 5, 6, 8];
const DOCUMENT_PRIOR: f64 = 0.7;
const WORD_PRIOR: f64 = 0.4;

pub(super) fn replicate(stream: &mut Stream) -> Result<(Vec<f64>, Draws), credible::Error> {
    let mut log_joint = 0.0;
    let mut draw_from = |urn: &mut [f64]| {
        let chances = Categorical::new(&*urn);
        let drawn = stream.sample(chances);
        log_joint += chances.log_density(drawn);
        urn[drawn as usize] += 1.0;
        drawn as usize
    };
    let (mut word_urns, mut sizes) = ([[WORD_PRIOR; WORDS.len()]; TOPICS], [0.0; TOPICS]);
    let documents = LENGTHS.map(|length| {
        let mut topic_urn = [DOCUMENT_PRIOR; TOPICS];
        let token = |_| {
            let topic = draw_from(&mut topic_urn);
            sizes[topic] += 1.0;
            (draw_from(&mut word_urns[topic]), 1)
        };
        (0..length).map(token).collect::<Vec<_>>()
    });
    sizes.sort_by(|a: &f64, b| b.total_cmp(a));
    let shares = sizes.map(|size| size / LENGTHS.iter().sum::<usize>() as f64);

    let corpus =
        Corpus::from_counts(WORDS, documents).map_err(credible::models::ModelError::from)?;
    let model = TopicModel::new(&corpus, TOPICS)
        .document_prior(DOCUMENT_PRIOR)
        .word_prior(WORD_PRIOR);
    let fit = model.sample(sampler(stream.random()))?;
    Ok(([&shares[..], &[log_joint]].concat(), Draws::clone(&fit)))
}
