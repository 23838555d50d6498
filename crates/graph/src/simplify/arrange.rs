//! Identities of the operations that move elements about.

use super::Simplifier;
use crate::ir::{Arguments, Indices, MatrixOp, NodeId, Op};

impl Simplifier {
    pub(crate) fn gather(&mut self, source: NodeId, indices: &Indices) -> NodeId {
        let node = &self.graph[source];
        let range = indices.as_range();
        if node.len == 1 || range == Some(0..node.len) {
            return source;
        }
        if let Op::Gather(inner) = &node.op {
            let composed = indices.positions().map(|row| inner[row] as usize).collect();
            return self.gather(node.arguments[0], &composed);
        }
        if let Some(range) = range
            && let Some((part, start)) = self.part_holding(source, range.start)
            && range.end <= start + self.len(part)
        {
            return self.gather(part, &(range.start - start..range.end - start).collect());
        }
        self.add(Op::Gather(indices.clone()), &[source], indices.len())
    }

    /// The part of a concatenation that holds `element`, and where that part starts.
    fn part_holding(&self, whole: NodeId, element: usize) -> Option<(NodeId, usize)> {
        /// Searching more parts than this for every element would take quadratic time.
        const MAX_SEARCH: usize = 64;

        let node = &self.graph[whole];
        if node.op != Op::Concatenate {
            return None;
        }
        if node.arguments.len() == node.len {
            return Some((node.arguments[element], element));
        }
        let mut end = 0;
        // Passing over nested concatenations keeps the recursion in `gather` shallow.
        let part = *node.arguments.iter().take(MAX_SEARCH).find(|&&part| {
            end += self.len(part);
            element < end
        })?;
        (self.graph[part].op != Op::Concatenate).then(|| (part, end - self.len(part)))
    }

    /// Joins arrays, each given with the length that it stands for.
    pub(crate) fn concatenate(
        &mut self,
        parts: impl IntoIterator<Item = (NodeId, usize)>,
    ) -> NodeId {
        let parts: Vec<_> = parts.into_iter().filter(|&(_, len)| len > 0).collect();
        if let [(only, _)] = parts[..] {
            return only;
        }
        let parts: Arguments = parts
            .iter()
            .map(|&(id, len)| self.spread(id, len))
            .collect();
        if let Some((source, indices)) = self.common_source(&parts) {
            return self.gather(source, &indices);
        }
        let len = parts.iter().map(|&part| self.len(part)).sum();
        self.add(Op::Concatenate, &parts, len)
    }

    /// The array that all `parts` are gathered from, if there is one, with their positions in it.
    fn common_source(&self, parts: &[NodeId]) -> Option<(NodeId, Indices)> {
        let source = *self.graph[*parts.first()?].arguments.first()?;
        let mut positions = Vec::new();
        for &part in parts {
            match &self.graph[part].op {
                Op::Gather(indices) if self.graph[part].arguments[0] == source => {
                    positions.extend(indices.positions());
                }
                _ => return None,
            }
        }
        Some((source, positions.into_iter().collect()))
    }

    /// Adds element i of `values` to element `indices[i]` of `len` zeros.
    pub(crate) fn scatter(&mut self, values: NodeId, indices: &Indices, len: usize) -> NodeId {
        if indices.as_range() == Some(0..len) {
            return values;
        }
        if len == 1 {
            return self.sum(values, indices.len());
        }
        let values = self.spread(values, indices.len());
        self.add(Op::Scatter(indices.clone()), &[values], len)
    }

    /// The transpose of a matrix with this many rows, at its full length.
    pub(crate) fn transposed(&mut self, matrix: NodeId, rows: usize) -> NodeId {
        let len = self.len(matrix);
        let columns = len / rows;
        let positions = (0..len).map(|element| element % columns * rows + element / columns);
        let transposed = self.gather(matrix, &positions.collect());
        self.spread(transposed, len)
    }

    /// The product of two matrices at their full lengths, of which the first has this many rows.
    pub(crate) fn product(&mut self, left: NodeId, right: NodeId, rows: usize) -> NodeId {
        let inner = self.len(left) / rows;
        let columns = self.len(right) / inner;
        if rows == 1 && columns == 1 {
            let products = self.times(left, right);
            return self.sum(products, inner);
        }
        let Op::Data(matrix) = self.graph[left].op.clone() else {
            let op = Op::Matrix(MatrixOp::Product { rows: rows as u32 });
            return self.add(op, &[left, right], rows * columns);
        };
        let column = |column: usize| {
            let factors = self.gather(right, &(column * inner..(column + 1) * inner).collect());
            let factors = self.spread(factors, inner);
            (self.add(Op::Linear(matrix.clone()), &[factors], rows), rows)
        };
        let products: Vec<_> = (0..columns).map(column).collect();
        self.concatenate(products)
    }
}
