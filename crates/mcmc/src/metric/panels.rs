//! A matrix stored so that it multiplies eight vectors at the speed of the arithmetic units.

use credible_core::Lanes;
use credible_math::Vector;

/// The rows whose sums are kept in registers together.
const HEIGHT: usize = 4;

/// A matrix entry: one number for all lanes, or one for each.
pub(super) trait Entry: Copy + Default + PartialEq {
    fn spread<V: Vector>(&self) -> V;
}

impl Entry for f64 {
    #[inline(always)]
    fn spread<V: Vector>(&self) -> V {
        V::from(*self)
    }
}

impl Entry for Lanes {
    #[inline(always)]
    fn spread<V: Vector>(&self) -> V {
        V::load(self)
    }
}

/// A matrix cut into bands of rows, each without the columns of zeros at its ends.
#[derive(Clone, Debug)]
pub(super) struct Panels<E> {
    /// Each band's first column and number of columns.
    spans: Vec<(usize, usize)>,
    columns: Vec<[E; HEIGHT]>,
}

impl<E: Entry> Panels<E> {
    pub(super) fn new(rows: usize, width: usize, entry: impl Fn(usize, usize) -> E) -> Self {
        let (mut spans, mut columns) = (Vec::new(), Vec::new());
        for top in (0..rows).step_by(HEIGHT) {
            let padded = |i, j| if i < rows { entry(i, j) } else { E::default() };
            let column = |j| std::array::from_fn(|i| padded(top + i, j));
            let used = |&j: &usize| column(j) != [E::default(); HEIGHT];
            let first = (0..width).find(used).unwrap_or(0);
            let end = (0..width).rfind(used).map_or(0, |last| last + 1);
            spans.push((first, end - first));
            columns.extend((first..end).map(column));
        }
        Self { spans, columns }
    }

    /// A square matrix and its transpose.
    pub(super) fn and_transpose(order: usize, entry: impl Fn(usize, usize) -> E) -> [Self; 2] {
        [
            Self::new(order, order, &entry),
            Self::new(order, order, |i, j| entry(j, i)),
        ]
    }

    /// Sets `output` to this matrix times `input`, plus `addend`, which may be empty.
    pub(super) fn multiply<V: Vector>(
        &self,
        input: &[Lanes],
        addend: &[Lanes],
        output: &mut [Lanes],
    ) {
        V::vectorize(
            #[inline(always)]
            || {
                let mut rest = self.columns.as_slice();
                for (band, &(first, count)) in self.spans.iter().enumerate() {
                    let top = band * HEIGHT;
                    let mut sums = [V::from(0.0); HEIGHT];
                    for (i, sum) in sums.iter_mut().enumerate() {
                        *sum = V::load(addend.get(top + i).unwrap_or(&Lanes::ZERO));
                    }
                    let columns;
                    (columns, rest) = rest.split_at(count);
                    for (column, factor) in columns.iter().zip(&input[first..]) {
                        let factor = V::load(factor);
                        for (sum, entry) in sums.iter_mut().zip(column) {
                            *sum = entry.spread::<V>().mul_add(factor, *sum);
                        }
                    }
                    for (i, sum) in sums.iter().enumerate() {
                        if let Some(slot) = output.get_mut(top + i) {
                            *slot = sum.store();
                        }
                    }
                }
            },
        );
    }
}
