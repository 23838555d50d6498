//! Finding the posterior mode or the maximum likelihood.

mod ascent;
mod boundary;
mod detours;
mod gradient_ascent;
pub(crate) mod lbfgs;
mod memory;
mod newton;
mod optimum;
mod search;

pub(crate) use ascent::{Ascent, Budget, Ending};
use credible_core::{LANES, Target, TargetError, Terms, streams};
pub(crate) use memory::Memory;
use nalgebra::DVector;
pub use optimum::Optimum;
pub(crate) use search::Search;

use crate::ApproxError;
use crate::error::{MOST_NUMBERS, check_count, check_dimension, check_positive};
use crate::surface::{Point, Surface};

/// The most coordinates for a method that needs the whole Hessian.
pub(crate) const MOST_DENSE: usize = 3000;
/// Up to this many coordinates, a few Hessians cost little next to the rest of the work.
pub(crate) const CHEAP_DENSE: usize = 200;
/// Where Newton's method can take over, L-BFGS leaves it the rest after this many steps.
const HANDOVER: usize = 500;
/// Mixtures have many local maxima, so they get more starts.
const MIXTURE_STARTS: usize = 4 * LANES;
const MOST_STARTS: usize = 10_000;
pub(crate) const MOST_ITERATIONS: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Lbfgs,
    Newton,
    GradientAscent { step_size: f64 },
}

/// Finds the posterior mode or the maximum likelihood, from several starts at once.
///
/// The default is L-BFGS. Up to 200 coordinates, Newton's method finishes and confirms its best
/// climb, so that badly scaled parameters cannot end it early. Neither objective includes the
/// Jacobian, so the answer does not depend on how constraints are handled.
///
/// ```
/// use credible_approx::Optimiser;
/// use credible_core::LogDensity;
///
/// let target = LogDensity::with_gradient(1, |x, gradient| {
///     gradient[0] = 3.0 - x[0].exp();
///     3.0 * x[0] - x[0].exp()
/// });
/// let mode = Optimiser::default().posterior_mode(&target)?;
/// assert!((mode.scalar("x[0]")? - 3_f64.ln()).abs() < 1e-10);
///
/// let ascent = Optimiser::gradient_ascent(0.1).iterations(100).start([0.0]);
/// assert_eq!(ascent.posterior_mode(&target)?.path().len(), 101);
/// # Ok::<(), credible_approx::ApproxError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Optimiser {
    method: Method,
    seed: u64,
    starts: Option<usize>,
    start: Option<Vec<f64>>,
    iterations: usize,
    tolerance: f64,
}

impl Default for Optimiser {
    fn default() -> Self {
        Self {
            method: Method::Lbfgs,
            seed: 1,
            starts: None,
            start: None,
            iterations: 10_000,
            tolerance: 1e-10,
        }
    }
}

impl Optimiser {
    /// Newton's method from the first step, for up to 3,000 coordinates.
    pub fn newton() -> Self {
        Self {
            method: Method::Newton,
            ..Self::default()
        }
    }

    /// Plain gradient ascent, which takes all its [`iterations`](Self::iterations), each
    /// `step_size` times the gradient, and keeps the whole [`path`](Optimum::path).
    pub fn gradient_ascent(step_size: f64) -> Self {
        Self {
            method: Method::GradientAscent { step_size },
            iterations: 1000,
            tolerance: 1e-6,
            ..Self::default()
        }
    }

    /// The seed of the random starts. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// The number of starts. The default is 8, which cost as much as one, or 32 for a mixture.
    pub fn starts(mut self, count: usize) -> Self {
        self.starts = Some(count);
        self
    }

    /// Starts from this unconstrained position, and from no other unless [`starts`](Self::starts)
    /// asks for more.
    pub fn start(mut self, position: impl Into<Vec<f64>>) -> Self {
        self.start = Some(position.into());
        self
    }

    /// The most steps from each start. The default is 10,000, or 1,000 for gradient ascent.
    pub fn iterations(mut self, count: usize) -> Self {
        self.iterations = count;
        self
    }

    /// How far below the maximum the objective may end. The default is 1e-10, or 1e-6 for
    /// gradient ascent.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// The maximum of likelihood × prior.
    ///
    /// # Errors
    /// [`Unbounded`](ApproxError::Unbounded) if there is none; [`Diverged`](ApproxError::Diverged),
    /// [`NotConverged`](ApproxError::NotConverged) or [`Stalled`](ApproxError::Stalled) if it was
    /// not reached; and others for bad settings or a target with no gradient or no usable start.
    pub fn posterior_mode(&self, target: &impl Target) -> Result<Optimum, ApproxError> {
        self.maximise(target, Terms::POSTERIOR_MODE, "posterior density")
    }

    /// The maximum of the likelihood, which may be on the [`boundary`](Optimum::boundary).
    ///
    /// # Errors
    /// As for [`posterior_mode`](Self::posterior_mode).
    pub fn maximum_likelihood(&self, target: &impl Target) -> Result<Optimum, ApproxError> {
        self.maximise(target, Terms::LIKELIHOOD, "likelihood")
    }

