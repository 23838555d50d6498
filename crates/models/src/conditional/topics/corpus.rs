//! Documents as sparse word counts.

use std::collections::HashMap;

use crate::conditional::ConditionalError;

/// How often one word occurs in one document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) word: usize,
    pub(super) count: usize,
}

/// Documents as sparse counts of the words of a vocabulary.
///
/// ```
/// use credible_models::conditional::Corpus;
///
/// let lines = ["the cat saw the dog", "the dog ran"];
/// let corpus = Corpus::from_words(lines.map(str::split_whitespace));
/// assert_eq!((corpus.document_count(), corpus.token_count()), (2, 8));
/// assert_eq!(corpus.retain_words(|_, documents| documents > 1).vocabulary(), ["the", "dog"]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Corpus {
    vocabulary: Vec<String>,
    /// Each document lists a word at most once, with a count above zero.
    pub(super) documents: Vec<Vec<Entry>>,
}

impl Corpus {
    /// Counts the words of each document. The vocabulary lists them as they first appear.
    pub fn from_words<D>(documents: impl IntoIterator<Item = D>) -> Self
    where
        D: IntoIterator<Item: AsRef<str>>,
    {
        let mut vocabulary = Vec::new();
        let mut indices: HashMap<String, usize> = HashMap::new();
        let mut entry = |text: D::Item| {
            let text = text.as_ref();
            let word = indices.get(text).copied().unwrap_or_else(|| {
                indices.insert(text.to_owned(), vocabulary.len());
                vocabulary.push(text.to_owned());
                vocabulary.len() - 1
            });
            Entry { word, count: 1 }
        };
        let documents = documents
            .into_iter()
            .map(|words| merged(words.into_iter().map(&mut entry).collect()))
            .collect();
        Self {
            vocabulary,
            documents,
        }
    }

    /// Takes each document as pairs of an index into `vocabulary` and a count.
    ///
    /// # Errors
    /// If an index is beyond the vocabulary, or the vocabulary lists a word twice.
    pub fn from_counts(
        vocabulary: impl IntoIterator<Item = impl Into<String>>,
        documents: impl IntoIterator<Item = impl IntoIterator<Item = (usize, usize)>>,
    ) -> Result<Self, ConditionalError> {
        let mut corpus = Self {
            vocabulary: vocabulary.into_iter().map(Into::into).collect(),
            documents: Vec::new(),
        };
        let indices = word_indices(&corpus.vocabulary);
        let mut words = corpus.vocabulary.iter().enumerate();
        if let Some((_, word)) = words.find(|(index, word)| indices[word.as_str()] != *index) {
            return Err(ConditionalError::RepeatedWord { word: word.clone() });
        }
        let size = corpus.vocabulary.len();
        for (document, pairs) in documents.into_iter().enumerate() {
            let entries = pairs.into_iter().map(|(word, count)| Entry { word, count });
            let entries: Vec<Entry> = entries.collect();
            if let Some(&Entry { word, .. }) = entries.iter().find(|entry| entry.word >= size) {
                return Err(ConditionalError::UnknownWord {
                    document,
                    word,
                    size,
                });
            }
            corpus.documents.push(merged(entries));
        }
        Ok(corpus)
    }

    /// The distinct words.
    pub fn vocabulary(&self) -> &[String] {
        &self.vocabulary
    }

    /// The number of documents, empty ones included.
    pub fn document_count(&self) -> usize {
        self.documents.len()
    }

    /// The number of words in all documents, counting repeats.
    pub fn token_count(&self) -> usize {
        self.document_lengths().fold(0, usize::saturating_add)
    }

    /// Keeps the words for which `keep(word, documents that hold it)` is true: the way to drop
    /// stop words and rare ones.
    #[must_use]
    pub fn retain_words(mut self, mut keep: impl FnMut(&str, usize) -> bool) -> Self {
        let spreads = self.total_by_word(|_| 1);
        let words = std::mem::take(&mut self.vocabulary);
        let mut new_indices = Vec::with_capacity(words.len());
        for (word, spread) in words.into_iter().zip(spreads) {
            let kept = keep(&word, spread);
            new_indices.push(kept.then_some(self.vocabulary.len()));
            self.vocabulary.extend(kept.then_some(word));
        }
        for entries in &mut self.documents {
            entries.retain_mut(|entry| {
                let index = new_indices[entry.word];
                index.map(|index| entry.word = index).is_some()
            });
        }
        self
    }

    /// Splits off the documents for whose index `held_out` is true, as the second of the pair.
    pub fn hold_out(self, mut held_out: impl FnMut(usize) -> bool) -> (Self, Self) {
        let empty = Self {
            vocabulary: self.vocabulary,
            documents: Vec::new(),
        };
        let mut parts = [empty.clone(), empty];
        for (index, entries) in self.documents.into_iter().enumerate() {
            parts[usize::from(held_out(index))].documents.push(entries);
        }
        parts.into()
    }

    pub(super) fn document_lengths(&self) -> impl Iterator<Item = usize> {
        self.documents.iter().map(|entries| {
            let counts = entries.iter().map(|entry| entry.count);
            counts.fold(0, usize::saturating_add)
        })
    }

    pub(super) fn word_frequencies(&self) -> Vec<usize> {
        self.total_by_word(|entry| entry.count)
    }

    fn total_by_word(&self, amount: impl Fn(&Entry) -> usize) -> Vec<usize> {
        let mut totals = vec![0_usize; self.vocabulary.len()];
        for entry in self.documents.iter().flatten() {
            totals[entry.word] = totals[entry.word].saturating_add(amount(entry));
        }
        totals
    }
}

/// The index of each word of `vocabulary`.
pub(super) fn word_indices(vocabulary: &[String]) -> HashMap<&str, usize> {
    vocabulary.iter().map(String::as_str).zip(0..).collect()
}

fn merged(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.retain(|entry| entry.count > 0);
    entries.sort_unstable_by_key(|entry| entry.word);
    entries.dedup_by(|later, earlier| {
        let same = later.word == earlier.word;
        if same {
            earlier.count = earlier.count.saturating_add(later.count);
        }
        same
    });
    entries.shrink_to_fit();
    entries
}
