//! Finding the values that can be computed straight into the array that joins them.

use super::schedule::Class;
use crate::ir::{Graph, Op};

/// Gives each concatenation its slots, from `memory` on, and likewise each of its parts that is
/// computed and has no other such home. Returns where each node starts, if it is one of those.
pub(super) fn within_concatenations(
    graph: &Graph,
    classes: &[Class],
    memory: &mut usize,
) -> Vec<Option<usize>> {
    let mut starts = vec![None; graph.len()];
    // Backwards, so that a concatenation within another has its place before its own parts do.
    for (id, node) in graph
        .iter()
        .rev()
        .filter(|(_, node)| node.op == Op::Concatenate)
    {
        let mut next = *starts[id.index()].get_or_insert_with(|| {
            *memory += node.len;
            *memory - node.len
        });
        for &part in &node.arguments {
            let computed = classes[part.index()] != Class::Whole
                || matches!(graph[part].op, Op::Concatenate | Op::Matrix(_));
            if computed {
                starts[part.index()].get_or_insert(next);
            }
            next += graph[part].len;
        }
    }
    starts
}