    fn maximise(
        &self,
        target: &dyn Target,
        weights: Terms,
        objective: &'static str,
    ) -> Result<Optimum, ApproxError> {
        rayon::scope(|_| {
            let mut surface = Surface::new(target, weights)?;
            let search = self.search(&mut surface, CHEAP_DENSE)?;
            search.conclude(&mut surface, objective)
        })
    }

    /// Climbs from every start. Newton's method finishes up to `dense_limit` coordinates.
    pub(crate) fn search(
        &self,
        surface: &mut Surface,
        dense_limit: usize,
    ) -> Result<Search, ApproxError> {
        let dimension = surface.target.dimension();
        let starts = self.starting_points(surface)?;
        let budget = Budget {
            iterations: self.iterations,
            tolerance: self.tolerance,
        };
        let mut search = Search {
            ascents: Vec::new(),
            budget,
            dense: (1..=dense_limit).contains(&dimension),
        };
        match self.method {
            Method::Lbfgs => {
                if search.dense {
                    search.budget.iterations = self.iterations.min(HANDOVER);
                }
                search.ascents = lbfgs::climb(surface, starts, search.budget);
                if surface.is_mixture() && self.start.is_none() {
                    search.take_detours(surface);
                }
                search.budget = budget;
            }
            Method::Newton => {
                check_dimension("Newton's method", dimension, MOST_DENSE, "use L-BFGS")?;
                search.dense = true;
                search.ascents = starts.into_iter().map(Ascent::new).collect();
                for ascent in &mut search.ascents {
                    newton::climb(surface, ascent, budget);
                }
            }
            Method::GradientAscent { step_size } => {
                return self.ascend(surface, starts, step_size, search);
            }
        }
        search.settle(surface);
        Ok(search)
    }

    /// Runs gradient ascent, and judges its best climb by how much higher L-BFGS gets from there.
    fn ascend(
        &self,
        surface: &mut Surface,
        starts: Vec<Point>,
        step_size: f64,
        mut search: Search,
    ) -> Result<Search, ApproxError> {
        check_positive("step_size", step_size)?;
        // Each kept position also costs the few words of its own vector.
        let numbers_per_step = starts.len() * (surface.target.dimension() + 4);
        check_count(
            "iterations",
            self.iterations,
            1,
            MOST_NUMBERS / numbers_per_step,
        )?;
        search.ascents = gradient_ascent::climb(surface, starts, step_size, self.iterations);
        search.sort();
        let best = &search.ascents[0];
        if best.ending == Some(Ending::Diverged) {
            let reached = Optimum::new(surface, best, &search.ascents)?;
            return Err(ApproxError::Diverged { step_size, reached });
        }
        let best = &mut search.ascents[0];
        if best.ending.is_none() {
            let onward = Self::default().start(best.point.position.as_slice());
            let mut end = onward.search(surface, if search.dense { MOST_DENSE } else { 0 })?;
            let end = end.ascents.remove(0);
            (best.curvature, best.boundary) = (end.curvature, end.boundary);
            best.ending = if end.point.value - best.point.value <= self.tolerance {
                end.ending
            } else {
                end.ending.filter(|&ending| ending == Ending::Unbounded)
            };
        }
        Ok(search)
    }

    fn starting_points(&self, surface: &mut Surface) -> Result<Vec<Point>, ApproxError> {
        let count = self.starts.unwrap_or(match self.start {
            Some(_) => 1,
            None if surface.is_mixture() => MIXTURE_STARTS,
            None => LANES,
        });
        check_count("starts", count, 1, most_climbers(surface.target))?;
        check_count("iterations", self.iterations, 1, MOST_ITERATIONS)?;
        check_positive("tolerance", self.tolerance)?;
        let given = self
            .start
            .as_deref()
            .map(|start| given_start(surface, start));
        let mut starts = Vec::from_iter(given.transpose()?);
        let mut streams: Vec<_> = streams(self.seed).take(count - starts.len()).collect();
        starts.extend(surface.starts(&mut streams)?);
        Ok(starts)
    }
}

/// How many L-BFGS climbers may run at once, each of which holds some 40 vectors.
pub(crate) fn most_climbers(target: &dyn Target) -> usize {
    (MOST_NUMBERS / 40 / target.dimension().max(1)).clamp(MIXTURE_STARTS, MOST_STARTS)
}

fn given_start(surface: &mut Surface, position: &[f64]) -> Result<Point, ApproxError> {
    let (target, given) = (surface.target, position.len());
    let expected = target.dimension();
    if given != expected {
        return Err(TargetError::WrongDimension { expected, given }.into());
    }
    if let Some(j) = position.iter().position(|x| !x.is_finite()) {
        let reason = format!("`{}` is {}", target.coordinate_name(j), position[j]);
        return Err(ApproxError::BadStart { reason });
    }
    let point = surface.point(DVector::from_column_slice(position));
    if point.is_finite() {
        return Ok(point);
    }
    let otherwise = || "the objective or its gradient is not finite there".into();
    let reason = target.explain(position).unwrap_or_else(otherwise);
    Err(ApproxError::BadStart { reason })
}
