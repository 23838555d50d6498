//! Running one instruction on one block of rows.

use std::cell::Cell;
use std::ops::Range;

use credible_math::{Lanes, Vector};
use smallvec::SmallVec;

use super::dispatch::{each_unary, specialise};
use super::logarithms::{self, grow};
use super::source::{AnySource, Source, unwrap_source};
use super::{Slots, linear, read, write};
use crate::compile::{Instruction, Operand};
use crate::ir::{Binary, Custom, Op, Ternary, Unary};

/// Independent partial sums, to hide the latency of an addition.
const CHAINS: usize = 4;

/// Writes `$value` to each row of `$target`, with each named source standing for its element.
macro_rules! map_rows {
    ($target:ident, $($source:ident),* => $value:expr) => {
        V::vectorize(#[inline(always)] move || {
            $(let $source = Source::first($source, $target.len());)*
            for row in 0..$target.len() {
                $(let $source: V = $source.at(row);)*
                write(&$target[row], $value);
            }
        })
    };
}

/// Folds `$len` rows into [`CHAINS`] values that start at `$start`, and hands them to `$finish`.
macro_rules! fold_rows {
    ($len:expr, $start:expr, |$total:ident, $($source:ident),*| $step:expr, $finish:ident($slot:expr)) => {
        V::vectorize(#[inline(always)] move || {
            let len = $len;
            $(let $source = Source::first($source, len);)*
            let mut totals = [V::from($start); CHAINS];
            for group in 0..len / CHAINS {
                for (chain, total) in totals.iter_mut().enumerate() {
                    $(let $source: V = $source.at(group * CHAINS + chain);)*
                    let $total = *total;
                    *total = $step;
                }
            }
            for row in len / CHAINS * CHAINS..len {
                $(let $source: V = $source.at(row);)*
                let $total = totals[0];
                totals[0] = $step;
            }
            $finish($slot, totals);
        })
    };
}

#[inline(always)]
pub(super) fn run<V: Vector>(
    instruction: &Instruction,
    memory: Slots<'_>,
    rows: &Range<usize>,
    all_rows: usize,
) {
    let target = &memory[instruction.target.slots(rows)];
    let operands = &instruction.operands[..];
    let source = |number: usize| AnySource::new(&operands[number], memory, rows);
    let array = || match &operands[0] {
        Operand::Memory(place) => &memory[place.slots(rows)],
        _ => unreachable!("an operation on one array is folded or scalar unless that varies"),
    };
    let len = rows.len();
    match &instruction.op {
        Op::Unary(op) => {
            let x = array();
            each_unary!(*op, OP => map_rows!(target, x => OP.apply_in_lanes(x)));
        }
        Op::Binary(op) => binary::<V>(*op, source(0), source(1), target),
        Op::Ternary(op) => ternary::<V>(*op, [source(0), source(1), source(2)], target),
        Op::Custom(custom) => apply::<V>(
            custom,
            &(0..operands.len())
                .map(source)
                .collect::<SmallVec<[_; 8]>>(),
            target,
        ),
        Op::Gather(indices) => gather::<V>(array(), &indices[rows.clone()], target),
        Op::Scatter(indices) => scatter::<V>(array(), &indices[rows.clone()], target),
        Op::Sum => {
            let x = array();
            fold_rows!(len, 0.0, |total, x| total + x, add_sums(&target[0]));
        }
        Op::Dot => {
            let (x, y) = (source(0), source(1));
            unwrap_source!(x, y => fold_rows!(
                len, 0.0, |total, x, y| x.mul_add(y, total), add_sums(&target[0])
            ));
        }
        Op::SumLn1p => {
            let x = array();
            fold_rows!(
                len,
                0.0,
                |excess, x| grow(excess, x),
                add_logarithm(&target[0])
            );
        }
        Op::SumLogarithms(Unary::Ln) => logarithms::add_sum::<V, false>(array(), &target[0]),
        Op::SumLogarithms(_) => logarithms::add_sum::<V, true>(array(), &target[0]),
        Op::Linear(matrix) => {
            linear::multiply::<V>(&matrix[rows.start..], all_rows, array(), target)
        }
        Op::LinearTransposed(matrix) => {
            linear::add_transposed::<V>(&matrix[rows.start..], all_rows, array(), target);
        }
        other => unreachable!("{other:?} is not computed by rows"),
    }
}

#[inline(always)]
fn add_sums<V: Vector>(total: &Cell<Lanes>, [a, b, c, d]: [V; CHAINS]) {
    write(total, read::<V>(total) + ((a + b) + (c + d)));
}

#[inline(always)]
fn add_logarithm<V: Vector>(total: &Cell<Lanes>, [a, b, c, d]: [V; CHAINS]) {
    write(
        total,
        read::<V>(total) + grow(grow(a, b), grow(c, d)).ln_1p(),
    );
}

#[inline(always)]
fn binary<V: Vector>(op: Binary, x: AnySource<'_>, y: AnySource<'_>, target: Slots<'_>) {
    specialise!(
        op,
        Binary[Add, Subtract, Multiply, Divide, TimesOrZero],
        OP => unwrap_source!(x, y => map_rows!(target, x, y => OP.apply(x, y))),
        else specialise!(
            op,
            Binary[Less, AtMost, Equal, Gap, Max, Share],
            OP => match (x, y) {
                (AnySource::Rows(x), AnySource::Rows(y)) => map_rows!(target, x, y => OP.apply(x, y)),
                _ => map_rows!(target, x, y => OP.apply(x, y)),
            },
            else unreachable!("lowering replaces {op:?}")
        )
    );
}

#[inline(always)]
fn ternary<V: Vector>(op: Ternary, [x, y, z]: [AnySource<'_>; 3], target: Slots<'_>) {
    specialise!(
        op,
        Ternary[AddProduct, SubtractProduct],
        OP => unwrap_source!(x, y, z => map_rows!(target, x, y, z => OP.apply(x, y, z))),
        else map_rows!(target, x, y, z => Ternary::Select.apply(x, y, z))
    );
}

fn apply<V: Vector>(custom: &Custom, sources: &[AnySource<'_>], target: Slots<'_>) {
    let mut point: SmallVec<[f64; 8]> = SmallVec::from_elem(0.0, sources.len());
    for (row, slot) in target.iter().enumerate() {
        let arguments = sources.iter().map(|source| source.at::<V>(row).store());
        let arguments: SmallVec<[Lanes; 8]> = arguments.collect();
        slot.set(Lanes::from_fn(|lane| {
            Lanes::read_lane(&arguments, lane, &mut point);
            custom.apply(&point)
        }));
    }
}

fn gather<V: Vector>(values: Slots<'_>, indices: &[u32], target: Slots<'_>) {
    V::vectorize(
        #[inline(always)]
        move || {
            for (slot, &index) in target.iter().zip(indices) {
                write(slot, read::<V>(&values[index as usize]));
            }
        },
    );
}

fn scatter<V: Vector>(values: Slots<'_>, indices: &[u32], totals: Slots<'_>) {
    V::vectorize(
        #[inline(always)]
        move || {
            // Rows of one group often follow each other, and then add up in a register.
            let mut current = indices[0];
            let mut total = read::<V>(&totals[current as usize]);
            for (slot, &index) in values.iter().zip(indices) {
                if index != current {
                    write(&totals[current as usize], total);
                    (current, total) = (index, read(&totals[index as usize]));
                }
                total = total + read::<V>(slot);
            }
            write(&totals[current as usize], total);
        },
    );
}
