//! The group of each row.

use credible_table::Table;

use super::coding::factor;
use crate::formula::FormulaError;
use crate::formula::syntax::{Term, Variable};

/// The combinations of levels that occur in a table, sorted.
pub(in crate::formula) struct Grouping {
    pub(in crate::formula) labels: Vec<String>,
    pub(in crate::formula) codes: Vec<usize>,
}

impl Grouping {
    pub(in crate::formula) fn new(
        term: &Term,
        variables: &[Variable],
        table: &Table,
    ) -> Result<Self, FormulaError> {
        let (mut parts, mut codes) = (vec![Vec::new()], vec![0; table.row_count()]);
        for &variable in term {
            let factor = factor(&variables[variable], table)?;
            let cells = Cells::new(&codes, factor.codes());
            let extended = |&(outer, inner): &(usize, usize)| {
                [&parts[outer][..], &factor.levels()[inner..=inner]].concat()
            };
            (parts, codes) = (cells.pairs.iter().map(extended).collect(), cells.codes);
        }
        let labels = parts.iter().map(|parts| join_levels(parts)).collect();
        Ok(Self { labels, codes })
    }
}

/// `a:b`, with quotes around a level that would make that ambiguous.
pub(super) fn join_levels(levels: &[String]) -> String {
    let part = |level: &String| match levels.len() > 1 && level.contains([':', '"']) {
        true => format!("{level:?}"),
        false => level.clone(),
    };
    levels.iter().map(part).collect::<Vec<_>>().join(":")
}

/// The pairs of codes that occur together in some row, sorted, and the pair of each row.
pub(in crate::formula) struct Cells {
    pub(in crate::formula) pairs: Vec<(usize, usize)>,
    pub(in crate::formula) codes: Vec<usize>,
}

impl Cells {
    pub(in crate::formula) fn new(first: &[usize], second: &[usize]) -> Self {
        let rows = || first.iter().copied().zip(second.iter().copied());
        let mut pairs: Vec<(usize, usize)> = rows().collect();
        pairs.sort_unstable();
        pairs.dedup();
        let codes = rows().map(|pair| pairs.partition_point(|&other| other < pair));
        let codes = codes.collect();
        Self { pairs, codes }
    }
}
