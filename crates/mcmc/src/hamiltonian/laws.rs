//! Tests of the laws that make the Hamiltonian kernels right.

use credible_core::{LANES, LaneMask, Lanes, LogDensity, Stream, Target, Terms, stream, streams};
use credible_math::{SimdLevel, SimdTask, Vector};
use nalgebra::DMatrix;
use rand::RngExt;

use super::fixed_length::{HmcKernel, Length};
use super::tree::Tree;
use super::{Dynamics, NutsKernel, Point};
use crate::kernel::Kernel;
use crate::metric::{Correlation, Geometry, Metric};
use crate::metropolis::WalkKernel;

/// The logarithms of three independent standard exponentials: skewed, with a steep side.
fn log_exponentials() -> LogDensity<'static> {
    LogDensity::with_gradient(3, |x, gradient| {
        (gradient.iter_mut().zip(x)).for_each(|(slope, x)| *slope = 1.0 - x.exp());
        x.iter().map(|x| x - x.exp()).sum()
    })
}

fn exact_draws(stream: &mut Stream) -> Vec<Lanes> {
    let mut coordinate = || Lanes::from_fn(|_| stream.sample::<f64, _>(rand_distr::Exp1).ln());
    vec![coordinate(), coordinate(), coordinate()]
}

fn metrics() -> Vec<Metric> {
    let lower = DMatrix::from_row_slice(3, 3, &[1.0, 0.0, 0.0, 0.5, 0.8, 0.0, -0.3, 0.2, 0.9]);
    let low_rank = Correlation::LowRank {
        directions: DMatrix::from_column_slice(3, 1, &[0.6, 0.0, 0.8]),
        stretches: vec![0.4],
    };
    let geometries = [Correlation::None, Correlation::Dense(lower), low_rank].map(|correlation| {
        let scales = vec![1.0, 0.5, 1.3];
        Geometry {
            scales,
            correlation,
        }
    });
    let shared = geometries.iter().map(Metric::shared);
    shared.chain([Metric::per_lane(&geometries)]).collect()
}

/// Integrates for a time in some steps. Returns the largest error in energy, and how far from the
/// start the same steps backwards end.
struct ThereAndBack(Metric, u32);

impl SimdTask for ThereAndBack {
    type Output = (f64, f64);

    fn run<V: Vector>(self) -> (f64, f64) {
        let Self(metric, steps) = self;
        let target = log_exponentials();
        let evaluator = &mut *target.evaluator();
        let mut dynamics = Dynamics::new(metric, Terms::POSTERIOR);
        let start = exact_draws(&mut stream(1));
        let (mut point, mut momentum) = (Point::at(start.clone()), exact_draws(&mut stream(2)));
        dynamics.evaluate::<V>(evaluator, &mut point, LaneMask::ALL);
        let mut travel = |time: f64| {
            let step = V::from(time / f64::from(steps));
            let step =
                |_| dynamics.leapfrog(evaluator, &mut point, &mut momentum, step, LaneMask::ALL);
            (0..steps)
                .map(step)
                .fold(Lanes::ZERO, |_, energy| energy.store())
        };
        let (there, back) = (travel(1.0), travel(-1.0));
        let gap = |a: &Lanes, b: &Lanes| {
            (0..LANES).fold(0.0, |gap, i| f64::max(gap, (a[i] - b[i]).abs()))
        };
        let misses = start.iter().zip(&point.position).map(|(a, b)| gap(a, b));
        (gap(&there, &back), misses.sum())
    }
}

#[test]
fn leapfrog_is_reversible_and_of_second_order() {
    for level in SimdLevel::available() {
        for metric in metrics() {
            let [(coarse, miss), (fine, _)] =
                [50, 100].map(|n| level.run(ThereAndBack(metric.clone(), n)));
            assert!(miss < 1e-12, "{level}: {miss}");
            assert!(
                (coarse / fine - 4.0).abs() < 0.05,
                "{level}: {coarse} {fine}"
            );
        }
    }
}

/// Whether a stretch of momenta turns, by the definition.
fn turns(momenta: &[[f64; 2]]) -> bool {
    let half = momenta.len() / 2;
    let turns = |part: &[[f64; 2]]| {
        let sum = |j: usize| part.iter().map(|p| p[j]).sum::<f64>();
        let ends = [part[0], part[part.len() - 1]];
        ends.iter().any(|p| p[0] * sum(0) + p[1] * sum(1) <= 0.0)
    };
    turns(momenta) || turns(&momenta[..=half]) || turns(&momenta[half - 1..])
}

