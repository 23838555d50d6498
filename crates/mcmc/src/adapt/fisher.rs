//! Estimating a metric from draws and their gradients.
//!
//! The covariance Σ that minimises the Fisher divergence from a normal solves Σ·G·Σ = X, where X
//! and G are the covariances of the draws and of the gradients (arXiv 2603.18845). On a normal
//! posterior it is exact after one draw more than there are coordinates, mixed or not.

use nalgebra::{DMatrix, DVector};

use super::climb::SCALE_RANGE;
use crate::metric::{Correlation, Geometry, MetricKind};

/// Up to this dimension, a dense metric costs next to nothing.
const SMALL_DIMENSION: usize = 40;

/// The largest dimension at which a dense metric is chosen automatically.
const LARGEST_DENSE: usize = 500;

/// How many directions are searched for a low-rank metric.
const CANDIDATES: usize = 20;

/// A direction joins a low-rank metric if it is this many times too wide or too narrow.
const NOTABLE_STRETCH: f64 = 1.4;

/// A dense metric is used if the widest direction is this many times the narrowest.
const NOTABLE_CONDITION: f64 = 1.3;

/// A coordinate is hastened if it is this many times as wide as most.
const NOTABLE_WIDTH: f64 = 1.08;

/// Added to a covariance's diagonal, as a share of it, when the draws do and do not fill the space.
const ROUNDING_RIDGE: f64 = 1e-14;
const SHORTAGE_RIDGE: f64 = 0.05;

/// Centred draws and gradients, one in each column.
pub(crate) struct Spread {
    pub(super) draws: DMatrix<f64>,
    pub(super) gradients: Option<DMatrix<f64>>,
    /// How many of the draws differ from the one before.
    pub(super) moves: usize,
}

impl Spread {
    /// The scale of each coordinate, or `None` if some coordinate gives no usable estimate.
    pub(crate) fn scales(&self) -> Option<Vec<f64>> {
        let count = self.draws.ncols() as f64;
        let mut scales = row_norms(&self.draws);
        let slopes = self.gradients.as_ref().map(row_norms);
        for (j, scale) in scales.iter_mut().enumerate() {
            let deviation = *scale / count.sqrt();
            *scale = match &slopes {
                // A gradient that hardly varies, as between two walls, says nothing of the width.
                Some(slopes) => (*scale / slopes[j]).sqrt().min(1e3 * deviation),
                None => deviation,
            };
        }
        let usable = |scale: &f64| (1.0 / SCALE_RANGE..=SCALE_RANGE).contains(scale);
        (self.moves >= 2 && scales.iter().all(usable)).then_some(scales)
    }

    /// The metric of this kind that suits the draws, or `None` if they have hardly moved.
    pub(crate) fn geometry(mut self, kind: MetricKind) -> Option<Geometry> {
        let scales = self.scales()?;
        let factors = DVector::from_column_slice(&scales);
        for mut draw in self.draws.column_iter_mut() {
            draw.component_div_assign(&factors);
        }
        for mut gradient in self.gradients.iter_mut().flat_map(|g| g.column_iter_mut()) {
            gradient.component_mul_assign(&factors);
        }
        let (correlation, rest) = self.correlation(kind).unwrap_or((Correlation::None, 1.0));
        let mut geometry = Geometry {
            scales: vec![rest; scales.len()],
            correlation,
        };
        if let Some(gradients) = &self.gradients {
            hasten(&mut geometry, &self.draws, gradients);
        }
        geometry
            .scales
            .iter_mut()
            .zip(scales)
            .for_each(|(scale, unit)| *scale *= unit);
        Some(geometry)
    }

    /// The correlation, if any is worth having, and a factor for all the scales.
    fn correlation(&self, kind: MetricKind) -> Option<(Correlation, f64)> {
        let dimension = self.draws.nrows();
        match kind {
            MetricKind::Diagonal => None,
            MetricKind::Dense => self.factor().map(triangular),
            MetricKind::LowRank => self.low_rank(),
            MetricKind::Automatic if dimension <= SMALL_DIMENSION && self.fills(dimension) => {
                let factor = self.factor()?;
                let (_, stretches) = principal_axes(&factor)?;
                (stretches.max() > NOTABLE_CONDITION * stretches.min()).then(|| triangular(factor))
            }
            MetricKind::Automatic => {
                let low_rank = self.low_rank();
                let crowded = match &low_rank {
                    Some((Correlation::LowRank { stretches, .. }, _)) => {
                        4 * stretches.len() > 3 * CANDIDATES
                    }
                    _ => self.gradients.is_none(),
                };
                if crowded && dimension <= LARGEST_DENSE && self.fills(dimension) {
                    return self.factor().map(triangular);
                }
                low_rank
            }
        }
    }

    /// Whether there are enough draws for a full covariance of this order.
    fn fills(&self, order: usize) -> bool {
        let draws_per_coordinate = if self.gradients.is_some() { 2 } else { 8 };
        self.moves >= draws_per_coordinate * order + 4
    }

