//! The Dirichlet distribution.

use credible_math::{Elements, Real, Shape};
use nalgebra::{DMatrix, DVector};
use rand::Rng;

use super::plain::joint_extras;
use super::{guarded, if_zero};
use crate::guard::{if_valid, require};
use crate::random::{log_dirichlet_draw, positive_exp};
use crate::special::total;
use crate::{DistributionError, Domain, JointDensity, JointSupport, Multivariate, Parameter};

/// The Dirichlet distribution of positive numbers that sum to one.
///
/// ```
/// use credible_distributions::prelude::*;
///
/// let shares = Dirichlet::new([1.0; 3]);
/// assert!((shares.log_density(&[0.2, 0.3, 0.5]) - f64::ln(2.0)).abs() < 1e-15);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dirichlet<A = Vec<f64>> {
    /// Proportional to the mean. The larger their sum, the closer the values keep to it.
    pub concentrations: A,
}

impl<A> Dirichlet<A> {
    /// The concentrations are a list of numbers or, in a model, a vector expression.
    pub const fn new(concentrations: A) -> Self {
        Self { concentrations }
    }
}

impl<A: Elements<f64>> Dirichlet<A> {
    /// Draws the logarithms of one value, which stay exact where small concentrations give
    /// elements too close to zero for a double.
    ///
    /// # Errors
    /// If a concentration is not positive.
    pub fn draw_logs<R: Rng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<DVector<f64>, DistributionError> {
        self.check()?;
        let concentrations = self.concentrations.elements();
        let mut logs = DVector::zeros(concentrations.len());
        log_dirichlet_draw(&concentrations, rng, logs.as_mut_slice());
        Ok(logs)
    }

    fn total(&self) -> f64 {
        if_valid(
            &self.parameters(),
            self.concentrations.elements().iter().sum(),
        )
    }
}

impl<T: Real, A: Elements<T>> JointDensity<T> for Dirichlet<A> {
    type Plain = Dirichlet;

    fn shape(&self) -> Result<Shape, DistributionError> {
        let size = self.concentrations.elements().len();
        require(size > 0, "Dirichlet", "at least one concentration")?;
        Ok(Shape::Vector(size))
    }

    fn log_density(&self, x: &[T]) -> T {
        guarded(self, x, || {
            let concentrations = self.concentrations.elements();
            let term = |(&a, &x): (&T, &T)| {
                let inside = (a - 1.0).times_or_zero(x.ln()) - a.log_gamma();
                x.less_than(0.0).select(f64::NEG_INFINITY, inside)
            };
            let terms = total(concentrations.iter().zip(x).map(term));
            if_zero(
                total(x.iter().copied()) - 1.0,
                terms + total(concentrations).log_gamma(),
            )
        })
    }

    fn support(&self) -> JointSupport {
        JointSupport::Simplex
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        Parameter::each(
            "concentrations",
            self.concentrations.elements(),
            Domain::Positive,
        )
    }

    fn template(&self) -> Dirichlet {
        Dirichlet::new(vec![f64::NAN; self.concentrations.elements().len()])
    }
}

/// The covariance of the indicators of one draw from these probabilities.
pub(super) fn indicator_covariance(probabilities: &DVector<f64>) -> DMatrix<f64> {
    DMatrix::from_diagonal(probabilities) - probabilities * probabilities.transpose()
}

impl<A: Elements<f64>> Multivariate for Dirichlet<A> {
    type Value = DVector<f64>;

    fn mean(&self) -> DVector<f64> {
        DVector::from_vec(self.concentrations.elements()) / self.total()
    }

    fn covariance(&self) -> DMatrix<f64> {
        indicator_covariance(&self.mean()) / (self.total() + 1.0)
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<DVector<f64>, DistributionError> {
        Ok(self.draw_logs(rng)?.map(positive_exp))
    }
}

joint_extras!(Dirichlet<A>, DVector, |this| &mut this.concentrations);