/// Grows trees of made-up momenta in lanes that are out of step, beside plain lists of them.
struct CompareTrees;

impl SimdTask for CompareTrees {
    type Output = usize;

    fn run<V: Vector>(self) -> usize {
        let mut stream = stream(3);
        let mut tree = Tree::new(2);
        let mut lists: [Vec<[f64; 2]>; LANES] = Default::default();
        let mut longest = 0;
        for _ in 0..3000 {
            let mut momentum = vec![Lanes::ZERO; 2];
            let fresh = LaneMask::from_fn(|lane| lists[lane].is_empty());
            for (lane, list) in lists.iter_mut().enumerate() {
                let angle = stream.random_range(-1.0..1.0) * (1.0 + 0.2 * lane as f64);
                list.push([angle.cos(), angle.sin()]);
                Lanes::write_lane(&mut momentum, lane, &list[list.len() - 1]);
            }
            tree.plant::<V>(&momentum, fresh);
            let reversing = LaneMask(stream.random());
            let growth = tree.grow::<V>(&mut momentum, !fresh, reversing);
            for lane in (!fresh).lanes() {
                let list = &mut lists[lane];
                let count = list.len();
                let sizes = (1..=count.trailing_zeros()).map(|height| 1 << height);
                let turn = sizes.into_iter().find(|&size| turns(&list[count - size..]));
                let doubled = count.is_power_of_two() && turn.is_none_or(|size| size == count);
                assert_eq!(growth.turned.contains(lane), turn.is_some());
                assert_eq!(growth.doubled.contains(lane), doubled);
                longest = longest.max(count);
                if turn.is_some() || count == 128 {
                    list.clear();
                } else if doubled && reversing.contains(lane) {
                    list.reverse();
                    assert_eq!([momentum[0][lane], momentum[1][lane]], list[count - 1]);
                }
            }
        }
        longest
    }
}

#[test]
fn trees_in_lanes_turn_where_the_definition_says() {
    for level in SimdLevel::available() {
        assert_eq!(level.run(CompareTrees), 128);
    }
}

/// From exact draws, transitions must give exact draws, even with steps that are far too long.
fn assert_invariant<K: Kernel>(mut kernel: K) {
    const REPEATS: usize = 6000;
    let target = log_exponentials();
    let evaluator = &mut *target.evaluator();
    let mut streams: Vec<Stream> = streams(4).take(LANES).collect();
    let mut source = stream(5);
    *kernel.step_mut() = Lanes::from_fn(|lane| 0.4 + 0.15 * lane as f64);
    for metric in metrics() {
        kernel.set_metric(metric);
        let (mut sum, mut squares, mut moves) = (0.0, 0.0, 0);
        for _ in 0..REPEATS {
            let start = exact_draws(&mut source);
            kernel.position_mut().copy_from_slice(&start);
            kernel.refresh(evaluator, LaneMask::ALL);
            for _ in 0..2 {
                kernel.transition(evaluator, &mut streams, LaneMask::ALL);
            }
            moves += (0..LANES)
                .filter(|&i| kernel.position()[0][i] != start[0][i])
                .count();
            // The distribution function makes each coordinate uniform on (−½, ½).
            for uniform in kernel
                .position()
                .iter()
                .flat_map(|x| x.0)
                .map(|x| 0.5 - (-x.exp()).exp())
            {
                sum += uniform;
                squares += uniform * uniform - 1.0 / 12.0;
            }
        }
        let count = (3 * LANES * REPEATS) as f64;
        assert!(sum.abs() < 4.0 * (count / 12.0).sqrt(), "{sum}");
        assert!(squares.abs() < 4.0 * (count / 180.0).sqrt(), "{squares}");
        assert!(2 * moves > LANES * REPEATS);
    }
}

#[test]
fn every_kernel_leaves_its_target_invariant() {
    let blank = || vec![Lanes::ZERO; 3];
    assert_invariant(NutsKernel::new(blank()));
    assert_invariant(NutsKernel::new(blank()).with_maximum_depth(2));
    let halving = || NutsKernel::new(blank()).with_maximum_halvings(3);
    assert_invariant(halving());
    assert_invariant(halving().with_maximum_depth(2));
    assert_invariant(HmcKernel::new(blank(), Length::Time(2.0)));
    assert_invariant(WalkKernel::new(blank()));
}
