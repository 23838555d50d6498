//! What the draws come from: the approximation, and wider copies of it if its tails are in doubt.
//!
//! All the draws are weighted against the whole mixture (Owen and Zhou 2000), so the wide copies
//! bound the ratios wherever they reach.

use credible_core::Stream;
use credible_math::log_mean_exp;
use nalgebra::DMatrix;
use rand::seq::SliceRandom;

use crate::{Gaussian, noise};

/// The components' densities are held for about this many pairs of component and draw at once.
const BLOCK: usize = 1 << 20;

/// An equally weighted mixture of Gaussians, at each of the spreads that have been drawn from.
pub(crate) struct Proposal<'a> {
    pub(crate) components: &'a [Gaussian],
    /// Each factor on the standard deviations, with the number of draws at it.
    batches: Vec<(f64, usize)>,
}

impl<'a> Proposal<'a> {
    /// A proposal that has no density until something has been drawn from it.
    pub(crate) fn new(components: &'a [Gaussian]) -> Self {
        Self {
            components,
            batches: Vec::new(),
        }
    }

    pub(crate) fn batches(&self) -> &[(f64, usize)] {
        &self.batches
    }

    /// Draws from the components in equal shares, in random order.
    pub(crate) fn draw(&mut self, spread: f64, count: usize, stream: &mut Stream) -> DMatrix<f64> {
        match self.batches.iter_mut().find(|batch| batch.0 == spread) {
            Some((_, drawn)) => *drawn += count,
            None => self.batches.push((spread, count)),
        }
        let dimension = self.components[0].dimension();
        let mut order: Vec<_> = (0..count).collect();
        order.shuffle(stream);
        let mut positions = DMatrix::zeros(dimension, count);
        for (k, component) in self.components.iter().enumerate().take(count) {
            let places = order[k..].iter().step_by(self.components.len());
            let draws =
                component.place(noise::stratified(dimension, places.len(), stream) * spread);
            for (&place, draw) in places.zip(draws.column_iter()) {
                positions.set_column(place, &draw);
            }
        }
        positions
    }

    pub(crate) fn log_densities(&self, positions: &DMatrix<f64>) -> Vec<f64> {
        let (count, size) = (positions.ncols(), BLOCK.div_ceil(self.components.len()));
        let block = |first: usize| {
            positions
                .columns(first, size.min(count - first))
                .into_owned()
        };
        (0..count)
            .step_by(size)
            .flat_map(|first| self.of_block(&block(first)))
            .collect()
    }

    fn of_block(&self, positions: &DMatrix<f64>) -> Vec<f64> {
        let (dimension, count) = positions.shape();
        let total: usize = self.batches.iter().map(|batch| batch.1).sum();
        let even_share = total as f64 / self.batches.len() as f64;
        let mut parts = DMatrix::zeros(self.components.len() * self.batches.len(), count);
        let mut rows = parts.row_iter_mut();
        for component in self.components {
            let distances = component.squared_distances(positions);
            for (&(spread, drawn), mut row) in self.batches.iter().zip(&mut rows) {
                let log_peak = component.log_peak() - dimension as f64 * spread.ln()
                    + (drawn as f64 / even_share).ln();
                for (part, distance) in row.iter_mut().zip(&distances) {
                    *part = log_peak - 0.5 * distance / spread.powi(2);
                }
            }
        }
        parts
            .as_slice()
            .chunks(parts.nrows())
            .map(log_mean_exp)
            .collect()
    }
}
