//! Rebuilding a graph through constructors that avoid work.
//!
//! They fold whatever depends on data alone and share equal nodes. An array whose elements are all
//! the same is kept as one element, until [`Simplifier::spread`] is asked for its full length.

mod algebra;
mod arrange;
mod rows;
mod squares;
mod sum;
mod terms;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use rows::RowClasses;

use crate::Function;
use crate::ir::{self, Arguments, Bounds, Data, Graph, Node, NodeId, Op, Ternary};

#[derive(Default)]
pub(crate) struct Simplifier {
    graph: Graph,
    bounds: Vec<Bounds>,
    known: FxHashMap<Node, NodeId>,
}

impl Simplifier {
    /// Rebuilds `function`, and returns its outputs at their full lengths.
    pub(crate) fn rebuild(function: &Function) -> (Self, Vec<NodeId>) {
        let source = &function.graph;
        let mut simplifier = Self::default();
        let mut rebuilt: Vec<NodeId> = Vec::with_capacity(source.len());
        for (_, node) in source.iter() {
            let lengths = node.arguments.iter().map(|&argument| source[argument].len);
            let lengths: SmallVec<[usize; 4]> = lengths.collect();
            let node = node.renamed(|argument| rebuilt[argument.index()]);
            rebuilt.push(simplifier.build(node, &lengths));
        }
        let outputs = function.outputs.iter();
        let outputs = outputs.map(|&id| simplifier.spread(rebuilt[id.index()], source[id].len));
        let outputs = outputs.collect();
        (simplifier, outputs)
    }

    /// Adds `node`, whose arguments stand for arrays of the given `lengths`.
    fn build(&mut self, node: Node, lengths: &[usize]) -> NodeId {
        let Node { op, arguments, len } = node;
        match op {
            _ if len == 0 => self.constant(0.0),
            Op::Data(data) => self.shared_data(data),
            Op::Gather(indices) => self.gather(arguments[0], &indices),
            Op::Concatenate => self.concatenate(arguments.into_iter().zip(lengths.iter().copied())),
            Op::Sum => self.expanded_sum(arguments[0], lengths[0]),
            _ if op.is_elementwise() => self.elementwise(&op, &arguments),
            _ if lengths.contains(&0) => self.constant(0.0),
            _ => {
                let full = arguments.iter().zip(lengths);
                let full: Arguments = full.map(|(&id, &len)| self.spread(id, len)).collect();
                match op {
                    Op::Matrix(ir::MatrixOp::Product { rows }) => {
                        self.product(full[0], full[1], rows as usize)
                    }
                    _ => self.add(op, &full, len),
                }
            }
        }
    }

    pub(crate) fn elementwise(&mut self, op: &Op, arguments: &[NodeId]) -> NodeId {
        match *op {
            Op::Unary(op) => self.unary(op, arguments[0]),
            Op::Binary(op) => self.binary(op, arguments[0], arguments[1]),
            Op::Ternary(Ternary::Select) => self.select(arguments[0], arguments[1], arguments[2]),
            _ => self.hoisted(op.clone(), arguments),
        }
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.graph
    }

    pub(crate) fn len(&self, id: NodeId) -> usize {
        self.graph[id].len
    }

    pub(crate) fn bounds(&self, id: NodeId) -> Bounds {
        self.bounds[id.index()]
    }

    pub(crate) fn is_fixed(&self, id: NodeId) -> bool {
        self.graph[id].op.is_fixed()
    }

    fn as_constant(&self, id: NodeId) -> Option<f64> {
        match self.graph[id].op {
            Op::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// The values of a node that [is fixed](Self::is_fixed), by row.
    fn reader(&self, id: NodeId) -> impl Fn(usize) -> f64 + use<> {
        let constant = self.as_constant(id).unwrap_or(f64::NAN);
        let data = match &self.graph[id].op {
            Op::Data(data) => Some(data.clone()),
            _ => None,
        };
        move |row| data.as_ref().map_or(constant, |data| data[row])
    }

    pub(crate) fn constant(&mut self, value: f64) -> NodeId {
        self.intern(Node::new(Op::constant(value), &[], 1))
    }

    pub(crate) fn data(&mut self, values: Vec<f64>) -> NodeId {
        match values[..] {
            [only] => self.constant(only),
            _ => self.shared_data(Data::new(values)),
        }
    }

    fn shared_data(&mut self, data: Data) -> NodeId {
        if data.len() == 1 || data.bounds().low == data.bounds().high {
            return self.constant(data[0]);
        }
        let len = data.len();
        self.intern(Node::new(Op::Data(data), &[], len))
    }

    /// The array of `len` elements that `id` stands for.
    pub(crate) fn spread(&mut self, id: NodeId, len: usize) -> NodeId {
        if self.len(id) == len {
            return id;
        }
        self.intern(match self.as_constant(id) {
            _ if len == 0 => Node::new(Op::Data(Data::new(Vec::new())), &[], 0),
            Some(value) => Node::new(Op::Data(Data::new(vec![value; len])), &[], len),
            None => Node::new(
                Op::Gather(std::iter::repeat_n(0, len).collect()),
                &[id],
                len,
            ),
        })
    }

    /// Adds an operation as it stands, or its value if the arguments are data.
    pub(crate) fn add(&mut self, op: Op, arguments: &[NodeId], len: usize) -> NodeId {
        let leaf = matches!(op, Op::Input(_) | Op::Constant(_));
        if leaf || !arguments.iter().all(|&argument| self.is_fixed(argument)) {
            return self.intern(Node::new(op, arguments, len));
        }
        let values = arguments
            .iter()
            .map(|&argument| match &self.graph[argument].op {
                Op::Data(data) => &data[..],
                // A constant is its own lower bound, even if it is NaN.
                _ => std::slice::from_ref(&self.bounds[argument.index()].low),
            });
        let values = ir::evaluate(&op, &values.collect::<SmallVec<[_; 4]>>(), len);
        self.data(values)
    }

    fn intern(&mut self, node: Node) -> NodeId {
        *self.known.entry(node).or_insert_with_key(|node| {
            let arguments = node.arguments.iter().map(|id| self.bounds[id.index()]);
            let arguments: SmallVec<[Bounds; 4]> = arguments.collect();
            self.bounds.push(Bounds::after(&node.op, &arguments));
            self.graph.push(node.clone())
        })
    }
}
