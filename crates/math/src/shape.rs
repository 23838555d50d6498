//! The shape of a scalar, vector or matrix.

use std::fmt;

/// The shape of an array. A vector counts as one column, and matrices are stored by columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// One number.
    Scalar,
    /// A list of this many numbers.
    Vector(usize),
    /// A table of numbers.
    Matrix {
        /// The number of rows.
        rows: usize,
        /// The number of columns.
        columns: usize,
    },
}

impl Shape {
    /// The number of rows.
    pub fn rows(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vector(rows) | Self::Matrix { rows, .. } => rows,
        }
    }

    /// The number of columns.
    pub fn columns(self) -> usize {
        match self {
            Self::Scalar | Self::Vector(_) => 1,
            Self::Matrix { columns, .. } => columns,
        }
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.rows().saturating_mul(self.columns())
    }

    /// Whether there is no element.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar => write!(formatter, "a scalar"),
            Self::Vector(length) => write!(formatter, "a vector of {length}"),
            Self::Matrix { rows, columns } => write!(formatter, "a {rows} × {columns} matrix"),
        }
    }
}
