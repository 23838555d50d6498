//! The draws from which a metric is estimated.

use credible_core::{Evaluator, LANES, LaneMask, Lanes, Terms};
use nalgebra::DMatrix;

use super::fisher::Spread;

/// Draws in lanes, and then their gradients.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    dimension: usize,
    /// Row i holds the i-th draw of each lane that has that many.
    positions: Vec<Lanes>,
    gradients: Vec<Lanes>,
    counts: [usize; LANES],
}

impl Window {
    pub(crate) fn new(dimension: usize) -> Self {
        Self {
            dimension,
            positions: Vec::new(),
            gradients: Vec::new(),
            counts: [0; LANES],
        }
    }

    /// Adds the position in each of `lanes`.
    pub(crate) fn push(&mut self, position: &[Lanes], lanes: LaneMask) {
        for lane in lanes.lanes() {
            let start = self.counts[lane] * self.dimension;
            if start == self.positions.len() {
                self.positions.extend_from_slice(position);
            }
            for (slot, value) in self.positions[start..].iter_mut().zip(position) {
                slot[lane] = value[lane];
            }
            self.counts[lane] += 1;
        }
    }

    /// Sorts the mixture components of every draw.
    pub(super) fn sort_labels(&mut self, evaluator: &mut dyn Evaluator) {
        for (row, position) in self.positions.chunks_mut(self.dimension).enumerate() {
            evaluator.sort_labels(position, LaneMask::from_fn(|lane| row < self.counts[lane]));
        }
    }

    /// Evaluates the gradient at every draw, which makes the estimates far more precise.
    pub(crate) fn add_gradients(&mut self, evaluator: &mut dyn Evaluator, weights: &Terms) {
        self.gradients = vec![Lanes::ZERO; self.positions.len()];
        let width = self.dimension.max(1);
        let rows = self.positions.chunks(width);
        for (row, (position, gradient)) in rows.zip(self.gradients.chunks_mut(width)).enumerate() {
            let filled = LaneMask::from_fn(|lane| row < self.counts[lane]);
            evaluator.gradient(position, weights, filled, gradient);
        }
    }

    /// The draws of `lanes`, each measured from the mean of its own lane. The distance between
    /// chains in different modes therefore never enters a metric.
    pub(crate) fn spread(&self, lanes: LaneMask) -> Spread {
        let row = |lane: usize, row: usize| {
            let coordinates = &self.positions[row * self.dimension..][..self.dimension];
            coordinates.iter().map(move |coordinate| coordinate[lane])
        };
        let moves =
            |lane| (1..self.counts[lane]).filter(move |&i| row(lane, i).ne(row(lane, i - 1)));
        let gradients = (!self.gradients.is_empty()).then(|| self.centred(&self.gradients, lanes));
        Spread {
            draws: self.centred(&self.positions, lanes),
            gradients,
            moves: lanes.lanes().flat_map(moves).count(),
        }
    }

    /// A column for each draw.
    fn centred(&self, rows: &[Lanes], lanes: LaneMask) -> DMatrix<f64> {
        let total = lanes.lanes().map(|lane| self.counts[lane]).sum();
        let mut numbers = Vec::with_capacity(self.dimension * total);
        for lane in lanes.lanes() {
            let rows = &rows[..self.counts[lane] * self.dimension];
            let start = numbers.len();
            // Measured from the first draw, a coordinate that never moved gives exact zeros.
            let mut mean = vec![0.0; self.dimension];
            for row in rows.chunks(self.dimension.max(1)) {
                numbers.extend(row.iter().zip(rows).map(|(x, first)| x[lane] - first[lane]));
                let newest = &numbers[numbers.len() - self.dimension..];
                mean.iter_mut().zip(newest).for_each(|(sum, x)| *sum += x);
            }
            let share = 1.0 / self.counts[lane] as f64;
            for column in numbers[start..].chunks_mut(self.dimension.max(1)) {
                let pairs = column.iter_mut().zip(&mean);
                pairs.for_each(|(x, sum)| *x -= sum * share);
            }
        }
        DMatrix::from_vec(self.dimension, total, numbers)
    }
}
