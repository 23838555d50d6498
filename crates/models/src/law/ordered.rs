//! A prior restricted to rising vectors.

use credible_distributions::{Density, DistributionError};
use credible_graph::Expr;

use super::{Description, Law, Range, Sorted, Univariate};

/// A prior whose elements rise, such as cut points or the locations of mixture components.
///
/// If the elements share one distribution, this is that of their sorted values, and integrates to
/// one. If they do not, its constant is unknown: the model can be sampled, but has no prior draws
/// and no free energy.
///
/// ```
/// use credible_models::prelude::*;
///
/// let mut m = Model::builder();
/// let cuts = m.params("cuts", 3, Ordered::new(Normal::new(0.0, 2.0)));
/// assert_eq!(cuts.shape(), Shape::Vector(3));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Ordered<D>(D);

impl<D> Ordered<D> {
    /// Restricts `prior` to rising vectors.
    pub fn new(prior: D) -> Self {
        Self(prior)
    }
}

impl<D: Density<Expr>> Law<Sorted> for Ordered<D> {
    fn describe(&self) -> Result<Description, DistributionError> {
        Ok(Description {
            range: Range::Ordered(self.0.support()),
            ..Law::<Univariate>::describe(&self.0)?
        })
    }

    fn log_densities(&self, columns: &[Expr]) -> Expr {
        self.0.log_density(columns[0])
    }
}
