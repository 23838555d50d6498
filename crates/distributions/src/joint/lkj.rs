//! The LKJ distribution of correlation matrices, and of their Cholesky factors.
//!
//! Lewandowski, Kurowicka and Joe (2009), Generating random correlation matrices based on vines
//! and extended onion method.

use std::f64::consts::PI;

use credible_math::{Real, Shape};
use nalgebra::{DMatrix, DVector};
use rand::Rng;

use super::matrix::{has_form, log_diagonal, of_factor};
use super::plain::joint_extras;
use super::{guarded, if_zero, validity};
use crate::guard::require;
use crate::random::log_gamma_draw;
use crate::special::{log_rising, total};
use crate::{DistributionError, Domain, JointDensity, JointSupport, Multivariate, Parameter};

const LARGEST_ORDER: usize = 10_000;

/// Declares the distribution of the matrix or of its factor, as the support says.
macro_rules! lkj {
    ($(#[$documentation:meta])* $name:ident, $support:ident) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name<A = f64> {
            /// The number of rows and of columns.
            pub order: usize,
            /// One is uniform over correlation matrices; more favours weak correlations.
            pub concentration: A,
        }

        impl<A> $name<A> {
            /// The concentration, often called η, is a number or an expression.
            pub const fn new(order: usize, concentration: A) -> Self {
                Self { order, concentration }
            }

            pub(crate) fn vine<T>(&self) -> Vine<T>
            where
                A: Clone + Into<T>,
            {
                Vine { order: self.order, concentration: self.concentration.clone().into() }
            }
        }

        impl<T: Real, A: Clone + Into<T>> JointDensity<T> for $name<A> {
            type Plain = $name;

            fn shape(&self) -> Result<Shape, DistributionError> {
                require((1..=LARGEST_ORDER).contains(&self.order), stringify!($name), "an order from 1 to 10,000")?;
                Ok(Shape::Matrix { rows: self.order, columns: self.order })
            }

            fn log_density(&self, x: &[T]) -> T {
                guarded(self, x, || self.vine::<T>().log_density(JointSupport::$support, x))
            }

            fn support(&self) -> JointSupport {
                JointSupport::$support
            }

            fn parameters(&self) -> Vec<Parameter<T>> {
                vec![Parameter::new("concentration", self.vine().concentration, Domain::Positive)]
            }

            fn template(&self) -> $name {
                $name::new(self.order, f64::NAN)
            }
        }

        impl<A: Clone + Into<f64>> $name<A> {
            /// Of order zero if the order is out of range, and NaN if the concentration is.
            fn for_moments(&self) -> Vine<f64> {
                let order = self.shape().map_or(0, Shape::rows);
                Vine { order, concentration: self.vine::<f64>().concentration * validity(self) }
            }
        }

        joint_extras!($name<A>, DMatrix, |this| [&mut this.concentration]);
    };
}

/// The matrix as independent partial correlations, each a symmetric beta variable on (−1, 1).
#[derive(Clone, Copy)]
pub(crate) struct Vine<T> {
    pub(crate) order: usize,
    concentration: T,
}

impl<T: Real> Vine<T> {
    /// The beta parameter of the partial correlations in one column.
    pub(crate) fn shape_in(self, column: usize) -> T {
        self.concentration + 0.5 * (self.order as f64 - 2.0 - column as f64)
    }

    fn log_constant(self) -> T {
        let column = |column: usize| {
            (log_rising(self.shape_in(column), 0.5.into()) - 0.5 * PI.ln())
                * (self.order - 1 - column) as f64
        };
        total((0..self.order - 1).map(column))
    }

