//! The log ratios of the posterior density to the approximation's.

use credible_core::{Lanes, Terms};
use credible_math::log_mean_exp;
use nalgebra::DMatrix;

use crate::Gaussian;
use crate::surface::Surface;

/// The two densities at each of some positions.
pub(crate) struct Ratios {
    pub(crate) log_density: Vec<f64>,
    pub(crate) log_likelihood: Vec<f64>,
    /// log posterior − log approximation.
    pub(crate) plain: Vec<f64>,
    /// The same, for the posterior restricted to sorted mixture components.
    ///
    /// That region holds exactly 1/K! of the mass, however much the labellings overlap, so one
    /// Gaussian need not cover them all.
    pub(crate) sorted: Vec<f64>,
}

impl Ratios {
    pub(crate) fn at(
        surface: &mut Surface,
        components: &[Gaussian],
        positions: &DMatrix<f64>,
    ) -> Self {
        let is_mixture = surface.is_mixture();
        let table = surface.map(positions, 3, |evaluator, positions, active, output| {
            let terms = evaluator.density(positions, active);
            output[0] = terms.weighted(&Terms::POSTERIOR);
            output[1] = terms.likelihood;
            if is_mixture {
                let unsorted = evaluator.sort_labels(&mut positions.to_vec(), active);
                output[2] = Lanes::from_fn(|lane| f64::from(unsorted.contains(lane)));
            }
        });
        let by_component: Vec<_> = components
            .iter()
            .map(|part| part.log_densities(positions))
            .collect();
        let mut parts = vec![0.0; components.len()];
        let ratio = |k: usize| {
            for (part, densities) in parts.iter_mut().zip(&by_component) {
                *part = densities[k];
            }
            // An undefined density counts as zero.
            (table[(0, k)] - log_mean_exp(&parts)).max(f64::NEG_INFINITY)
        };
        let plain: Vec<_> = (0..positions.ncols()).map(ratio).collect();
        let restrict = |(&ratio, &unsorted)| {
            if unsorted == 0.0 {
                ratio
            } else {
                f64::NEG_INFINITY
            }
        };
        Self {
            log_density: table.row(0).iter().copied().collect(),
            log_likelihood: table.row(1).iter().copied().collect(),
            sorted: plain
                .iter()
                .zip(table.row(2).iter())
                .map(restrict)
                .collect(),
            plain,
        }
    }
}
