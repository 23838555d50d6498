//! A Gaussian over unconstrained positions, whose covariance is diagonal, dense, or diagonal plus
//! low rank.

use credible_core::{Stream, TargetError};
use credible_math::HALF_LN_TWO_PI;
use nalgebra::{DMatrix, DVector};

use crate::ApproxError;
use crate::noise;

/// A Gaussian over the unconstrained positions of a target.
//
// A draw is mean + F·z for standard normal z. The factor F applies `lower` within `subspace` (or
// to everything, if there is none), leaves the rest of z alone, and then applies `scales`.
#[derive(Clone, Debug, PartialEq)]
pub struct Gaussian {
    pub(crate) mean: DVector<f64>,
    scales: DVector<f64>,
    subspace: Option<DMatrix<f64>>,
    lower: DMatrix<f64>,
}

impl Gaussian {
    pub(crate) fn diagonal(mean: DVector<f64>, scales: DVector<f64>) -> Self {
        Self::low_rank(mean, scales, None, DMatrix::zeros(0, 0))
    }

    /// The Gaussian whose covariance is `factor` × `factor`ᵀ, for any square `factor`.
    pub(crate) fn dense(mean: DVector<f64>, factor: &DMatrix<f64>) -> Self {
        // Squaring the factor to take its Cholesky root would lose half the digits.
        let lower = factor.transpose().qr().unpack_r().transpose();
        let scales = DVector::repeat(mean.len(), 1.0);
        Self::low_rank(mean, scales, None, lower)
    }

    /// The columns of `subspace` must be orthonormal, and `lower` lower triangular.
    pub(crate) fn low_rank(
        mean: DVector<f64>,
        scales: DVector<f64>,
        subspace: Option<DMatrix<f64>>,
        lower: DMatrix<f64>,
    ) -> Self {
        Self {
            mean,
            scales,
            subspace,
            lower,
        }
    }

    /// The mean.
    pub fn mean(&self) -> &[f64] {
        self.mean.as_slice()
    }

    /// The standard deviation of each coordinate.
    pub fn sd(&self) -> Vec<f64> {
        self.spreads(&self.lower)
            .component_mul(&self.scales)
            .data
            .into()
    }

    /// The covariance, as a dense matrix.
    pub fn covariance(&self) -> DMatrix<f64> {
        let factor = self.factor();
        &factor * factor.transpose()
    }

    /// The log density at `position`.
    ///
    /// # Errors
    /// If `position` has the wrong number of coordinates.
    pub fn log_density(&self, position: &[f64]) -> Result<f64, ApproxError> {
        let (expected, given) = (self.dimension(), position.len());
        if given != expected {
            return Err(TargetError::WrongDimension { expected, given }.into());
        }
        let distance = self.distance(&DVector::from_column_slice(position));
        Ok(self.log_peak() - 0.5 * distance * distance)
    }

    /// Draws one position.
    pub fn draw(&self, stream: &mut Stream) -> Vec<f64> {
        self.place(noise::independent(self.dimension(), 1, stream))
            .data
            .into()
    }

    pub(crate) fn dimension(&self) -> usize {
        self.mean.len()
    }

    pub(crate) fn factor(&self) -> DMatrix<f64> {
        self.colour(DMatrix::identity(self.dimension(), self.dimension()))
    }

    /// F·z for each column z.
    pub(crate) fn colour(&self, white: DMatrix<f64>) -> DMatrix<f64> {
        let mixed = self.mix(white, |part| &self.lower * part);
        scale_rows(mixed, &self.scales)
    }

    /// mean + F·z for each column z.
    pub(crate) fn place(&self, white: DMatrix<f64>) -> DMatrix<f64> {
        shift(self.colour(white), &self.mean)
    }

    /// Fᵀ·g for each column g, which turns a gradient in the position into one in z.
    pub(crate) fn pull_back(&self, gradients: DMatrix<f64>) -> DMatrix<f64> {
        let scaled = scale_rows(gradients, &self.scales);
        self.mix(scaled, |part| self.lower.transpose() * part)
    }

    /// How many standard deviations `position` is from the mean.
    pub(crate) fn distance(&self, position: &DVector<f64>) -> f64 {
        let column = DMatrix::from_column_slice(position.len(), 1, position.as_slice());
        self.whiten(column).norm()
    }

    pub(crate) fn squared_distances(&self, positions: &DMatrix<f64>) -> Vec<f64> {
        let white = self.whiten(positions.clone());
        white.column_iter().map(|z| z.norm_squared()).collect()
    }

