//! The Hessian at a mode to about ten digits, by Richardson extrapolation of central differences
//! of the exact gradient, along a basis that already roughly whitens it.

use nalgebra::{DMatrix, DVector};

use crate::curvature::{Curvature, Differences};
use crate::surface::{Point, Surface};
use crate::{ApproxError, Direction};

/// The longest difference, in standard deviations. Each of the others is half the one before.
const LONGEST: f64 = 0.1;
/// The weights that cancel the errors of order 2, 4 and 6 among the four differences.
const FINE: [f64; 4] = [
    -1.0 / 2835.0,
    84.0 / 2835.0,
    -1344.0 / 2835.0,
    4096.0 / 2835.0,
];
/// Those that cancel orders 2 and 4 among the last three. The gap between the two bounds the error.
const COARSE: [f64; 4] = [0.0, 1.0 / 45.0, -20.0 / 45.0, 64.0 / 45.0];
/// A column with a larger relative error is tried again with shorter differences.
const ACCURATE: f64 = 1e-9;
/// A column that keeps a larger relative error has no second derivative. At the top of
/// −|x|^1.5 the error is 4e-3, however short the differences are.
const ROUGH: f64 = 1e-4;
/// The multiples of [`LONGEST`] that are tried in turn.
const RETREATS: [f64; 4] = [1.0, 6e-2, 4e-3, 2e-4];
/// Curvature below this, along a vector that was stretched to have curvature 1, is none.
const FLAT: f64 = 1e-10;
/// The density may fall this many times faster or slower than the curvature says.
const MISFIT: f64 = 100.0;
/// How often the basis is whitened again before a direction counts as flat.
const ROUNDS: usize = 3;

/// A factor B of the covariance: BBᵀ is the inverse of minus the Hessian at `mode`.
pub(crate) fn covariance_factor(
    surface: &mut Surface,
    mode: &Point,
    rough: &Curvature,
) -> Result<DMatrix<f64>, ApproxError> {
    let target = surface.target;
    // A coordinate that the density ignores has no unit of its own.
    let units = rough
        .sharpness
        .map(|sharpness| if sharpness > 1e-6 { sharpness } else { 1.0 });
    let flat = |vectors| ApproxError::NotNegativeDefinite {
        flat: Direction::spanning(target, vectors, &units),
    };
    let mut basis = rough.basis.clone();
    let mut least_curved = 0;
    for _ in 0..ROUNDS {
        let columns = Columns::measure(surface, mode, &basis);
        let misfits: Vec<_> = (0..basis.ncols()).filter(|&k| !columns.fits(k)).collect();
        if !misfits.is_empty() {
            return Err(flat(basis.select_columns(&misfits)));
        }
        if let Some(k) = columns.errors.iter().position(|&error| error > ROUGH) {
            let direction = Direction::new(target, &basis.column(k).into_owned(), &units);
            return Err(ApproxError::NotSmooth { direction });
        }
        let (matrix, moves) = (columns.differences.matrix(), &columns.differences.moves);
        let pivots = matrix
            .clone()
            .cholesky()
            .map(|root| root.unpack().diagonal());
        let was_white = pivots.is_some_and(|pivots| pivots.min() > 0.1 && pivots.max() < 10.0);
        if !was_white {
            let eigen = matrix.symmetric_eigen();
            let level: Vec<_> = (0..basis.ncols())
                .filter(|&k| eigen.eigenvalues[k] < FLAT)
                .collect();
            if !level.is_empty() {
                return Err(flat(moves * eigen.eigenvectors.select_columns(&level)));
            }
        }
        let Some(curvature) = Curvature::whiten(&columns.differences) else {
            break;
        };
        if was_white {
            return Ok(curvature.basis);
        }
        let growth = |k: usize, _| curvature.basis.column(k).component_mul(&units).norm();
        least_curved = DVector::from_fn(basis.ncols(), growth).imax();
        basis = curvature.basis;
    }
    Err(flat(basis.select_columns(&[least_curved])))
}

/// The extrapolated differences along each basis vector.
struct Columns {
    differences: Differences,
    /// The relative error of each.
    errors: Vec<f64>,
    /// The curvature that the fall in the density shows, over the longest finite difference.
    bends: Vec<f64>,
}

impl Columns {
    fn measure(surface: &mut Surface, mode: &Point, basis: &DMatrix<f64>) -> Self {
        let dimension = basis.ncols();
        let mut columns = Self {
            differences: Differences::zeros(dimension, dimension),
            errors: vec![f64::INFINITY; dimension],
            bends: vec![f64::NAN; dimension],
        };
        let mut pending: Vec<_> = (0..dimension).collect();
        for retreat in RETREATS {
            if !pending.is_empty() {
                pending = columns.refine(surface, mode, basis, &pending, LONGEST * retreat);
            }
        }
        columns
    }

    /// Measures the `pending` columns, and returns those that shorter differences may improve.
    fn refine(
        &mut self,
        surface: &mut Surface,
        mode: &Point,
        basis: &DMatrix<f64>,
        pending: &[usize],
        longest: f64,
    ) -> Vec<usize> {
        let vectors = basis.select_columns(pending);
        let mut sum = Differences::zeros(basis.nrows(), pending.len());
        let mut gap = sum.falls.clone();
        let mut step = longest;
        for (fine, coarse) in FINE.into_iter().zip(COARSE) {
            let (level, values) = Differences::central(surface, &mode.position, &(&vectors * step));
            for (&k, pair) in pending.iter().zip(values.chunks(2)) {
                if !self.bends[k].is_finite() {
                    self.bends[k] = (2.0 * mode.value - pair[0] - pair[1]) / (step * step);
                }
            }
            sum.moves += level.moves * (fine / step);
            gap += &level.falls * ((fine - coarse) / step);
            sum.falls += level.falls * (fine / step);
            step *= 0.5;
        }
        let gap = basis.transpose() * gap;
        let mut improvable = Vec::new();
        for (j, &k) in pending.iter().enumerate() {
            let bend = sum.moves.column(j).dot(&sum.falls.column(j));
            let error = gap.column(j).norm() / bend.abs().sqrt();
            // An error that grows as the differences shorten is rounding, which will only get worse.
            let improved = error < self.errors[k];
            if improved {
                self.errors[k] = error;
                self.differences.moves.set_column(k, &sum.moves.column(j));
                self.differences.falls.set_column(k, &sum.falls.column(j));
            }
            if self.errors[k] > if improved { ACCURATE } else { ROUGH } {
                improvable.push(k);
            }
        }
        improvable
    }

    /// Whether the density falls along vector `k` about as its curvature says. It does not on a
    /// plateau or a curved ridge, where what curvature there is comes from not quite reaching the top.
    fn fits(&self, k: usize) -> bool {
        let Differences { moves, falls } = &self.differences;
        let bend = moves.column(k).dot(&falls.column(k));
        bend > FLAT && (MISFIT.recip()..MISFIT).contains(&(self.bends[k] / bend))
    }
}
