//! Deciding what each column holds, and which decimal mark its numbers use.

use std::sync::Arc;

use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::Csv;
use super::body::Body;
use super::cells::{Cells, Tally};
use super::layout::Layout;
use crate::DecimalMark::{self, Comma, Point};
use crate::column::are_exact;
use crate::number::{Reading, unit};
use crate::texts::Texts;
use crate::{Column, Kind, Table};

/// Each column's decimal mark, or `None` where it matters and nothing settles it.
pub(super) fn marks(body: &Body, layout: &Layout, csv: &Csv) -> Vec<Option<DecimalMark>> {
    let tallies = || body.columns.iter().map(|cells| &cells.tally);
    let numeric = || tallies().filter(|tally| tally.is_mostly_numbers());
    let file = FileMarks {
        point: numeric().any(|tally| tally.points > 0),
        comma: numeric().any(|tally| tally.commas > 0),
        separator: layout.separator,
    };
    tallies()
        .map(|tally| csv.decimal_mark.or_else(|| mark(tally, file)))
        .collect()
}

/// Whether the column's numbers leave something unsaid.
pub(super) fn needs_texts(cells: &Cells, mark: Option<DecimalMark>) -> bool {
    mark != Some(Point) || !are_exact(&cells.under_point)
}

pub(super) fn table(
    body: Body,
    marks: &[Option<DecimalMark>],
    layout: &Layout,
    csv: &Csv,
) -> Table {
    let rows: Arc<[usize]> = body.rows.into();
    let column = |(place, cells): (usize, Cells)| {
        let name = &layout.names[place];
        let mut column = Column {
            name: match name.as_str() {
                "" => format!("column {}", place + 1),
                name => name.nfc().collect(),
            },
            named: !name.is_empty(),
            kind: Kind::Numeric,
            values: cells.under_point,
            ambiguity: None,
            texts: None,
            exact_labels: csv.exact_labels,
            rows: rows.clone(),
        };
        match cells.texts {
            Some(texts) if name.is_empty() && texts.iter().all(str::is_empty) => return None,
            Some(texts) => interpret(&mut column, texts, &cells.tally, marks[place]),
            None => {}
        }
        Some(column.without_needless_texts())
    };
    Table {
        columns: body
            .columns
            .into_par_iter()
            .enumerate()
            .filter_map(column)
            .collect(),
        notes: Vec::new(),
        rows,
    }
}

/// Completes a column that is more than plain numbers.
fn interpret(column: &mut Column, texts: Texts, tally: &Tally, mark: Option<DecimalMark>) {
    let readings = || texts.iter().map(Reading::of);
    match mark {
        Some(Point) => {}
        Some(Comma) => column.values = readings().map(|reading| reading.value(Comma)).collect(),
        None => {
            let first = readings().position(|reading| matches!(reading, Reading::Either { .. }));
            column.ambiguity = first.map(|index| (column.rows[index], texts.get(index).to_owned()));
        }
    }
    if let Some(values) = truth_values(&texts) {
        column.values = values;
    } else if !tally.is_mostly_numbers() && !has_one_unit(&texts) {
        column.kind = Kind::Categorical;
    }
    column.texts = Some(texts);
}

/// The decimal marks that some number in the file leaves no doubt of.
#[derive(Clone, Copy)]
struct FileMarks {
    point: bool,
    comma: bool,
    separator: u8,
}

fn mark(tally: &Tally, file: FileMarks) -> Option<DecimalMark> {
    let (commonest, backed, otherwise) = if tally.commas > tally.points {
        (Comma, tally.commas, tally.either_point)
    } else {
        (Point, tally.points, tally.either_comma)
    };
    let has_doubts = tally.either_point + tally.either_comma > 0;
    if !has_doubts || (backed > 0 && otherwise == 0) {
        return Some(commonest);
    }
    match (file.point, file.comma) {
        (true, false) => Some(Point),
        (false, true) => Some(Comma),
        (true, true) => None,
        // Programs write 1.234 for a fraction. Semicolons point to a country that does not, and so
        // does 987 beside it, where no comma separates the cells.
        (false, false) => {
            let foreign = file.separator == b';' || (file.separator != b',' && tally.unmarked > 0);
            (tally.either_comma == 0 && !foreign).then_some(Point)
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
