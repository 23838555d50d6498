//! The order in which a sweep visits the tokens of a corpus.
//!
//! Documents fall into blocks and words into as many groups. The cells along one diagonal of that
//! grid share no document and no word, so threads can take them at once (Yan, Xu and Qi 2009). The
//! grid depends on the corpus alone, never on the machine.

use std::cmp::Reverse;

use super::Corpus;

/// How many tokens have their topics proposed together.
pub(super) const BATCH: usize = 8;

/// A document has a token in one batch of this many, so that its counts have been written back
/// before they are next read.
const ROTATION: usize = 4;

/// One occurrence of a word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Token {
    /// The document's index within its block.
    pub(super) document: u32,
    /// The word's index within its group.
    pub(super) word: u32,
    /// One bit for each earlier token of the batch that has the same document or word.
    pub(super) relatives: u8,
}

/// The tokens of a corpus, cell by cell.
#[derive(Clone, Debug)]
pub(super) struct Partition {
    /// How many documents each block has; blocks are consecutive.
    pub(super) block_sizes: Vec<usize>,
    /// The words of each group.
    pub(super) groups: Vec<Vec<usize>>,
    /// The tokens of each block and group.
    pub(super) cells: Vec<Vec<Vec<Token>>>,
}

impl Partition {
    /// The most parts whose cells still outlast the hand-over between threads.
    pub(super) fn best_size(corpus: &Corpus) -> usize {
        const SMALLEST_CELL: usize = 10_000;
        let most = (corpus.token_count() / SMALLEST_CELL).isqrt();
        1 << most.min(corpus.vocabulary().len()).clamp(1, 8).ilog2()
    }

    /// Splits `corpus` into `parts` blocks and groups, which must not outnumber its words.
    pub(super) fn new(corpus: &Corpus, parts: usize) -> Self {
        let groups = balanced_groups(&corpus.word_frequencies(), parts);
        let mut places = vec![(0, 0); corpus.vocabulary().len()];
        for (group, words) in groups.iter().enumerate() {
            for (index, &word) in (0..).zip(words) {
                places[word] = (group, index);
            }
        }

        let mut block_sizes = vec![0; parts];
        let mut cells = vec![vec![Vec::new(); parts]; parts];
        let tokens_per_block = corpus.token_count() / parts + 1;
        let mut placed = 0;
        for entries in &corpus.documents {
            let block = placed / tokens_per_block;
            for entry in entries {
                let (group, word) = places[entry.word];
                let token = Token {
                    document: block_sizes[block] as u32,
                    word,
                    relatives: 0,
                };
                cells[block][group].extend(std::iter::repeat_n(token, entry.count));
                placed += entry.count;
            }
            block_sizes[block] += 1;
        }
        for tokens in cells.iter_mut().flatten() {
            form_batches(tokens);
        }
        Self {
            block_sizes,
            groups,
            cells,
        }
    }
}

/// Deals the words, commonest first, each to the group with the fewest tokens so far.
fn balanced_groups(frequencies: &[usize], parts: usize) -> Vec<Vec<usize>> {
    let mut words: Vec<usize> = (0..frequencies.len()).collect();
    words.sort_by_key(|&word| Reverse(frequencies[word]));
    let mut groups = vec![(0, Vec::new()); parts];
    for word in words {
        let lightest = groups
            .iter_mut()
            .min_by_key(|(tokens, members)| (*tokens, members.len()));
        if let Some((tokens, members)) = lightest {
            *tokens += frequencies[word];
            members.push(word);
        }
    }
    groups.into_iter().map(|(_, members)| members).collect()
}

/// Interleaves distant stretches of `tokens`, so that those of a batch are of different documents.
fn form_batches(tokens: &mut Vec<Token>) {
    let length = tokens.len().div_ceil(BATCH * ROTATION);
    let stretches = (0..ROTATION).flat_map(|turn| (turn..BATCH * ROTATION).step_by(ROTATION));
    let places = (0..length).flat_map(|step| {
        stretches
            .clone()
            .map(move |stretch| stretch * length + step)
    });
    *tokens = places
        .filter_map(|place| tokens.get(place).copied())
        .collect();
    for batch in tokens.chunks_mut(BATCH) {
        for later in 1..batch.len() {
            let Token { document, word, .. } = batch[later];
            for earlier in 0..later {
                let related = batch[earlier].document == document || batch[earlier].word == word;
                batch[later].relatives |= u8::from(related) << earlier;
            }
        }
    }
    tokens.shrink_to_fit();
}
