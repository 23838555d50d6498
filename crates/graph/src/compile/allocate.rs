//! Giving each value its slots, and writing the steps that fill them.
//!
//! An array that only its own pass reads never exists in full: it gets room for one block. Such
//! rooms, and the slots of scalars, are reused after their last reader.

use std::ops::Range;

use super::place::within_concatenations;
use super::schedule::{Batch, Class, Schedule, reads_by_row};
use super::{BLOCK, Instruction, Operand, Place, Plan, Run, Stage, Step};
use crate::Function;
use crate::ir::{Graph, NodeId, Op};

/// A thread is worth waking for about this many cycles of work.
const SHARE_COST: usize = 40_000;
const MAX_SHARES: usize = 16;

/// Each share copies the memory, so a stage is divided only if the memory is this small.
const MAX_SHARED_MEMORY: usize = 1 << 17;

struct Allocator<'a> {
    graph: &'a Graph,
    classes: Vec<Class>,
    /// Whether a value is needed outside its own pass, or for a scalar outside the waves.
    lasting: Vec<bool>,
    remaining_uses: Vec<u32>,
    starts: Vec<Option<usize>>,
    free_scalars: Vec<usize>,
    free_blocks: Vec<usize>,
    plan: Plan,
}

pub(super) fn allocate(function: &Function, schedule: Schedule) -> Plan {
    let graph = &function.graph;
    let input_starts = function.input_starts();
    let inputs = input_starts[input_starts.len() - 1];
    let mut memory = inputs;
    let mut allocator = Allocator {
        graph,
        lasting: lasting_values(function, &schedule),
        starts: within_concatenations(graph, &schedule.classes, &mut memory),
        classes: schedule.classes,
        remaining_uses: graph.use_counts(&[]),
        free_scalars: Vec::new(),
        free_blocks: Vec::new(),
        plan: Plan {
            memory,
            inputs,
            ..Plan::default()
        },
    };
    for batch in schedule.batches {
        match batch {
            Batch::Whole(id) => allocator.whole(id, &input_starts),
            Batch::Wave(wave) => wave.into_iter().for_each(|id| allocator.scalar(id)),
            Batch::Pass(rows, pass) => allocator.pass(rows, &pass),
        }
    }
    let outputs = function
        .outputs
        .iter()
        .map(|&id| allocator.slots(id))
        .collect();
    let mut plan = Plan {
        outputs,
        ..allocator.plan
    };
    for step in &mut plan.steps {
        if let Step::Rows(stage) = step {
            stage.shares = shares(stage, plan.memory);
        }
    }
    plan
}

fn lasting_values(function: &Function, schedule: &Schedule) -> Vec<bool> {
    let graph = &function.graph;
    let mut pass_of = vec![usize::MAX; graph.len()];
    for (number, batch) in schedule.batches.iter().enumerate() {
        if let Batch::Pass(_, pass) = batch {
            pass.iter().for_each(|id| pass_of[id.index()] = number);
        }
    }
    let passing = |class: &Class| matches!(class, Class::Scalar(_) | Class::Rows(2..));
    let mut lasting: Vec<bool> = schedule
        .classes
        .iter()
        .map(|class| !passing(class))
        .collect();
    for (user, node) in graph.iter() {
        let class = schedule.classes[user.index()];
        for argument in &node.arguments {
            lasting[argument.index()] |= match schedule.classes[argument.index()] {
                Class::Scalar(_) => !matches!(class, Class::Scalar(_)),
                _ => pass_of[argument.index()] != pass_of[user.index()],
            };
        }
    }
    function
        .outputs
        .iter()
        .for_each(|id| lasting[id.index()] = true);
    lasting
}

fn shares(stage: &Stage, memory: usize) -> usize {
    let copied: usize = stage
        .reads
        .iter()
        .chain(&stage.totals)
        .map(Range::len)
        .sum();
    let shares = stage.cost() / (SHARE_COST + 20 * copied);
    if stage.stores_rows || memory > MAX_SHARED_MEMORY || shares < 2 {
        return 1;
    }
    1 << shares.min(MAX_SHARES).ilog2()
}

