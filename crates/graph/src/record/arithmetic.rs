//! Operators and elementary functions on expressions.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use credible_math::{Differentiable, Real, Shape, linear};
use nalgebra::DVector;

use super::{Expr, Number};
use crate::GraphError;
use crate::ir::{Binary, Custom, Op, Ternary, Unary};

impl Expr {
    fn elementwise(op: Op, action: &'static str, arguments: &[Self]) -> Self {
        Self::try_record(arguments, || {
            let mut shapes = arguments.iter().map(|argument| argument.shape());
            let shape = shapes.try_fold(Shape::Scalar, |left, right| match (left, right) {
                (Shape::Scalar, shape) | (shape, Shape::Scalar) => Ok(shape),
                _ if (left.rows(), left.columns()) == (right.rows(), right.columns()) => Ok(left),
                _ => Err(GraphError::Mismatch {
                    action,
                    left,
                    right,
                }),
            });
            Ok((op, shape?))
        })
    }

    fn unary(self, op: Unary) -> Self {
        Self::record(Op::Unary(op), &[self], self.shape())
    }

    fn binary(self, op: Binary, action: &'static str, other: impl Into<Self>) -> Self {
        Self::elementwise(Op::Binary(op), action, &[self, other.into()])
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident, $assign:ident::$update:ident, $op:ident, $action:literal;)*) => {$(
        impl<Right: Into<Expr>> $operator<Right> for Expr {
            type Output = Expr;

            fn $method(self, right: Right) -> Expr {
                self.binary(Binary::$op, $action, right)
            }
        }

        impl<Right: Into<Expr>> $assign<Right> for Expr {
            fn $update(&mut self, right: Right) {
                *self = self.$method(right);
            }
        }

        operators!(@data $operator::$method, [] f64, [] &DVector<f64>, [N: Number] &[N],
            [N: Number] &Vec<N>, [N: Number, const LEN: usize] &[N; LEN]);
    )*};
    (@data $operator:ident::$method:ident, $([$($parameter:tt)*] $left:ty),*) => {$(
        impl<$($parameter)*> $operator<Expr> for $left {
            type Output = Expr;

            fn $method(self, right: Expr) -> Expr {
                Expr::from(self).$method(right)
            }
        }
    )*};
}

operators! {
    Add::add, AddAssign::add_assign, Add, "add";
    Sub::sub, SubAssign::sub_assign, Subtract, "take the difference of";
    Mul::mul, MulAssign::mul_assign, Multiply, "multiply, element by element,";
    Div::div, DivAssign::div_assign, Divide, "take the ratio of";
}

impl Neg for Expr {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(Unary::Negate)
    }
}

impl std::iter::Sum for Expr {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.reduce(Add::add).unwrap_or_else(|| 0.0.into())
    }
}

macro_rules! unary_functions {
    ($($method:ident => $op:ident),*) => {$(
        fn $method(self) -> Self {
            self.unary(Unary::$op)
        }
    )*};
}

macro_rules! binary_functions {
    ($($method:ident => $op:ident $action:literal),*) => {$(
        fn $method(self, other: impl Into<Self>) -> Self {
            self.binary(Binary::$op, $action, other)
        }
    )*};
}

impl Real for Expr {
    unary_functions!(
        exp => Exp, exp_m1 => ExpM1, ln => Ln, ln_1p => Ln1p, sqrt => Sqrt, abs => Abs,
        square => Square, recip => Reciprocal, logistic => Logistic, softplus => Softplus,
        log_gamma => LogGamma
    );

    binary_functions!(
        less_than => Less "compare", at_most => AtMost "compare", equals => Equal "compare",
        times_or_zero => TimesOrZero "multiply, element by element,", log_add_exp => LogAddExp "add"
    );

    fn select(self, if_true: impl Into<Self>, if_false: impl Into<Self>) -> Self {
        let arguments = [self, if_true.into(), if_false.into()];
        Self::elementwise(Op::Ternary(Ternary::Select), "select with", &arguments)
    }

    fn apply(function: impl Differentiable, arguments: &[Self]) -> Self {
        let op = Op::Custom(Custom::new(function));
        Self::elementwise(op, "apply a function to", arguments)
    }

    fn cholesky_factor(matrix: &[Self], order: usize) -> Vec<Self> {
        if all_scalar(matrix) {
            return square(matrix, order).cholesky().iter().collect();
        }
        let mut factor = matrix.to_vec();
        linear::cholesky_in_place(&mut factor, order);
        factor
    }

    fn forward_substitute(lower: &[Self], right: &[Self]) -> Vec<Self> {
        if all_scalar(lower) && all_scalar(right) {
            return square(lower, right.len())
                .solve_lower(right)
                .iter()
                .collect();
        }
        let mut solution = right.to_vec();
        linear::solve_lower_in_place(lower, &mut solution);
        solution
    }
}

/// Whether the elements form one matrix, and not one for each row of some data.
fn all_scalar(elements: &[Expr]) -> bool {
    let sound = |element: &Expr| element.shape() == Shape::Scalar && element.check().is_ok();
    elements.iter().all(sound)
}

fn square(elements: &[Expr], order: usize) -> Expr {
    Expr::stack(elements).reshape(Shape::Matrix {
        rows: order,
        columns: order,
    })
}
