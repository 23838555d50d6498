//! Multi-path Pathfinder (Zhang, Carpenter, Gelman and Vehtari 2022).
//!
//! On its way to the mode, L-BFGS holds a Gaussian at every step: its quadratic model of the log
//! density. Each path keeps the one with the highest ELBO, and the paths are mixed. Importance
//! ratios are taken against the whole mixture, which is steadier than weighting each path alone.

use credible_core::{LANES, Stream, Target, streams};
use nalgebra::{DMatrix, DVector};

use crate::error::{check_count, check_dimension};
use crate::gaussian::scale_rows;
use crate::method::{Fitted, Sampling, sampling_setters};
use crate::optimise::lbfgs::{Lbfgs, climb_together};
use crate::optimise::{Budget, MOST_ITERATIONS, Memory, most_climbers};
use crate::surface::{Point, Surface};
use crate::{ApproxError, Approximation, ApproximationMethod, Estimate, Gaussian, noise};

/// Every step is scored up to this one; after it, they are scored ever more thinly.
const SCORED_IN_FULL: usize = 32;
/// How many of a path's Gaussians, as scored on eight draws, are scored again on more.
const FINALISTS: usize = 3;
const FINAL_DRAWS: usize = 4 * LANES;
/// A path whose ELBO is this far below the best would only waste draws.
const HOPELESS: f64 = 10.0;
/// How often a path may begin again because its mixture components changed order.
const MOST_RELABELLINGS: usize = 20;
/// Steps that gain less than this are not scored. They are still taken, down to rounding error,
/// because they may be the start of a long ridge.
const SLIGHT_GAIN: f64 = 1e-6;
const MOST_COORDINATES: usize = 1_000_000;

/// Multi-path Pathfinder. Its cost grows only linearly with the number of coordinates, it needs no
/// mode to exist, and its paths can cover several modes.
///
/// ```
/// use credible_approx::Pathfinder;
/// use credible_core::LogDensity;
///
/// let target = LogDensity::with_gradient(2, |x, gradient| {
///     gradient.copy_from_slice(&[5.0 - x[0], -4.0 * x[1]]);
///     -0.5 * (x[0] - 5.0).powi(2) - 2.0 * x[1].powi(2)
/// });
/// let paths = Pathfinder::default().seed(1).run(&target)?;
/// assert!((paths.draws().mean("x[0]")? - 5.0).abs() < 0.05);
/// let starts_for_mcmc = paths.starts(8);
/// assert_eq!(starts_for_mcmc.len(), 8);
/// # Ok::<(), credible_approx::ApproxError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Pathfinder {
    sampling: Sampling,
    paths: usize,
    iterations: usize,
}

impl Default for Pathfinder {
    fn default() -> Self {
        Self {
            sampling: Sampling::default(),
            paths: LANES,
            iterations: 1000,
        }
    }
}

impl Pathfinder {
    sampling_setters!();

    /// The number of paths. The default is 8.
    pub fn paths(mut self, count: usize) -> Self {
        self.paths = count;
        self
    }

    /// The most steps along each path. The default is 1,000.
    pub fn iterations(mut self, count: usize) -> Self {
        self.iterations = count;
        self
    }

    /// Follows the paths, and checks their mixture against the target.
    ///
    /// # Errors
    /// [`NoVariationalFit`](ApproxError::NoVariationalFit) if no path holds a usable Gaussian, and
    /// others for bad settings or a target with no gradient or no usable start.
    pub fn run(&self, target: &impl Target) -> Result<Approximation, ApproxError> {
        self.approximate(target)
    }

    pub(crate) fn fit(
        &self,
        surface: &mut Surface,
        stream: &mut Stream,
    ) -> Result<Fitted, ApproxError> {
        // Each path holds its finalists beside its climber.
        let most_paths = most_climbers(surface.target) / (1 + FINALISTS);
        check_count("paths", self.paths, 1, most_paths.min(self.sampling.draws))?;
        check_count("iterations", self.iterations, 1, MOST_ITERATIONS)?;
        let budget = Budget {
            iterations: self.iterations,
            tolerance: 0.0,
        };
        let mut streams: Vec<_> = streams(self.sampling.seed).take(self.paths).collect();
        let starts = surface.starts(&mut streams)?;
        let mut climbers: Vec<_> = starts
            .into_iter()
            .map(|start| Lbfgs::new(start, budget))
            .collect();
        let mut paths = vec![Path::default(); self.paths];
        // All Gaussians are scored on the same draws, so that luck does not pick among them.
        let dimension = surface.target.dimension();
        let quick = noise::balanced(dimension, LANES, stream);
        climb_together(surface, &mut climbers, |surface, k, climber| {
            paths[k].follow(surface, climber, budget, &quick);
        });

        let thorough = noise::balanced(dimension, FINAL_DRAWS, stream);
        let mut winners = Vec::new();
        for (path, climber) in paths.into_iter().zip(&climbers) {
            winners.extend(path.winner(surface, climber, &thorough));
        }
        winners.sort_by(|a, b| b.0.elbo.total_cmp(&a.0.elbo));
        let Some((best, trace)) = winners.first() else {
            let reason = "every Gaussian on the paths reaches where the density is zero or undefined. \
                          Declare the parameters' constraints, or sample with NUTS";
            return Err(ApproxError::NoVariationalFit {
                reason: reason.into(),
            });
        };
        let (least, trace) = (best.elbo - HOPELESS, trace.clone());
        let usable = winners
            .into_iter()
            .filter(|(winner, _)| winner.elbo >= least);
        Ok(Fitted {
            components: usable.map(|(winner, _)| winner.gaussian).collect(),
            trace,
            ..Fitted::default()
        })
    }
}

