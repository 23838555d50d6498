//! Moving the labels of a mixture's components.

use credible_core::{LaneMask, Lanes};
use credible_math::Real;

/// How the labels run through one parameter, which is a matrix stored by columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axis {
    Rows,
    Columns,
    /// Along both, as in a transition matrix.
    Both,
    /// A probability p of the first of two components, which a swap turns into 1 − p.
    Complement,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// Where the parameter starts among the values.
    pub(super) start: usize,
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) axis: Axis,
}

/// Parameters whose labels can be permuted together without changing the density.
#[derive(Clone, Debug)]
pub(super) struct Relabelling {
    pub(super) components: usize,
    /// Components are sorted by their first element in the first of these.
    pub(super) members: Vec<Member>,
}

impl Relabelling {
    pub(super) fn log_count(&self) -> f64 {
        (self.components as f64 + 1.0).log_gamma()
    }

    /// The lanes whose components are out of order.
    pub(super) fn unsorted(&self, values: &[Lanes]) -> LaneMask {
        (1..self.components).fold(LaneMask::NONE, |found, component| {
            let (before, after) = (
                self.keys(values, component - 1),
                self.keys(values, component),
            );
            found | LaneMask::from_fn(|lane| after[lane] < before[lane])
        })
    }

    /// Sorts the components in one lane.
    pub(super) fn sort(&self, values: &mut [Lanes], lane: usize) {
        for unsorted in 0..self.components - 1 {
            let key = |component| self.keys(values, component)[lane];
            let least = (unsorted..self.components).min_by(|&a, &b| key(a).total_cmp(&key(b)));
            if let Some(least) = least.filter(|&least| least != unsorted) {
                self.swap(values, lane, unsorted, least);
            }
        }
    }

    fn keys(&self, values: &[Lanes], component: usize) -> Lanes {
        let Member {
            start, rows, axis, ..
        } = self.members[0];
        match axis {
            Axis::Rows => values[start + component],
            Axis::Columns => values[start + component * rows],
            Axis::Both => values[start + component * (rows + 1)],
            Axis::Complement => {
                Lanes::from_fn(|lane| (component as f64 - values[start][lane]).abs())
            }
        }
    }

    pub(super) fn swap(&self, values: &mut [Lanes], lane: usize, first: usize, second: usize) {
        for &Member {
            start,
            rows,
            columns,
            axis,
        } in &self.members
        {
            let values = &mut values[start..start + rows * columns];
            let mut swap = |a: usize, b: usize| {
                (values[a][lane], values[b][lane]) = (values[b][lane], values[a][lane])
            };
            if matches!(axis, Axis::Rows | Axis::Both) {
                (0..columns).for_each(|column| swap(column * rows + first, column * rows + second));
            }
            if matches!(axis, Axis::Columns | Axis::Both) {
                (0..rows).for_each(|row| swap(first * rows + row, second * rows + row));
            }
            if axis == Axis::Complement {
                values[0][lane] = 1.0 - values[0][lane];
            }
        }
    }
}
