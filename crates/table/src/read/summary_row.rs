//! Recognising a last row that sums up the others, and would ruin a fit if taken as data.

use crate::names::fold;
use crate::number::Reading;
use crate::texts::Texts;
use crate::{DecimalMark, TableError};

const LABELS: [&str; 17] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "mean",
    "average",
    "summe",
    "gesamt",
    "totaal",
    "totale",
    "somme",
    "итого",
    "合計",
    "総計",
    "計",
    "平均",
    "合计",
];

/// With no label, a sum of fewer terms than this could well be chance.
const CONVINCING_TERMS: usize = 10;

/// Whether the last row is labelled as a total and adds up.
///
/// # Errors
/// If it does only one of the two.
pub(super) fn is_total(columns: &[Texts], row: usize) -> Result<bool, TableError> {
    let last_cells = || {
        columns
            .iter()
            .filter_map(|column| column.iter().next_back())
    };
    let has_words = last_cells().any(|cell| Reading::of(cell) == Reading::Text);
    let has_numbers = last_cells().any(|cell| Reading::of(cell).is_number());
    let numeric = columns.iter().filter(|column| {
        let last = column.iter().next_back();
        last.is_some_and(|cell| Reading::of(cell).is_number())
    });
    let mut terms = numeric.map(terms_of_sum);
    if has_numbers && columns.iter().any(ends_with_label) {
        let adds_up = terms.any(|terms| terms > 0);
        return adds_up
            .then_some(true)
            .ok_or(TableError::SummaryRow { row });
    }
    let stands_out = || columns.iter().any(ends_large);
    if !has_words && stands_out() && terms.all(|terms| terms >= CONVINCING_TERMS) {
        return Err(TableError::SummaryRow { row });
    }
    Ok(false)
}

fn ends_with_label(column: &Texts) -> bool {
    let mut cells = column.iter().rev();
    cells.next().is_some_and(|last| {
        let is_label = LABELS.contains(&fold(last.trim_end_matches(':')).as_str());
        is_label && cells.len() > 1 && cells.all(|cell| cell != last)
    })
}

/// A quick look at the cells just above the last, which spares most files the adding up.
fn ends_large(column: &Texts) -> bool {
    [DecimalMark::Point, DecimalMark::Comma]
        .into_iter()
        .any(|mark| {
            let mut values = column
                .iter()
                .rev()
                .map(|cell| Reading::of(cell).value(mark));
            let last = values.next().unwrap_or(f64::NAN);
            last > values
                .take(1000)
                .filter(|value| value.is_finite())
                .sum::<f64>()
                .max(0.0)
                * 0.999
        })
}

/// How many numbers other than zero add up to the last cell, or 0 if they do not.
fn terms_of_sum(column: &Texts) -> usize {
    let under = |mark| {
        let mut values = column
            .iter()
            .rev()
            .map(|cell| Reading::of(cell).value(mark));
        let total = values.next().filter(|total| total.abs() > 0.0)?;
        let (mut sum, mut terms) = (0.0, 0);
        for value in values.filter(|value| value.abs() > 0.0) {
            sum += value;
            terms += 1;
        }
        ((sum - total).abs() <= 1e-9 * total.abs()).then_some(terms)
    };
    let terms = under(DecimalMark::Point).or_else(|| under(DecimalMark::Comma));
    terms.unwrap_or(0)
}
