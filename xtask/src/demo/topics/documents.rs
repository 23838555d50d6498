//! The documents of the topics demo: a user's text, or simulated ones with planted topics.

use std::path::Path;

use credible::prelude::*;
use credible::rand::RngExt;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::Outcome;

/// The words of each planted topic, commonest first. Some belong to two topics.
pub(super) const PLANTED: [&str; 5] = [
    "star planet orbit galaxy comet telescope light moon gravity field",
    "flour oven butter dough sugar yeast salt bake crust light",
    "bank loan interest market tax bond price credit stock score",
    "goal team match coach league player pitch referee score field",
    "river valley flood stream delta bank rain silt salt bridge",
];

const DOCUMENTS: usize = 500;
const LENGTH: usize = 60;

/// Documents that each mix a few of the planted topics. A word's probability in its topic falls
/// with its rank.
pub(super) fn planted() -> Outcome<Corpus> {
    let random = &mut credible::target::stream(0);
    let topics = PLANTED.map(|words| Vec::from_iter(words.split(' ')));
    let ranks = Categorical::new(Vec::from_iter(
        (0..topics[0].len()).map(|rank| 1.0 / (rank as f64 + 3.0)),
    ));
    let mut documents = Vec::new();
    for _ in 0..DOCUMENTS {
        let shares = random.sample(Dirichlet::new(vec![0.1; topics.len()]));
        let shares = Categorical::new(shares.as_slice().to_vec());
        let word = |_| Ok(topics[shares.draw(random)? as usize][ranks.draw(random)? as usize]);
        documents.push((0..LENGTH).map(word).collect::<Outcome<Vec<_>>>()?);
    }
    Ok(Corpus::from_words(documents))
}

/// A document for each line that has a word. Case, punctuation and bare numbers are dropped.
pub(super) fn read(path: &Path) -> Outcome<Corpus> {
    let text: String = credible::table::read_text(path)?.nfkc().collect();
    let text = text.to_lowercase().replace('’', "'");
    let documents = text.split(['\n', '\r']).map(|line| {
        let words = line.unicode_words();
        Vec::from_iter(words.filter(|word| word.chars().any(char::is_alphabetic)))
    });
    Ok(Corpus::from_words(
        documents.filter(|words| !words.is_empty()),
    ))
}
