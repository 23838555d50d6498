//! Trading a graph's operations for those that run fastest.
//!
//! Products are fused with the sums that use them. Softplus, the logistic function and
//! ln(eˣ + eʸ) are taken apart, so that a value and its derivative share one exponential, and a
//! sum of them needs one logarithm for a whole block of rows. So does a sum of logarithms.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Function;
use crate::ir::{Binary, Graph, Node, NodeId, Op, Ternary, Unary};

/// Fewer logarithms than this are taken one by one.
const WORTH_MULTIPLYING: usize = 12;

struct Lowering<'a> {
    source: &'a Graph,
    uses: Vec<u32>,
    lowered: Vec<NodeId>,
    graph: Graph,
    /// The nodes whose reciprocal is taken, so that dividing by them can be a product.
    inverted: FxHashSet<NodeId>,
    /// The decays, gaps and reciprocals made so far.
    shared: FxHashMap<Node, NodeId>,
}

pub(super) fn lower(function: &Function) -> Function {
    let nodes = function.graph.iter().map(|(_, node)| node);
    let reciprocals = nodes.filter(|node| node.op == Op::Unary(Unary::Reciprocal));
    let mut lowering = Lowering {
        inverted: reciprocals.map(|node| node.arguments[0]).collect(),
        source: &function.graph,
        uses: function.graph.use_counts(&function.outputs),
        lowered: Vec::with_capacity(function.graph.len()),
        graph: Graph::default(),
        shared: FxHashMap::default(),
    };
    for (_, node) in function.graph.iter() {
        let lowered = lowering.replacement(node).unwrap_or_else(|| {
            let copy = node.renamed(|id| lowering.lowered[id.index()]);
            lowering.graph.push(copy)
        });
        lowering.lowered.push(lowered);
    }
    let outputs: Vec<NodeId> = function
        .outputs
        .iter()
        .map(|&id| lowering.new_id(id))
        .collect();
    Function::pruned(&lowering.graph, function.input_lengths.clone(), &outputs)
}

impl Lowering<'_> {
    fn replacement(&mut self, node: &Node) -> Option<NodeId> {
        match (&node.op, &node.arguments[..]) {
            (Op::Unary(Unary::Logistic), &[x]) => {
                let decay = self.decay(self.new_id(x));
                Some(self.elementwise(Op::Binary(Binary::Share), &[self.new_id(x), decay]))
            }
            (Op::Unary(Unary::Reciprocal), &[x]) => Some(self.reciprocal(x)),
            (Op::Binary(Binary::Divide), &[x, y]) if node.len > 1 && self.inverted.contains(&y) => {
                let factors = [self.new_id(x), self.reciprocal(y)];
                Some(self.elementwise(Op::Binary(Binary::Multiply), &factors))
            }
            (Op::Binary(Binary::Gap), &[x, y]) => Some(self.gap(self.new_id(x), self.new_id(y))),
            (Op::Unary(Unary::Softplus) | Op::Binary(Binary::LogAddExp), _) => {
                let (larger, decay) = self.larger_and_decay(node)?;
                let rest = self.elementwise(Op::Unary(Unary::Ln1p), &[decay]);
                Some(self.elementwise(Op::Binary(Binary::Add), &[larger, rest]))
            }
            (Op::Binary(Binary::Add), &[x, y]) => self
                .fused(Ternary::AddProduct, y, x, node.len)
                .or_else(|| self.fused(Ternary::AddProduct, x, y, node.len)),
            (Op::Binary(Binary::Subtract), &[x, y]) => {
                self.fused(Ternary::SubtractProduct, y, x, node.len)
            }
            (Op::Sum, &[x]) if self.uses[x.index()] == 1 => self.fused_sum(x),
            _ => None,
        }
    }

    fn new_id(&self, id: NodeId) -> NodeId {
        self.lowered[id.index()]
    }

    fn elementwise(&mut self, op: Op, arguments: &[NodeId]) -> NodeId {
        let len = arguments.iter().map(|&id| self.graph[id].len).max();
        self.graph.push(Node::new(op, arguments, len.unwrap_or(1)))
    }

    fn once(&mut self, op: Op, arguments: &[NodeId]) -> NodeId {
        let key = Node::new(op.clone(), arguments, 0);
        if let Some(&known) = self.shared.get(&key) {
            return known;
        }
        let made = self.elementwise(op, arguments);
        self.shared.insert(key, made);
        made
    }

    fn decay(&mut self, x: NodeId) -> NodeId {
        let node = &self.graph[x];
        let size = if node.op == Op::Unary(Unary::Negate) {
            node.arguments[0]
        } else {
            x
        };
        self.once(Op::Unary(Unary::Decay), &[size])
    }

    fn reciprocal(&mut self, source: NodeId) -> NodeId {
        self.once(Op::Unary(Unary::Reciprocal), &[self.new_id(source)])
    }

    fn gap(&mut self, x: NodeId, y: NodeId) -> NodeId {
        self.once(Op::Binary(Binary::Gap), &[x, y])
    }

    /// The m and d for which `node` is m + ln(1 + d), if it is a softplus or a sum in log space.
    fn larger_and_decay(&mut self, node: &Node) -> Option<(NodeId, NodeId)> {
        match (&node.op, &node.renamed(|id| self.new_id(id)).arguments[..]) {
            (Op::Unary(Unary::Softplus), &[x]) => Some((
                self.once(Op::Unary(Unary::PositivePart), &[x]),
                self.decay(x),
            )),
            (Op::Binary(Binary::LogAddExp), &[x, y]) => {
                let gap = self.gap(x, y);
                Some((self.once(Op::Binary(Binary::Max), &[x, y]), self.decay(gap)))
            }
            _ => None,
        }
    }

    /// The two factors of `product`, if it is one and nothing else needs it.
    fn factors(&self, product: NodeId) -> Option<[NodeId; 2]> {
        let node = &self.source[product];
        let factors = match (&node.op, &node.arguments[..]) {
            _ if self.uses[product.index()] > 1 => return None,
            (Op::Binary(Binary::Multiply), &[x, y]) => [x, y],
            (Op::Unary(Unary::Square), &[x]) => [x, x],
            _ => return None,
        };
        Some(factors.map(|id| self.new_id(id)))
    }

    fn fused(&mut self, op: Ternary, product: NodeId, other: NodeId, len: usize) -> Option<NodeId> {
        let [x, y] = self
            .factors(product)
            .filter(|_| self.source[product].len == len)?;
        Some(self.elementwise(Op::Ternary(op), &[x, y, self.new_id(other)]))
    }

    fn fused_sum(&mut self, array: NodeId) -> Option<NodeId> {
        if let Some(factors) = self.factors(array) {
            return Some(self.graph.push(Node::new(Op::Dot, &factors, 1)));
        }
        let node = &self.source[array];
        if let Op::Unary(op @ (Unary::Ln | Unary::Ln1p)) = node.op
            && node.len >= WORTH_MULTIPLYING
        {
            let values = [self.new_id(node.arguments[0])];
            return Some(
                self.graph
                    .push(Node::new(Op::SumLogarithms(op), &values, 1)),
            );
        }
        let (larger, decay) = self.larger_and_decay(node)?;
        let larger = self.graph.push(Node::new(Op::Sum, &[larger], 1));
        let rest = self.graph.push(Node::new(Op::SumLn1p, &[decay], 1));
        Some(self.elementwise(Op::Binary(Binary::Add), &[larger, rest]))
    }
}
