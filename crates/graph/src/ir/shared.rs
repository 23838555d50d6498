//! Constant arrays that graphs share without copying, and compare by content.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHasher};

use super::Bounds;

/// Numbers that are the same in every lane.
#[derive(Clone, Debug)]
pub(crate) struct Data(Arc<Summarised>);

#[derive(Debug)]
struct Summarised {
    values: Vec<f64>,
    hash: u64,
    bounds: Bounds,
}

impl Data {
    pub(crate) fn new(values: Vec<f64>) -> Self {
        let mut hasher = FxHasher::default();
        for value in &values {
            // The hasher carries bits only upwards, and round numbers end in zeros.
            hasher.write_u64(value.to_bits() ^ (value.to_bits() >> 32));
        }
        Self(Arc::new(Summarised {
            hash: hasher.finish(),
            bounds: Bounds::of(&values),
            values,
        }))
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.0.bounds
    }
}

impl Deref for Data {
    type Target = [f64];

    #[inline]
    fn deref(&self) -> &[f64] {
        &self.0.values
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        let bits = |value: &f64| value.to_bits();
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.hash == other.0.hash && self.iter().map(bits).eq(other.iter().map(bits))
    }
}

impl Eq for Data {}

impl Hash for Data {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

/// Positions in an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Indices(Arc<(u64, Vec<u32>)>);

impl Indices {
    /// The positions as a range, if they follow one another.
    pub(crate) fn as_range(&self) -> Option<Range<usize>> {
        let first = *self.first()? as usize;
        let range = first..first + self.len();
        self.positions().eq(range.clone()).then_some(range)
    }

    pub(crate) fn positions(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.iter().map(|&index| index as usize)
    }
}

impl FromIterator<usize> for Indices {
    fn from_iter<I: IntoIterator<Item = usize>>(positions: I) -> Self {
        let indices: Vec<u32> = positions.into_iter().map(|index| index as u32).collect();
        let hash = std::hash::BuildHasher::hash_one(&FxBuildHasher, &indices);
        Self(Arc::new((hash, indices)))
    }
}

impl Deref for Indices {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        &self.0.1
    }
}

impl Hash for Indices {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.0);
    }
}
