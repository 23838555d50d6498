//! Gaussian components, and drawing the label of eight observations at a time.

use credible_core::Stream;
use credible_math::linear::{
    cholesky_in_place, solve_lower_in_place, solve_lower_transposed_in_place,
};
use credible_math::{Lanes, SimdTask, Vector};

use crate::conditional::mixture::{Components, Rows, lane_sum, uniforms};

/// One component. Matrices are stored by columns.
#[derive(Clone, Debug)]
pub(super) struct Gaussian {
    pub(super) log_weight: f64,
    pub(super) mean: Vec<f64>,
    /// The lower triangular W that makes W·(x − mean) standard normal, so the precision is WᵀW.
    pub(super) whitener: Vec<f64>,
    /// ln det W.
    pub(super) log_height: f64,
}

impl Gaussian {
    pub(super) fn new(weight: f64, mean: Vec<f64>, mut covariance: Vec<f64>) -> Self {
        let order = mean.len();
        cholesky_in_place(&mut covariance, order);
        let mut whitener = vec![0.0; order * order];
        for (j, column) in whitener.chunks_exact_mut(order).enumerate() {
            column[j] = 1.0;
            solve_lower_in_place(&covariance, column);
        }
        Self::whitened(weight.ln(), mean, whitener)
    }

    pub(super) fn whitened(log_weight: f64, mean: Vec<f64>, whitener: Vec<f64>) -> Self {
        let diagonal = whitener.iter().step_by(mean.len() + 1);
        let log_height = diagonal.map(|entry| entry.ln()).sum();
        Self {
            log_weight,
            mean,
            whitener,
            log_height,
        }
    }

    /// Writes the covariance matrix into `covariance`.
    pub(super) fn covariance(&self, covariance: &mut [f64]) {
        let order = self.mean.len();
        covariance.fill(0.0);
        for j in 0..order {
            let (earlier, rest) = covariance.split_at_mut(j * order);
            let column = &mut rest[..order];
            column[j] = 1.0;
            solve_lower_transposed_in_place(&self.whitener, column);
            solve_lower_in_place(&self.whitener, column);
            // Rounding must not break the symmetry.
            for (entry, mirror) in column.iter_mut().zip(earlier.chunks_exact(order)) {
                *entry = mirror[j];
            }
        }
    }
}

impl Components for Vec<Gaussian> {
    #[inline(always)]
    fn log_terms<V: Vector>(&self, block: &[Lanes], terms: &mut [Lanes]) {
        let order = block.len();
        for (term, gaussian) in terms.iter_mut().zip(self) {
            let mut squares = V::from(0.0);
            for i in 0..order {
                let mut white = V::from(0.0);
                for (j, (x, &mean)) in block[..=i].iter().zip(&gaussian.mean).enumerate() {
                    white = (V::load(x) - mean).mul_add(gaussian.whitener[j * order + i], white);
                }
                squares = white.mul_add(white, squares);
            }
            *term = squares
                .mul_add(-0.5, gaussian.log_weight + gaussian.log_height)
                .store();
        }
    }
}

/// Sums over a component's observations, lane by lane. They are taken about the component's
/// mean, so data far from zero lose no digits.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    size: Lanes,
    offsets: Vec<Lanes>,
    /// The products of offsets; only the lower triangle is filled.
    scatter: Vec<Lanes>,
}

impl Tally {
    pub(super) fn new(order: usize) -> Self {
        Self {
            size: Lanes::ZERO,
            offsets: vec![Lanes::ZERO; order],
            scatter: vec![Lanes::ZERO; order * order],
        }
    }

    pub(super) fn size(&self) -> f64 {
        lane_sum(self.size)
    }

    pub(super) fn offsets(&self) -> impl Iterator<Item = f64> {
        self.offsets.iter().copied().map(lane_sum)
    }

    pub(super) fn scatter(&self) -> impl Iterator<Item = f64> {
        self.scatter.iter().copied().map(lane_sum)
    }

    fn clear(&mut self) {
        self.size = Lanes::ZERO;
        self.offsets.fill(Lanes::ZERO);
        self.scatter.fill(Lanes::ZERO);
    }

    /// Adds the observations of `block` in whose lanes `member` is one.
    #[inline(always)]
    fn add<V: Vector>(&mut self, block: &[Lanes], mean: &[f64], member: V) {
        let order = block.len();
        self.size = (V::load(&self.size) + member).store();
        for j in 0..order {
            let offset = (V::load(&block[j]) - mean[j]) * member;
            self.offsets[j] = (V::load(&self.offsets[j]) + offset).store();
            for i in j..order {
                let entry = &mut self.scatter[j * order + i];
                *entry = offset
                    .mul_add(V::load(&block[i]) - mean[i], V::load(entry))
                    .store();
            }
        }
    }
}

/// Draws every label and tallies the components. Returns the log likelihood, up to a constant.
pub(super) struct Label<'a> {
    pub(super) rows: &'a Rows,
    pub(super) components: &'a Vec<Gaussian>,
    pub(super) tallies: &'a mut [Tally],
    pub(super) terms: &'a mut [Lanes],
    pub(super) stream: &'a mut Stream,
}

impl SimdTask for Label<'_> {
    type Output = f64;

    fn run<V: Vector>(self) -> f64 {
        self.tallies.iter_mut().for_each(Tally::clear);
        let last = self.tallies.len() - 1;
        V::vectorize(
            #[inline(always)]
            || {
                let mut total = V::from(0.0);
                for (block, present) in self.rows.blocks() {
                    let mut unclaimed = V::load(present);
                    let logs = self.components.probabilities::<V>(block, self.terms);
                    total = logs.mul_add(unclaimed, total);
                    let mut pick = uniforms::<V>(self.stream);
                    for (k, (tally, gaussian)) in
                        self.tallies.iter_mut().zip(self.components).enumerate()
                    {
                        pick = pick - V::load(&self.terms[k]);
                        let member = if k == last {
                            unclaimed
                        } else {
                            pick.less_than(0.0) * unclaimed
                        };
                        unclaimed = unclaimed - member;
                        tally.add(block, &gaussian.mean, member);
                    }
                }
                lane_sum(total.store())
            },
        )
    }
}
