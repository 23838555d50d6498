//! Looking for a direction in which the posterior is much wider than the approximation.
//!
//! Pareto k is estimated from a couple of hundred ratios, so it is off by 0.15 or so, and one run
//! in six would pass a Gaussian that is a hundred times too narrow along one line. But if the
//! posterior is r times as wide along some line, the true k is at least 1 − 1/r², and that line
//! can be found from the gradient: it has the least curvature, which block Lanczos iteration finds.

use credible_core::{LANES, Stream};
use nalgebra::{DMatrix, DVector};

use super::{Evaluated, Proposal};
use crate::curvature::Differences;
use crate::surface::{Surface, either_side};
use crate::{Direction, Gaussian, noise};

/// The directions probed together, on both sides of the mean.
const BLOCK: usize = LANES / 2;
/// The most directions probed.
const MOST_PROBES: usize = 8 * BLOCK;
/// The widths are compared this many standard deviations out, where the largest ratios come from.
const REACH: f64 = 4.0;

/// The direction in which the posterior is widest, and how many times as wide as the first
/// component it is there. Gives nothing if the posterior ends within reach.
pub(crate) fn widest(
    surface: &mut Surface,
    proposal: &Proposal,
    stream: &mut Stream,
) -> Option<(Direction, f64)> {
    let gaussian = &proposal.components[0];
    let offset = gaussian.colour(least_curved(surface, gaussian, stream)? * REACH);
    let mut positions = either_side(&gaussian.mean, &offset).insert_column(2, 0.0);
    positions.set_column(2, &gaussian.mean);
    let probed = Evaluated::at(surface, positions);
    let ratios = probed.restrict(probed.ratios(proposal));
    let shape = (ratios[0] + ratios[1] - 2.0 * ratios[2]) / (REACH * REACH);
    let direction = Direction::new(
        surface.target,
        &offset.column(0).into_owned(),
        &gaussian.sharpness(),
    );
    shape
        .is_finite()
        .then(|| (direction, (1.0 - shape).max(0.0).sqrt().recip()))
}

/// The unit vector with the least curvature, in the Gaussian's whitened coordinates.
fn least_curved(
    surface: &mut Surface,
    gaussian: &Gaussian,
    stream: &mut Stream,
) -> Option<DMatrix<f64>> {
    let dimension = gaussian.dimension();
    let count = dimension.min(MOST_PROBES);
    let (mut probes, mut images) = (Vec::<DVector<f64>>::new(), Vec::<DVector<f64>>::new());
    while probes.len() < count {
        let first = probes.len();
        for k in first..count.min(first + BLOCK) {
            // A little noise gives a new direction where the image lies among the old ones.
            let mut probe = noise::independent(dimension, 1, stream)
                .column(0)
                .normalize()
                * 1e-4;
            if let Some(earlier) = k.checked_sub(BLOCK) {
                probe += images[earlier]
                    .try_normalize(0.0)
                    .unwrap_or_else(|| probe.clone());
            }
            for known in probes.iter().chain(&probes) {
                probe.axpy(-known.dot(&probe), known, 1.0);
            }
            probes.push(probe.normalize());
        }
        let offsets = gaussian.colour(DMatrix::from_columns(&probes[first..]));
        let (differences, _) = Differences::central(surface, &gaussian.mean, &offsets);
        let block = gaussian.pull_back(differences.falls);
        images.extend(block.column_iter().map(|image| image.into_owned()));
    }
    let whitened = Differences {
        moves: DMatrix::from_columns(&probes),
        falls: DMatrix::from_columns(&images),
    };
    let matrix = whitened.matrix();
    let eigen = matrix
        .norm()
        .is_finite()
        .then(|| matrix.symmetric_eigen())?;
    Some(whitened.moves * eigen.eigenvectors.columns(eigen.eigenvalues.imin(), 1))
}