    /// Some square A with A·Aᵀ = Σ.
    fn factor(&self) -> Option<DMatrix<f64>> {
        let ridge = match self.fills(self.draws.nrows()) {
            true => ROUNDING_RIDGE,
            false => SHORTAGE_RIDGE,
        };
        let covariance = |columns: &DMatrix<f64>| {
            let mut sums = columns * columns.transpose() / columns.ncols() as f64;
            sums.set_diagonal(&(sums.diagonal() * (1.0 + ridge)));
            Some(sums.cholesky()?.unpack())
        };
        let draws = covariance(&self.draws)?;
        let Some(gradients) = &self.gradients else {
            return Some(draws);
        };
        // With G = L·Lᵀ and Lᵀ·X·L = U·S²·Uᵀ, the solution is Σ = L⁻ᵀ·U·S·Uᵀ·L⁻¹.
        let lower = covariance(gradients)?;
        let (axes, lengths) = principal_axes(&(lower.transpose() * draws))?;
        let root = axes * DMatrix::from_diagonal(&lengths.map(f64::sqrt));
        let factor = lower.tr_solve_lower_triangular(&root)?;
        factor.iter().all(|x| x.is_finite()).then_some(factor)
    }

    /// Solves for Σ in the few directions where X and G differ most, found by subspace iteration.
    fn low_rank(&self) -> Option<(Correlation, f64)> {
        let (draws, gradients) = (&self.draws, self.gradients.as_ref()?);
        let (dimension, count) = draws.shape();
        let rank = CANDIDATES.min(dimension).min(self.moves / 4);
        if rank == 0 {
            return None;
        }
        let (draw_rows, gradient_rows) = (draws.transpose(), gradients.transpose());
        let pick = |i, k| (i, k * count / rank);
        let mut basis = DMatrix::from_fn(dimension, rank, |i, k| {
            draws[pick(i, k)] + gradients[pick(i, k)]
        });
        for _ in 0..2 {
            let image = draws * (&draw_rows * &basis) - gradients * (&gradient_rows * &basis);
            basis = image.qr().q();
        }
        let projected = Self {
            draws: (draw_rows * &basis).transpose(),
            gradients: Some((gradient_rows * &basis).transpose()),
            moves: self.moves,
        };
        let (axes, stretches) = principal_axes(&projected.factor()?)?;
        // A stiff direction shrinks every coordinate's scale, so the others get a common factor.
        let outside =
            |all: &DMatrix<f64>, inside: &DMatrix<f64>| all.norm_squared() - inside.norm_squared();
        let inside = projected.gradients.as_ref()?;
        let rest = (outside(draws, &projected.draws) / outside(gradients, inside)).powf(0.25);
        let rest = if rank < dimension && rest.is_normal() {
            rest
        } else {
            1.0
        };
        let stretches = stretches / rest;
        let notable = |&k: &usize| stretches[k].max(1.0 / stretches[k]) > NOTABLE_STRETCH;
        let kept: Vec<usize> = (0..rank).filter(notable).collect();
        let correlation = Correlation::LowRank {
            directions: basis * axes.select_columns(&kept),
            stretches: kept.iter().map(|&k| stretches[k]).collect(),
        };
        (!kept.is_empty()).then_some((correlation, rest))
    }
}

/// Lengthens the scales of the few coordinates that are wider than `geometry` makes them, such as
/// a hierarchical standard deviation. They would mix slowest, and among many coordinates a few
/// steep ones hardly shorten the step.
fn hasten(geometry: &mut Geometry, draws: &DMatrix<f64>, gradients: &DMatrix<f64>) {
    let root = (draws.ncols() as f64).sqrt();
    let deviations = geometry.deviations();
    let (norms, slopes) = (row_norms(draws), row_norms(gradients));
    let pairs = norms.iter().zip(&deviations);
    let widths: Vec<f64> = pairs.map(|(norm, sd)| norm / root / sd).collect();
    let mut sorted = widths.clone();
    sorted.sort_by(f64::total_cmp);
    let usual = NOTABLE_WIDTH * sorted[sorted.len() / 2];
    // The step goes with the fourth powers of the slopes, which this metric makes equal to the
    // widths. No coordinate gets steeper than all are together.
    let steepest = widths.iter().map(|w| w.powi(4)).sum::<f64>().powf(0.25);
    for (j, scale) in geometry.scales.iter_mut().enumerate() {
        let room = 1.0 + (steepest - widths[j]) / (slopes[j] / root * deviations[j]);
        *scale *= (widths[j] / usual).min(room).max(1.0);
    }
}

fn row_norms(columns: &DMatrix<f64>) -> Vec<f64> {
    let mut squares = vec![0.0; columns.nrows()];
    for column in columns.as_slice().chunks(squares.len().max(1)) {
        (squares.iter_mut().zip(column)).for_each(|(sum, x)| *sum += x * x);
    }
    squares.into_iter().map(f64::sqrt).collect()
}

/// The axes of the ellipsoid A·Aᵀ, and their lengths.
fn principal_axes(factor: &DMatrix<f64>) -> Option<(DMatrix<f64>, DVector<f64>)> {
    let square = factor * factor.transpose();
    if !square.iter().all(|x| x.is_finite()) {
        return None;
    }
    let eigen = square.try_symmetric_eigen(f64::EPSILON, 100 * factor.nrows())?;
    let floor = f64::EPSILON * eigen.eigenvalues.max();
    let lengths = eigen.eigenvalues.map(|value| value.max(floor).sqrt());
    (floor > 0.0).then_some((eigen.eigenvectors, lengths))
}

/// The triangular matrix with the same A·Aᵀ, whose products take half the time.
fn triangular(factor: DMatrix<f64>) -> (Correlation, f64) {
    (
        Correlation::Dense(factor.transpose().qr().r().transpose()),
        1.0,
    )
}
