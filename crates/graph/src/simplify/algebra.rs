//! Identities of elementwise operations.

use super::Simplifier;
use crate::ir::{Arguments, Binary, NodeId, Op, Ternary, Unary};

/// Each level of a product halves this, and at zero its logarithm is no longer split.
const MAX_DEPTH: usize = 16;

impl Simplifier {
    pub(super) fn as_unary(&self, id: NodeId, op: Unary) -> Option<NodeId> {
        let node = &self.graph[id];
        (node.op == Op::Unary(op)).then(|| node.arguments[0])
    }

    pub(super) fn as_binary(&self, id: NodeId, op: Binary) -> Option<(NodeId, NodeId)> {
        let node = &self.graph[id];
        (node.op == Op::Binary(op)).then(|| (node.arguments[0], node.arguments[1]))
    }

    fn is(&self, id: NodeId, value: f64) -> bool {
        self.as_constant(id) == Some(value)
    }

    pub(crate) fn negate(&mut self, x: NodeId) -> NodeId {
        self.unary(Unary::Negate, x)
    }

    pub(crate) fn plus(&mut self, x: NodeId, y: NodeId) -> NodeId {
        self.binary(Binary::Add, x, y)
    }

    pub(crate) fn times(&mut self, x: NodeId, y: NodeId) -> NodeId {
        self.binary(Binary::Multiply, x, y)
    }

    pub(crate) fn scaled(&mut self, x: NodeId, factor: f64) -> NodeId {
        let factor = self.constant(factor);
        self.times(x, factor)
    }

    pub(crate) fn unary(&mut self, op: Unary, x: NodeId) -> NodeId {
        let simpler = self.unary_identity(op, x);
        simpler.unwrap_or_else(|| self.hoisted(Op::Unary(op), &[x]))
    }

    fn unary_identity(&mut self, op: Unary, x: NodeId) -> Option<NodeId> {
        if op == Unary::Ln
            && let Some(logarithm) = self.known_logarithm(x, MAX_DEPTH)
        {
            return Some(logarithm);
        }
        if op == Unary::Square
            && let Some((numerator, root)) = self.as_binary(x, Binary::Divide)
            && let Some(square) = self.as_unary(root, Unary::Sqrt)
            && self.bounds(square).is_not_negative()
        {
            let numerator = self.unary(Unary::Square, numerator);
            return Some(self.binary(Binary::Divide, numerator, square));
        }
        let Op::Unary(inner) = self.graph[x].op else {
            return None;
        };
        let y = self.graph[x].arguments[0];
        match (op, inner) {
            (Unary::Negate, Unary::Negate) => Some(y),
            (Unary::Square | Unary::Abs, Unary::Negate) => Some(self.unary(op, y)),
            (Unary::Square, Unary::Sqrt) | (Unary::Exp, Unary::Ln) => {
                self.bounds(y).is_not_negative().then_some(y)
            }
            (Unary::Ln1p, Unary::Negate) => {
                let logit = self.as_unary(y, Unary::Logistic)?;
                let softplus = self.unary(Unary::Softplus, logit);
                Some(self.negate(softplus))
            }
            _ => None,
        }
    }

    /// ln x, where that is cheaper or more accurate than taking a logarithm of x.
    fn known_logarithm(&mut self, x: NodeId, depth: usize) -> Option<NodeId> {
        if let Some(exponent) = self.as_unary(x, Unary::Exp) {
            return Some(exponent);
        }
        if let Some(logit) = self.as_unary(x, Unary::Logistic) {
            let opposite = self.negate(logit);
            let softplus = self.unary(Unary::Softplus, opposite);
            return Some(self.negate(softplus));
        }
        if let Some(square) = self.as_unary(x, Unary::Sqrt) {
            let logarithm = self.hoisted(Op::Unary(Unary::Ln), &[square]);
            return Some(self.scaled(logarithm, 0.5));
        }
        let depth = depth.checked_sub(1)?;
        let (left, right) = self.as_binary(x, Binary::Multiply)?;
        if !self.bounds(left).is_positive() || !self.bounds(right).is_positive() {
            return None;
        }
        let mut cheap = |factor| {
            if self.is_fixed(factor) || self.len(factor) < self.len(x) {
                return Some(self.hoisted(Op::Unary(Unary::Ln), &[factor]));
            }
            self.known_logarithm(factor, depth / 2)
        };
        let (left, right) = (cheap(left)?, cheap(right)?);
        Some(self.plus(left, right))
    }

