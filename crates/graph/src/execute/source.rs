//! The three places that a row's operand can come from.

use std::cell::Cell;
use std::ops::Range;

use credible_math::{Lanes, Vector};

use super::{Slots, read};
use crate::compile::Operand;

/// An operand, for the rows of one block.
pub(super) trait Source: Copy {
    /// The same source, cut to `len` rows so that the compiler can drop the bounds checks.
    fn first(self, len: usize) -> Self;

    fn at<V: Vector>(self, row: usize) -> V;
}

impl Source for Slots<'_> {
    #[inline(always)]
    fn first(self, len: usize) -> Self {
        &self[..len]
    }

    #[inline(always)]
    fn at<V: Vector>(self, row: usize) -> V {
        read(&self[row])
    }
}

impl Source for &[f64] {
    #[inline(always)]
    fn first(self, len: usize) -> Self {
        &self[..len]
    }

    #[inline(always)]
    fn at<V: Vector>(self, row: usize) -> V {
        V::from(self[row])
    }
}

impl Source for &Cell<Lanes> {
    #[inline(always)]
    fn first(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn at<V: Vector>(self, _: usize) -> V {
        read(self)
    }
}

/// Any of the three. Reading it branches, so common operations [`unwrap_source`] first.
#[derive(Clone, Copy)]
pub(super) enum AnySource<'a> {
    Rows(Slots<'a>),
    Data(&'a [f64]),
    Scalar(&'a Cell<Lanes>),
}

impl<'a> AnySource<'a> {
    #[inline(always)]
    pub(super) fn new(operand: &'a Operand, memory: Slots<'a>, rows: &Range<usize>) -> Self {
        match operand {
            Operand::Memory(place) => Self::Rows(&memory[place.slots(rows)]),
            Operand::Scalar(slot) => Self::Scalar(&memory[*slot]),
            Operand::Data(data) => Self::Data(&data[rows.clone()]),
        }
    }
}

/// Evaluates `$body` with each named [`AnySource`] replaced by what it holds.
macro_rules! unwrap_source {
    ($source:ident $(, $rest:ident)* => $body:expr) => {
        match $source {
            AnySource::Rows($source) => unwrap_source!($($rest),* => $body),
            AnySource::Data($source) => unwrap_source!($($rest),* => $body),
            AnySource::Scalar($source) => unwrap_source!($($rest),* => $body),
        }
    };
    (=> $body:expr) => {
        $body
    };
}

pub(super) use unwrap_source;

impl Source for AnySource<'_> {
    #[inline(always)]
    fn first(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn at<V: Vector>(self, row: usize) -> V {
        let source = self;
        unwrap_source!(source => source.at(row))
    }
}