    /// The log density at the mean.
    pub(crate) fn log_peak(&self) -> f64 {
        let diagonal = self.lower.diagonal();
        let log_volume: f64 = diagonal
            .iter()
            .chain(&self.scales)
            .map(|s| s.abs().ln())
            .sum();
        -log_volume - self.dimension() as f64 * HALF_LN_TWO_PI
    }

    pub(crate) fn entropy(&self) -> f64 {
        0.5 * self.dimension() as f64 - self.log_peak()
    }

    /// The reciprocal of each coordinate's standard deviation given all the others.
    pub(crate) fn sharpness(&self) -> DVector<f64> {
        let mut inverse = DMatrix::identity(self.lower.nrows(), self.lower.nrows());
        self.lower
            .solve_lower_triangular_unchecked_mut(&mut inverse);
        self.spreads(&inverse.transpose())
            .component_div(&self.scales)
    }

    /// The same Gaussian with every standard deviation multiplied by `factor`.
    pub(crate) fn scaled(mut self, factor: f64) -> Self {
        self.scales *= factor;
        self
    }

    fn whiten(&self, positions: DMatrix<f64>) -> DMatrix<f64> {
        let scaled = scale_rows(shift(positions, &-&self.mean), &self.scales.map(f64::recip));
        self.mix(scaled, |mut part| {
            self.lower.solve_lower_triangular_unchecked_mut(&mut part);
            part
        })
    }

    /// Applies `within` to the part of each column that lies in the subspace.
    fn mix(
        &self,
        columns: DMatrix<f64>,
        within: impl Fn(DMatrix<f64>) -> DMatrix<f64>,
    ) -> DMatrix<f64> {
        match &self.subspace {
            None if self.lower.is_empty() => columns,
            None => within(columns),
            Some(subspace) => {
                let part = subspace.transpose() * &columns;
                columns + subspace * (within(part.clone()) - part)
            }
        }
    }

    /// The norms of the rows of the map that applies `root` within the subspace.
    fn spreads(&self, root: &DMatrix<f64>) -> DVector<f64> {
        let squares = |matrix: &DMatrix<f64>| matrix.map(|entry| entry * entry).column_sum();
        let variances = match &self.subspace {
            None if root.is_empty() => DVector::repeat(self.dimension(), 1.0),
            None => squares(root),
            Some(subspace) => {
                squares(&(subspace * root))
                    + squares(subspace).map(|inside| (1.0 - inside).max(0.0))
            }
        };
        variances.map(f64::sqrt)
    }
}

pub(crate) fn scale_rows(mut matrix: DMatrix<f64>, scales: &DVector<f64>) -> DMatrix<f64> {
    for mut column in matrix.column_iter_mut() {
        column.component_mul_assign(scales);
    }
    matrix
}

pub(crate) fn shift(mut matrix: DMatrix<f64>, offset: &DVector<f64>) -> DMatrix<f64> {
    for mut column in matrix.column_iter_mut() {
        column += offset;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_agrees_with_its_dense_covariance() {
        let stream = &mut credible_core::stream(1);
        let mut random = |rows, columns| noise::independent(rows, columns, stream);
        let mean = random(6, 1).column(0).into_owned();
        let scales = random(6, 1).column(0).map(f64::exp);
        let lower = random(2, 2).lower_triangle();
        let forms = [
            Gaussian::diagonal(mean.clone(), scales.clone()),
            Gaussian::dense(mean.clone(), &random(6, 6)),
            Gaussian::low_rank(mean.clone(), scales, Some(random(6, 2).qr().q()), lower),
        ];
        let probe = random(6, 1);
        for gaussian in forms {
            let covariance = gaussian.covariance();
            let precision = covariance.clone().try_inverse().unwrap();
            let offset = probe.column(0) - &mean;
            let expected = -0.5
                * (offset.dot(&(&precision * &offset)) + covariance.determinant().ln())
                - 6.0 * HALF_LN_TWO_PI;
            assert!(
                (gaussian.log_density(probe.as_slice()).unwrap() / expected - 1.0).abs() < 1e-9
            );
            for j in 0..6 {
                assert!((gaussian.sd()[j].powi(2) / covariance[(j, j)] - 1.0).abs() < 1e-9);
                assert!((gaussian.sharpness()[j].powi(2) / precision[(j, j)] - 1.0).abs() < 1e-9);
            }
            let pulled = gaussian.factor().transpose() * &probe;
            assert!((gaussian.pull_back(probe.clone()) - pulled).norm() < 1e-12);
        }
    }
}
