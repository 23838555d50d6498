//! Automatic differentiation variational inference (Kucukelbir, Tran, Ranganath, Gelman and Blei
//! 2017), on fixed draws (Giordano, Ingram and Broderick 2024).
//!
//! With its draws held fixed, the ELBO is a smooth function that L-BFGS can climb, so there is no
//! step size to tune. The climb is repeated on twice as many fresh draws until they find nothing
//! left to gain, which measures how far the last fit was from the best one.

mod objective;

use credible_core::{LANES, Stream, Target};
use nalgebra::{DMatrix, DVector};
use objective::Objective;

use crate::error::{MOST_NUMBERS, check_dimension, check_positive};
use crate::laplace::Peaks;
use crate::method::{Fitted, Sampling, sampling_setters};
use crate::optimise::lbfgs::Lbfgs;
use crate::optimise::{Budget, CHEAP_DENSE, Ending};
use crate::pathfinder::Scored;
use crate::surface::Surface;
use crate::{
    ApproxError, Approximation, ApproximationMethod, Gaussian, Optimiser, Pathfinder, noise,
};

/// The fewest and the most draws that the ELBO is climbed on.
const FEWEST_DRAWS: usize = 4 * LANES;
const MOST_DRAWS: usize = 1 << 17;
/// With this many draws, the gains have settled into their rate of decline.
const FAIR_TRIAL: usize = 1 << 11;
/// After this many steps the units are renewed from the Gaussian reached, at most so many times.
const STEPS_PER_ROUND: usize = 100;
const ROUNDS: usize = 30;
/// How often a Gaussian is halved to bring its draws inside the support.
const HALVINGS: usize = 10;
/// A standard deviation this large is on its way to infinity.
const ENDLESS: f64 = 1e50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    MeanField,
    FullRank,
}

impl Family {
    fn parameters(self, dimension: usize) -> usize {
        match self {
            Self::MeanField => 2 * dimension,
            Self::FullRank => dimension * (dimension + 3) / 2,
        }
    }

    /// The member of the family that would be best if the posterior were `gaussian`.
    fn nearest(self, gaussian: &Gaussian) -> Gaussian {
        let mean = gaussian.mean.clone();
        match self {
            Self::MeanField => Gaussian::diagonal(mean, gaussian.sharpness().map(f64::recip)),
            Self::FullRank => Gaussian::dense(mean, &gaussian.factor()),
        }
    }
}

/// Variational inference: the Gaussian with the highest evidence lower bound (ELBO).
///
/// The default is [`full_rank`](Self::full_rank).
///
/// ```
/// use credible_approx::Advi;
/// use credible_core::LogDensity;
///
/// // Two coordinates with correlation 0.99.
/// let target = LogDensity::with_gradient(2, |x, gradient| {
///     gradient.copy_from_slice(&[0.99 * x[1] - x[0], 0.99 * x[0] - x[1]]);
///     0.5 * (x[0] * gradient[0] + x[1] * gradient[1])
/// });
/// assert!(Advi::full_rank().seed(1).run(&target)?.trust().is_reliable());
/// assert!(!Advi::mean_field().seed(1).run(&target)?.trust().is_reliable());
/// # Ok::<(), credible_approx::ApproxError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Advi {
    sampling: Sampling,
    family: Family,
    tolerance: f64,
}

impl Default for Advi {
    fn default() -> Self {
        Self::full_rank()
    }
}

impl Advi {
    /// A Gaussian with any covariance, for up to 1,000 coordinates.
    pub fn full_rank() -> Self {
        Self {
            sampling: Sampling::default(),
            family: Family::FullRank,
            tolerance: 5e-4,
        }
    }

    /// A Gaussian with independent coordinates. It is too narrow wherever the posterior has
    /// correlations, but its cost grows only linearly with the number of coordinates.
    pub fn mean_field() -> Self {
        Self {
            family: Family::MeanField,
            ..Self::full_rank()
        }
    }

    sampling_setters!();

    /// The gain in the ELBO, for each number that describes the Gaussian, that is not worth having.
    /// The default of 5e-4 is what moving a mean by 0.03 standard deviations would gain.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// Fits the Gaussian, and checks it against the target.
    ///
    /// # Errors
    /// [`NoVariationalFit`](ApproxError::NoVariationalFit) if the ELBO has no maximum or does not
    /// settle, and others for bad settings or a target with no gradient or no usable start.
    pub fn run(&self, target: &impl Target) -> Result<Approximation, ApproxError> {
        self.approximate(target)
    }

    fn fit(&self, surface: &mut Surface, stream: &mut Stream) -> Result<Fitted, ApproxError> {
        let dimension = surface.target.dimension();
        let mode_search = Optimiser::default().seed(self.sampling.seed);
        let peaks = (dimension <= CHEAP_DENSE).then(|| Peaks::find(surface, &mode_search).ok());
        let peaks = peaks.flatten();
        let frame = self.first_guess(surface, peaks.as_ref(), stream)?;
        let mut climb = Climb {
            family: self.family,
            gaussian: self.family.nearest(&frame),
            frame,
            negligible: self.tolerance * self.family.parameters(dimension) as f64,
            trace: Vec::new(),
        };
        climb.converge(surface, stream)?;
        Ok(Fitted {
            missed_mass: peaks.map_or(0.0, |peaks| peaks.missed_by(&climb.gaussian)),
            components: vec![climb.gaussian],
            trace: climb.trace,
            ..Fitted::default()
        })
    }

