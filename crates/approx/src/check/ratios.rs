//! The log ratios of the posterior density to the approximation's.

use credible_core::{Lanes, Terms};
use nalgebra::DMatrix;

use super::Proposal;
use crate::surface::Surface;

/// The posterior at each of some positions.
pub(crate) struct Evaluated {
    pub(crate) positions: DMatrix<f64>,
    pub(crate) log_density: Vec<f64>,
    pub(crate) log_likelihood: Vec<f64>,
    /// Whether the mixture components are in order, as they are where there are none.
    sorted: Vec<bool>,
}

impl Evaluated {
    pub(crate) fn at(surface: &mut Surface, positions: DMatrix<f64>) -> Self {
        let is_mixture = surface.is_mixture();
        let table = surface.map(&positions, 3, |evaluator, positions, active, output| {
            let terms = evaluator.density(positions, active);
            output[0] = terms.weighted(&Terms::POSTERIOR);
            output[1] = terms.likelihood;
            if is_mixture {
                let unsorted = evaluator.sort_labels(&mut positions.to_vec(), active);
                output[2] = Lanes::from_fn(|lane| f64::from(unsorted.contains(lane)));
            }
        });
        Self {
            positions,
            log_density: table.row(0).iter().copied().collect(),
            log_likelihood: table.row(1).iter().copied().collect(),
            sorted: table.row(2).iter().map(|&moved| moved == 0.0).collect(),
        }
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.positions.extend(other.positions.iter().copied());
        self.log_density.extend(other.log_density);
        self.log_likelihood.extend(other.log_likelihood);
        self.sorted.extend(other.sorted);
    }

    /// log posterior − log proposal. An undefined density counts as zero.
    pub(crate) fn ratios(&self, proposal: &Proposal) -> Vec<f64> {
        let pairs = self
            .log_density
            .iter()
            .zip(proposal.log_densities(&self.positions));
        pairs
            .map(|(posterior, proposal)| (posterior - proposal).max(f64::NEG_INFINITY))
            .collect()
    }

    /// Turns `ratios` into those of the posterior restricted to sorted mixture components.
    ///
    /// That region holds exactly 1/K! of the mass, however much the labellings overlap, so one
    /// Gaussian need not cover them all.
    pub(crate) fn restrict(&self, mut ratios: Vec<f64>) -> Vec<f64> {
        for (ratio, _) in ratios
            .iter_mut()
            .zip(&self.sorted)
            .filter(|(_, sorted)| !**sorted)
        {
            *ratio = f64::NEG_INFINITY;
        }
        ratios
    }
}
