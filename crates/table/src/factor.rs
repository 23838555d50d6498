//! A column as categories.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Sorted levels, and the level of each row.
///
/// Levels that are numbers come first, by value; the others follow in alphabetical order, whatever
/// their letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Factor {
    levels: Vec<String>,
    codes: Vec<usize>,
}

impl Factor {
    /// The distinct labels, sorted.
    pub fn levels(&self) -> &[String] {
        &self.levels
    }

    /// For each row, the place of its label among the [`levels`](Self::levels).
    pub fn codes(&self) -> &[usize] {
        &self.codes
    }

    /// Groups equal `cells`, calling `label` once for each distinct one.
    pub(crate) fn new<T: Copy + Eq + Hash>(
        cells: impl Iterator<Item = T>,
        label: impl Fn(T) -> String,
    ) -> Self {
        let mut seen = FxHashMap::default();
        let mut labels = Vec::new();
        let mut codes: Vec<usize> = cells
            .map(|cell| {
                *seen.entry(cell).or_insert_with(|| {
                    labels.push(label(cell));
                    labels.len() - 1
                })
            })
            .collect();

        let keyed = labels.into_iter().enumerate().map(|(code, label)| {
            let value = label.parse().ok().filter(|value: &f64| value.is_finite());
            let alphabetical = (label.to_lowercase(), label);
            (value.unwrap_or(f64::INFINITY), alphabetical, code)
        });
        let mut sorted: Vec<_> = keyed.collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));

        let mut ranks = vec![0; sorted.len()];
        let mut levels: Vec<String> = Vec::new();
        for (_, (_, label), code) in sorted {
            // Distinct cells can share a label, such as the two encodings of an accent.
            if levels.last() != Some(&label) {
                levels.push(label);
            }
            ranks[code] = levels.len() - 1;
        }
        for code in &mut codes {
            *code = ranks[*code];
        }
        Self { levels, codes }
    }
}
