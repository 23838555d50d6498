//! A piece of a recording, with its own inputs and outputs.

use credible_math::Shape;
use rustc_hash::FxHashMap;

use crate::ir::{Binary, Graph, Node, NodeId, Op};
use crate::simplify::Simplifier;
use crate::{Evaluation, Expr, GraphError, Program, RowClasses, compile, gradient, record};

/// A function from arrays to arrays. It outlives its recording, and can be sent between threads.
#[derive(Clone, Debug)]
pub struct Function {
    pub(crate) graph: Graph,
    pub(crate) input_lengths: Vec<usize>,
    pub(crate) outputs: Vec<NodeId>,
}

impl Function {
    /// The function that computes `outputs` from `inputs`.
    ///
    /// Any expression can be an input: whatever it was computed from is then cut off.
    ///
    /// # Errors
    /// If an expression is faulty, or an output needs an input that is not listed.
    pub fn new(inputs: &[Expr], outputs: &[Expr]) -> Result<Self, GraphError> {
        let nodes = |list: &[Expr]| list.iter().map(|item| item.node()).collect();
        let (cuts, outputs): (Result<Vec<_>, _>, Result<Vec<_>, _>) =
            (nodes(inputs), nodes(outputs));
        let cuts: FxHashMap<NodeId, u32> = cuts?.into_iter().zip(0..).collect();
        let outputs = outputs?;
        let input_lengths = inputs.iter().map(|input| input.len()).collect();
        record::with_graph(|graph| {
            let needed = graph.ancestors(&outputs, |id| !cuts.contains_key(&id));
            let unbound =
                |id: &NodeId| matches!(graph[*id].op, Op::Input(_)) && !cuts.contains_key(id);
            if needed.iter().any(unbound) {
                return Err(GraphError::Foreign);
            }
            let cut = |id| Some(Node::new(Op::Input(*cuts.get(&id)?), &[], graph[id].len));
            Ok(Self::copy(graph, &needed, cut, input_lengths, &outputs))
        })
    }

    /// The function made of just those nodes of `graph` that `outputs` need.
    pub(crate) fn pruned(graph: &Graph, input_lengths: Vec<usize>, outputs: &[NodeId]) -> Self {
        Self::copy(
            graph,
            &graph.needed_by(outputs),
            |_| None,
            input_lengths,
            outputs,
        )
    }

    fn copy(
        source: &Graph,
        needed: &[NodeId],
        replacement: impl Fn(NodeId) -> Option<Node>,
        input_lengths: Vec<usize>,
        outputs: &[NodeId],
    ) -> Self {
        let mut graph = Graph::default();
        let mut copies = FxHashMap::with_capacity_and_hasher(needed.len(), Default::default());
        for &id in needed {
            let node = replacement(id).unwrap_or_else(|| source[id].renamed(|old| copies[&old]));
            copies.insert(id, graph.push(node));
        }
        Self {
            graph,
            input_lengths,
            outputs: outputs.iter().map(|output| copies[output]).collect(),
        }
    }

    /// The number of operations, each of which works on a whole array.
    pub fn operation_count(&self) -> usize {
        self.graph.len()
    }

    /// The numbers of the inputs that some output is computed from, in rising order.
    pub fn used_inputs(&self) -> Vec<usize> {
        let input = |(_, node): (_, &Node)| match node.op {
            Op::Input(number) => Some(number as usize),
            _ => None,
        };
        let mut used: Vec<usize> = self.graph.iter().filter_map(input).collect();
        used.sort_unstable();
        used
    }

    /// The function with the same inputs and only the listed outputs.
    ///
    /// # Panics
    /// If there is no such output.
    pub fn with_outputs(&self, outputs: impl IntoIterator<Item = usize>) -> Self {
        let outputs: Vec<NodeId> = outputs.into_iter().map(|kept| self.outputs[kept]).collect();
        Self::pruned(&self.graph, self.input_lengths.clone(), &outputs)
    }

    /// The outputs at `inputs`, which lie one after the other, computed on plain numbers exactly
    /// as written. Slow, and meant for checks and for single evaluations.
    ///
    /// # Panics
    /// If `inputs` is too short.
    pub fn evaluate(&self, inputs: &[f64]) -> Vec<Vec<f64>> {
        let mut evaluation = Evaluation::at(self, inputs);
        (0..self.outputs.len())
            .map(|number| evaluation.output(number).to_vec())
            .collect()
    }

    /// Records the function's operations again, on other arguments. The outputs are vectors.
    ///
    /// # Panics
    /// If the arguments differ from the inputs in number or length.
    pub fn call(&self, arguments: &[Expr]) -> Vec<Expr> {
        assert!(
            arguments
                .iter()
                .map(|argument| argument.len())
                .eq(self.input_lengths.iter().copied())
        );
        let mut copies: Vec<Expr> = Vec::with_capacity(self.graph.len());
        for (_, node) in self.graph.iter() {
            let copy = if let Op::Input(number) = node.op {
                arguments[number as usize]
            } else {
                let arguments: Vec<Expr> =
                    node.arguments.iter().map(|id| copies[id.index()]).collect();
                Expr::record(node.op.clone(), &arguments, Shape::Vector(node.len))
            };
            copies.push(copy);
        }
        self.outputs.iter().map(|id| copies[id.index()]).collect()
    }

    /// The number of elements in each input.
    pub fn input_lengths(&self) -> &[usize] {
        &self.input_lengths
    }

    /// Whether it adds numbers in log space anywhere, as every mixture does.
    pub fn adds_in_log_space(&self) -> bool {
        self.graph
            .iter()
            .any(|(_, node)| node.op == Op::Binary(Binary::LogAddExp))
    }

    /// Where each input starts when they lie one after the other, and then where the last ends.
    pub(crate) fn input_starts(&self) -> Vec<usize> {
        let mut starts = vec![0];
        for length in &self.input_lengths {
            starts.push(starts[starts.len() - 1] + length);
        }
        starts
    }

    /// The same function, with less work left for each evaluation.
    pub fn simplified(&self) -> Self {
        let (simplifier, outputs) = Simplifier::rebuild(self);
        Self::pruned(simplifier.graph(), self.input_lengths.clone(), &outputs)
    }

    /// Which elements of the first output are equal whatever the inputs. It finds the most on a
    /// [simplified](Self::simplified) function.
    pub fn row_classes(&self) -> RowClasses {
        RowClasses::of(&self.graph, self.outputs[0], |_| true)
    }

    /// The function that computes only these elements of each output. On a
    /// [simplified](Self::simplified) function, the cost does not grow with the rows left out.
    ///
    /// # Panics
    /// If an output has no such element.
    pub fn restricted(&self, rows: &[usize]) -> Self {
        let (mut simplifier, outputs) = Simplifier::rebuild(self);
        let rows = rows.iter().copied().collect();
        let restrict = |&output: &NodeId| {
            let restricted = simplifier.restrict(output, &rows);
            simplifier.spread(restricted, rows.len())
        };
        let outputs: Vec<NodeId> = outputs.iter().map(restrict).collect();
        Self::pruned(simplifier.graph(), self.input_lengths.clone(), &outputs)
    }

    /// Simplifies the function and plans its evaluation.
    pub fn compile(&self) -> Program {
        compile::compile(&self.simplified())
    }

    /// Like [`compile`](Self::compile), with the gradient of a weighted sum of the outputs.
    ///
    /// The program takes one weight for each output after the inputs. It gives the derivative
    /// with respect to each input after the outputs.
    pub fn compile_with_gradient(&self) -> Program {
        compile::compile(&gradient::with_gradient(self))
    }
}
