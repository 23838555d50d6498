//! Finding variables and their elements by name.

use std::ops::Range;

use credible_core::{Layout, Variable};

use crate::DrawsError;

/// Where `name` lies in a draw. It names a whole variable (`theta`) or one element (`theta[3]`).
pub(crate) fn resolve(layout: &Layout, name: &str) -> Result<Range<usize>, DrawsError> {
    if let Some((_, range)) = layout.find(name) {
        return Ok(range);
    }
    let owns = |variable: &Variable| {
        name.strip_prefix(&variable.name)
            .is_some_and(|rest| rest.starts_with('['))
    };
    let owners = || layout.variables().filter(|(variable, _)| owns(variable));
    let elements = || {
        owners().flat_map(|(variable, range)| {
            let names = (0..range.len()).map(|element| variable.element_name(element));
            names.zip(range)
        })
    };
    let compact = name.replace(", ", ",");
    if let Some((_, index)) = elements().find(|(known, _)| known == name || *known == compact) {
        return Ok(index..index + 1);
    }
    let nearest = if owners().next().is_some() {
        // Ties go to the last element, the likeliest meaning of an index counted from one.
        nearest(name, elements().map(|(known, _)| known))
    } else {
        let stem = name.split('[').next().unwrap_or(name);
        let names = layout.variables().map(|(known, _)| known.name.clone());
        nearest(stem, names)
    };
    let name = name.into();
    Err(DrawsError::UnknownName { name, nearest })
}

/// Where a scalar or one element lies in a draw.
pub(crate) fn resolve_one(layout: &Layout, name: &str) -> Result<usize, DrawsError> {
    let range = resolve(layout, name)?;
    if range.len() == 1 {
        return Ok(range.start);
    }
    Err(DrawsError::NotOneElement {
        name: name.into(),
        elements: range.len(),
        example: element_name(layout, range.start),
    })
}

fn nearest(name: &str, known: impl Iterator<Item = String>) -> Option<String> {
    let name = name.to_lowercase();
    let scored = known.map(|known| (strsim::jaro_winkler(&name, &known.to_lowercase()), known));
    let (_, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(best)
}

/// The name of the value at `element`, or nothing if the layout is shorter.
pub(crate) fn element_name(layout: &Layout, element: usize) -> String {
    layout
        .variables()
        .find(|(_, range)| range.contains(&element))
        .map(|(variable, range)| variable.element_name(element - range.start))
        .unwrap_or_default()
}
