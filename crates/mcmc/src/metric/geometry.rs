//! A posterior's scales and correlations, as plain numbers.

use nalgebra::{DMatrix, DVector};

use crate::run::Archive;

/// An approximation A·Aᵀ of a covariance, where A = diag(`scales`)·C.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Geometry {
    pub(crate) scales: Vec<f64>,
    pub(crate) correlation: Correlation,
}

/// The matrix C of a [`Geometry`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Correlation {
    /// The identity.
    None,
    /// Any square matrix. Products skip the zeros of a triangular one.
    Dense(DMatrix<f64>),
    /// Stretches each of the orthonormal columns of `directions`, and leaves the rest alone.
    LowRank {
        directions: DMatrix<f64>,
        stretches: Vec<f64>,
    },
}

impl Geometry {
    pub(crate) fn diagonal(scales: Vec<f64>) -> Self {
        let correlation = Correlation::None;
        Self {
            scales,
            correlation,
        }
    }

    /// Saves or restores a geometry of the same dimension.
    pub(crate) fn exchange(&mut self, archive: &mut Archive) {
        let order = self.scales.len();
        archive.numbers(&mut self.scales);
        let (mut dense, mut matrix, mut stretches) = match self.correlation.clone() {
            Correlation::None => (false, DMatrix::zeros(order, 0), Vec::new()),
            Correlation::Dense(factor) => (true, factor, Vec::new()),
            Correlation::LowRank {
                directions,
                stretches,
            } => (false, directions, stretches),
        };
        archive.flag(&mut dense);
        let columns = archive.length(matrix.ncols(), size_of::<f64>() * order);
        matrix.resize_horizontally_mut(columns, 0.0);
        stretches.resize(columns, 1.0);
        archive.numbers(matrix.iter_mut().chain(&mut stretches));
        self.correlation = match columns {
            0 => Correlation::None,
            _ if dense && columns == order => Correlation::Dense(matrix),
            _ => Correlation::LowRank {
                directions: matrix,
                stretches,
            },
        };
    }

    /// The standard deviation that it gives each coordinate.
    pub(crate) fn deviations(&self) -> Vec<f64> {
        let variance = |j: usize| match &self.correlation {
            Correlation::None => 1.0,
            Correlation::Dense(factor) => factor.row(j).norm_squared(),
            Correlation::LowRank {
                directions,
                stretches,
            } => {
                let excess = |(k, stretch): (usize, &f64)| {
                    directions[(j, k)].powi(2) * (stretch * stretch - 1.0)
                };
                1.0 + stretches.iter().enumerate().map(excess).sum::<f64>()
            }
        };
        let scales = self.scales.iter().enumerate();
        scales
            .map(|(j, scale)| scale * variance(j).sqrt())
            .collect()
    }

    /// The matrix C, written out.
    pub(crate) fn factor(&self) -> DMatrix<f64> {
        let identity = || DMatrix::identity(self.scales.len(), self.scales.len());
        match &self.correlation {
            Correlation::None => identity(),
            Correlation::Dense(factor) => factor.clone(),
            Correlation::LowRank {
                directions,
                stretches,
            } => {
                let excess = DVector::from_column_slice(stretches).add_scalar(-1.0);
                identity() + directions * DMatrix::from_diagonal(&excess) * directions.transpose()
            }
        }
    }
}
