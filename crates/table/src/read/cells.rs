//! One column as it is gathered: its numbers, a tally of how they are written, and maybe its text.

use crate::DecimalMark::{Comma, Point};
use crate::number::Reading;
use crate::texts::Texts;

/// How many cells are of each sort.
#[derive(Clone, Default)]
pub(super) struct Tally {
    /// Numbers that can only have a decimal point, or only a decimal comma.
    pub points: usize,
    pub commas: usize,
    /// Numbers with no mark.
    pub unmarked: usize,
    /// Numbers such as `1.234` and `1,234`, which can be read in two ways.
    pub either_point: usize,
    pub either_comma: usize,
    pub words: usize,
}

impl Tally {
    pub(super) fn is_mostly_numbers(&self) -> bool {
        let marked = self.points + self.commas + self.either_point + self.either_comma;
        marked + self.unmarked >= self.words.max(1)
    }
}

#[derive(Clone)]
pub(super) struct Cells {
    /// Each cell as a number with a decimal point, or NaN.
    pub under_point: Vec<f64>,
    pub tally: Tally,
    /// Most large columns are plain numbers, whose text would only double the memory.
    pub texts: Option<Texts>,
}

impl Cells {
    pub(super) fn new(keep_texts: bool, capacity: usize) -> Self {
        Self {
            under_point: Vec::with_capacity(capacity),
            tally: Tally::default(),
            texts: keep_texts.then(Texts::default),
        }
    }

    #[inline]
    pub(super) fn push(&mut self, cell: &str) {
        let (reading, tally) = (Reading::of(cell), &mut self.tally);
        self.under_point.push(reading.value(Point));
        match reading {
            Reading::Unmarked(_) => tally.unmarked += 1,
            Reading::Only(Point, _) => tally.points += 1,
            Reading::Only(Comma, _) => tally.commas += 1,
            Reading::Either { point, comma } if point.abs() < comma.abs() => {
                tally.either_point += 1
            }
            Reading::Either { .. } => tally.either_comma += 1,
            Reading::Text => tally.words += 1,
            Reading::Missing => {}
        }
        if let Some(texts) = &mut self.texts {
            texts.push(cell);
        }
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.under_point.extend_from_slice(&other.under_point);
        self.tally.points += other.tally.points;
        self.tally.commas += other.tally.commas;
        self.tally.unmarked += other.tally.unmarked;
        self.tally.either_point += other.tally.either_point;
        self.tally.either_comma += other.tally.either_comma;
        self.tally.words += other.tally.words;
        if let (Some(texts), Some(more)) = (&mut self.texts, &other.texts) {
            texts.append(more);
        }
    }

    /// Takes empty cells off the end.
    pub(super) fn truncate(&mut self, length: usize) {
        self.under_point.truncate(length);
        if let Some(texts) = &mut self.texts {
            texts.truncate(length);
        }
    }
}
