//! Matching the components of every draw to those of one, the pivot (Marin, Mengersen and Robert
//! 2005). Sorting by one coordinate of the mean cannot tell apart clusters that share it.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::labels::Gaussian;

/// Reorders each draw's components to resemble those of the middle draw.
pub(super) fn align(draws: &mut [Vec<Gaussian>]) {
    let Some(pivot) = draws.get(draws.len() / 2) else {
        return;
    };
    let mut pivot: Vec<_> = pivot.iter().enumerate().map(Reference::new).collect();
    // The heaviest choose first, so that an empty component cannot take a cluster's place.
    pivot.sort_by(|a, b| b.log_weight.total_cmp(&a.log_weight));
    draws.par_iter_mut().for_each(|draw| {
        let mut free: Vec<_> = draw
            .iter()
            .map(|gaussian| (gaussian.clone(), precision(gaussian)))
            .collect();
        for reference in &pivot {
            let losses = free
                .iter()
                .map(|(gaussian, precision)| reference.loss(gaussian, precision));
            let best = losses.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            draw[reference.place] = free.swap_remove(best.map_or(0, |(index, _)| index)).0;
        }
    });
}

/// A component of the pivot.
struct Reference {
    place: usize,
    log_weight: f64,
    mean: DVector<f64>,
    covariance: DMatrix<f64>,
}

impl Reference {
    fn new((place, gaussian): (usize, &Gaussian)) -> Self {
        let mut covariance = DMatrix::zeros(gaussian.mean.len(), gaussian.mean.len());
        gaussian.covariance(covariance.as_mut_slice());
        Self {
            place,
            log_weight: gaussian.log_weight,
            mean: DVector::from_column_slice(&gaussian.mean),
            covariance,
        }
    }

    /// The mean log loss of `gaussian`, with its weight, on points from this component.
    fn loss(&self, gaussian: &Gaussian, precision: &DMatrix<f64>) -> f64 {
        let offset = DVector::from_column_slice(&gaussian.mean) - &self.mean;
        let squares = offset.dot(&(precision * &offset)) + precision.dot(&self.covariance);
        0.5 * squares - gaussian.log_height - gaussian.log_weight
    }
}

fn precision(gaussian: &Gaussian) -> DMatrix<f64> {
    let order = gaussian.mean.len();
    let whitener = DMatrix::from_column_slice(order, order, &gaussian.whitener);
    whitener.tr_mul(&whitener)
}
