//! Sums over rows, rewritten to touch as few rows as possible.
//!
//! A sum is linear, so it passes through additions, scalar factors, look-ups by group and X·β,
//! which leaves totals of data: the sufficient statistics. What remains has its equal rows merged.

use super::rows::{WORTH_MERGING, row_ancestors};
use super::terms::Budget;
use super::{RowClasses, Simplifier};
use crate::ir::{Binary, Indices, NodeId, Op, Ternary, Unary};

/// A sum is split along a concatenation if its parts are this long on average.
const WORTH_SPLITTING: usize = 16;

/// Σ `weights` × `array` over `len` rows, leaving out those whose weight is zero.
#[derive(Clone, Copy)]
pub(super) struct WeightedSum {
    pub(super) weights: NodeId,
    pub(super) array: NodeId,
    pub(super) len: usize,
}

impl Simplifier {
    /// The sum of the `len` elements that `array` stands for, as it is.
    pub(crate) fn sum(&mut self, array: NodeId, len: usize) -> NodeId {
        match self.len(array) {
            1 => self.scaled(array, len as f64),
            _ => self.add(Op::Sum, &[array], 1),
        }
    }

    /// The same sum, with as much of it as possible done ahead.
    pub(super) fn expanded_sum(&mut self, array: NodeId, len: usize) -> NodeId {
        let weights = self.constant(f64::from(len > 0));
        self.expand(
            WeightedSum {
                weights,
                array,
                len,
            },
            &mut Budget::new(),
        )
    }

    fn expand(&mut self, sum: WeightedSum, budget: &mut Budget) -> NodeId {
        let mut total = self.constant(0.0);
        for term in self.terms(sum.weights, sum.array, budget) {
            let part = WeightedSum {
                weights: term.weights,
                array: term.array,
                ..sum
            };
            let part = self
                .shortened(part, budget)
                .unwrap_or_else(|| self.row_by_row(part));
            let part = self.times(part, term.scale);
            total = self.plus(total, part);
        }
        total
    }

    fn row_by_row(
        &mut self,
        WeightedSum {
            weights,
            array,
            len,
        }: WeightedSum,
    ) -> NodeId {
        if self.len(array) == 1 {
            let weight = self.sum(weights, len);
            return self.times(array, weight);
        }
        if self.len(weights) == 1 {
            let total = self.sum(array, len);
            return self.times(total, weights);
        }
        let products = self.binary(Binary::TimesOrZero, weights, array);
        self.sum(products, len)
    }

    fn shortened(&mut self, sum: WeightedSum, budget: &mut Budget) -> Option<NodeId> {
        if self.len(sum.array) == 1 || self.is_fixed(sum.array) || !budget.spend() {
            return None;
        }
        let node = self.graph[sum.array].clone();
        let of = |array| WeightedSum { array, ..sum };
        match (node.op, &node.arguments[..]) {
            (Op::Gather(indices), &[array]) if self.len(array) <= sum.len => {
                let len = self.len(array);
                let weights = self.scatter(sum.weights, &indices, len);
                return Some(self.expand(
                    WeightedSum {
                        weights,
                        array,
                        len,
                    },
                    budget,
                ));
            }
            (Op::Linear(matrix), &[array]) if matrix.bounds().is_finite() => {
                let (len, weights) = (self.len(array), self.spread(sum.weights, sum.len));
                let weights = self.add(Op::LinearTransposed(matrix), &[weights], len);
                return Some(self.expand(
                    WeightedSum {
                        weights,
                        array,
                        len,
                    },
                    budget,
                ));
            }
            (Op::Ternary(Ternary::Select), &[condition, x, y]) if self.len(condition) == 1 => {
                let [x, y] = [x, y].map(|branch| self.expand(of(branch), budget));
                return Some(self.select(condition, x, y));
            }
            (Op::Binary(Binary::TimesOrZero), &[factor, x]) if self.len(factor) == 1 => {
                let total = self.expand(of(x), budget);
                return Some(self.binary(Binary::TimesOrZero, factor, total));
            }
            (Op::Unary(Unary::Square), &[root]) => {
                if let Some(total) = self.reduced_squares(of(root)) {
                    return Some(total);
                }
            }
            _ => {}
        }
        self.split_by_parts(sum, budget)
            .or_else(|| self.merged(sum, budget))
    }

    /// Sums each part of a concatenation by itself, so that its own structure can be used.
    fn split_by_parts(&mut self, sum: WeightedSum, budget: &mut Budget) -> Option<NodeId> {
        let mut ancestors = row_ancestors(&self.graph, sum.array).into_iter();
        let joined = ancestors.find(|&id| {
            let node = &self.graph[id];
            node.op == Op::Concatenate && node.len >= WORTH_SPLITTING * node.arguments.len()
        })?;
        let (mut total, mut start) = (self.constant(0.0), 0);
        for part in self.graph[joined].arguments.clone() {
            let len = self.len(part);
            let rows: Indices = (start..start + len).collect();
            let [weights, array] = [sum.weights, sum.array].map(|id| self.restrict(id, &rows));
            let part = self.expand(
                WeightedSum {
                    weights,
                    array,
                    len,
                },
                budget,
            );
            total = self.plus(total, part);
            start += len;
        }
        Some(total)
    }

    /// Drops the rows of weight zero, and computes equal rows once.
    fn merged(&mut self, sum: WeightedSum, budget: &mut Budget) -> Option<NodeId> {
        let weight = self.reader(sum.weights);
        let rows = RowClasses::of(&self.graph, sum.array, |row| weight(row) != 0.0);
        let len = rows.representatives.len();
        if len == 0 || len as f64 > WORTH_MERGING * sum.len as f64 {
            return None;
        }
        let mut totals = vec![0.0; len];
        let kept = (0..sum.len).map(weight).filter(|&weight| weight != 0.0);
        for (weight, class) in kept.zip(rows.classes) {
            totals[class] += weight;
        }
        let weights = self.data(totals);
        let array = self.restrict(sum.array, &rows.representatives.into_iter().collect());
        Some(self.expand(
            WeightedSum {
                weights,
                array,
                len,
            },
            budget,
        ))
    }
}
