//! Running the scalar operations, which is where an unrolled loop spends its time.

use credible_math::Vector;

use super::dispatch::{each_unary, specialise};
use super::{Slots, read, write};
use crate::compile::{Run, ScalarOp};
use crate::ir::{Binary, Ternary, Unary};

pub(super) fn run<V: Vector>(runs: &[Run], mut operations: &[[u32; 4]], memory: Slots<'_>) {
    macro_rules! at {
        ($slot:expr) => {
            &memory[$slot as usize]
        };
    }
    V::vectorize(
        #[inline(always)]
        || {
            for run in runs {
                let batch;
                (batch, operations) = operations.split_at(run.count as usize);
                match run.op {
                    ScalarOp::Unary(op) => each_unary!(op, OP => for &[target, x, ..] in batch {
                        write(at!(target), OP.apply_in_lanes(read::<V>(at!(x))));
                    }),
                    ScalarOp::Binary(op) => specialise!(
                        op,
                        Binary[Add, Subtract, Multiply, Divide, TimesOrZero, Less, AtMost, Equal, Gap, Max, Share],
                        OP => for &[target, x, y, _] in batch {
                            write(at!(target), OP.apply(read::<V>(at!(x)), read(at!(y))));
                        },
                        else unreachable!("lowering replaces {op:?}")
                    ),
                    ScalarOp::Ternary(op) => specialise!(
                        op,
                        Ternary[Select, AddProduct, SubtractProduct],
                        OP => for &[target, x, y, z] in batch {
                            write(at!(target), OP.apply(read::<V>(at!(x)), read(at!(y)), read(at!(z))));
                        }
                    ),
                }
            }
        },
    );
}
