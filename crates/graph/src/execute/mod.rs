//! Running a plan on eight sets of inputs at once.

mod block;
mod dispatch;
mod linear;
mod logarithms;
mod scalars;
mod source;
mod stage;

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use credible_math::{Lanes, SimdLevel, SimdTask, Vector};
use smallvec::SmallVec;

use crate::compile::{Plan, Step};
use crate::ir::MatrixOp;

/// Memory whose slots may be read and written through the same slice.
type Slots<'a> = &'a [Cell<Lanes>];

fn as_slots(memory: &mut [Lanes]) -> Slots<'_> {
    Cell::from_mut(memory).as_slice_of_cells()
}

#[inline(always)]
fn read<V: Vector>(slot: &Cell<Lanes>) -> V {
    V::load(&slot.get())
}

#[inline(always)]
fn write<V: Vector>(slot: &Cell<Lanes>, value: V) {
    slot.set(value.store());
}

/// A [`Program`](crate::Program) with the memory to run it. Runs allocate nothing.
pub struct Machine {
    plan: Arc<Plan>,
    memory: Vec<Lanes>,
    engine: Box<dyn Engine>,
}

impl Machine {
    pub(crate) fn new(plan: Arc<Plan>, level: SimdLevel) -> Self {
        let mut memory = vec![Lanes::ZERO; plan.memory];
        for &(slot, value) in &plan.constants {
            memory[slot] = Lanes::splat(value);
        }
        Self {
            plan,
            memory,
            engine: level.run(MakeEngine),
        }
    }

    /// The elements of all the inputs, one after the other. A run leaves them as they are.
    #[inline]
    pub fn inputs(&mut self) -> &mut [Lanes] {
        &mut self.memory[..self.plan.inputs]
    }

    /// Computes the outputs from the inputs.
    #[inline]
    pub fn run(&mut self) {
        self.engine.run(&self.plan, &mut self.memory);
    }

    /// One output of the last run.
    ///
    /// # Panics
    /// If there is no such output.
    #[inline]
    pub fn output(&self, number: usize) -> &[Lanes] {
        &self.memory[self.plan.outputs[number].clone()]
    }

    /// Fills `values` with the elements of the outputs from number `first` on.
    #[inline]
    pub fn read_outputs(&self, first: usize, values: &mut [Lanes]) {
        let mut values = values.iter_mut();
        for output in &self.plan.outputs[first..] {
            for (slot, value) in self.memory[output.clone()].iter().zip(&mut values) {
                *value = *slot;
            }
        }
    }
}

trait Engine: Send {
    fn run(&mut self, plan: &Plan, memory: &mut [Lanes]);
}

struct MakeEngine;

impl SimdTask for MakeEngine {
    type Output = Box<dyn Engine>;

    fn run<V: Vector>(self) -> Self::Output {
        Box::new(VectorEngine::<V> {
            matrices: Vec::new(),
            share_memories: Vec::new(),
        })
    }
}

struct VectorEngine<V> {
    matrices: Vec<V>,
    share_memories: Vec<Vec<Lanes>>,
}

impl<V: Vector> Engine for VectorEngine<V> {
    fn run(&mut self, plan: &Plan, memory: &mut [Lanes]) {
        for step in &plan.steps {
            match step {
                Step::Scalars { runs, slots } => scalars::run::<V>(runs, slots, as_slots(memory)),
                Step::Rows(stage) => stage::run::<V>(stage, memory, &mut self.share_memories),
                Step::Copies(parts) => copy::<V>(parts, memory),
                Step::Matrix {
                    op,
                    operands,
                    target,
                } => self.matrix(*op, operands, target, memory),
            }
        }
    }
}

impl<V: Vector> VectorEngine<V> {
    fn matrix(
        &mut self,
        op: MatrixOp,
        operands: &[Range<usize>],
        target: &Range<usize>,
        memory: &mut [Lanes],
    ) {
        let needed = target.len() + operands.iter().map(Range::len).sum::<usize>();
        if self.matrices.len() < needed {
            self.matrices.resize(needed, V::from(0.0));
        }
        let (result, mut room) = self.matrices.split_at_mut(target.len());
        V::vectorize(
            #[inline(always)]
            move || {
                let mut loaded: SmallVec<[&[V]; 4]> = SmallVec::new();
                for slots in operands {
                    let values;
                    (values, room) = room.split_at_mut(slots.len());
                    for (value, slot) in values.iter_mut().zip(&memory[slots.clone()]) {
                        *value = V::load(slot);
                    }
                    loaded.push(values);
                }
                op.apply(&loaded, result);
                for (slot, value) in memory[target.clone()].iter_mut().zip(&*result) {
                    *slot = value.store();
                }
            },
        );
    }
}

fn copy<V: Vector>(parts: &[(Range<usize>, usize)], memory: &mut [Lanes]) {
    V::vectorize(
        #[inline(always)]
        || {
            for (part, start) in parts {
                for (target, slot) in (*start..).zip(part.clone()) {
                    memory[target] = V::load(&memory[slot]).store();
                }
            }
        },
    );
}
