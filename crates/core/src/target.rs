//! The posterior density as inference methods see it.

use credible_math::{LaneMask, Lanes, Real};
use rand::RngExt;

use crate::{Layout, Stream};

/// A posterior density over unconstrained real coordinates.
///
/// A *position* is a vector of [`dimension`](Target::dimension) coordinates, any of which may be
/// any real number. The *values* that users see, constrained and named, follow from it through
/// [`Evaluator::report`].
pub trait Target: Sync {
    /// The number of coordinates.
    fn dimension(&self) -> usize;

    /// Working memory for evaluating the density. Each thread takes one and reuses it.
    fn evaluator(&self) -> Box<dyn Evaluator + '_>;

    /// The names and shapes of the reported values.
    fn layout(&self) -> Layout;

    /// What to call a coordinate in a message.
    fn coordinate_name(&self, coordinate: usize) -> String;

    /// The position whose report is `values`.
    fn locate(&self, values: &[f64], position: &mut [f64]) {
        position.copy_from_slice(&values[..position.len()]);
    }

    /// Whether [`Evaluator::gradient`] may be called.
    fn has_gradient(&self) -> bool {
        true
    }

    /// The number of observations behind the likelihood, where it is known.
    fn observation_count(&self) -> Option<usize> {
        None
    }

    /// Proposes a starting position; `attempt` counts this chain's earlier failures.
    ///
    /// Use [`find_starts`](crate::find_starts), which tests the proposals and retries.
    fn propose_start(&self, attempt: usize, stream: &mut Stream, position: &mut [f64]) {
        widening_start(attempt, stream, position);
    }

    /// Draws a position from the prior, exactly. Success also promises that the prior term is
    /// normalised, so that the target has a free energy.
    ///
    /// # Errors
    /// [`TargetError::NoPriorDraws`] if the prior is improper or cannot be drawn from.
    fn draw_prior(&self, _stream: &mut Stream, _position: &mut [f64]) -> Result<(), TargetError> {
        Err(TargetError::NoPriorDraws {
            reason: "the target has no way to draw from it".into(),
        })
    }

    /// The logarithm of how many relabellings of mixture components leave the density unchanged:
    /// ln K! for K exchangeable components. See [`Evaluator::sort_labels`].
    fn log_relabellings(&self) -> f64 {
        0.0
    }

    /// Says which variable or row makes the density or its gradient non-finite at `position`.
    fn explain(&self, _position: &[f64]) -> Option<String> {
        None
    }
}

/// Uniform on (−2, 2) at first, then alternately narrower and wider by growing factors.
pub(crate) fn widening_start(attempt: usize, stream: &mut Stream, position: &mut [f64]) {
    let doublings = (attempt / 8) as i32 * if attempt.is_multiple_of(2) { 1 } else { -1 };
    let radius = 2.0 * 2_f64.powi(doublings);
    position.fill_with(|| stream.random_range(-radius..radius));
}

/// Evaluates a [`Target`] at eight positions at once, one in each lane.
///
/// `positions[j][lane]` is coordinate j of that lane's position. Lanes never affect each other.
/// Those outside `active` may hold anything, and their results mean nothing. A position where the
/// density is zero or undefined gives −∞ or NaN, which is not an error: reject it.
pub trait Evaluator: Send {
    /// The terms of the log density.
    fn density(&mut self, positions: &[Lanes], active: LaneMask) -> Terms;

    /// The terms of the log density, and the gradient of their sum under `weights`.
    fn gradient(
        &mut self,
        positions: &[Lanes],
        weights: &Terms,
        active: LaneMask,
        gradient: &mut [Lanes],
    ) -> Terms;

    /// Fills `values` with the reported values, in the order of [`Target::layout`], with
    /// exchangeable mixture components sorted.
    fn report(&mut self, positions: &[Lanes], active: LaneMask, values: &mut [Lanes]);

    /// Moves each position to its relabelling whose mixture components are sorted, which has the
    /// same density. Returns the lanes that moved.
    fn sort_labels(&mut self, _positions: &mut [Lanes], _active: LaneMask) -> LaneMask {
        LaneMask::NONE
    }

    /// The lanes that [`sort_labels`](Self::sort_labels) would move.
    fn unsorted(&mut self, positions: &[Lanes], active: LaneMask) -> LaneMask {
        self.sort_labels(&mut positions.to_vec(), active)
    }
}

/// The three parts of a log posterior density, or a weight for each of them, in every lane.
///
/// The parts keep all their constants.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Terms {
    /// The log prior density of the constrained values.
    pub prior: Lanes,
    /// The log Jacobian determinant of the map from a position to the constrained values.
    pub jacobian: Lanes,
    /// The log likelihood, summed over observations.
    pub likelihood: Lanes,
}

impl Terms {
    /// The weights of the posterior density of positions.
    pub const POSTERIOR: Self = Self::tempered(Lanes::ONE);

    /// The weights whose maximum is the posterior mode of the constrained values.
    pub const POSTERIOR_MODE: Self = Self {
        jacobian: Lanes::ZERO,
        ..Self::POSTERIOR
    };

    /// The weights whose maximum is the maximum likelihood.
    pub const LIKELIHOOD: Self = Self {
        prior: Lanes::ZERO,
        ..Self::POSTERIOR_MODE
    };

    /// The weights of likelihood^β × prior, with each lane's own β.
    pub const fn tempered(inverse_temperature: Lanes) -> Self {
        Self {
            prior: Lanes::ONE,
            jacobian: Lanes::ONE,
            likelihood: inverse_temperature,
        }
    }

    /// The sum of the terms under `weights`. A term of weight zero is left out, even if infinite.
    #[inline(always)]
    pub fn weighted(&self, weights: &Self) -> Lanes {
        Lanes::from_fn(|lane| {
            weights.prior[lane].times_or_zero(self.prior[lane])
                + weights.jacobian[lane].times_or_zero(self.jacobian[lane])
                + weights.likelihood[lane].times_or_zero(self.likelihood[lane])
        })
    }
}

/// Why a method cannot work on a target.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TargetError {
    /// Every proposed start was rejected.
    #[error("found no starting point in {attempts} attempts: {reason}")]
    NoStart {
        /// How many starts were tried.
        attempts: usize,
        /// What was wrong with the first of them.
        reason: String,
    },
    /// The method needs a proper prior that can be drawn from.
    #[error("this needs draws from the prior, but {reason}")]
    NoPriorDraws {
        /// What stands in the way, naming the variable.
        reason: String,
    },
    /// The method needs a gradient.
    #[error(
        "this method needs the gradient: give it with `LogDensity::with_gradient`, or use Metropolis"
    )]
    NoGradient,
    /// A block of a Gibbs sampler cannot be redrawn.
    #[error("cannot redraw {block}: {reason}")]
    Conditional {
        /// Which block it is.
        block: String,
        /// What is wrong with its conditional distribution.
        reason: String,
    },
    /// A position has the wrong number of coordinates.
    #[error("the position has {given} coordinates, but the target has {expected}")]
    WrongDimension {
        /// The target's dimension.
        expected: usize,
        /// The position's length.
        given: usize,
    },
}
