//! Ordering a graph's nodes into batches that run together.
//!
//! Scalars run in waves, sorted so that like operations of an unrolled loop follow each other.
//! Arrays of one length share a pass over their rows. Short passes go first, so that a long one
//! finds everything ready and runs only once.

use std::collections::BTreeMap;

use super::ScalarOp;
use crate::ir::{Graph, NodeId, Op};

/// How a node is computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// From whole arrays, in one go. Inputs, data and slices take no work at all.
    Whole,
    Scalar(ScalarOp),
    /// Row by row, in a pass over this many.
    Rows(usize),
    /// Accumulated during a pass over this many rows.
    Total(usize),
}

impl Class {
    pub(super) fn of(graph: &Graph, id: NodeId) -> Self {
        let node = &graph[id];
        match &node.op {
            Op::Unary(op) if node.len == 1 => Self::Scalar(ScalarOp::Unary(*op)),
            Op::Binary(op) if node.len == 1 => Self::Scalar(ScalarOp::Binary(*op)),
            Op::Ternary(op) if node.len == 1 => Self::Scalar(ScalarOp::Ternary(*op)),
            Op::Gather(indices) if indices.as_range().is_some() => Self::Whole,
            Op::Unary(_) | Op::Binary(_) | Op::Ternary(_) | Op::Custom(_) => Self::Rows(node.len),
            Op::Gather(_) | Op::Linear(_) => Self::Rows(node.len),
            Op::Sum
            | Op::Dot
            | Op::SumLn1p
            | Op::SumLogarithms(_)
            | Op::Scatter(_)
            | Op::LinearTransposed(_) => Self::Total(graph[node.arguments[0]].len),
            Op::Input(_) | Op::Constant(_) | Op::Data(_) | Op::Concatenate | Op::Matrix(_) => {
                Self::Whole
            }
        }
    }
}

/// Whether `user` reads its arguments one row at a time.
pub(super) fn reads_by_row(graph: &Graph, user: NodeId, class: Class) -> bool {
    let whole = matches!(graph[user].op, Op::Gather(_) | Op::Linear(_));
    matches!(class, Class::Rows(2..) | Class::Total(2..)) && !whole
}

pub(super) enum Batch {
    Whole(NodeId),
    /// Scalars that do not depend on each other, in order of operation.
    Wave(Vec<NodeId>),
    /// One pass over this many rows.
    Pass(usize, Vec<NodeId>),
}

pub(super) struct Schedule {
    pub(super) classes: Vec<Class>,
    pub(super) batches: Vec<Batch>,
}

struct Scheduler<'a> {
    graph: &'a Graph,
    classes: Vec<Class>,
    /// Each argument with one of its users, in order.
    edges: Vec<(NodeId, NodeId)>,
    first_edges: Vec<usize>,
    missing_arguments: Vec<usize>,
    whole: Vec<NodeId>,
    scalars: Vec<NodeId>,
    passes: BTreeMap<usize, Vec<NodeId>>,
}

pub(super) fn schedule(graph: &Graph) -> Schedule {
    let mut scheduler = Scheduler::new(graph);
    let batches = std::iter::from_fn(|| scheduler.next_batch()).collect();
    Schedule {
        classes: scheduler.classes,
        batches,
    }
}

impl<'a> Scheduler<'a> {
    fn new(graph: &'a Graph) -> Self {
        let edges = graph
            .iter()
            .flat_map(|(user, node)| node.arguments.iter().map(move |&id| (id, user)));
        let mut edges: Vec<_> = edges.collect();
        edges.sort_unstable();
        let mut first_edges = vec![0];
        for count in graph.use_counts(&[]) {
            first_edges.push(first_edges[first_edges.len() - 1] + count as usize);
        }
        let mut scheduler = Self {
            graph,
            classes: graph.ids().map(|id| Class::of(graph, id)).collect(),
            edges,
            first_edges,
            missing_arguments: graph.iter().map(|(_, node)| node.arguments.len()).collect(),
            whole: Vec::new(),
            scalars: Vec::new(),
            passes: BTreeMap::new(),
        };
        for (id, _) in graph.iter().filter(|(_, node)| node.arguments.is_empty()) {
            scheduler.enqueue(id);
        }
        scheduler
    }

    fn enqueue(&mut self, id: NodeId) {
        match self.classes[id.index()] {
            Class::Whole => self.whole.push(id),
            Class::Scalar(_) => self.scalars.push(id),
            Class::Rows(rows) | Class::Total(rows) => self.passes.entry(rows).or_default().push(id),
        }
    }

    /// Tells those users of `id` that can share its pass, or else all the others, that it is ready.
    fn release(&mut self, id: NodeId, within_pass: bool) {
        let streams = matches!(self.classes[id.index()], Class::Rows(2..));
        for edge in self.first_edges[id.index()]..self.first_edges[id.index() + 1] {
            let user = self.edges[edge].1;
            let shares = streams && reads_by_row(self.graph, user, self.classes[user.index()]);
            if shares == within_pass {
                self.missing_arguments[user.index()] -= 1;
                if self.missing_arguments[user.index()] == 0 {
                    self.enqueue(user);
                }
            }
        }
    }

    fn next_batch(&mut self) -> Option<Batch> {
        if let Some(id) = self.whole.pop() {
            self.release(id, false);
            return Some(Batch::Whole(id));
        }
        if !self.scalars.is_empty() {
            let mut wave = std::mem::take(&mut self.scalars);
            wave.sort_unstable_by_key(|&id| match self.classes[id.index()] {
                Class::Scalar(op) => (Some(op), id),
                _ => (None, id),
            });
            wave.iter().for_each(|&id| self.release(id, false));
            return Some(Batch::Wave(wave));
        }
        let rows = *self.passes.first_key_value()?.0;
        let mut pass = Vec::new();
        while let Some(ready) = self.passes.remove(&rows) {
            ready.iter().for_each(|&id| self.release(id, true));
            pass.extend(ready);
        }
        pass.sort_unstable();
        pass.iter().for_each(|&id| self.release(id, false));
        Some(Batch::Pass(rows, pass))
    }
}
