//! The steps of an evaluation, over one flat memory of lanes.

use std::ops::Range;

use smallvec::SmallVec;

use crate::ir::{Binary, Data, MatrixOp, Op, Ternary, Unary};

/// How many rows pass through a stage's instructions together. A dozen such blocks, at 64 bytes a
/// row, fit the first-level cache.
pub(crate) const BLOCK: usize = 48;

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub(crate) memory: usize,
    /// The inputs fill the memory up to here.
    pub(crate) inputs: usize,
    /// The slots that hold the same number for good.
    pub(crate) constants: Vec<(usize, f64)>,
    pub(crate) steps: Vec<Step>,
    pub(crate) outputs: Vec<Range<usize>>,
}

#[derive(Debug)]
pub(crate) enum Step {
    /// Each operation lists the slots of its result and of its arguments.
    Scalars {
        runs: Vec<Run>,
        slots: Vec<[u32; 4]>,
    },
    Rows(Stage),
    /// Each range of slots, with the start of its copy.
    Copies(Vec<(Range<usize>, usize)>),
    Matrix {
        op: MatrixOp,
        operands: Vec<Range<usize>>,
        target: Range<usize>,
    },
}

impl Step {
    pub(super) fn cost(&self) -> usize {
        match self {
            Self::Scalars { slots, .. } => 4 * slots.len(),
            Self::Rows(stage) => stage.cost(),
            Self::Copies(parts) => parts.iter().map(|(part, _)| part.len()).sum(),
            Self::Matrix {
                operands, target, ..
            } => target.len() * operands[0].len().isqrt(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ScalarOp {
    Unary(Unary),
    Binary(Binary),
    Ternary(Ternary),
}

/// Consecutive scalar operations of one kind.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) op: ScalarOp,
    pub(crate) count: u32,
}

/// One pass over rows, a block at a time.
#[derive(Debug, Default)]
pub(crate) struct Stage {
    pub(crate) rows: usize,
    pub(crate) instructions: Vec<Instruction>,
    /// What the pass accumulates, starting from zero.
    pub(crate) totals: Vec<Range<usize>>,
    /// What it reads that earlier steps wrote.
    pub(crate) reads: Vec<Range<usize>>,
    /// Whether it writes any array at full length.
    pub(crate) stores_rows: bool,
    /// Into how many shares the rows are divided, for threads to take. It does not depend on the
    /// number of threads, so neither does the order of additions.
    pub(crate) shares: usize,
}

impl Stage {
    pub(crate) fn cost(&self) -> usize {
        let per_row = self
            .instructions
            .iter()
            .map(|instruction| match &instruction.op {
                Op::Linear(matrix) | Op::LinearTransposed(matrix) => {
                    matrix.len() / self.rows / 2 + 1
                }
                Op::Custom(_) => 400,
                Op::Unary(Unary::LogGamma | Unary::Digamma) => 60,
                Op::Unary(Unary::Exp | Unary::ExpM1 | Unary::Decay | Unary::Ln | Unary::Ln1p) => 10,
                Op::Unary(Unary::Reciprocal | Unary::Sqrt) => 5,
                Op::Binary(Binary::Divide | Binary::Share) | Op::SumLogarithms(_) => 5,
                Op::Gather(_) | Op::Scatter(_) => 3,
                _ => 1,
            });
        self.rows * per_row.sum::<usize>()
    }
}

#[derive(Debug)]
pub(crate) struct Instruction {
    pub(crate) op: Op,
    pub(crate) operands: SmallVec<[Operand; 3]>,
    pub(crate) target: Place,
}

#[derive(Debug)]
pub(crate) enum Operand {
    Memory(Place),
    /// The same slot for every row.
    Scalar(usize),
    Data(Data),
}

/// The slots that an instruction works on, for a given block of rows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    /// The block's rows of a full-length array that starts here.
    Rows(usize),
    /// Room for one block, which the next overwrites.
    Block(usize),
    /// A whole array, whatever the block.
    Whole { start: usize, len: usize },
}

impl Place {
    #[inline(always)]
    pub(crate) fn slots(self, rows: &Range<usize>) -> Range<usize> {
        match self {
            Self::Rows(start) => start + rows.start..start + rows.end,
            Self::Block(start) => start..start + rows.len(),
            Self::Whole { start, len } => start..start + len,
        }
    }
}
