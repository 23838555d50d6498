//! A target made of the user's closures.

use credible_math::{LaneMask, Lanes};

use crate::target::widening_start;
use crate::{Evaluator, Layout, Shape, Stream, Target, TargetError, Terms, Variable};

type Value<'a> = Box<dyn Fn(&[f64]) -> f64 + Sync + 'a>;
type ValueAndGradient<'a> = Box<dyn Fn(&[f64], &mut [f64]) -> f64 + Sync + 'a>;
type Draw<'a> = Box<dyn Fn(&mut Stream, &mut [f64]) + Sync + 'a>;

enum Term<'a> {
    Value(Value<'a>),
    ValueAndGradient(ValueAndGradient<'a>),
}

impl Term<'_> {
    fn evaluate(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        gradient.fill(0.0);
        match self {
            Self::Value(value) => value(position),
            Self::ValueAndGradient(both) => both(position, gradient),
        }
    }
}

/// A log density given as a closure, for samplers and approximations used without a model.
///
/// Return −∞ or NaN outside the support. The density need not be normalised, unless you want a
/// free energy. The values are reported as the vector `x`, or under [`names`](Self::names).
///
/// ```
/// use credible_core::{LogDensity, check_gradient};
///
/// let target = LogDensity::with_gradient(1, |x, gradient| {
///     gradient[0] = 2.0 - x[0];
///     -0.5 * (x[0] - 2.0).powi(2)
/// });
/// assert!(check_gradient(&target, &[0.3])?.passed());
/// # Ok::<(), credible_core::TargetError>(())
/// ```
pub struct LogDensity<'a> {
    dimension: usize,
    likelihood: Term<'a>,
    prior: Option<Term<'a>>,
    prior_draw: Option<Draw<'a>>,
    start: Option<Draw<'a>>,
    names: Vec<String>,
    observation_count: Option<usize>,
}

impl<'a> LogDensity<'a> {
    /// A log density of `dimension` coordinates, for methods that need no gradient.
    pub fn new(dimension: usize, log_density: impl Fn(&[f64]) -> f64 + Sync + 'a) -> Self {
        Self::of(dimension, Term::Value(Box::new(log_density)))
    }

    /// A log density that also writes its gradient into the second argument, which starts at zero.
    pub fn with_gradient(
        dimension: usize,
        log_density: impl Fn(&[f64], &mut [f64]) -> f64 + Sync + 'a,
    ) -> Self {
        Self::of(dimension, Term::ValueAndGradient(Box::new(log_density)))
    }

    fn of(dimension: usize, likelihood: Term<'a>) -> Self {
        Self {
            dimension,
            likelihood,
            prior: None,
            prior_draw: None,
            start: None,
            names: Vec::new(),
            observation_count: None,
        }
    }

    /// Makes this density the likelihood, and adds a log prior that is never tempered.
    pub fn prior(mut self, log_prior: impl Fn(&[f64]) -> f64 + Sync + 'a) -> Self {
        self.prior = Some(Term::Value(Box::new(log_prior)));
        self
    }

    /// Like [`prior`](Self::prior), for a closure that also writes its gradient.
    pub fn prior_with_gradient(
        mut self,
        log_prior: impl Fn(&[f64], &mut [f64]) -> f64 + Sync + 'a,
    ) -> Self {
        self.prior = Some(Term::ValueAndGradient(Box::new(log_prior)));
        self
    }

    /// Gives exact draws from the prior, which must be normalised. Tempering and SMC need them,
    /// and chains start from them unless [`starts`](Self::starts) says otherwise.
    pub fn prior_draws(mut self, draw: impl Fn(&mut Stream, &mut [f64]) + Sync + 'a) -> Self {
        self.prior_draw = Some(Box::new(draw));
        self
    }

    /// Says where chains start. The default is uniform on (−2, 2), widened if that fails.
    pub fn starts(mut self, draw: impl Fn(&mut Stream, &mut [f64]) + Sync + 'a) -> Self {
        self.start = Some(Box::new(draw));
        self
    }

