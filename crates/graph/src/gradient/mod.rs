//! Reverse-mode differentiation, which appends the gradient's operations to the graph.
//!
//! The gradient is then simplified and scheduled together with the value, so a block of rows goes
//! forward and backward while it is in the cache.

mod adjoint;
mod arrays;
mod elementwise;

use adjoint::{Adjoint, Contribution};

use crate::Function;
use crate::ir::{NodeId, Op};
use crate::simplify::Simplifier;

struct Reverse {
    graph: Simplifier,
    /// What has reached each node of the function so far.
    contributions: Vec<Vec<Contribution>>,
    one: NodeId,
}

/// `function` with a weight for each output as further inputs, and the gradient of the weighted
/// sum as further outputs.
pub(crate) fn with_gradient(function: &Function) -> Function {
    let (mut graph, mut outputs) = Simplifier::rebuild(function);
    let needed = graph.graph().needed_by(&outputs);
    let mut reverse = Reverse {
        contributions: vec![Vec::new(); graph.graph().len()],
        one: graph.constant(1.0),
        graph,
    };
    let mut input_lengths = function.input_lengths.clone();
    for &output in &outputs {
        let weight = reverse
            .graph
            .add(Op::Input(input_lengths.len() as u32), &[], 1);
        input_lengths.push(1);
        reverse.send(output, Adjoint::uniform(weight, reverse.one));
    }

    let mut gradient = vec![reverse.graph.constant(0.0); function.input_lengths.len()];
    for &id in needed.iter().rev() {
        let Some(adjoint) = reverse.total(id) else {
            continue;
        };
        let node = reverse.graph.graph()[id].clone();
        match node.op {
            Op::Input(number) => gradient[number as usize] = reverse.value(adjoint),
            _ if node.op.is_elementwise() => reverse.through_elementwise(id, &node, adjoint),
            _ => reverse.through_array(id, &node, adjoint),
        }
    }
    for (slopes, &len) in gradient.into_iter().zip(&function.input_lengths) {
        outputs.push(reverse.graph.spread(slopes, len));
    }
    Function::pruned(reverse.graph.graph(), input_lengths, &outputs)
}
