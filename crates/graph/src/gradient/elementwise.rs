//! The derivatives of elementwise operations.

use super::{Adjoint, Reverse};
use crate::ir::{Binary, Node, NodeId, Op, Ternary, Unary};

impl Reverse {
    pub(super) fn through_elementwise(&mut self, id: NodeId, node: &Node, adjoint: Adjoint) {
        for (position, &argument) in node.arguments.iter().enumerate() {
            if self.graph.is_fixed(argument) {
                continue;
            }
            let passed = match node.op {
                Op::Unary(op) => self.through_unary(op, argument, id, adjoint),
                Op::Binary(op) => self.through_binary(op, id, position == 0, adjoint),
                Op::Ternary(Ternary::Select) if position > 0 => {
                    let mut branches = [self.value(adjoint), self.graph.constant(0.0)];
                    branches.rotate_left(position - 1);
                    let value = self
                        .graph
                        .select(node.arguments[0], branches[0], branches[1]);
                    Some(self.of_value(value, true))
                }
                Op::Custom(ref custom) => {
                    let op = Op::Custom(custom.partial(position));
                    let partial = self.graph.elementwise(&op, &node.arguments);
                    Some(self.chain(adjoint, partial))
                }
                _ => None,
            };
            if let Some(mut passed) = passed {
                if self.graph.len(argument) < node.len {
                    passed.rows = self.graph.sum(passed.rows, node.len);
                }
                self.send(argument, passed);
            }
        }
    }

    /// For y = op(x).
    fn through_unary(
        &mut self,
        op: Unary,
        x: NodeId,
        y: NodeId,
        adjoint: Adjoint,
    ) -> Option<Adjoint> {
        let (graph, one) = (&mut self.graph, self.one);
        let (constant, partial) = match op {
            Unary::Negate => (-1.0, one),
            Unary::Square => (2.0, x),
            Unary::Reciprocal => (-1.0, graph.unary(Unary::Square, y)),
            Unary::Sqrt => (0.5, graph.unary(Unary::Reciprocal, y)),
            Unary::Abs => {
                let zero = graph.constant(0.0);
                let [above, below] =
                    [(zero, x), (x, zero)].map(|(a, b)| graph.binary(Binary::Less, a, b));
                (1.0, graph.binary(Binary::Subtract, above, below))
            }
            Unary::Exp => {
                let passed = self.chain(adjoint, y);
                return Some(self.masked_unless_finite(passed, x));
            }
            Unary::ExpM1 => (1.0, graph.unary(Unary::Exp, x)),
            Unary::Ln => (1.0, graph.unary(Unary::Reciprocal, x)),
            Unary::Ln1p => {
                let sum = graph.plus(x, one);
                (1.0, graph.unary(Unary::Reciprocal, sum))
            }
            Unary::Logistic => {
                let complement = graph.binary(Binary::Subtract, one, y);
                (1.0, graph.times(y, complement))
            }
            Unary::Softplus => (1.0, graph.unary(Unary::Logistic, x)),
            Unary::LogGamma => (1.0, graph.unary(Unary::Digamma, x)),
            Unary::Digamma | Unary::PositivePart | Unary::Decay => return None,
        };
        let adjoint = self.scaled(adjoint, constant);
        Some(self.chain(adjoint, partial))
    }

    fn through_binary(
        &mut self,
        op: Binary,
        id: NodeId,
        first: bool,
        adjoint: Adjoint,
    ) -> Option<Adjoint> {
        let arguments = &self.graph.graph()[id].arguments;
        let (x, y) = (arguments[0], arguments[1]);
        let (own, other) = if first { (x, y) } else { (y, x) };
        Some(match op {
            Binary::Subtract if !first => self.scaled(adjoint, -1.0),
            Binary::Add | Binary::Subtract => adjoint,
            Binary::TimesOrZero if !first => {
                let passed = self.chain(adjoint, x);
                let value = self.value(passed);
                self.of_value(value, true)
            }
            Binary::Multiply | Binary::TimesOrZero => self.chain(adjoint, other),
            Binary::Divide => {
                let reciprocal = self.graph.unary(Unary::Reciprocal, y);
                let passed = self.chain(adjoint, reciprocal);
                if first {
                    return Some(passed);
                }
                let passed = self.scaled(passed, -1.0);
                self.chain(passed, id)
            }
            Binary::LogAddExp => {
                let gap = self.graph.binary(Binary::Gap, x, y);
                let mut share = self.graph.unary(Unary::Logistic, gap);
                if !first {
                    // Added as it stands, since a second logistic would cost a division.
                    share = self
                        .graph
                        .hoisted(Op::Binary(Binary::Subtract), &[self.one, share]);
                }
                let passed = self.chain(adjoint, share);
                self.masked_unless_finite(passed, own)
            }
            _ => return None,
        })
    }

    pub(super) fn scaled(&mut self, adjoint: Adjoint, constant: f64) -> Adjoint {
        let factor = self.graph.scaled(adjoint.factor, constant);
        Adjoint { factor, ..adjoint }
    }

    /// A logarithm of −∞ gets an adjoint of zero, which its own infinite slope must not undo.
    fn masked_unless_finite(&mut self, adjoint: Adjoint, logarithm: NodeId) -> Adjoint {
        if self.graph.bounds(logarithm).is_finite() {
            return adjoint;
        }
        let value = self.value(adjoint);
        self.of_value(value, true)
    }
}
