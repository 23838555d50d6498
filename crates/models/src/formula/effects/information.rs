//! What the data say about each group's effects, in a normal approximation to the likelihood.

use nalgebra::{DMatrix, DVector};

use super::Block;
use crate::formula::design::Cells;

/// For each group, the covariance of its effects given everything else, when each row has the
/// precision of its weight and the effects are independent with the given variances.
pub(in crate::formula) struct Information<'a> {
    block: &'a Block,
    /// The block's columns, with each row multiplied by its weight.
    weighted: DMatrix<f64>,
    covariances: Vec<DMatrix<f64>>,
}

impl<'a> Information<'a> {
    pub(in crate::formula) fn new(
        block: &'a Block,
        weights: &DVector<f64>,
        variances: &DVector<f64>,
    ) -> Self {
        let weighted = block.weighted(weights);
        let products = cross_products(&weighted, &block.matrix, &block.codes, block.group_count());
        let root = DMatrix::from_diagonal(&variances.map(f64::sqrt));
        let identity = DMatrix::identity(variances.len(), variances.len());
        let covariance = |product: DMatrix<f64>| {
            // Rounding spoils the factorisation only where the effects are as good as known.
            let factor = (&root * product * &root + &identity).cholesky();
            &root * factor.map_or(&identity * 0.0, |factor| factor.inverse()) * &root
        };
        Self {
            block,
            weighted,
            covariances: products.into_iter().map(covariance).collect(),
        }
    }

    /// The effects that best explain `residuals`, a column for each group.
    pub(in crate::formula) fn estimate(&self, residuals: &[f64]) -> DMatrix<f64> {
        let block = self.block;
        let mut effects = DMatrix::zeros(block.matrix.ncols(), block.group_count());
        for (k, column) in self.weighted.column_iter().enumerate() {
            for ((weighted, residual), &group) in column.iter().zip(residuals).zip(&block.codes) {
                effects[(k, group)] += weighted * residual;
            }
        }
        for (mut score, covariance) in effects.column_iter_mut().zip(&self.covariances) {
            let solved = covariance * &score;
            score.copy_from(&solved);
        }
        effects
    }

    /// The mean over the groups of each effect's conditional variance.
    pub(in crate::formula) fn mean_variances(&self) -> DVector<f64> {
        let diagonals = self.covariances.iter().map(DMatrix::diagonal);
        diagonals.sum::<DVector<f64>>() / self.covariances.len() as f64
    }

    /// The weighted columns of `outer`, less what these effects could take over from each of its
    /// groups. If these groups lie within those, that integrates these effects out.
    pub(super) fn discount(&self, outer: &Block, weights: &DVector<f64>) -> DMatrix<f64> {
        let cells = Cells::new(&outer.codes, &self.block.codes);
        let shared = cross_products(
            &self.weighted,
            &outer.matrix,
            &cells.codes,
            cells.pairs.len(),
        );
        let taken = shared.iter().zip(&cells.pairs);
        let taken: Vec<_> = taken
            .map(|(shared, &(_, own))| &self.covariances[own] * shared)
            .collect();
        let mut left = outer.weighted(weights);
        for (row, &cell) in cells.codes.iter().enumerate() {
            let mut left = left.row_mut(row);
            left -= self.weighted.row(row) * &taken[cell];
        }
        left
    }
}

impl Block {
    pub(super) fn weighted(&self, weights: &DVector<f64>) -> DMatrix<f64> {
        let (rows, columns) = self.matrix.shape();
        DMatrix::from_fn(rows, columns, |row, k| weights[row] * self.matrix[(row, k)])
    }

    /// What `effects`, a column for each group, add to each row's linear predictor.
    pub(in crate::formula) fn fitted(&self, effects: &DMatrix<f64>) -> DVector<f64> {
        DVector::from_fn(self.codes.len(), |row, _| {
            self.matrix
                .row(row)
                .tr_dot(&effects.column(self.codes[row]))
        })
    }
}

/// `left`ᵀ × `right` over the rows of each of `count` groups.
pub(super) fn cross_products(
    left: &DMatrix<f64>,
    right: &DMatrix<f64>,
    codes: &[usize],
    count: usize,
) -> Vec<DMatrix<f64>> {
    let mut products = vec![DMatrix::zeros(left.ncols(), right.ncols()); count];
    for (k, left) in left.column_iter().enumerate() {
        for (l, right) in right.column_iter().enumerate() {
            for ((a, b), &code) in left.iter().zip(&right).zip(codes) {
                products[code][(k, l)] += a * b;
            }
        }
    }
    products
}