    /// Names the coordinates, in order. Any that are left over keep the name `x[j]`.
    pub fn names(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.names = names.into_iter().map(Into::into).collect();
        self
    }

    /// Says how many observations the likelihood sums over, which WBIC and BIC need.
    pub fn observations(mut self, count: usize) -> Self {
        self.observation_count = Some(count);
        self
    }
}

impl Target for LogDensity<'_> {
    fn dimension(&self) -> usize {
        self.dimension
    }

    fn evaluator(&self) -> Box<dyn Evaluator + '_> {
        let zeros = vec![0.0; self.dimension];
        Box::new(LaneByLane {
            target: self,
            position: zeros.clone(),
            slope: zeros,
        })
    }

    fn layout(&self) -> Layout {
        if self.names.is_empty() {
            return Layout::from_iter([Variable::new("x", Shape::Vector(self.dimension))]);
        }
        (0..self.dimension)
            .map(|j| Variable::new(self.coordinate_name(j), Shape::Scalar))
            .collect()
    }

    fn coordinate_name(&self, coordinate: usize) -> String {
        self.names
            .get(coordinate)
            .cloned()
            .unwrap_or_else(|| format!("x[{coordinate}]"))
    }

    fn has_gradient(&self) -> bool {
        let mut terms = self.prior.iter().chain([&self.likelihood]);
        terms.all(|term| matches!(term, Term::ValueAndGradient(_)))
    }

    fn observation_count(&self) -> Option<usize> {
        self.observation_count
    }

    fn propose_start(&self, attempt: usize, stream: &mut Stream, position: &mut [f64]) {
        match self.start.as_ref().or(self.prior_draw.as_ref()) {
            Some(draw) => draw(stream, position),
            None => widening_start(attempt, stream, position),
        }
    }

    fn draw_prior(&self, stream: &mut Stream, position: &mut [f64]) -> Result<(), TargetError> {
        let (Some(_), Some(draw)) = (&self.prior, &self.prior_draw) else {
            let reason = "the `LogDensity` lacks its `prior` or its `prior_draws`".into();
            return Err(TargetError::NoPriorDraws { reason });
        };
        draw(stream, position);
        Ok(())
    }
}

/// Calls the closures once for each active lane.
struct LaneByLane<'a> {
    target: &'a LogDensity<'a>,
    position: Vec<f64>,
    slope: Vec<f64>,
}

impl Evaluator for LaneByLane<'_> {
    fn density(&mut self, positions: &[Lanes], active: LaneMask) -> Terms {
        self.gradient(positions, &Terms::POSTERIOR, active, &mut [])
    }

    fn gradient(
        &mut self,
        positions: &[Lanes],
        weights: &Terms,
        active: LaneMask,
        gradient: &mut [Lanes],
    ) -> Terms {
        let mut terms = Terms::default();
        gradient.fill(Lanes::ZERO);
        for lane in active.lanes() {
            Lanes::read_lane(positions, lane, &mut self.position);
            let mut add = |term: &Term, weight: f64| {
                let value = term.evaluate(&self.position, &mut self.slope);
                if weight != 0.0 {
                    for (total, slope) in gradient.iter_mut().zip(&self.slope) {
                        total[lane] += weight * slope;
                    }
                }
                value
            };
            if let Some(prior) = &self.target.prior {
                terms.prior[lane] = add(prior, weights.prior[lane]);
            }
            // The likelihood need not be defined where the prior rules the position out.
            terms.likelihood[lane] = if terms.prior[lane] > f64::NEG_INFINITY {
                add(&self.target.likelihood, weights.likelihood[lane])
            } else {
                f64::NEG_INFINITY
            };
        }
        terms
    }

    fn report(&mut self, positions: &[Lanes], _: LaneMask, values: &mut [Lanes]) {
        values.copy_from_slice(positions);
    }
}
