//! Vectors and matrices as arguments of generic formulas.

use nalgebra::{Dim, Matrix, RawStorage};

/// A vector or matrix whose elements can be listed as numbers of type `T`.
pub trait Elements<T> {
    /// The elements, column by column.
    fn elements(&self) -> Vec<T>;
}

impl<T, A: Clone + Into<T>> Elements<T> for [A] {
    fn elements(&self) -> Vec<T> {
        self.iter().cloned().map(Into::into).collect()
    }
}

impl<T, A: Clone + Into<T>, const N: usize> Elements<T> for [A; N] {
    fn elements(&self) -> Vec<T> {
        self.as_slice().elements()
    }
}

impl<T, A: Clone + Into<T>> Elements<T> for Vec<A> {
    fn elements(&self) -> Vec<T> {
        self.as_slice().elements()
    }
}

impl<T: From<f64>, R: Dim, C: Dim, S: RawStorage<f64, R, C>> Elements<T> for Matrix<f64, R, C, S> {
    fn elements(&self) -> Vec<T> {
        self.iter().map(|&element| element.into()).collect()
    }
}

impl<T, E: Elements<T> + ?Sized> Elements<T> for &E {
    fn elements(&self) -> Vec<T> {
        E::elements(self)
    }
}