    /// Laplace's Gaussian if it is about right, or else the better of it and Pathfinder's.
    fn first_guess(
        &self,
        surface: &mut Surface,
        peaks: Option<&Peaks>,
        stream: &mut Stream,
    ) -> Result<Gaussian, ApproxError> {
        let white = noise::balanced(surface.target.dimension(), FEWEST_DRAWS, stream);
        let mut guesses = Vec::new();
        if let Some(Peaks { main, .. }) = peaks
            && let Some(laplace) = Scored::new(surface, main.gaussian.clone(), &white)
        {
            if (laplace.elbo - main.log_mass).abs() < 1.0 {
                return Ok(laplace.gaussian);
            }
            guesses.push(laplace);
        }
        let mut paths = Pathfinder::default()
            .seed(self.sampling.seed)
            .fit(surface, stream)?;
        let best_path = paths.components.swap_remove(0);
        guesses.extend(Scored::new(surface, best_path.clone(), &white));
        let best = guesses.into_iter().max_by(|a, b| a.elbo.total_cmp(&b.elbo));
        Ok(best.map_or(best_path, |best| best.gaussian))
    }
}

impl ApproximationMethod for Advi {
    fn approximate(&self, target: &dyn Target) -> Result<Approximation, ApproxError> {
        let (name, limit, remedy) = match self.family {
            Family::FullRank => ("full-rank ADVI", 1000, "use Pathfinder or mean-field ADVI"),
            Family::MeanField => ("mean-field ADVI", 1_000_000, "sample with NUTS"),
        };
        check_dimension(name, target.dimension(), limit, remedy)?;
        check_positive("tolerance", self.tolerance)?;
        (self.sampling).run(name, target, |surface, stream| self.fit(surface, stream))
    }
}

/// The best Gaussian so far.
struct Climb {
    family: Family,
    gaussian: Gaussian,
    /// The first guess, whose correlations a mean-field climb keeps using to move its mean.
    frame: Gaussian,
    /// The gain in the ELBO that is not worth having.
    negligible: f64,
    trace: Vec<f64>,
}

impl Climb {
    /// Doubles the draws until they gain next to nothing once, or little twice running.
    fn converge(&mut self, surface: &mut Surface, stream: &mut Stream) -> Result<(), ApproxError> {
        let dimension = self.gaussian.dimension();
        // With fewer pairs of draws than coordinates, a full-rank ELBO has no maximum.
        let matched = self.family == Family::FullRank || dimension <= 2 * FEWEST_DRAWS;
        let pairs = if matched { dimension } else { 0 };
        let mut count = (2 * pairs).max(FEWEST_DRAWS).next_multiple_of(LANES);
        self.climb_on(surface, &noise::balanced(dimension, count, stream))?;
        let mut last_gain = f64::INFINITY;
        while 2 * count <= MOST_DRAWS.min(MOST_NUMBERS / dimension) {
            count *= 2;
            let gain = self.climb_on(surface, &noise::balanced(dimension, count, stream))?;
            if gain < 0.02 * self.negligible || gain.max(last_gain) < self.negligible {
                return Ok(());
            }
            // The gain falls no faster than the draws grow, so a large one will never be small.
            let at_best = gain.min(last_gain) * count as f64 / MOST_DRAWS as f64;
            last_gain = gain;
            if count >= FAIR_TRIAL && at_best > self.negligible {
                break;
            }
        }
        Err(failure(format!(
            "with {count} draws, fresh ones still raise the ELBO by {last_gain:.1e}. Raise the \
             `tolerance`, or sample with NUTS"
        )))
    }

    /// Maximises the ELBO on the draws `white`, and returns the gain.
    fn climb_on(
        &mut self,
        surface: &mut Surface,
        white: &DMatrix<f64>,
    ) -> Result<f64, ApproxError> {
        let outside = "the Gaussian reaches where the density is zero or undefined. Declare the \
                       parameters' constraints, or sample with NUTS";
        let budget = Budget {
            iterations: STEPS_PER_ROUND,
            tolerance: 0.01 * self.negligible,
        };
        let (mut gain, mut halvings) = (0.0, 0);
        for _ in 0..ROUNDS {
            let objective = Objective {
                family: self.family,
                base: &self.gaussian,
                frame: if self.family == Family::FullRank {
                    &self.gaussian
                } else {
                    &self.frame
                },
                white,
            };
            let unchanged = DVector::zeros(self.family.parameters(white.nrows()));
            let start = objective.evaluate(surface, unchanged);
            if !start.is_finite() {
                halvings += 1;
                if halvings > HALVINGS {
                    return Err(failure(outside));
                }
                self.gaussian = self.gaussian.clone().scaled(0.5);
                continue;
            }
            let mut climber = Lbfgs::new(start, budget);
            let mut blocked = false;
            while let Some(change) = climber.trial() {
                let trial = objective.evaluate(surface, change);
                blocked |= !trial.is_finite();
                climber.receive(trial);
            }
            let ascent = climber.finish();
            gain += ascent.point.value - ascent.trace[0];
            self.trace.extend(&ascent.trace);
            self.gaussian = objective.apply(&ascent.point.position);
            let endless = |sd: &f64| !(0.0..ENDLESS).contains(sd);
            if let Some(j) = self.gaussian.sd().iter().position(endless) {
                let name = surface.target.coordinate_name(j);
                return Err(failure(format!(
                    "the ELBO is unbounded, as the Gaussian widens without limit in `{name}`. \
                     Give that a proper prior"
                )));
            }
            match ascent.ending {
                Some(Ending::Stalled) if blocked => return Err(failure(outside)),
                Some(Ending::Stalled | Ending::Converged) => return Ok(gain),
                _ => {}
            }
        }
        Err(failure(
            "the ELBO keeps rising. Check that the posterior is proper, or sample with NUTS",
        ))
    }
}

fn failure(reason: impl Into<String>) -> ApproxError {
    ApproxError::NoVariationalFit {
        reason: reason.into(),
    }
}
