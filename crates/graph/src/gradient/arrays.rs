//! The derivatives of operations on whole arrays (Giles 2008 for the matrix ones).

use super::{Adjoint, Contribution, Reverse};
use crate::ir::{Binary, Indices, MatrixOp, Node, NodeId, Op, Unary};

impl Reverse {
    pub(super) fn through_array(&mut self, id: NodeId, node: &Node, adjoint: Adjoint) {
        let Some(&first) = node.arguments.first() else {
            return;
        };
        let rows = match &node.op {
            Op::Sum => adjoint.rows,
            Op::Gather(indices) => {
                return self.contribute(first, Contribution::Gathered(adjoint, indices.clone()));
            }
            Op::Scatter(indices) => self.graph.gather(adjoint.rows, indices),
            Op::Linear(matrix) => self.applied(Op::LinearTransposed(matrix.clone()), node, adjoint),
            Op::LinearTransposed(matrix) => self.applied(Op::Linear(matrix.clone()), node, adjoint),
            Op::Concatenate => return self.through_concatenation(node, adjoint),
            Op::Matrix(op) => return self.through_matrix(*op, id, node, adjoint),
            _ => return,
        };
        self.send(first, Adjoint { rows, ..adjoint });
    }

    fn applied(&mut self, op: Op, node: &Node, adjoint: Adjoint) -> NodeId {
        let rows = self.graph.spread(adjoint.rows, node.len);
        self.graph
            .add(op, &[rows], self.graph.len(node.arguments[0]))
    }

    fn through_concatenation(&mut self, node: &Node, adjoint: Adjoint) {
        let value = self.value(adjoint);
        let mut start = 0;
        for &part in &node.arguments {
            let end = start + self.graph.len(part);
            let share = self.graph.gather(value, &(start..end).collect());
            self.send(part, self.of_value(share, adjoint.masked));
            start = end;
        }
    }

    fn through_matrix(&mut self, op: MatrixOp, id: NodeId, node: &Node, adjoint: Adjoint) {
        let (first, last) = (node.arguments[0], node.arguments[node.arguments.len() - 1]);
        let incoming = self.graph.spread(adjoint.rows, node.len);
        let pass = |rows| Adjoint { rows, ..adjoint };
        match op {
            MatrixOp::Product { rows } => {
                let rows = rows as usize;
                let inner = self.graph.len(first) / rows;
                let right = self.graph.transposed(last, inner);
                let to_left = self.graph.product(incoming, right, rows);
                self.send_guarded(first, pass(to_left), incoming);
                let left = self.graph.transposed(first, rows);
                let to_right = self.graph.product(left, incoming, inner);
                self.send_guarded(last, pass(to_right), incoming);
            }
            MatrixOp::CumulativeSum => {
                let reversed: Indices = (0..node.len).rev().collect();
                let backwards = self.graph.gather(incoming, &reversed);
                let backwards = self.graph.spread(backwards, node.len);
                let totals = self.graph.add(Op::Matrix(op), &[backwards], node.len);
                let rows = self.graph.gather(totals, &reversed);
                self.send(first, pass(rows));
            }
            MatrixOp::Cholesky => {
                let pullback = Op::Matrix(MatrixOp::CholeskyPullback);
                let rows = self.graph.add(pullback, &[id, incoming], node.len);
                self.send_guarded(first, pass(rows), incoming);
            }
            MatrixOp::SolveLower | MatrixOp::SolveLowerTransposed => {
                let order = self.graph.len(first).isqrt();
                let forward = op == MatrixOp::SolveLower;
                let opposite = if forward {
                    MatrixOp::SolveLowerTransposed
                } else {
                    MatrixOp::SolveLower
                };
                let solved = self
                    .graph
                    .add(Op::Matrix(opposite), &[first, incoming], node.len);
                let solved = self.graph.spread(solved, node.len);
                self.send_guarded(last, pass(solved), incoming);

                let (left, right) = if forward { (solved, id) } else { (id, solved) };
                let right = self.graph.transposed(right, order);
                let outer = self.graph.product(left, right, order);
                let lower =
                    (0..order * order).map(|entry| -f64::from(entry % order >= entry / order));
                let lower = self.graph.data(lower.collect());
                let rows = self.graph.binary(Binary::TimesOrZero, lower, outer);
                self.send_guarded(first, pass(rows), incoming);
            }
            MatrixOp::Recurrence => {
                let operands = [node.arguments[1], last, id, incoming];
                let lengths = node
                    .arguments
                    .iter()
                    .map(|&operand| self.graph.len(operand));
                let len = lengths.sum::<usize>() + self.graph.len(first);
                let all = self
                    .graph
                    .add(Op::Matrix(MatrixOp::RecurrencePullback), &operands, len);
                let mut start = 0;
                for &operand in &node.arguments {
                    let end = start + self.graph.len(operand);
                    let rows = self.graph.gather(all, &(start..end).collect());
                    self.send_guarded(operand, pass(rows), incoming);
                    start = end;
                }
            }
            MatrixOp::CholeskyPullback | MatrixOp::RecurrencePullback => {}
        }
    }

    /// Sends nothing if all of `incoming` is masked, as when a factorisation that failed lies in a
    /// branch not taken.
    fn send_guarded(&mut self, target: NodeId, mut adjoint: Adjoint, incoming: NodeId) {
        if adjoint.masked {
            let sizes = self.graph.unary(Unary::Abs, incoming);
            let used = self.graph.sum(sizes, self.graph.len(incoming));
            let zero = self.graph.constant(0.0);
            adjoint.rows = self.graph.select(used, adjoint.rows, zero);
        }
        self.send(target, adjoint);
    }
}
