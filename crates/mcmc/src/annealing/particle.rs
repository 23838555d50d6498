//! A position that travels between temperatures.

use credible_core::{Evaluator, LANES, LaneMask, Lanes, Stream, Target, TargetError, Terms};

use crate::McmcError;

/// A position with its log likelihood, which is finite or −∞.
#[derive(Clone, Debug)]
pub(crate) struct Particle {
    pub(crate) position: Vec<f64>,
    pub(crate) log_likelihood: f64,
}

impl Particle {
    /// One exact draw from the prior for each stream. Their likelihoods are yet to be
    /// [weighed](Self::weigh).
    pub(crate) fn from_prior(
        target: &dyn Target,
        streams: &mut [Stream],
    ) -> Result<Vec<Self>, TargetError> {
        let draw = |stream| {
            let mut position = vec![0.0; target.dimension()];
            target.draw_prior(stream, &mut position)?;
            Ok(Self::at(position))
        };
        streams.iter_mut().map(draw).collect()
    }

    pub(crate) fn at(position: Vec<f64>) -> Self {
        Self {
            position,
            log_likelihood: f64::NEG_INFINITY,
        }
    }

    /// Puts up to eight particles into lanes, with copies of the last in the rest.
    pub(crate) fn load(group: &[Self], positions: &mut [Lanes]) -> LaneMask {
        for lane in 0..LANES {
            Lanes::write_lane(positions, lane, &group[lane.min(group.len() - 1)].position);
        }
        LaneMask::first(group.len())
    }

    /// The terms of the density at up to eight particles.
    pub(crate) fn terms(group: &[Self], evaluator: &mut dyn Evaluator) -> Terms {
        let mut positions = vec![Lanes::ZERO; group[0].position.len()];
        let active = Self::load(group, &mut positions);
        evaluator.density(&positions, active)
    }

    /// Evaluates the likelihood of every particle.
    pub(crate) fn weigh(particles: &mut [Self], evaluator: &mut dyn Evaluator) {
        for group in particles.chunks_mut(LANES) {
            let terms = Self::terms(group, evaluator);
            for (lane, particle) in group.iter_mut().enumerate() {
                particle.take_likelihood(&terms, lane);
            }
        }
    }

    /// Where any term is undefined, as when a draw from a vague prior overflows, the likelihood
    /// counts as zero.
    pub(crate) fn take_likelihood(&mut self, terms: &Terms, lane: usize) {
        let total = terms.prior[lane] + terms.jacobian[lane] + terms.likelihood[lane];
        self.log_likelihood = match total.is_finite() {
            true => terms.likelihood[lane],
            false => f64::NEG_INFINITY,
        };
    }

    pub(crate) fn log_likelihoods(particles: &[Self]) -> Vec<f64> {
        particles.iter().map(|p| p.log_likelihood).collect()
    }

    /// Refuses particles of which none has any likelihood.
    pub(crate) fn require_alive(particles: &[Self], target: &dyn Target) -> Result<(), McmcError> {
        if particles.iter().any(|p| p.log_likelihood.is_finite()) {
            return Ok(());
        }
        let explanation = target.explain(&particles[0].position);
        let reason = explanation.unwrap_or_else(|| "the likelihood is zero at each".into());
        let attempts = particles.len();
        Err(TargetError::NoStart { attempts, reason }.into())
    }
}
