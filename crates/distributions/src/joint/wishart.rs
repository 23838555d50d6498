//! The Wishart distribution and that of its inverse. Draws use Bartlett's (1933) decomposition.

use std::f64::consts::LN_2;

use credible_math::{Elements, Real, Shape};
use nalgebra::DMatrix;
use rand::Rng;

use super::matrix::{
    Spread, log_diagonal, log_multivariate_gamma, of_factor, order_of, relative_trace, square,
};
use super::plain::{check_each, joint_extras};
use super::{guarded, validity};
use crate::guard::require;
use crate::random::{log_gamma_draw, positive_exp, standard_normal};
use crate::{DistributionError, Domain, JointDensity, JointSupport, Multivariate, Parameter};

/// The log density with respect to the measure dX / |X|^((p + 1) / 2), which inversion leaves
/// unchanged. `inner` and `outer` are the Cholesky factors of the scale and of X, or the reverse.
fn log_kernel<T: Real>(freedom: T, inner: &[T], outer: &[T]) -> T {
    let order = order_of(inner);
    let constant =
        log_multivariate_gamma(order, freedom * 0.5) + freedom * (0.5 * order as f64 * LN_2);
    freedom * (log_diagonal(outer) - log_diagonal(inner))
        - relative_trace(inner, outer) * 0.5
        - constant
}

/// The Cholesky factor of a Wishart draw whose scale is the identity.
fn bartlett<R: Rng + ?Sized>(freedom: f64, order: usize, rng: &mut R) -> DMatrix<f64> {
    DMatrix::from_fn(order, order, |row, column| match row.cmp(&column) {
        std::cmp::Ordering::Less => 0.0,
        std::cmp::Ordering::Equal => {
            positive_exp(log_gamma_draw(0.5 * (freedom - row as f64), rng) + LN_2).sqrt()
        }
        std::cmp::Ordering::Greater => standard_normal(rng),
    })
}

/// The covariance of a matrix's elements: `paired` · SᵢⱼSₖₗ + `crossed` · (SᵢₖSⱼₗ + SᵢₗSⱼₖ).
fn element_covariance(scale: &DMatrix<f64>, paired: f64, crossed: f64) -> DMatrix<f64> {
    let order = scale.nrows();
    DMatrix::from_fn(scale.len(), scale.len(), |first, second| {
        let (i, j, k, l) = (first % order, first / order, second % order, second / order);
        paired * scale[(i, j)] * scale[(k, l)]
            + crossed * (scale[(i, k)] * scale[(j, l)] + scale[(i, l)] * scale[(j, k)])
    })
}