impl ApproximationMethod for Pathfinder {
    fn approximate(&self, target: &dyn Target) -> Result<Approximation, ApproxError> {
        check_dimension(
            "Pathfinder",
            target.dimension(),
            MOST_COORDINATES,
            "sample with NUTS",
        )?;
        (self.sampling).run("Pathfinder", target, |surface, stream| {
            self.fit(surface, stream)
        })
    }
}

/// A Gaussian with its ELBO.
#[derive(Clone)]
pub(crate) struct Scored {
    pub(crate) gaussian: Gaussian,
    pub(crate) elbo: f64,
}

impl Scored {
    /// Scores on the standard normal draws in `white`, unless some fall outside the support.
    pub(crate) fn new(
        surface: &mut Surface,
        gaussian: Gaussian,
        white: &DMatrix<f64>,
    ) -> Option<Self> {
        let densities = surface.values(&gaussian.place(white.clone()));
        let elbo = Estimate::mean_of(&densities).value + gaussian.entropy();
        elbo.is_finite().then_some(Self { gaussian, elbo })
    }
}

/// The best Gaussians along one path so far.
#[derive(Clone, Default)]
struct Path {
    finalists: Vec<Scored>,
    trace: Vec<f64>,
    relabellings: usize,
}

impl Path {
    fn follow(
        &mut self,
        surface: &mut Surface,
        climber: &mut Lbfgs,
        budget: Budget,
        white: &DMatrix<f64>,
    ) {
        // Only draws with sorted components count, so the Gaussians have to lie among them.
        if self.relabellings < MOST_RELABELLINGS
            && let Some(sorted) = surface.relabelled(&climber.ascent.point.position)
        {
            *climber = Lbfgs::new(sorted, budget);
            self.relabellings += 1;
            self.finalists.clear();
            return;
        }
        let step = climber.ascent.steps();
        let gain = climber.ascent.point.value - climber.ascent.trace[step - 1];
        if gain < SLIGHT_GAIN || !step.is_multiple_of(step.div_ceil(SCORED_IN_FULL)) {
            return;
        }
        let gaussian = local_gaussian(&climber.ascent.point, &climber.memory);
        if let Some(scored) = gaussian.and_then(|gaussian| Scored::new(surface, gaussian, white)) {
            self.trace.push(scored.elbo);
            let rank = self
                .finalists
                .partition_point(|finalist| finalist.elbo > scored.elbo);
            self.finalists.insert(rank, scored);
            self.finalists.truncate(FINALISTS);
        }
    }

    /// The best of the finalists and the path's last Gaussian, with the trace.
    fn winner(
        mut self,
        surface: &mut Surface,
        climber: &Lbfgs,
        white: &DMatrix<f64>,
    ) -> Option<(Scored, Vec<f64>)> {
        let last = local_gaussian(&climber.ascent.point, &climber.memory);
        let last = last.filter(|last| self.finalists.iter().all(|f| f.gaussian != *last));
        let finalists = self.finalists.into_iter().map(|finalist| finalist.gaussian);
        let scored = finalists
            .chain(last)
            .filter_map(|gaussian| Scored::new(surface, gaussian, white));
        let winner = scored.max_by(|a, b| a.elbo.total_cmp(&b.elbo))?;
        if self.trace.is_empty() {
            self.trace.push(winner.elbo);
        }
        Some((winner, self.trace))
    }
}

/// The Gaussian whose log density is the quadratic model that L-BFGS holds at `point`.
fn local_gaussian(point: &Point, memory: &Memory) -> Option<Gaussian> {
    let mean = &point.position + memory.times(point.gradient.clone());
    let scales = memory.diagonal.map(f64::sqrt);
    let inverse_scales = scales.map(f64::recip);
    // Scaled by its diagonal, the covariance differs from the identity only among these vectors.
    let pairs = memory.secants.iter().flat_map(|secant| {
        [
            secant.step.component_div(&scales),
            secant.fall.component_mul(&scales),
        ]
    });
    let spanning: Vec<DVector<f64>> = pairs.collect();
    if spanning.is_empty() {
        return Some(Gaussian::diagonal(mean, scales));
    }
    let subspace = (spanning.len() < mean.len()).then(|| DMatrix::from_columns(&spanning).qr().q());
    let identity = || DMatrix::identity(mean.len(), mean.len());
    let probes = scale_rows(subspace.clone().unwrap_or_else(identity), &inverse_scales);
    let images: Vec<_> = probes
        .column_iter()
        .map(|probe| memory.times(probe.into_owned()))
        .collect();
    let lower = (probes.transpose() * DMatrix::from_columns(&images))
        .cholesky()?
        .unpack();
    Some(Gaussian::low_rank(mean, scales, subspace, lower))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_local_covariance_is_the_inverse_hessian_of_lbfgs() {
        let stream = &mut credible_core::stream(1);
        let mut random = || noise::independent(7, 1, stream).column(0).into_owned();
        let precisions = random().map(f64::exp);
        let point = Point {
            position: random(),
            value: 0.0,
            gradient: random(),
        };
        let mut memory = Memory::new(7);
        // The first few memories give a low-rank covariance, and the others a dense one.
        for _ in 0..6 {
            let step = random();
            let fall = step.component_mul(&precisions);
            memory.remember(step.clone(), fall.clone());
            let covariance = local_gaussian(&point, &memory).unwrap().covariance();
            assert!((&covariance * fall - step).norm() < 1e-10);
            let probe = random();
            assert!((covariance * &probe - memory.times(probe)).norm() < 1e-10);
        }
    }
}
