//! Running one pass over rows, on several threads if it is long.

use std::ops::Range;

use credible_math::{LANES, Lanes, Vector};
use rayon::prelude::*;

use super::{as_slots, block};
use crate::compile::{BLOCK, Stage};

/// A thread outside rayon's pool has to sleep while the pool works. Below about this many cycles
/// it is quicker to do the work itself.
const WORTH_SLEEPING: usize = 1_000_000;

pub(super) fn run<V: Vector>(stage: &Stage, memory: &mut [Lanes], copies: &mut Vec<Vec<Lanes>>) {
    if stage.shares == 1 {
        return run_rows::<V>(stage, memory, 0..stage.rows);
    }
    if copies.len() < stage.shares {
        copies.resize(stage.shares, memory.to_vec());
    }
    let copies = &mut copies[..stage.shares];
    let share_rows = stage.rows.div_ceil(stage.shares).next_multiple_of(BLOCK);
    let run_share = |(share, copy): (usize, &mut Vec<Lanes>)| {
        for read in &stage.reads {
            copy[read.clone()].copy_from_slice(&memory[read.clone()]);
        }
        run_rows::<V>(
            stage,
            copy,
            share * share_rows..stage.rows.min((share + 1) * share_rows),
        );
    };
    if rayon::current_thread_index().is_some() || stage.cost() > WORTH_SLEEPING {
        copies.par_iter_mut().enumerate().for_each(run_share);
    } else {
        copies.iter_mut().enumerate().for_each(run_share);
    }
    for slot in stage.totals.iter().cloned().flatten() {
        let mut total = Lanes::ZERO;
        for copy in &*copies {
            (0..LANES).for_each(|lane| total[lane] += copy[slot][lane]);
        }
        memory[slot] = total;
    }
}

fn run_rows<V: Vector>(stage: &Stage, memory: &mut [Lanes], rows: Range<usize>) {
    // Narrow stores followed by wide loads would stall, so this too needs the wide instructions.
    V::vectorize(
        #[inline(always)]
        || {
            for total in &stage.totals {
                for slot in &mut memory[total.clone()] {
                    *slot = V::from(0.0).store();
                }
            }
        },
    );
    let memory = as_slots(memory);
    for start in rows.clone().step_by(BLOCK) {
        let block = start..rows.end.min(start + BLOCK);
        for instruction in &stage.instructions {
            block::run::<V>(instruction, memory, &block, stage.rows);
        }
    }
}
