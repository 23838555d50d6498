//! The elementary random draws, in forms that neither underflow nor panic.

use credible_math::log_sum_exp;
use rand::distr::Open01;
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use crate::{DistributionError, Univariate};

/// Up to here a double holds every whole number.
const LARGEST_COUNT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub(crate) fn standard_normal<R: Rng + ?Sized>(rng: &mut R) -> f64 {
    rng.sample(StandardNormal)
}

/// Uniform strictly between zero and one.
pub(crate) fn uniform<R: Rng + ?Sized>(rng: &mut R) -> f64 {
    rng.sample(Open01)
}

pub(crate) fn log_uniform<R: Rng + ?Sized>(rng: &mut R) -> f64 {
    uniform(rng).ln()
}

/// eˣ, kept above zero so that a draw stays inside a positive support.
pub(crate) fn positive_exp(logarithm: f64) -> f64 {
    logarithm.exp().clamp(f64::MIN_POSITIVE, f64::MAX)
}

/// The logarithm of a draw from Gamma(`shape`, 1); NaN unless the shape is positive.
///
/// It stays finite at shapes so small that the draw itself would round to zero, by way of
/// Gamma(a) = Gamma(a + 1) · U^(1/a) (Marsaglia and Tsang 2000).
pub fn log_gamma_draw<R: Rng + ?Sized>(shape: f64, rng: &mut R) -> f64 {
    if shape > 0.0 && shape < 1.0 {
        return (log_gamma_draw(shape + 1.0, rng) + log_uniform(rng) / shape).max(f64::MIN);
    }
    rand_distr::Gamma::new(shape, 1.0).map_or(f64::NAN, |gamma| rng.sample::<f64, _>(gamma).ln())
}

/// Fills `logs` with the logarithms of a Dirichlet draw, which are finite however small the
/// concentrations are. They are NaN unless every concentration is positive.
pub fn log_dirichlet_draw<R: Rng + ?Sized>(concentrations: &[f64], rng: &mut R, logs: &mut [f64]) {
    for (log, &concentration) in logs.iter_mut().zip(concentrations) {
        *log = log_gamma_draw(concentration, rng);
    }
    let log_total = log_sum_exp(logs);
    for log in logs {
        *log -= log_total;
    }
}

fn drawable(size: f64) -> Result<f64, DistributionError> {
    (size <= LARGEST_COUNT)
        .then_some(size)
        .ok_or(DistributionError::CountTooLarge {
            size,
            limit: LARGEST_COUNT,
        })
}

/// A Poisson draw, for a rate that is not negative.
pub(crate) fn poisson_draw<R: Rng + ?Sized>(
    rate: f64,
    rng: &mut R,
) -> Result<f64, DistributionError> {
    // The only rate that rand_distr still refuses is zero.
    Ok(rand_distr::Poisson::new(drawable(rate)?).map_or(0.0, |poisson| rng.sample(poisson)))
}

/// The number of successes in `trials`, in a time that does not grow with them. A probability
/// that rounding has put past zero or one counts as that end, and NaN as zero.
pub fn binomial_draw<R: Rng + ?Sized>(trials: u64, probability: f64, rng: &mut R) -> u64 {
    rand_distr::Binomial::new(trials, probability.clamp(0.0, 1.0))
        .map_or(0, |binomial| rng.sample(binomial))
}

/// [`binomial_draw`] for a count held as a double.
pub(crate) fn successes<R: Rng + ?Sized>(
    trials: f64,
    probability: f64,
    rng: &mut R,
) -> Result<f64, DistributionError> {
    Ok(binomial_draw(drawable(trials)? as u64, probability, rng) as f64)
}

/// A position in `weights`, drawn in proportion to them.
pub(crate) fn weighted_index<R: Rng + ?Sized>(weights: &[f64], rng: &mut R) -> usize {
    let mut rest = uniform(rng) * weights.iter().sum::<f64>();
    let passed = weights.iter().position(|weight| {
        rest -= weight;
        rest < 0.0
    });
    passed
        .or_else(|| weights.iter().rposition(|&weight| weight > 0.0))
        .unwrap_or(0)
}

/// The first of a few draws that is accepted, which is far cheaper than inverting a CDF.
pub(crate) fn draw_where<R: Rng + ?Sized>(
    distribution: &impl Univariate,
    accept: impl Fn(f64) -> bool,
    rng: &mut R,
) -> Result<Option<f64>, DistributionError> {
    const ATTEMPTS: usize = 16;

    let mut draws = (0..ATTEMPTS).map(|_| distribution.draw(rng));
    draws
        .find(|draw| draw.as_ref().map_or(true, |&x| accept(x)))
        .transpose()
}
