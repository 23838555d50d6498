//! Finding the rows of an array that are always equal, and computing only some rows.

use rustc_hash::FxHashMap;

use super::Simplifier;
use crate::ir::{Arguments, Data, Graph, Indices, NodeId, Op};

/// Merging is given up once this share of the rows is known to be distinct.
pub(super) const WORTH_MERGING: f64 = 0.7;

/// A partition of an array's rows into classes that are equal whatever the inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowClasses {
    /// The first row of each class, in rising order.
    pub representatives: Vec<usize>,
    /// The class of each row.
    pub classes: Vec<usize>,
}

impl RowClasses {
    /// Classifies the rows of `array` that `keep` accepts. If most of them differ, each gets a
    /// class of its own.
    pub(crate) fn of(graph: &Graph, array: NodeId, keep: impl Fn(usize) -> bool) -> Self {
        let len = graph[array].len;
        let rows: Vec<usize> = (0..len).filter(|&row| keep(row)).collect();
        let mut partition = Partition {
            classes: vec![0; rows.len()],
            rows: &rows,
            limit: (len as f64 * WORTH_MERGING) as usize,
        };
        let merged = row_ancestors(graph, array)
            .into_iter()
            .all(|id| match &graph[id].op {
                op if op.is_elementwise() || graph[id].len == 1 => true,
                Op::Gather(indices) => partition.refine(|row| indices[row].into()),
                Op::Data(matrix) | Op::Linear(matrix) => matrix
                    .chunks_exact(len.max(1))
                    .all(|column| partition.refine(|row| column[row].to_bits().swap_bytes())),
                _ => false,
            });
        if !merged {
            return Self {
                classes: (0..rows.len()).collect(),
                representatives: rows,
            };
        }
        let mut representatives = Vec::new();
        for (&row, &class) in rows.iter().zip(&partition.classes) {
            if class == representatives.len() {
                representatives.push(row);
            }
        }
        Self {
            representatives,
            classes: partition.classes,
        }
    }
}

struct Partition<'a> {
    rows: &'a [usize],
    /// Numbered in order of first appearance.
    classes: Vec<usize>,
    limit: usize,
}

impl Partition<'_> {
    /// Splits the classes by `key`, and says whether they are still few enough.
    fn refine(&mut self, key: impl Fn(usize) -> u64) -> bool {
        let mut numbers = FxHashMap::default();
        self.classes.iter_mut().zip(self.rows).all(|(class, &row)| {
            let next = numbers.len() as u32;
            *class = *numbers.entry((*class as u32, key(row))).or_insert(next) as usize;
            numbers.len() <= self.limit
        })
    }
}

/// The nodes that `array` is computed from row by row, up to the first that are not elementwise.
pub(super) fn row_ancestors(graph: &Graph, array: NodeId) -> Vec<NodeId> {
    graph.ancestors(&[array], |id| {
        graph[id].len > 1 && graph[id].op.is_elementwise()
    })
}

impl Simplifier {
    /// The given rows of `array`, computed without the others.
    pub(crate) fn restrict(&mut self, array: NodeId, rows: &Indices) -> NodeId {
        let mut restricted = FxHashMap::default();
        for id in row_ancestors(&self.graph, array) {
            let node = &self.graph[id];
            let part = match node.op.clone() {
                _ if node.len == 1 => id,
                Op::Linear(matrix) => {
                    let columns = matrix.chunks_exact(node.len);
                    let picked = columns.flat_map(|column| rows.positions().map(|row| column[row]));
                    let (op, factors) =
                        (Op::Linear(Data::new(picked.collect())), node.arguments[0]);
                    self.add(op, &[factors], rows.len())
                }
                op if op.is_elementwise() => {
                    let parts: Arguments = node.arguments.iter().map(|id| restricted[id]).collect();
                    self.elementwise(&op, &parts)
                }
                _ => self.gather(id, rows),
            };
            restricted.insert(id, part);
        }
        restricted[&array]
    }
}
