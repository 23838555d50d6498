//! Writing an array as a sum of terms, each a scalar times data times something simpler.

use super::Simplifier;
use crate::ir::{Binary, NodeId, Op, Ternary, Unary};

/// `scale` × `weights` × `array`, which is zero in the rows whose weight is zero.
#[derive(Clone, Copy)]
pub(super) struct Term {
    /// A scalar.
    pub(super) scale: NodeId,
    /// Finite data.
    pub(super) weights: NodeId,
    pub(super) array: NodeId,
}

/// How many more rewrites one sum may take. Without a limit, a recurrence that uses each step
/// twice would be expanded into exponentially many terms.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn new() -> Self {
        Self(400)
    }

    pub(super) fn spend(&mut self) -> bool {
        self.0 = self.0.saturating_sub(1);
        self.0 > 0
    }
}

impl Simplifier {
    /// Terms that add up to `weights` × `array`.
    pub(super) fn terms(
        &mut self,
        weights: NodeId,
        array: NodeId,
        budget: &mut Budget,
    ) -> Vec<Term> {
        let scale = self.constant(1.0);
        let mut pending = vec![Term {
            scale,
            weights,
            array,
        }];
        let mut finished = Vec::new();
        while let Some(term) = pending.pop() {
            if self.as_constant(term.weights) == Some(0.0) {
                continue;
            }
            let divisible = self.len(term.array) > 1 && budget.spend();
            match divisible.then(|| self.split(term)).flatten() {
                Some(parts) => pending.extend(parts),
                None => finished.push(term),
            }
        }
        finished
    }

    fn split(&mut self, term: Term) -> Option<Vec<Term>> {
        let node = self.graph[term.array].clone();
        let of = |array| Term { array, ..term };
        Some(match (node.op, &node.arguments[..]) {
            (Op::Binary(Binary::Add), &[x, y]) => vec![of(x), of(y)],
            (Op::Binary(Binary::Subtract), &[x, y]) => vec![of(x), self.negated(of(y))],
            (Op::Unary(Unary::Negate), &[x]) => vec![self.negated(of(x))],
            (Op::Binary(Binary::Multiply), &[x, factor]) => vec![self.absorb(of(x), factor)?],
            (Op::Binary(Binary::TimesOrZero), &[factor, x]) if self.is_fixed(factor) => {
                vec![self.absorb(of(x), factor)?]
            }
            (Op::Unary(Unary::Square), &[root]) => {
                let (x, factor) = self.as_binary(root, Binary::Multiply)?;
                let [x, factor] = [x, factor].map(|root| self.unary(Unary::Square, root));
                vec![self.absorb(of(x), factor)?]
            }
            (Op::Ternary(Ternary::Select), &[condition, x, y]) if self.is_fixed(condition) => {
                let [zero, one] = [0.0, 1.0].map(|value| self.constant(value));
                let taken = self.select(condition, one, zero);
                let left = self.select(condition, zero, one);
                vec![self.absorb(of(x), taken)?, self.absorb(of(y), left)?]
            }
            _ => return None,
        })
    }

    fn negated(&mut self, term: Term) -> Term {
        let scale = self.negate(term.scale);
        Term { scale, ..term }
    }

    /// Multiplies a term by `factor`, if that is a scalar or finite data.
    fn absorb(&mut self, mut term: Term, factor: NodeId) -> Option<Term> {
        if self.len(factor) == 1 {
            term.scale = self.times(term.scale, factor);
        } else if self.is_fixed(factor) && self.bounds(factor).is_finite() {
            term.weights = self.times(term.weights, factor);
        } else {
            return None;
        }
        Some(term)
    }
}
