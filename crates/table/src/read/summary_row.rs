//! Recognising a last row that sums up the others, and would ruin a fit if taken as data.

use crate::names::fold;
use crate::number::Reading;
use crate::texts::Texts;
use crate::{Column, Table, TableError};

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
pub(super) fn is_total(table: &Table) -> Result<bool, TableError> {
    let (columns, last) = (table.columns(), table.row_count() - 1);
    let numeric = || {
        columns
            .iter()
            .filter(|column| column.values[last].is_finite())
    };
    let mut terms = numeric().map(|column| terms_of_sum(&column.values));
    let texts = || columns.iter().filter_map(|column| column.texts.as_ref());
    let suspect = TableError::SummaryRow {
        row: table.rows[last],
    };
    if numeric().next().is_none() {
        return Ok(false);
    }
    if texts().any(ends_with_label) {
        return terms.any(|terms| terms > 0).then_some(true).ok_or(suspect);
    }
    let has_words = texts().any(|texts| Reading::of(texts.get(last)) == Reading::Text);
    if !has_words && terms.all(|terms| terms >= CONVINCING_TERMS) && numeric().any(ends_highest) {
        return Err(suspect);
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

/// Small numbers of both signs add up to the last one by chance, but it does not then stand out.
fn ends_highest(column: &Column) -> bool {
    let mut values = column.values.iter().rev();
    values
        .next()
        .is_some_and(|last| !values.any(|value| value >= last))
}

/// How many numbers other than zero add up to the last, or 0 if they do not.
fn terms_of_sum(values: &[f64]) -> usize {
    let Some((total, others)) = values.split_last() else {
        return 0;
    };
    let terms = || others.iter().filter(|value| value.abs() > 0.0);
    let adds_up = (terms().sum::<f64>() - total).abs() < 1e-9 * total.abs();
    if adds_up { terms().count() } else { 0 }
}
