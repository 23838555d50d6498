//! Observations laid out so that one instruction works on eight of them.

use credible_math::{LANES, Lanes};

/// Observations of one or more coordinates, each with the number of times that it occurs.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    /// For each block of eight rows, one entry for each coordinate.
    coordinates: Vec<Lanes>,
    /// Zero in the lanes that pad the last block, which repeat the last row.
    multiplicities: Vec<Lanes>,
    pub(super) len: usize,
    pub(super) dimension: usize,
}

impl Rows {
    /// `len` rows whose coordinates are `value(row, coordinate)`.
    pub(crate) fn new(
        len: usize,
        dimension: usize,
        value: impl Fn(usize, usize) -> f64,
        multiplicity: impl Fn(usize) -> f64,
    ) -> Self {
        let firsts = (0..len).step_by(LANES);
        let block = |first: usize, j| Lanes::from_fn(|lane| value((first + lane).min(len - 1), j));
        let counted = |row| if row < len { multiplicity(row) } else { 0.0 };
        Self {
            coordinates: firsts
                .clone()
                .flat_map(|first| (0..dimension).map(move |j| block(first, j)))
                .collect(),
            multiplicities: firsts
                .map(|first| Lanes::from_fn(|lane| counted(first + lane)))
                .collect(),
            len,
            dimension,
        }
    }

    /// Each block's coordinates and multiplicities.
    #[inline(always)]
    pub(super) fn blocks(&self) -> impl Iterator<Item = (&[Lanes], &Lanes)> {
        self.coordinates
            .chunks_exact(self.dimension)
            .zip(&self.multiplicities)
    }

    #[inline]
    pub(super) fn value(&self, row: usize, coordinate: usize) -> f64 {
        self.coordinates[row / LANES * self.dimension + coordinate][row % LANES]
    }

    pub(super) fn multiplicity(&self, row: usize) -> f64 {
        self.multiplicities[row / LANES][row % LANES]
    }
}
