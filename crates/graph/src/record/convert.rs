//! Turning numbers, slices and matrices into expressions.

use credible_math::{Elements, Shape};
use nalgebra::{DMatrix, DVector};

use super::Expr;
use crate::ir::{Data, Op};

/// A plain number that can stand in a model. `true` counts as 1.
pub trait Number: Copy {
    /// The nearest double.
    fn to_f64(self) -> f64;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Number for $number {
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    )*};
}

numbers!(f64, f32, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl Number for bool {
    fn to_f64(self) -> f64 {
        self.into()
    }
}

fn data<N: Number>(numbers: &[N], shape: Shape) -> Expr {
    let values = numbers.iter().map(|number| number.to_f64()).collect();
    Expr::record(Op::Data(Data::new(values)), &[], shape)
}

impl<N: Number> From<N> for Expr {
    fn from(number: N) -> Self {
        Self::record(Op::constant(number.to_f64()), &[], Shape::Scalar)
    }
}

impl From<&Self> for Expr {
    fn from(expression: &Self) -> Self {
        *expression
    }
}

macro_rules! lists {
    ($([$($parameter:tt)*] $numbers:ty, $expressions:ty;)*) => {$(
        impl<N: Number, $($parameter)*> From<$numbers> for Expr {
            fn from(numbers: $numbers) -> Self {
                data(&numbers[..], Shape::Vector(numbers.len()))
            }
        }

        impl<$($parameter)*> From<$expressions> for Expr {
            fn from(parts: $expressions) -> Self {
                Self::stack(&parts[..])
            }
        }
    )*};
}

lists! {
    [] &[N], &[Expr];
    [] Vec<N>, Vec<Expr>;
    [] &Vec<N>, &Vec<Expr>;
    [const LEN: usize] [N; LEN], [Expr; LEN];
    [const LEN: usize] &[N; LEN], &[Expr; LEN];
}

impl From<&DVector<f64>> for Expr {
    fn from(vector: &DVector<f64>) -> Self {
        vector.as_slice().into()
    }
}

impl From<&DMatrix<f64>> for Expr {
    fn from(matrix: &DMatrix<f64>) -> Self {
        let (rows, columns) = matrix.shape();
        data(matrix.as_slice(), Shape::Matrix { rows, columns })
    }
}

impl Elements<Self> for Expr {
    fn elements(&self) -> Vec<Self> {
        self.iter().collect()
    }
}
