//! Plain storage for one number, or one flag, in each SIMD lane.

use std::ops::{BitAnd, BitOr, Index, IndexMut, Not};

/// How many parameter vectors are evaluated together, on every CPU.
pub const LANES: usize = 8;

/// One number for each lane. A `[Lanes]` of length d holds eight vectors of d coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Lanes(pub [f64; LANES]);

impl Lanes {
    /// Zero in every lane.
    pub const ZERO: Self = Self::splat(0.0);
    /// One in every lane.
    pub const ONE: Self = Self::splat(1.0);

    /// The same value in every lane.
    #[inline(always)]
    pub const fn splat(value: f64) -> Self {
        Self([value; LANES])
    }

    /// `value(lane)` in each lane.
    #[inline(always)]
    pub fn from_fn(value: impl FnMut(usize) -> f64) -> Self {
        Self(std::array::from_fn(value))
    }

    /// The same vector in every lane.
    pub fn splat_vector(vector: &[f64]) -> Vec<Self> {
        vector.iter().map(|&value| Self::splat(value)).collect()
    }

    /// Copies the vector that `lane` holds into `vector`.
    #[inline]
    pub fn read_lane(vectors: &[Self], lane: usize, vector: &mut [f64]) {
        for (value, lanes) in vector.iter_mut().zip(vectors) {
            *value = lanes[lane];
        }
    }

    /// Puts `vector` into `lane`, and leaves the other lanes alone.
    #[inline]
    pub fn write_lane(vectors: &mut [Self], lane: usize, vector: &[f64]) {
        for (lanes, &value) in vectors.iter_mut().zip(vector) {
            lanes[lane] = value;
        }
    }
}

impl Index<usize> for Lanes {
    type Output = f64;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f64 {
        &self.0[lane]
    }
}

impl IndexMut<usize> for Lanes {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut f64 {
        &mut self.0[lane]
    }
}

/// A set of lanes, with lane 0 in the lowest bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LaneMask(pub u8);

impl LaneMask {
    /// No lane.
    pub const NONE: Self = Self(0);
    /// Every lane.
    pub const ALL: Self = Self(u8::MAX);

    /// The first `count` lanes, or all of them if there are fewer.
    #[inline]
    pub fn first(count: usize) -> Self {
        Self::from_fn(|lane| lane < count)
    }

    /// Just one lane.
    #[inline(always)]
    pub const fn only(lane: usize) -> Self {
        Self(1 << lane)
    }

    /// The lanes for which `member` holds.
    #[inline(always)]
    pub fn from_fn(mut member: impl FnMut(usize) -> bool) -> Self {
        Self((0..LANES).fold(0, |bits, lane| bits | u8::from(member(lane)) << lane))
    }

    /// Whether `lane` is in the set.
    #[inline(always)]
    pub const fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    /// Whether the set holds any lane.
    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// The lanes of the set, in rising order.
    #[inline(always)]
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lane = (rest != 0).then(|| rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            lane
        })
    }
}

impl BitAnd for LaneMask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for LaneMask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for LaneMask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