/// Declares a distribution whose log density is `log_kernel` of the given factors.
macro_rules! wishart {
    ($(#[$documentation:meta])* $name:ident, |$scale:ident, $x:ident| ($inner:ident, $outer:ident)) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name<N = f64, C = Vec<f64>> {
            /// More than the order of the matrix less one.
            pub degrees_of_freedom: N,
            /// A symmetric, positive definite matrix.
            pub scale: C,
        }

        impl<N, C> $name<N, C> {
            /// The scale is a nalgebra matrix, a matrix expression, or a list of the elements by
            /// columns.
            pub const fn new(degrees_of_freedom: N, scale: C) -> Self {
                Self { degrees_of_freedom, scale }
            }

            fn parts<T>(&self) -> (T, Spread<Vec<T>>)
            where
                N: Clone + Into<T>,
                C: Elements<T>,
            {
                (self.degrees_of_freedom.clone().into(), Spread::whole("scale", self.scale.elements()))
            }
        }

        impl<N: Clone + Into<f64>, C: Elements<f64>> $name<N, C> {
            /// The degrees of freedom and the scale's Cholesky factor, if they are valid.
            pub(crate) fn checked(&self) -> Result<(f64, DMatrix<f64>), DistributionError> {
                check_each(self)?;
                let (freedom, scale) = self.parts::<f64>();
                let requirement = "more degrees of freedom than its order less one";
                require(freedom + 1.0 > order_of(&scale.matrix) as f64, stringify!($name), requirement)?;
                Ok((freedom, scale.checked_factor(stringify!($name))?))
            }

            /// The degrees of freedom, which are NaN if a parameter is invalid, and the scale.
            fn for_moments(&self) -> (f64, DMatrix<f64>) {
                let (freedom, scale) = self.parts::<f64>();
                (freedom * validity(self), square(scale.matrix))
            }
        }

        impl<T: Real, N: Clone + Into<T>, C: Elements<T>> JointDensity<T> for $name<N, C> {
            type Plain = $name;

            fn shape(&self) -> Result<Shape, DistributionError> {
                let scale = self.scale.elements();
                let order = order_of(&scale);
                require(order > 0 && order * order == scale.len(), stringify!($name), "a square matrix as its scale")?;
                Ok(Shape::Matrix { rows: order, columns: order })
            }

            fn log_density(&self, x: &[T]) -> T {
                let ((freedom, scale), order) = (self.parts::<T>(), order_of(x) as f64);
                let formula = |$scale: &[T]| {
                    of_factor(x, |$x| log_kernel(freedom, $inner, $outer) - log_diagonal($x) * (order + 1.0))
                };
                guarded(self, x, || freedom.greater_than(order - 1.0).select(scale.with_factor(formula), f64::NAN))
            }

            fn support(&self) -> JointSupport {
                JointSupport::Covariance
            }

            fn parameters(&self) -> Vec<Parameter<T>> {
                let (freedom, scale) = self.parts();
                [vec![Parameter::new("degrees_of_freedom", freedom, Domain::Positive)], scale.parameters()].concat()
            }

            fn template(&self) -> $name {
                $name::new(f64::NAN, vec![f64::NAN; self.scale.elements().len()])
            }
        }

        joint_extras!($name<N, C>, DMatrix, |this| {
            std::iter::once(&mut this.degrees_of_freedom).chain(&mut this.scale)
        });
    };
}

wishart! {
    /// The Wishart distribution of a precision or scatter matrix, with mean
    /// `degrees_of_freedom · scale`.
    Wishart, |scale, x| (scale, x)
}

impl<N: Clone + Into<f64>, C: Elements<f64>> Multivariate for Wishart<N, C> {
    type Value = DMatrix<f64>;

    fn check(&self) -> Result<(), DistributionError> {
        self.checked().map(drop)
    }

    fn mean(&self) -> DMatrix<f64> {
        let (freedom, scale) = self.for_moments();
        scale * freedom
    }

    fn covariance(&self) -> DMatrix<f64> {
        let (freedom, scale) = self.for_moments();
        element_covariance(&scale, 0.0, freedom)
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<DMatrix<f64>, DistributionError> {
        let (freedom, factor) = self.checked()?;
        let root = &factor * bartlett(freedom, factor.nrows(), rng);
        Ok(&root * root.transpose())
    }
}

wishart! {
    /// The distribution of a covariance matrix whose inverse is [`Wishart`], with the inverse
    /// scale. At order p its mean is `scale / (degrees_of_freedom − p − 1)`.
    InverseWishart, |scale, x| (x, scale)
}

impl<N: Clone + Into<f64>, C: Elements<f64>> Multivariate for InverseWishart<N, C> {
    type Value = DMatrix<f64>;

    fn check(&self) -> Result<(), DistributionError> {
        self.checked().map(drop)
    }

    fn mean(&self) -> DMatrix<f64> {
        let (freedom, scale) = self.for_moments();
        let excess = freedom - scale.nrows() as f64 - 1.0;
        scale / excess.greater_than(0.0).select(excess, f64::NAN)
    }

    fn covariance(&self) -> DMatrix<f64> {
        let (freedom, scale) = self.for_moments();
        let excess = freedom - scale.nrows() as f64 - 1.0;
        let divisor = excess
            .greater_than(2.0)
            .select((excess + 1.0) * excess.square() * (excess - 2.0), f64::NAN);
        element_covariance(&scale, 2.0 / divisor, excess / divisor)
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<DMatrix<f64>, DistributionError> {
        let (freedom, factor) = self.checked()?;
        let root = bartlett(freedom, factor.nrows(), rng)
            .solve_lower_triangular_unchecked(&factor.transpose());
        Ok(root.transpose() * root)
    }
}