impl Allocator<'_> {
    fn reserve(&mut self, len: usize) -> usize {
        self.plan.memory += len;
        self.plan.memory - len
    }

    /// The slots of a whole value. They are reserved, and filled with data, on first use.
    fn slots(&mut self, id: NodeId) -> Range<usize> {
        let node = &self.graph[id];
        let start = self.starts[id.index()].unwrap_or_else(|| {
            let start = self.reserve(node.len);
            match &node.op {
                Op::Constant(bits) => self.plan.constants.push((start, f64::from_bits(*bits))),
                Op::Data(data) => self
                    .plan
                    .constants
                    .extend((start..).zip(data.iter().copied())),
                _ => {}
            }
            start
        });
        self.starts[id.index()] = Some(start);
        start..start + node.len
    }

    /// Counts one use of each argument of `user`, and frees those that have no more.
    fn finish_reading(&mut self, user: NodeId) {
        for argument in self.graph[user].arguments.iter().map(|id| id.index()) {
            self.remaining_uses[argument] -= 1;
            if self.remaining_uses[argument] == 0 && !self.lasting[argument] {
                match self.classes[argument] {
                    Class::Scalar(_) => self.free_scalars.extend(self.starts[argument]),
                    _ => self.free_blocks.extend(self.starts[argument]),
                }
            }
        }
    }

    fn whole(&mut self, id: NodeId, input_starts: &[usize]) {
        let node = &self.graph[id];
        let parts: Vec<_> = node
            .arguments
            .iter()
            .map(|&part| self.slots(part))
            .collect();
        let step = match &node.op {
            Op::Input(number) => {
                self.starts[id.index()] = Some(input_starts[*number as usize]);
                return;
            }
            Op::Gather(slice) => {
                self.starts[id.index()] = Some(parts[0].start + slice[0] as usize);
                return;
            }
            Op::Concatenate => {
                let mut end = self.slots(id).start;
                let elsewhere = parts.into_iter().filter_map(|part| {
                    let start = end;
                    end += part.len();
                    (part.start != start).then_some((part, start))
                });
                let copies: Vec<_> = elsewhere.collect();
                if copies.is_empty() {
                    return;
                }
                Step::Copies(copies)
            }
            Op::Matrix(op) => Step::Matrix {
                op: *op,
                operands: parts,
                target: self.slots(id),
            },
            _ => return,
        };
        self.plan.steps.push(step);
    }

    fn scalar(&mut self, id: NodeId) {
        let Class::Scalar(op) = self.classes[id.index()] else {
            return;
        };
        let mut operation = [0; 4];
        for (slot, &argument) in operation[1..].iter_mut().zip(&self.graph[id].arguments) {
            *slot = self.slots(argument).start as u32;
        }
        self.finish_reading(id);
        if self.starts[id.index()].is_none() {
            self.starts[id.index()] = self.free_scalars.pop();
        }
        operation[0] = self.slots(id).start as u32;

        let Some(Step::Scalars { runs, slots }) = self.plan.steps.last_mut() else {
            let (runs, slots) = (vec![Run { op, count: 1 }], vec![operation]);
            return self.plan.steps.push(Step::Scalars { runs, slots });
        };
        slots.push(operation);
        match runs.last_mut() {
            Some(run) if run.op == op => run.count += 1,
            _ => runs.push(Run { op, count: 1 }),
        }
    }

    fn pass(&mut self, rows: usize, pass: &[NodeId]) {
        let mut stage = Stage {
            rows,
            ..Stage::default()
        };
        for &id in pass {
            let node = &self.graph[id];
            let operands = node
                .arguments
                .iter()
                .map(|&argument| self.operand(id, argument, &mut stage));
            let operands = operands.collect();
            self.finish_reading(id);
            let target = if let Class::Total(_) = self.classes[id.index()] {
                stage.totals.push(self.slots(id));
                whole_place(self.slots(id))
            } else if self.lasting[id.index()] {
                stage.stores_rows = true;
                Place::Rows(self.slots(id).start)
            } else {
                let start = self
                    .free_blocks
                    .pop()
                    .unwrap_or_else(|| self.reserve(BLOCK));
                self.starts[id.index()] = Some(start);
                Place::Block(start)
            };
            let op = node.op.clone();
            stage.instructions.push(Instruction {
                op,
                operands,
                target,
            });
        }
        stage
            .reads
            .sort_unstable_by_key(|read| (read.start, read.end));
        stage.reads.dedup();
        self.plan.steps.push(Step::Rows(stage));
    }

    fn operand(&mut self, user: NodeId, argument: NodeId, stage: &mut Stage) -> Operand {
        let by_row = reads_by_row(self.graph, user, self.classes[user.index()]);
        if by_row && let Op::Data(data) = &self.graph[argument].op {
            return Operand::Data(data.clone());
        }
        let slots = self.slots(argument);
        if !self.lasting[argument.index()] {
            return Operand::Memory(Place::Block(slots.start));
        }
        stage.reads.push(slots.clone());
        match (by_row, slots.len()) {
            (true, 1) => Operand::Scalar(slots.start),
            (true, _) => Operand::Memory(Place::Rows(slots.start)),
            (false, _) => Operand::Memory(whole_place(slots)),
        }
    }
}

fn whole_place(slots: Range<usize>) -> Place {
    Place::Whole {
        start: slots.start,
        len: slots.len(),
    }
}
