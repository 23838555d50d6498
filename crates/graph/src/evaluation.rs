//! Evaluating a function on plain numbers, exactly as written and only as far as it is asked.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::Function;
use crate::ir::{self, NodeId, Op};

/// One evaluation of a [`Function`] on plain numbers.
///
/// Inputs may be given after the outputs that do not need them have been read, as when each
/// variable is drawn given the earlier ones. No operation is done twice.
pub struct Evaluation<'a> {
    function: &'a Function,
    inputs: Vec<Vec<f64>>,
    values: Vec<Option<Cow<'a, [f64]>>>,
}

impl<'a> Evaluation<'a> {
    /// An evaluation with no inputs yet.
    pub fn new(function: &'a Function) -> Self {
        Self {
            function,
            inputs: Vec::with_capacity(function.input_lengths.len()),
            values: vec![None; function.graph.len()],
        }
    }

    /// An evaluation with all its inputs, which lie one after the other.
    ///
    /// # Panics
    /// If `inputs` is too short.
    pub fn at(function: &'a Function, inputs: &[f64]) -> Self {
        let mut evaluation = Self::new(function);
        for ends in function.input_starts().windows(2) {
            evaluation.push_input(&inputs[ends[0]..ends[1]]);
        }
        evaluation
    }

    /// Gives the next input.
    pub fn push_input(&mut self, elements: &[f64]) {
        self.inputs.push(elements.to_vec());
    }

    /// The elements of one output.
    ///
    /// # Panics
    /// If there is no such output, or it needs an input that has not been given.
    pub fn output(&mut self, number: usize) -> &[f64] {
        let (graph, output) = (&self.function.graph, self.function.outputs[number]);
        if self.values[output.index()].is_some() {
            return self.known(output);
        }
        for id in graph.ancestors(&[output], |id| self.values[id.index()].is_none()) {
            if self.values[id.index()].is_some() {
                continue;
            }
            let node = &graph[id];
            self.values[id.index()] = Some(match &node.op {
                Op::Data(data) => Cow::Borrowed(data),
                Op::Input(input) => std::mem::take(&mut self.inputs[*input as usize]).into(),
                op => {
                    let arguments = node.arguments.iter().map(|&id| self.known(id));
                    ir::evaluate(op, &arguments.collect::<SmallVec<[_; 4]>>(), node.len).into()
                }
            });
        }
        self.known(output)
    }

    fn known(&self, id: NodeId) -> &[f64] {
        self.values[id.index()].as_deref().unwrap_or_default()
    }
}