    fn log_density(self, support: JointSupport, x: &[T]) -> T {
        let order = self.order;
        let diagonal = || x.iter().step_by(order + 1).copied();
        if support == JointSupport::Correlation {
            let inside = of_factor(x, |factor| {
                log_diagonal(factor) * (self.concentration - 1.0) * 2.0
            });
            return if_zero(
                total(diagonal().map(|entry| (entry - 1.0).abs())),
                inside + self.log_constant(),
            );
        }
        let term = |(row, entry): (usize, T)| {
            let inside = (self.shape_in(row) * 2.0 - 1.0) * entry.ln();
            entry.at_most(0.0).select(f64::NEG_INFINITY, inside)
        };
        let inside = total(diagonal().enumerate().skip(1).map(term)) + self.log_constant();
        let excess_length =
            |row| (total((0..=row).map(|column| x[column * order + row].square())) - 1.0).abs();
        has_form(x, true).select(
            if_zero(total((0..order).map(excess_length)), inside),
            f64::NEG_INFINITY,
        )
    }
}

impl Vine<f64> {
    fn draw_factor<R: Rng + ?Sized>(self, rng: &mut R) -> DMatrix<f64> {
        let mut factor = DMatrix::identity(self.order, self.order);
        for row in 1..self.order {
            for column in 0..row {
                let shape = self.shape_in(column);
                let angle = 0.5 * (log_gamma_draw(shape, rng) - log_gamma_draw(shape, rng));
                let length: f64 = factor[(row, row)];
                factor[(row, column)] = length * angle.tanh();
                factor[(row, row)] = (length / angle.cosh()).max(f64::MIN_POSITIVE);
            }
        }
        factor
    }

    /// The variance of one correlation, and of one element below a factor's diagonal.
    fn variance(self) -> f64 {
        (2.0 * self.concentration + self.order as f64 - 1.0).recip()
    }

    /// The means of a factor's diagonal, whose squares are beta variables.
    fn mean_diagonal(self) -> DVector<f64> {
        let log_root = |row| log_rising(self.shape_in(row) + 0.5, 0.5);
        DVector::from_fn(self.order, |row, _| (log_root(row) - log_root(0)).exp())
    }
}

lkj! {
    /// The LKJ distribution of a correlation matrix R, whose density goes as
    /// |R|^(concentration − 1).
    Lkj, Correlation
}

impl<A: Clone + Into<f64>> Multivariate for Lkj<A> {
    type Value = DMatrix<f64>;

    fn mean(&self) -> DMatrix<f64> {
        let order = self.for_moments().order;
        DMatrix::identity(order, order) * validity(self)
    }

    fn covariance(&self) -> DMatrix<f64> {
        let vine = self.for_moments();
        let (order, size) = (vine.order, vine.order * vine.order);
        DMatrix::from_fn(size, size, |first, second| {
            let mirrored = first % order * order + first / order;
            vine.variance()
                * f64::from(mirrored != first && (second == first || second == mirrored))
        })
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<DMatrix<f64>, DistributionError> {
        self.check()?;
        let factor = self.vine().draw_factor(rng);
        let mut matrix = &factor * factor.transpose();
        matrix.fill_diagonal(1.0);
        Ok(matrix)
    }
}

lkj! {
    /// The distribution of the lower Cholesky factor of an [`Lkj`] matrix.
    ///
    /// It is the better prior in a model, since
    /// [`MultivariateNormal::from_cholesky`](crate::MultivariateNormal::from_cholesky) takes the
    /// factor as it is.
    LkjCholesky, CorrelationFactor
}

impl<A: Clone + Into<f64>> Multivariate for LkjCholesky<A> {
    type Value = DMatrix<f64>;

    fn mean(&self) -> DMatrix<f64> {
        DMatrix::from_diagonal(&self.for_moments().mean_diagonal()) * validity(self)
    }

    fn covariance(&self) -> DMatrix<f64> {
        let vine = self.for_moments();
        let means = vine.mean_diagonal();
        let variance = |element: usize, _| match (element % vine.order, element / vine.order) {
            (row, column) if row == column => {
                1.0 - row as f64 * vine.variance() - means[row].square()
            }
            (row, column) => vine.variance() * f64::from(row > column),
        };
        DMatrix::from_diagonal(&DVector::from_fn(vine.order * vine.order, variance))
            * validity(self)
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<DMatrix<f64>, DistributionError> {
        self.check()?;
        Ok(self.vine().draw_factor(rng))
    }
}
