//! The curvature of the objective, from differences of its exact gradient.
//!
//! Differences along the coordinates lose their digits when parameters are badly scaled or
//! correlated. So they are taken along a basis that the last measurement *whitened*: one in which
//! minus the Hessian is about the identity, and every direction is equally easy.

use nalgebra::{DMatrix, DVector};

use crate::surface::{Surface, either_side, half_differences};

/// Differences span this share of a basis vector.
const STEP: f64 = 1e-2;
/// A basis vector with more curvature than this is too long for differences to be trusted.
const TOO_CURVED: f64 = 1e3;
/// How often the basis vectors that are too long are shortened.
const SHORTENINGS: usize = 40;
/// Curvature along a basis vector counts as at least this much.
const FLOOR: f64 = 1e-12;

/// Moves from one position, and the fall in the gradient over each.
pub(crate) struct Differences {
    /// The moves as they came out after rounding, so that rounding them costs no accuracy.
    pub(crate) moves: DMatrix<f64>,
    pub(crate) falls: DMatrix<f64>,
}

impl Differences {
    pub(crate) fn zeros(dimension: usize, count: usize) -> Self {
        Self {
            moves: DMatrix::zeros(dimension, count),
            falls: DMatrix::zeros(dimension, count),
        }
    }

    /// Central differences over each column of `offsets`, with the values on either side.
    pub(crate) fn central(
        surface: &mut Surface,
        centre: &DVector<f64>,
        offsets: &DMatrix<f64>,
    ) -> (Self, Vec<f64>) {
        let positions = either_side(centre, offsets);
        let (values, gradients) = surface.gradients(&positions);
        let mut falls = -half_differences(&gradients);
        for (mut fall, pair) in falls.column_iter_mut().zip(values.chunks(2)) {
            if !(pair[0] + pair[1]).is_finite() {
                fall.fill(f64::NAN);
            }
        }
        let moves = half_differences(&positions);
        (Self { moves, falls }, values)
    }

    /// Minus the Hessian, in the basis of the moves.
    pub(crate) fn matrix(&self) -> DMatrix<f64> {
        let product = self.moves.transpose() * &self.falls;
        (&product + product.transpose()) * 0.5
    }
}

/// Minus the Hessian at a position, held as a basis that whitens it.
#[derive(Clone, Debug)]
pub(crate) struct Curvature {
    /// B, where BBᵀ is the inverse of minus the Hessian, with each eigenvalue made positive.
    pub(crate) basis: DMatrix<f64>,
    /// The basis vector along which the objective curves up the most, if it clearly does.
    pub(crate) upward: Option<usize>,
    /// For each coordinate, the reciprocal of the peak's width along it.
    pub(crate) sharpness: DVector<f64>,
}

impl Curvature {
    /// Measures along about `basis`. Fails if the objective is not finite on both sides of `centre`.
    pub(crate) fn measure(
        surface: &mut Surface,
        centre: &DVector<f64>,
        mut basis: DMatrix<f64>,
    ) -> Option<Self> {
        // A flat direction has no natural length, and must not be followed out of sight.
        for mut vector in basis.column_iter_mut() {
            let reach = relative_reach(vector.as_slice(), centre);
            vector /= reach.max(1.0);
        }
        let mut blocked = vec![false; basis.ncols()];
        for _ in 0..SHORTENINGS {
            let (mut differences, _) = Differences::central(surface, centre, &(&basis * STEP));
            differences.moves /= STEP;
            differences.falls /= STEP;
            let mut settled = true;
            for (k, mut vector) in basis.column_iter_mut().enumerate() {
                let bend = differences
                    .moves
                    .column(k)
                    .dot(&differences.falls.column(k));
                // Differences cut short by a wall are too small to say anything about the peak.
                if blocked[k] && bend.abs() < 1e-8 {
                    return None;
                }
                blocked[k] = bend.is_nan();
                if blocked[k] || bend.abs() > TOO_CURVED {
                    vector /= bend.abs().sqrt().min(1e3);
                    settled = false;
                }
            }
            if settled {
                return Self::whiten(&differences);
            }
        }
        None
    }

    /// Finds the basis in which `differences` would have shown unit curvature.
    pub(crate) fn whiten(differences: &Differences) -> Option<Self> {
        let matrix = differences.matrix();
        if !matrix.iter().all(|entry| entry.is_finite()) {
            return None;
        }
        let (change, upward) = match inverse_root(&matrix) {
            Some(root) => (root, None),
            None => {
                let mut eigen = matrix.symmetric_eigen();
                let vectors = eigen.eigenvectors.column_iter_mut();
                for (mut vector, bend) in vectors.zip(&eigen.eigenvalues) {
                    vector /= bend.abs().max(FLOOR).sqrt();
                }
                let (lowest, bend) = eigen.eigenvalues.argmin();
                (eigen.eigenvectors, (bend < -1e-4).then_some(lowest))
            }
        };
        let falls = &differences.falls * &change;
        Some(Self {
            basis: &differences.moves * change,
            upward,
            sharpness: DVector::from_fn(falls.nrows(), |j, _| falls.row(j).norm()),
        })
    }
}

/// L⁻ᵀ for the Cholesky factor L, if `matrix` is safely positive definite.
fn inverse_root(matrix: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let lower = matrix.clone().cholesky()?.unpack();
    let identity = DMatrix::identity(lower.nrows(), lower.nrows());
    (lower.diagonal().min().powi(2) > FLOOR).then(|| lower.tr_solve_lower_triangular(&identity))?
}

/// The largest move of any coordinate, relative to its size or to 1.
pub(crate) fn relative_reach(step: &[f64], position: &DVector<f64>) -> f64 {
    let reaches = step.iter().zip(position);
    reaches.fold(0.0, |most, (step, x)| {
        most.max(step.abs() / (1.0 + x.abs()))
    })
}
