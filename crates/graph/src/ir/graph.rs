//! Nodes, in an order in which each follows its arguments.

use std::ops::Index;

use smallvec::SmallVec;

use super::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(u32);

impl NodeId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) type Arguments = SmallVec<[NodeId; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub(crate) op: Op,
    pub(crate) arguments: Arguments,
    pub(crate) len: usize,
}

impl Node {
    pub(crate) fn new(op: Op, arguments: &[NodeId], len: usize) -> Self {
        Self {
            op,
            arguments: SmallVec::from_slice(arguments),
            len,
        }
    }

    /// The same operation on the counterparts of its arguments.
    pub(crate) fn renamed(&self, counterpart: impl Fn(NodeId) -> NodeId) -> Self {
        Self {
            op: self.op.clone(),
            arguments: self.arguments.iter().copied().map(counterpart).collect(),
            len: self.len,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
}

impl Graph {
    pub(crate) fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> {
        self.ids().map(|id| (id, &self[id]))
    }

    /// How many times each node is an argument or one of `outputs`.
    pub(crate) fn use_counts(&self, outputs: &[NodeId]) -> Vec<u32> {
        let mut counts = vec![0; self.len()];
        let arguments = self.nodes.iter().flat_map(|node| &node.arguments);
        for used in arguments.chain(outputs) {
            counts[used.index()] += 1;
        }
        counts
    }

    /// The `roots` and all that they depend on, in order. Quicker than
    /// [`ancestors`](Self::ancestors) if that is much of the graph.
    pub(crate) fn needed_by(&self, roots: &[NodeId]) -> Vec<NodeId> {
        let mut needed = vec![false; self.len()];
        roots.iter().for_each(|root| needed[root.index()] = true);
        for (id, node) in self.iter().rev() {
            if needed[id.index()] {
                node.arguments
                    .iter()
                    .for_each(|id| needed[id.index()] = true);
            }
        }
        self.ids().filter(|id| needed[id.index()]).collect()
    }

    /// The `roots` and all that they depend on, in order, looking behind only the nodes that
    /// `descend` accepts. The cost follows the size of the result, not of the graph.
    pub(crate) fn ancestors(
        &self,
        roots: &[NodeId],
        mut descend: impl FnMut(NodeId) -> bool,
    ) -> Vec<NodeId> {
        let mut pending = std::collections::BinaryHeap::from(roots.to_vec());
        let mut found = Vec::new();
        while let Some(id) = pending.pop() {
            if found.last() != Some(&id) {
                found.push(id);
                if descend(id) {
                    pending.extend(&self[id].arguments);
                }
            }
        }
        found.reverse();
        found
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}
