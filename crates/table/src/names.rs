//! Matching names and labels as a reader would, whatever their case, width or spacing.

use unicode_normalization::UnicodeNormalization;

use crate::TableError;
use crate::error::excerpt;

/// What is left of `text` without letter case, full-width forms, spacing and a final full stop.
pub(crate) fn fold(text: &str) -> String {
    let letters = text.trim_end_matches('.').nfkc();
    let letters = letters.flat_map(char::to_lowercase);
    let letters = letters.map(|letter| match letter {
        '_' => ' ',
        '’' | '‘' => '\'',
        '“' | '”' => '"',
        '–' | '—' => '-',
        other => other,
    });
    let spaced: String = letters.collect();
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The place of `name` among `columns`. An exact match comes before a folded one.
pub(crate) fn find<'a>(
    name: &str,
    columns: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, TableError> {
    let key = fold(name);
    let tests: [&dyn Fn(&str) -> bool; 2] = [&|other| other == name, &|other| fold(other) == key];
    for test in tests {
        let mut matches = columns.clone().enumerate().filter(|(_, other)| test(other));
        match (matches.next(), matches.next()) {
            (Some((place, _)), None) => return Ok(place),
            (Some(_), Some(_)) => return Err(TableError::DuplicateColumn { name: name.into() }),
            (None, _) => {}
        }
    }
    let key = excerpt(&key);
    let likeness = |other: &str| strsim::jaro_winkler(&key, &fold(&excerpt(other)));
    let scored = columns.clone().map(|other| (likeness(other), other));
    let nearest = scored.max_by(|a, b| a.0.total_cmp(&b.0));
    Err(TableError::UnknownColumn {
        name: name.into(),
        nearest: nearest
            .filter(|(likeness, _)| *likeness > 0.7)
            .map(|(_, other)| other.into()),
        columns: columns.map(str::to_owned).collect(),
    })
}
