//! The graph that every pass reads and writes: flat arrays, and the operations between them.

mod bounds;
mod elementwise;
mod graph;
mod matrix;
mod operation;
mod plain;
mod recurrence;
mod shared;

pub(crate) use bounds::Bounds;
pub(crate) use elementwise::{Binary, Ternary, Unary};
pub(crate) use graph::{Arguments, Graph, Node, NodeId};
pub(crate) use matrix::MatrixOp;
pub(crate) use operation::{Custom, Op};
pub(crate) use plain::evaluate;
pub(crate) use shared::{Data, Indices};
