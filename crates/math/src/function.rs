//! Functions of plain numbers that bring their own derivatives.

/// A function of a few numbers, with its partial derivatives.
///
/// [`Real::apply`](crate::Real::apply) puts one into a formula or a model. It runs one lane at a
/// time, so prefer the operations of [`Real`](crate::Real) where they suffice.
///
/// ```
/// use credible_math::{Differentiable, Real};
///
/// struct Hypotenuse;
///
/// impl Differentiable for Hypotenuse {
///     fn value(&self, sides: &[f64]) -> f64 {
///         sides[0].hypot(sides[1])
///     }
///
///     fn partial(&self, sides: &[f64], side: usize) -> f64 {
///         sides[side] / self.value(sides)
///     }
/// }
///
/// assert_eq!(f64::apply(Hypotenuse, &[3.0, 4.0]), 5.0);
/// ```
pub trait Differentiable: Send + Sync + 'static {
    /// The value at `arguments`; NaN outside the function's domain.
    fn value(&self, arguments: &[f64]) -> f64;

    /// The derivative with respect to `arguments[index]`.
    ///
    /// It is asked for only where that argument depends on a parameter.
    fn partial(&self, arguments: &[f64], index: usize) -> f64;
}

macro_rules! function_of_one {
    ($name:ident, |$x:ident| $value:expr, $slope:expr) => {
        pub(crate) struct $name;

        impl Differentiable for $name {
            fn value(&self, arguments: &[f64]) -> f64 {
                let $x = arguments[0];
                $value
            }

            fn partial(&self, arguments: &[f64], _: usize) -> f64 {
                let $x = arguments[0];
                $slope
            }
        }
    };
}

function_of_one!(Sine, |x| x.sin(), x.cos());
function_of_one!(Cosine, |x| x.cos(), -x.sin());
function_of_one!(Arctangent, |x| x.atan(), (1.0 + x * x).recip());
function_of_one!(HyperbolicTangent, |x| x.tanh(), x.cosh().powi(-2));
