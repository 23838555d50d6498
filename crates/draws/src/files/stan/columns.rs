//! From a layout to Stan's column names, and back.

use crate::files::cells::Names;
use crate::{Layout, Shape, Variable};

/// The columns of `layout`. Readers split the header at commas and a name at dots, and know no
/// quoting, so such characters become underscores.
pub(super) fn names(layout: &Layout) -> Vec<String> {
    // ArviZ calls its dimensions so.
    let mut stems = Names::new(&["", "chain", "draw"]);
    let is_unsafe = |c: char| c.is_control() || ",;.:\"#".contains(c);
    let columns = layout.variables().flat_map(|(variable, _)| {
        let mut stem = variable.name.trim().replace(is_unsafe, "_");
        while stem.ends_with("__") {
            stem.pop();
        }
        let stem = stems.admit(&stem);
        suffixes(variable.shape).map(move |suffix| format!("{stem}{suffix}"))
    });
    columns.collect()
}

fn suffixes(shape: Shape) -> impl Iterator<Item = String> {
    (0..shape.len()).map(move |element| match shape {
        Shape::Scalar => String::new(),
        Shape::Vector(_) => format!(".{}", element + 1),
        Shape::Matrix { rows, .. } => format!(".{}.{}", element % rows + 1, element / rows + 1),
    })
}

/// The variables behind `columns`.
pub(super) fn layout(columns: &[String]) -> Layout {
    let split = columns
        .iter()
        .map(|column| column.split_at(column.find('.').unwrap_or(column.len())));
    let parts: Vec<(&str, &str)> = split.collect();
    let variables = parts.chunk_by(|a, b| a.0 == b.0).map(|elements| {
        let own: Vec<&str> = elements.iter().map(|&(_, suffix)| suffix).collect();
        variable(elements[0].0, &own)
    });
    variables.collect()
}

/// A scalar, vector or matrix; anything else is a vector whose labels are its indices.
fn variable(name: &str, own: &[&str]) -> Variable {
    let indices = |suffix: &str| -> Vec<Option<usize>> {
        let parts = suffix.split('.').skip(1);
        parts.map(|part| part.parse().ok()).collect()
    };
    let shape = match indices(own[own.len() - 1])[..] {
        [] => Shape::Scalar,
        [Some(rows), Some(columns)] => Shape::Matrix { rows, columns },
        _ => Shape::Vector(own.len()),
    };
    if suffixes(shape).eq(own.iter().copied()) {
        return Variable::new(name, shape);
    }
    let from_zero = |part: &str| match part.parse::<usize>() {
        Ok(index @ 1..) => (index - 1).to_string(),
        _ => part.to_owned(),
    };
    let label = |suffix: &&str| {
        let parts: Vec<String> = suffix.split('.').skip(1).map(from_zero).collect();
        parts.join(",")
    };
    Variable {
        labels: own.iter().map(label).collect(),
        ..Variable::new(name, Shape::Vector(own.len()))
    }
}
