//! Planning an evaluation: which operations run together, and where their values live.

mod allocate;
mod lower;
mod place;
mod plan;
mod schedule;

use std::sync::Arc;

use credible_math::SimdLevel;

pub(crate) use plan::{BLOCK, Instruction, Operand, Place, Plan, Run, ScalarOp, Stage, Step};

use crate::{Function, Machine};

/// A compiled [`Function`]. It is cheap to clone, and each thread makes a [`Machine`] to run it.
#[derive(Clone, Debug)]
pub struct Program(Arc<Plan>);

impl Program {
    /// Working memory for running the program on the CPU's best instruction set.
    pub fn machine(&self) -> Machine {
        self.machine_at(SimdLevel::best())
    }

    /// Working memory for running the program on a given instruction set.
    pub fn machine_at(&self, level: SimdLevel) -> Machine {
        Machine::new(Arc::clone(&self.0), level)
    }

    /// Roughly how many CPU cycles one run takes.
    pub fn cost(&self) -> usize {
        self.0.steps.iter().map(Step::cost).sum()
    }
}

pub(crate) fn compile(function: &Function) -> Program {
    let lowered = lower::lower(function);
    let batches = schedule::schedule(&lowered.graph);
    Program(Arc::new(allocate::allocate(&lowered, batches)))
}
