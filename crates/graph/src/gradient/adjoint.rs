//! The derivative of the objective with respect to one node, and how such derivatives add up.

use std::ops::Range;

use super::Reverse;
use crate::ir::{Binary, Indices, NodeId, Op};

/// Up to this many gathered elements are pooled with others, and not scattered by themselves.
const FEW_ELEMENTS: usize = 16;

/// Carried along a recurrence for longer than this, a factor could underflow while its rows overflow.
const MAX_AGE: u8 = 16;

/// `factor` × `rows`. The scalar factor is kept apart, so that it multiplies a total and not
/// every row.
#[derive(Clone, Copy)]
pub(super) struct Adjoint {
    pub(super) factor: NodeId,
    /// Of the node's length, or one element that stands for all.
    pub(super) rows: NodeId,
    /// Whether a row may be zero because its branch was not taken. It must then stay zero,
    /// whatever it is multiplied by, so the factor holds only finite constants.
    pub(super) masked: bool,
    /// How many nodes the factor has been carried through.
    pub(super) age: u8,
}

impl Adjoint {
    pub(super) fn uniform(factor: NodeId, one: NodeId) -> Self {
        Self {
            factor,
            rows: one,
            masked: false,
            age: 0,
        }
    }
}

#[derive(Clone)]
pub(super) enum Contribution {
    Whole(Adjoint),
    /// For the elements at these positions only.
    Gathered(Adjoint, Indices),
}

impl Reverse {
    pub(super) fn send(&mut self, target: NodeId, adjoint: Adjoint) {
        self.contribute(target, Contribution::Whole(adjoint));
    }

    pub(super) fn contribute(&mut self, target: NodeId, contribution: Contribution) {
        if !self.graph.is_fixed(target) {
            self.contributions[target.index()].push(contribution);
        }
    }

    pub(super) fn value(&mut self, adjoint: Adjoint) -> NodeId {
        self.graph.times(adjoint.rows, adjoint.factor)
    }

    /// The adjoint whose value is `value`.
    pub(super) fn of_value(&self, value: NodeId, masked: bool) -> Adjoint {
        if self.graph.len(value) == 1 && !masked {
            return Adjoint::uniform(value, self.one);
        }
        Adjoint {
            factor: self.one,
            rows: value,
            masked,
            age: 0,
        }
    }

    /// The chain rule: `adjoint` × `partial`.
    pub(super) fn chain(&mut self, mut adjoint: Adjoint, partial: NodeId) -> Adjoint {
        let harmless = self.graph.is_fixed(partial) && self.graph.bounds(partial).is_finite();
        if adjoint.masked && !harmless {
            // Added as it stands: bounds ignore overflow, which a branch not taken may suffer.
            let op = Op::Binary(Binary::TimesOrZero);
            adjoint.rows = self.graph.hoisted(op, &[adjoint.rows, partial]);
        } else if self.graph.len(partial) == 1 {
            adjoint.factor = self.graph.times(adjoint.factor, partial);
        } else {
            adjoint.rows = self.graph.times(adjoint.rows, partial);
        }
        adjoint
    }

    /// The sum of all that has reached `id`, if anything has.
    pub(super) fn total(&mut self, id: NodeId) -> Option<Adjoint> {
        let len = self.graph.len(id);
        let (mut parts, mut pooled, mut slices) = (Vec::new(), Vec::new(), Vec::new());
        let (mut read, mut all_read) = (Vec::new(), false);
        for contribution in std::mem::take(&mut self.contributions[id.index()]) {
            match contribution {
                Contribution::Whole(adjoint) => {
                    all_read |= !adjoint.masked;
                    parts.push(adjoint);
                }
                Contribution::Gathered(adjoint, indices) => {
                    read.resize(len, false);
                    for position in indices.positions() {
                        read[position] |= !adjoint.masked;
                    }
                    if indices.len() <= FEW_ELEMENTS {
                        pooled.push((adjoint, indices));
                    } else if let Some(range) = indices.as_range() {
                        slices.push((adjoint, range));
                    } else {
                        let rows = self.graph.scatter(adjoint.rows, &indices, len);
                        parts.push(Adjoint { rows, ..adjoint });
                    }
                }
            }
        }
        // An element that nothing reads is like a branch not taken.
        let masked = !all_read && (read.is_empty() || read.contains(&false));
        slices.sort_by_key(|(_, range)| range.start);
        while !slices.is_empty() {
            let joined = self.join_slices(&mut slices, len);
            parts.push(self.of_value(joined, masked));
        }
        if !pooled.is_empty() {
            let values = pooled
                .iter()
                .map(|(adjoint, indices)| (self.value(*adjoint), indices.len()));
            let values: Vec<_> = values.collect();
            let values = self.graph.concatenate(values);
            let indices = pooled
                .iter()
                .flat_map(|(_, indices)| indices.positions())
                .collect();
            let totals = self.graph.scatter(values, &indices, len);
            parts.push(self.of_value(totals, masked));
        }
        let factor = parts.first()?.factor;
        let shared = parts.iter().all(|part| part.factor == factor);
        let age = parts.iter().map(|part| part.age + 1).max()?;
        if len > 1 && shared && age < MAX_AGE && (!masked || self.graph.is_fixed(factor)) {
            let rows = self.add_up(parts.iter().map(|part| part.rows).collect());
            return Some(Adjoint {
                factor,
                rows,
                masked,
                age,
            });
        }
        let values = parts.into_iter().map(|part| self.value(part)).collect();
        let value = self.add_up(values);
        Some(self.of_value(value, masked))
    }

    /// Takes out sorted `slices` that do not overlap, such as the columns of a matrix, and joins
    /// them into one array of `len` elements, with zeros between.
    fn join_slices(&mut self, slices: &mut Vec<(Adjoint, Range<usize>)>, len: usize) -> NodeId {
        let zero = self.graph.constant(0.0);
        let (mut parts, mut end) = (Vec::new(), 0);
        slices.retain(|(adjoint, range)| {
            let overlaps = range.start < end;
            if !overlaps {
                parts.extend([
                    (zero, range.start - end),
                    (self.value(*adjoint), range.len()),
                ]);
                end = range.end;
            }
            overlaps
        });
        parts.push((zero, len - end));
        self.graph.concatenate(parts)
    }

    fn add_up(&mut self, mut values: Vec<NodeId>) -> NodeId {
        values.sort_by_key(|&value| self.graph.len(value));
        let zero = self.graph.constant(0.0);
        values
            .into_iter()
            .fold(zero, |total, value| self.graph.plus(total, value))
    }
}
