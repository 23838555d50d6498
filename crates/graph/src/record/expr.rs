//! The handle to a recorded array.

use credible_math::Shape;

use super::{MAX_ELEMENTS, MAX_VARYING_ELEMENTS, TAPE, Tape};
use crate::ir::{Arguments, Node, NodeId, Op};
use crate::{Function, GraphError};

/// A scalar, vector or matrix whose value depends on a model's parameters.
///
/// Arithmetic works element by element, and a scalar is repeated to fit. Numbers, slices, vectors
/// and nalgebra matrices convert to expressions wherever one is expected. The elementary
/// functions, comparisons and `select` are those of [`Real`](credible_math::Real).
///
/// An expression has no value while it is recorded, so it cannot decide a Rust `if`. Loops are
/// fine: each turn is recorded.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    source: Source,
    generation: u32,
    shape: Shape,
    /// Whether it depends on an input.
    varies: bool,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Node(NodeId),
    /// A position in the tape's faults.
    Fault(u32),
}

impl Expr {
    /// The shape.
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.shape.len()
    }

    /// Whether there is no element.
    pub fn is_empty(self) -> bool {
        self.shape.is_empty()
    }

    /// Says whether the expression can be evaluated.
    ///
    /// # Errors
    /// The first fault among the operations that led to it.
    pub fn check(self) -> Result<(), GraphError> {
        self.node().map(|_| ())
    }

    /// The elements, column by column, if the expression is sound and depends on data alone.
    pub fn values(self) -> Option<Vec<f64>> {
        if self.varies {
            return None;
        }
        Function::new(&[], &[self]).ok()?.evaluate(&[]).pop()
    }

    pub(crate) fn node(self) -> Result<NodeId, GraphError> {
        TAPE.with_borrow(|tape| self.node_in(tape))
    }

    fn node_in(self, tape: &Tape) -> Result<NodeId, GraphError> {
        match self.source {
            _ if self.generation != tape.generation => Err(GraphError::Foreign),
            Source::Node(node) => Ok(node),
            Source::Fault(fault) => Err(tape.faults[fault as usize].clone()),
        }
    }

    pub(crate) fn record(op: Op, arguments: &[Self], shape: Shape) -> Self {
        Self::try_record(arguments, || Ok((op, shape)))
    }

    /// Records the operation that `describe` returns. A fault in an argument takes precedence.
    pub(super) fn try_record(
        arguments: &[Self],
        describe: impl FnOnce() -> Result<(Op, Shape), GraphError>,
    ) -> Self {
        let nodes: Result<Arguments, _> = arguments.iter().map(|value| value.node()).collect();
        let node = nodes.and_then(|nodes| {
            let (op, shape) = describe()?;
            let len = within_limit(shape, arguments)?.len();
            Ok((
                Node {
                    op,
                    arguments: nodes,
                    len,
                },
                shape,
            ))
        });
        let is_input = matches!(
            node,
            Ok((
                Node {
                    op: Op::Input(_),
                    ..
                },
                _
            ))
        );
        TAPE.with_borrow_mut(|tape| {
            let (source, shape) = match node {
                Ok((node, shape)) => (Source::Node(tape.graph.push(node)), shape),
                Err(fault) => {
                    tape.faults.push(fault);
                    (Source::Fault(tape.faults.len() as u32 - 1), Shape::Scalar)
                }
            };
            Self {
                source,
                generation: tape.generation,
                shape,
                varies: is_input || arguments.iter().any(|argument| argument.varies),
            }
        })
    }

    /// The same elements, column by column, in another shape.
    pub fn reshape(self, shape: Shape) -> Self {
        if shape.len() == self.len() {
            return Self { shape, ..self };
        }
        Self::try_record(&[self], || {
            Err(GraphError::Mismatch {
                action: "reshape between",
                left: self.shape,
                right: shape,
            })
        })
    }
}

pub(super) fn within_limit(shape: Shape, arguments: &[Expr]) -> Result<Shape, GraphError> {
    let varies = arguments.iter().any(|argument| argument.varies);
    let limit = if varies {
        MAX_VARYING_ELEMENTS
    } else {
        MAX_ELEMENTS
    };
    if shape.len().max(shape.rows()).max(shape.columns()) > limit {
        return Err(GraphError::TooLarge { shape, limit });
    }
    Ok(shape)
}
