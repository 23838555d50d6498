//! Deciding what each column holds, and which decimal mark its numbers use.

use std::sync::Arc;

use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::Csv;
use super::body::Body;
use super::layout::Layout;
use crate::DecimalMark::{self, Comma, Point};
use crate::number::{Reading, unit};
use crate::texts::Texts;
use crate::{Column, Kind, Table};

pub(super) fn table(body: Body, layout: &Layout, csv: &Csv) -> Table {
    let rows: Arc<[usize]> = body.rows.into();
    let surveys: Vec<Survey> = body.columns.par_iter().map(Survey::of).collect();
    let shown = |count: fn(&Survey) -> usize| {
        let mut numeric = surveys.iter().filter(|survey| survey.kind == Kind::Numeric);
        numeric.any(|survey| count(survey) > 0)
    };
    let file = FileMarks {
        point: shown(|survey| survey.points),
        comma: shown(|survey| survey.commas),
        separator: layout.separator,
    };

    let column = |(place, (texts, survey)): (usize, (Texts, Survey))| {
        let name = &layout.names[place];
        if name.is_empty() && texts.iter().all(str::is_empty) {
            return None;
        }
        let mark = csv.decimal_mark.or_else(|| survey.mark(&texts, file));
        let doubtful = survey.first_either.filter(|_| mark.is_none());
        let values = match mark {
            Some(Comma) => texts
                .iter()
                .map(|cell| Reading::of(cell).value(Comma))
                .collect(),
            _ => survey.under_point,
        };
        let column = Column {
            name: match name.as_str() {
                "" => format!("column {}", place + 1),
                name => name.nfc().collect(),
            },
            named: !name.is_empty(),
            kind: survey.kind,
            values: truth_values(&texts).unwrap_or(values),
            ambiguity: doubtful.map(|index| (rows[index], texts.get(index).to_owned())),
            texts: Some(texts),
            exact_labels: csv.exact_labels,
            rows: rows.clone(),
        };
        Some(column.without_needless_texts())
    };
    let surveyed = body.columns.into_par_iter().zip(surveys).enumerate();
    Table {
        columns: surveyed.filter_map(column).collect(),
        notes: body.notes,
        rows,
    }
}

/// The decimal marks that some number in the file leaves no doubt of.
#[derive(Clone, Copy)]
struct FileMarks {
    point: bool,
    comma: bool,
    separator: u8,
}

/// What one pass over a column shows.
struct Survey {
    kind: Kind,
    under_point: Vec<f64>,
    /// How many cells can only have a decimal point, or only a decimal comma.
    points: usize,
    commas: usize,
    /// How many have no mark.
    unmarked: usize,
    /// The first cell such as `1.234`.
    first_either: Option<usize>,
}

impl Survey {
    fn of(texts: &Texts) -> Self {
        let mut survey = Self {
            kind: Kind::Categorical,
            under_point: Vec::with_capacity(texts.len()),
            points: 0,
            commas: 0,
            unmarked: 0,
            first_either: None,
        };
        let (mut numbers, mut words) = (0, 0);
        for (index, cell) in texts.iter().enumerate() {
            let reading = Reading::of(cell);
            survey.under_point.push(reading.value(Point));
            numbers += usize::from(reading.is_number());
            match reading {
                Reading::Unmarked(_) => survey.unmarked += 1,
                Reading::Only(Point, _) => survey.points += 1,
                Reading::Only(Comma, _) => survey.commas += 1,
                Reading::Either { .. } => _ = survey.first_either.get_or_insert(index),
                Reading::Text => words += 1,
                Reading::Missing => {}
            }
        }
        if (numbers > 0 && numbers >= words) || has_one_unit(texts) || truth_values(texts).is_some()
        {
            survey.kind = Kind::Numeric;
        }
        survey
    }

    /// The column's decimal mark, unless it matters and nothing settles it.
    fn mark(&self, texts: &Texts, file: FileMarks) -> Option<DecimalMark> {
        let commonest = if self.commas > self.points {
            Comma
        } else {
            Point
        };
        let Some(doubtful) = self.first_either.map(|index| texts.get(index)) else {
            return Some(commonest);
        };
        let written = if doubtful.contains(['.', '．']) {
            Point
        } else {
            Comma
        };
        if self.points + self.commas > 0 && commonest == written {
            return Some(written);
        }
        match (file.point, file.comma) {
            (true, false) => Some(Point),
            (false, true) => Some(Comma),
            (true, true) => None,
            // Programs write 1.234 for a fraction. Semicolons point to a country that does not,
            // and so does 987 beside it, where no comma separates the cells.
            (false, false) => {
                let foreign =
                    file.separator == b';' || (file.separator != b',' && self.unmarked > 0);
                let no_commas = texts.iter().all(|cell| !cell.contains([',', '，']));
                (no_commas && !foreign).then_some(Point)
            }
        }
    }
}

/// Whether all cells are like `5 kg`. These are measurements more often than categories, so using
/// them should be an error and not a model with a level for each weight.
fn has_one_unit(texts: &Texts) -> bool {
    let mut words = texts
        .iter()
        .filter(|cell| Reading::of(cell) == Reading::Text);
    let first = words.next().and_then(unit);
    first.is_some() && words.all(|cell| unit(cell) == first)
}

/// Ones and zeros, if the column is `TRUE` and `FALSE` and gaps.
fn truth_values(texts: &Texts) -> Option<Vec<f64>> {
    let truth = |cell: &str| match cell {
        _ if cell.eq_ignore_ascii_case("true") => Some(1.0),
        _ if cell.eq_ignore_ascii_case("false") => Some(0.0),
        _ => (Reading::of(cell) == Reading::Missing).then_some(f64::NAN),
    };
    let values: Vec<f64> = texts.iter().map(truth).collect::<Option<_>>()?;
    values
        .iter()
        .any(|value| value.is_finite())
        .then_some(values)
}