    pub(crate) fn binary(&mut self, op: Binary, x: NodeId, y: NodeId) -> NodeId {
        if self.is_fixed(x) && self.is_fixed(y) {
            return self.hoisted(Op::Binary(op), &[x, y]);
        }
        // Commuting operands take one order: scalars last, and constants last among them.
        let rank = |id| (self.len(id) == 1, self.is_fixed(id), id);
        let swap = matches!(op, Binary::Add | Binary::Multiply) && rank(y) < rank(x);
        let (x, y) = if swap { (y, x) } else { (x, y) };
        let simpler = match op {
            Binary::Add => self.sum_identity(x, y),
            Binary::Subtract => self.difference_identity(x, y),
            Binary::Multiply => self.product_identity(x, y),
            Binary::Divide if self.is(x, 1.0) || self.is_fixed(y) || self.len(y) < self.len(x) => {
                let reciprocal = self.unary(Unary::Reciprocal, y);
                Some(self.times(x, reciprocal))
            }
            Binary::TimesOrZero if self.is(x, 0.0) => Some(x),
            Binary::TimesOrZero if self.bounds(x).excludes_zero() || self.bounds(y).is_finite() => {
                Some(self.times(x, y))
            }
            Binary::LogAddExp if self.is(x, f64::NEG_INFINITY) => Some(y),
            Binary::LogAddExp if self.is(y, f64::NEG_INFINITY) => Some(x),
            _ => {
                let holds = self.bounds(x).compare(op, self.bounds(y));
                holds.map(|holds| self.constant(holds.into()))
            }
        };
        simpler.unwrap_or_else(|| self.hoisted(Op::Binary(op), &[x, y]))
    }

    fn sum_identity(&mut self, x: NodeId, y: NodeId) -> Option<NodeId> {
        if self.is(y, 0.0) {
            return Some(x);
        }
        if self.len(x) == self.len(y)
            && let Some(subtrahend) = self.as_unary(y, Unary::Negate)
        {
            return Some(self.hoisted(Op::Binary(Binary::Subtract), &[x, subtrahend]));
        }
        if let Some(subtrahend) = self.as_unary(x, Unary::Negate) {
            return Some(self.hoisted(Op::Binary(Binary::Subtract), &[y, subtrahend]));
        }
        self.regrouped(Binary::Add, x, y)
    }

    fn difference_identity(&mut self, x: NodeId, y: NodeId) -> Option<NodeId> {
        if self.is(y, 0.0) {
            return Some(x);
        }
        if self.is(x, 0.0) {
            return Some(self.negate(y));
        }
        if self.is(x, 1.0)
            && let Some(logit) = self.as_unary(y, Unary::Logistic)
        {
            let opposite = self.negate(logit);
            return Some(self.unary(Unary::Logistic, opposite));
        }
        (self.len(y) < self.len(x) || self.as_unary(y, Unary::Negate).is_some()).then(|| {
            let addend = self.negate(y);
            self.plus(x, addend)
        })
    }

    fn product_identity(&mut self, x: NodeId, y: NodeId) -> Option<NodeId> {
        match self.as_constant(y) {
            Some(1.0) => Some(x),
            Some(-1.0) => Some(self.negate(x)),
            Some(0.0) if self.bounds(x).is_finite() => Some(y),
            _ if x == y => Some(self.unary(Unary::Square, x)),
            _ => self.regrouped(Binary::Multiply, x, y),
        }
    }

    /// Turns (array ∘ scalar) ∘ scalar into array ∘ (scalar ∘ scalar), and so for constants.
    fn regrouped(&mut self, op: Binary, x: NodeId, y: NodeId) -> Option<NodeId> {
        let (array, scalar) = self.as_binary(x, op)?;
        let constants = op == Binary::Multiply && self.is_fixed(scalar) && self.is_fixed(y);
        let scalars = self.len(array) > 1 && self.len(scalar) == 1 && self.len(y) == 1;
        (constants || scalars).then(|| {
            let joined = self.binary(op, scalar, y);
            self.binary(op, array, joined)
        })
    }

    pub(crate) fn select(
        &mut self,
        condition: NodeId,
        if_true: NodeId,
        if_false: NodeId,
    ) -> NodeId {
        if if_true == if_false || self.bounds(condition).excludes_zero() {
            return if_true;
        }
        if self.is(condition, 0.0) {
            return if_false;
        }
        self.hoisted(
            Op::Ternary(Ternary::Select),
            &[condition, if_true, if_false],
        )
    }

    /// Adds an elementwise operation. If it varies only by group, it is done once for each group.
    pub(crate) fn hoisted(&mut self, op: Op, arguments: &[NodeId]) -> NodeId {
        let arrays = || arguments.iter().filter(|&&id| self.len(id) > 1);
        let Some(&first) = arrays().next() else {
            return self.add(op, arguments, 1);
        };
        let len = self.len(first);
        let groups = |id: NodeId| match &self.graph[id].op {
            Op::Gather(indices) => Some((indices, self.len(self.graph[id].arguments[0]))),
            _ => None,
        };
        let shared = groups(first).filter(|&(_, count)| count < len);
        let Some((indices, _)) = shared.filter(|_| arrays().all(|&id| groups(id) == shared)) else {
            return self.add(op, arguments, len);
        };
        let indices = indices.clone();
        let source = |&id: &NodeId| match self.len(id) {
            1 => id,
            _ => self.graph[id].arguments[0],
        };
        let sources: Arguments = arguments.iter().map(source).collect();
        // A gather never reads from another, so this goes one level deep.
        let by_group = self.elementwise(&op, &sources);
        self.gather(by_group, &indices)
    }
}
