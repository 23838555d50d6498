//! A target as a function of plain vectors, evaluated in batches that fill the lanes and threads.

use credible_core::{Evaluator, LANES, LaneMask, Lanes, Stream, Target, TargetError, Terms};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

/// A thread is worth waking for this many positions.
const POSITIONS_PER_THREAD: usize = 16 * LANES;

/// A position with the objective's value and gradient there.
#[derive(Clone, Debug)]
pub(crate) struct Point {
    pub(crate) position: DVector<f64>,
    pub(crate) value: f64,
    pub(crate) gradient: DVector<f64>,
}

impl Point {
    pub(crate) fn is_finite(&self) -> bool {
        self.value.is_finite() && self.gradient.iter().all(|slope| slope.is_finite())
    }

    /// How much of a change in the value may be rounding error.
    pub(crate) fn noise(&self) -> f64 {
        16.0 * f64::EPSILON * self.value.abs()
    }
}

/// The weighted log density of a target. Batches of positions are the columns of a matrix.
pub(crate) struct Surface<'a> {
    pub(crate) target: &'a dyn Target,
    weights: Terms,
    evaluators: Vec<Box<dyn Evaluator + 'a>>,
}

impl<'a> Surface<'a> {
    pub(crate) fn new(target: &'a dyn Target, weights: Terms) -> Result<Self, TargetError> {
        if !target.has_gradient() {
            return Err(TargetError::NoGradient);
        }
        Ok(Self {
            target,
            weights,
            evaluators: vec![target.evaluator()],
        })
    }

    /// Whether the target has exchangeable components.
    pub(crate) fn is_mixture(&self) -> bool {
        self.target.log_relabellings() > 0.0
    }

    /// A usable start from each stream.
    pub(crate) fn starts(&mut self, streams: &mut [Stream]) -> Result<Vec<Point>, TargetError> {
        let mut positions = Vec::with_capacity(streams.len());
        for group in streams.chunks_mut(LANES) {
            let evaluator = self.evaluators[0].as_mut();
            let starts = credible_core::find_starts(self.target, evaluator, &self.weights, group)?;
            let in_lane = |lane| DVector::from_fn(starts.len(), |j, _| starts[j][lane]);
            positions.extend((0..group.len()).map(in_lane));
        }
        Ok(self.points(positions))
    }

    pub(crate) fn point(&mut self, position: DVector<f64>) -> Point {
        self.points(vec![position]).remove(0)
    }

    pub(crate) fn points(&mut self, positions: Vec<DVector<f64>>) -> Vec<Point> {
        if positions.is_empty() {
            return Vec::new();
        }
        let (values, gradients) = self.gradients(&DMatrix::from_columns(&positions));
        let point = |(k, position)| Point {
            position,
            value: values[k],
            gradient: gradients.column(k).into_owned(),
        };
        positions.into_iter().enumerate().map(point).collect()
    }

    pub(crate) fn values(&mut self, positions: &DMatrix<f64>) -> Vec<f64> {
        let weights = self.weights;
        let values = self.map(positions, 1, |evaluator, positions, active, output| {
            output[0] = evaluator.density(positions, active).weighted(&weights);
        });
        values.data.into()
    }

    pub(crate) fn gradients(&mut self, positions: &DMatrix<f64>) -> (Vec<f64>, DMatrix<f64>) {
        let (weights, dimension) = (self.weights, positions.nrows());
        let both = self.map(
            positions,
            dimension + 1,
            |evaluator, positions, active, output| {
                let terms =
                    evaluator.gradient(positions, &weights, active, &mut output[..dimension]);
                output[dimension] = terms.weighted(&weights);
            },
        );
        let values = both.row(dimension).iter().copied().collect();
        (values, both.remove_row(dimension))
    }

    /// The values that users see, a column for each position.
    pub(crate) fn report(&mut self, positions: &DMatrix<f64>) -> DMatrix<f64> {
        let width = self.target.layout().len();
        self.map(positions, width, |evaluator, positions, active, output| {
            evaluator.report(positions, active, output);
        })
    }

    /// The same point with its mixture components sorted, unless they are sorted already.
    pub(crate) fn relabelled(&mut self, position: &DVector<f64>) -> Option<Point> {
        if !self.is_mixture() {
            return None;
        }
        let mut lanes = Lanes::splat_vector(position.as_slice());
        let moved = self.evaluators[0].sort_labels(&mut lanes, LaneMask::only(0));
        let sorted = || DVector::from_fn(lanes.len(), |j, _| lanes[j][0]);
        let point = moved.contains(0).then(|| self.point(sorted()));
        point.filter(Point::is_finite)
    }

    /// Runs `work` on eight positions at a time, and gathers the `width` numbers that it writes
    /// for each. Lanes do not affect each other, so neither does the split over threads.
    pub(crate) fn map(
        &mut self,
        positions: &DMatrix<f64>,
        width: usize,
        work: impl Fn(&mut dyn Evaluator, &[Lanes], LaneMask, &mut [Lanes]) + Sync,
    ) -> DMatrix<f64> {
        let (dimension, count) = positions.shape();
        let mut results = DMatrix::zeros(width, count);
        if results.is_empty() {
            return results;
        }
        let run = |evaluator: &mut dyn Evaluator, first: usize, results: &mut [f64]| {
            let mut input = vec![Lanes::ZERO; dimension];
            let mut output = vec![Lanes::ZERO; width];
            for (group, results) in results.chunks_mut(LANES * width).enumerate() {
                let filled = results.len() / width;
                for lane in 0..LANES {
                    // Idle lanes repeat a position, since stale numbers may be slow to work on.
                    let column = first + group * LANES + lane.min(filled - 1);
                    Lanes::write_lane(
                        &mut input,
                        lane,
                        &positions.as_slice()[column * dimension..],
                    );
                }
                work(evaluator, &input, LaneMask::first(filled), &mut output);
                for (lane, result) in results.chunks_mut(width).enumerate() {
                    Lanes::read_lane(&output, lane, result);
                }
            }
        };
        let threads = rayon::current_num_threads().min(count / POSITIONS_PER_THREAD);
        if threads <= 1 {
            run(self.evaluators[0].as_mut(), 0, results.as_mut_slice());
            return results;
        }
        while self.evaluators.len() < threads {
            self.evaluators.push(self.target.evaluator());
        }
        let share = count.div_ceil(threads).next_multiple_of(LANES);
        let shares = results.as_mut_slice().par_chunks_mut(share * width);
        (shares.zip(&mut self.evaluators).enumerate())
            .for_each(|(k, (results, evaluator))| run(evaluator.as_mut(), k * share, results));
        results
    }
}

/// The positions `centre ± offset` for each column of `offsets`, in pairs with the plus first.
pub(crate) fn either_side(centre: &DVector<f64>, offsets: &DMatrix<f64>) -> DMatrix<f64> {
    DMatrix::from_fn(centre.len(), 2 * offsets.ncols(), |j, k| {
        centre[j] + [1.0, -1.0][k % 2] * offsets[(j, k / 2)]
    })
}

/// Half the difference within each pair of columns, as laid out by [`either_side`].
pub(crate) fn half_differences(pairs: &DMatrix<f64>) -> DMatrix<f64> {
    DMatrix::from_fn(pairs.nrows(), pairs.ncols() / 2, |j, k| {
        0.5 * (pairs[(j, 2 * k)] - pairs[(j, 2 * k + 1)])
    })
}
