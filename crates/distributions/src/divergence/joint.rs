//! Closed forms of the divergence between distributions of a vector or matrix.

use credible_math::{Elements, Real};
use nalgebra::DMatrix;

use super::univariate::{between_dirichlets, between_normals, log_gamma_gap};
use super::{KlDivergence, between_logs, check_alike, require_same};
use crate::DistributionError;
use crate::joint::{Vine, log_diagonal, relative_trace};
use crate::prelude::*;

/// tr(B⁻¹A) − the order, and ln(|A| / |B|), given the Cholesky factors of A and B.
fn compare(a: &DMatrix<f64>, b: &DMatrix<f64>) -> (f64, f64) {
    let (order, a, b) = (a.nrows() as f64, a.as_slice(), b.as_slice());
    (
        relative_trace(b, a) - order,
        2.0 * (log_diagonal(a) - log_diagonal(b)),
    )
}

/// Takes each distribution's degrees of freedom and the factor of its scale.
fn between_wisharts(p: (f64, DMatrix<f64>), q: (f64, DMatrix<f64>)) -> f64 {
    let (trace, log_ratio) = compare(&p.1, &q.1);
    let gap = |row: usize| log_gamma_gap(0.5 * (p.0 - row as f64), 0.5 * (q.0 - row as f64));
    0.5 * (p.0 * trace - q.0 * log_ratio) + (0..p.1.nrows()).map(gap).sum::<f64>()
}

fn between_vines(p: Vine<f64>, q: Vine<f64>) -> f64 {
    let column = |column| {
        between_dirichlets(&[p.shape_in(column); 2], &[q.shape_in(column); 2])
            * (p.order - 1 - column) as f64
    };
    (0..p.order - 1).map(column).sum()
}

macro_rules! closed_forms {
    ($([$($generic:ident),*] $first:ty, $second:ty: |$p:ident, $q:ident| $divergence:expr;)*) => {$(
        impl<$($generic: Elements<f64>),*> KlDivergence<$second> for $first {
            fn kl_divergence(&self, other: &$second) -> Result<f64, DistributionError> {
                check_alike(self, other)?;
                let ($p, $q) = (self, other);
                Ok(Real::max($divergence, 0.0))
            }
        }
    )*};
}

closed_forms! {
    [P, Q] Dirichlet<P>, Dirichlet<Q>: |p, q| {
        between_dirichlets(&p.concentrations.elements(), &q.concentrations.elements())
    };
    [P, Q] Multinomial<f64, P>, Multinomial<f64, Q>: |p, q| {
        require_same(p.trials, q.trials)?;
        p.trials.times_or_zero(between_logs(&p.parts().1.logs(), &q.parts().1.logs()))
    };
    [M, C, N, D] MultivariateNormal<M, C>, MultivariateNormal<N, D>: |p, q| {
        let factor = q.cholesky_factor()?;
        let (trace, log_ratio) = compare(&p.cholesky_factor()?, &factor);
        let offset = factor.solve_lower_triangular_unchecked(&(p.mean() - q.mean()));
        0.5 * (trace - log_ratio + offset.norm_squared())
    };
    [P, Q] Wishart<f64, P>, Wishart<f64, Q>: |p, q| between_wisharts(p.checked()?, q.checked()?);
    [P, Q] InverseWishart<f64, P>, InverseWishart<f64, Q>: |p, q| {
        // The inverses have the inverse scales, which comes to exchanging the scales.
        let (p, q) = (p.checked()?, q.checked()?);
        between_wisharts((p.0, q.1), (q.0, p.1))
    };
    [] Lkj, Lkj: |p, q| between_vines(p.vine(), q.vine());
    [] LkjCholesky, LkjCholesky: |p, q| between_vines(p.vine(), q.vine());
    [] SumToZeroNormal, SumToZeroNormal: |p, q| {
        between_normals(Normal::new(0.0, p.scale), Normal::new(0.0, q.scale)) * (p.size - 1) as f64
    };
}
