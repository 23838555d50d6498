//! Picking elements, rows and columns out of an expression.

use std::ops::{Range, RangeFrom, RangeTo};

use credible_math::Shape;

use super::Expr;
use super::expr::within_limit;
use crate::GraphError;
use crate::ir::Op;

/// What [`Expr::at`] takes: a position, a list or range of positions, or `(row, column)`.
pub trait Index {
    /// The part of `array` that this names.
    fn pick(self, array: Expr) -> Expr;
}

impl Index for usize {
    fn pick(self, array: Expr) -> Expr {
        array.gather(Shape::Scalar, || {
            Ok([checked(self, None, array.len(), array.shape())?])
        })
    }
}

impl Index for (usize, usize) {
    fn pick(self, array: Expr) -> Expr {
        let shape = array.shape();
        array.gather(Shape::Scalar, || {
            let row = checked(self.0, None, shape.rows(), shape)?;
            let column = checked(self.1, None, shape.columns(), shape)?;
            Ok([column * shape.rows() + row])
        })
    }
}

impl Index for &[usize] {
    fn pick(self, array: Expr) -> Expr {
        array.gather(Shape::Vector(self.len()), || {
            check_all(self, array.len(), array.shape())?;
            Ok(self.iter().copied())
        })
    }
}

impl Index for &Vec<usize> {
    fn pick(self, array: Expr) -> Expr {
        self.as_slice().pick(array)
    }
}

impl<const LEN: usize> Index for &[usize; LEN] {
    fn pick(self, array: Expr) -> Expr {
        self.as_slice().pick(array)
    }
}

impl Index for Range<usize> {
    fn pick(self, array: Expr) -> Expr {
        array.gather(Shape::Vector(self.len()), || {
            if let Some(last) = self.clone().last() {
                checked(last, None, array.len(), array.shape())?;
            }
            Ok(self)
        })
    }
}

impl Index for RangeFrom<usize> {
    fn pick(self, array: Expr) -> Expr {
        (self.start..array.len()).pick(array)
    }
}

impl Index for RangeTo<usize> {
    fn pick(self, array: Expr) -> Expr {
        (0..self.end).pick(array)
    }
}

fn checked(
    index: usize,
    position: Option<usize>,
    limit: usize,
    shape: Shape,
) -> Result<usize, GraphError> {
    if index < limit {
        return Ok(index);
    }
    Err(GraphError::OutOfRange {
        index,
        position,
        shape,
    })
}

fn check_all(indices: &[usize], limit: usize, shape: Shape) -> Result<(), GraphError> {
    let mut numbered = indices.iter().enumerate();
    numbered.try_for_each(|(row, &index)| checked(index, Some(row), limit, shape).map(|_| ()))
}

impl Expr {
    /// Elements by position, counted from 0: `beta.at(2)`, `alpha.at(&county)`, `y.at(1..)` or
    /// `loading.at((row, column))`. A single position counts through a matrix column by column.
    pub fn at(self, index: impl Index) -> Self {
        index.pick(self)
    }

    /// Each element as a scalar, column by column.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        (0..self.len()).map(move |element| self.at(element))
    }

    /// One column of a matrix, as a vector.
    pub fn column(self, column: usize) -> Self {
        let (rows, columns) = (self.shape().rows(), self.shape().columns());
        self.gather(Shape::Vector(rows), || {
            let start = checked(column, None, columns, self.shape())? * rows;
            Ok(start..start + rows)
        })
    }

    /// One row of a matrix, as a vector.
    pub fn row(self, row: usize) -> Self {
        let (rows, columns) = (self.shape().rows(), self.shape().columns());
        self.gather(Shape::Vector(columns), || {
            let row = checked(row, None, rows, self.shape())?;
            Ok((0..columns).map(move |column| column * rows + row))
        })
    }

    /// The matrix of the given rows, which may repeat.
    pub fn rows(self, picked: &[usize]) -> Self {
        let (rows, columns) = (self.shape().rows(), self.shape().columns());
        let shape = Shape::Matrix {
            rows: picked.len(),
            columns,
        };
        self.gather(shape, || {
            check_all(picked, rows, self.shape())?;
            let column = move |column| picked.iter().map(move |row| column * rows + row);
            Ok((0..columns).flat_map(column))
        })
    }

    /// The elements at `positions`, which are listed only once `shape` is known to fit.
    pub(super) fn gather<Positions: IntoIterator<Item = usize>>(
        self,
        shape: Shape,
        positions: impl FnOnce() -> Result<Positions, GraphError>,
    ) -> Self {
        Self::try_record(&[self], || {
            within_limit(shape, &[self])?;
            Ok((Op::Gather(positions()?.into_iter().collect()), shape))
        })
    }

    /// The totals of the elements in each of `count` groups, given each element's group.
    pub fn sum_by(self, groups: &[usize], count: usize) -> Self {
        let shape = Shape::Vector(count);
        Self::try_record(&[self], || {
            if groups.len() != self.len() {
                return Err(GraphError::Mismatch {
                    action: "pair the elements and groups of",
                    left: self.shape(),
                    right: Shape::Vector(groups.len()),
                });
            }
            check_all(groups, count, shape)?;
            Ok((Op::Scatter(groups.iter().copied().collect()), shape))
        })
    }
}
