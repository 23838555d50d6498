//! Quantiles, moments and draws of a distribution of one plain number.

use std::f64::consts::LN_2;

use rand::Rng;

use crate::guard::check_parameters;
use crate::random::log_uniform;
use crate::special::{integrate_half_line, log_one_minus_exp};
use crate::{Density, DistributionError, Sampler, Tail};

/// A distribution of one number whose parameters are plain numbers.
///
/// Results are NaN if a parameter is invalid, and [`check`](Univariate::check) says why. Every
/// method has a numerical default, so a [`Density`] of your own needs only an empty `impl`.
///
/// ```
/// use credible_distributions::prelude::*;
///
/// let waiting = Gamma::new(3.0, 0.5);
/// assert_eq!(waiting.mean(), 6.0);
/// assert!((waiting.cdf(waiting.quantile(0.9)) - 0.9).abs() < 1e-14);
/// assert!(Gamma::new(-3.0, 0.5).check().is_err());
/// ```
pub trait Univariate: Density<f64> {
    /// Checks the parameters.
    ///
    /// # Errors
    /// If one is outside its domain, or they do not fit each other.
    fn check(&self) -> Result<(), DistributionError> {
        self.check_structure()?;
        check_parameters(self.template().name(), &self.parameters())
    }

    /// The density at `x`, or the mass if the distribution is discrete.
    fn density(&self, x: f64) -> f64 {
        self.log_density(x).exp()
    }

    /// P(X ≤ x).
    fn cdf(&self, x: f64) -> f64 {
        self.log_cdf(x).exp()
    }

    /// P(X > x).
    fn survival(&self, x: f64) -> f64 {
        self.log_survival(x).exp()
    }

    /// The least x of the support with P(X ≤ x) ≥ `probability`.
    fn quantile(&self, probability: f64) -> f64 {
        self.tail_quantile(Tail::Lower, probability.ln())
    }

    /// The inverse of [`log_tail`](Density::log_tail), which reaches tails too thin for
    /// [`quantile`](Univariate::quantile).
    fn tail_quantile(&self, tail: Tail, log_probability: f64) -> f64 {
        invert(self, tail, log_probability, |_, _| None)
    }

    /// The interval that holds `probability` and leaves equal tails.
    fn interval(&self, probability: f64) -> (f64, f64) {
        let log_tail = (-probability).ln_1p() - LN_2;
        let log_tail = if probability < 0.0 {
            f64::NAN
        } else {
            log_tail
        };
        [Tail::Lower, Tail::Upper]
            .map(|tail| self.tail_quantile(tail, log_tail))
            .into()
    }

    /// The mean and variance: infinite if they diverge, and NaN if they are undefined.
    fn moments(&self) -> Moments {
        numerical_moments(self)
    }

    /// The mean.
    fn mean(&self) -> f64 {
        self.moments().mean
    }

    /// The variance.
    fn variance(&self) -> f64 {
        self.moments().variance
    }

    /// The standard deviation.
    fn standard_deviation(&self) -> f64 {
        self.variance().sqrt()
    }

    /// Draws one value.
    ///
    /// # Errors
    /// If [`check`](Univariate::check) fails, the distribution is improper, or a count is too
    /// large to draw.
    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<f64, DistributionError> {
        self.check()?;
        Ok(self.tail_quantile(Tail::Lower, log_uniform(rng)))
    }
}

/// The mean and variance of a distribution of one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    /// The mean.
    pub mean: f64,
    /// The variance.
    pub variance: f64,
}

impl Moments {
    pub(crate) const UNDEFINED: Self = Self::new(f64::NAN, f64::NAN);

    pub(crate) const fn new(mean: f64, variance: f64) -> Self {
        Self { mean, variance }
    }

    /// The moments of a mixture, from its components' probabilities and moments.
    pub(crate) fn mixed(parts: impl IntoIterator<Item = (f64, Self)>) -> Self {
        let parts: Vec<_> = parts
            .into_iter()
            .filter(|(share, _)| *share != 0.0)
            .collect();
        let mean: f64 = parts.iter().map(|(share, part)| share * part.mean).sum();
        if mean.is_infinite() {
            return Self::new(mean, f64::INFINITY);
        }
        let spread =
            |(share, part): &(f64, Self)| share * (part.variance + (part.mean - mean).powi(2));
        Self::new(mean, parts.iter().map(spread).sum())
    }
}

/// A quantile, from `closed_form` if that gives one and by search otherwise. Either is asked only
/// about the smaller tail, whose log probability holds more digits.
pub(crate) fn invert<D: Univariate + ?Sized>(
    distribution: &D,
    tail: Tail,
    log_probability: f64,
    closed_form: impl FnOnce(Tail, f64) -> Option<f64>,
) -> f64 {
    if log_probability.is_nan() || log_probability > 0.0 || distribution.check().is_err() {
        return f64::NAN;
    }
    let support = distribution.support();
    // A probability that is a step of the CDF up to rounding belongs to that step.
    let rounding =
        f64::EPSILON * (64.0 * log_probability.abs()).max(1.0) * f64::from(support.has_atoms);
    let rounded = log_probability + tail.sign() * rounding;
    let log_probability = if log_probability < 0.0 && rounded < 0.0 {
        rounded
    } else {
        log_probability
    };
    let (tail, log_probability) = if log_probability > -LN_2 {
        (tail.opposite(), log_one_minus_exp(log_probability))
    } else {
        (tail, log_probability)
    };
    let lower = support.lower.unwrap_or(f64::NEG_INFINITY);
    let upper = support.upper.unwrap_or(f64::INFINITY);
    if log_probability == f64::NEG_INFINITY {
        return tail.choose(lower, upper);
    }
    let reached = |x| tail.sign() * (log_probability - distribution.log_tail(tail, x)) >= 0.0;
    match closed_form(tail, log_probability) {
        Some(x) => x.max(lower).min(upper),
        None => least_where(lower, upper, reached),
    }
}

/// The least double from `lower` to `upper` at which a condition has begun to hold. Halving the
/// doubles' ranks, not their range, takes at most 64 steps at any scale.
pub(crate) fn least_where(lower: f64, upper: f64, holds: impl Fn(f64) -> bool) -> f64 {
    let rank = |x: f64| x.abs().to_bits() as i64 * x.signum() as i64;
    let unrank = |rank: i64| f64::from_bits(rank.unsigned_abs()).copysign(rank as f64);
    let (mut failing, mut holding) = (rank(lower) - 1, rank(upper));
    while failing + 1 < holding {
        let middle = failing.midpoint(holding);
        if holds(unrank(middle)) {
            holding = middle;
        } else {
            failing = middle;
        }
    }
    match unrank(holding) {
        f64::MIN => f64::NEG_INFINITY,
        x => x,
    }
}

/// Sums over the counts that matter if those are few, and otherwise integrates the quantiles.
fn numerical_moments<D: Univariate + ?Sized>(distribution: &D) -> Moments {
    const NEGLIGIBLE_LOG_TAIL: f64 = -60.0;
    const MOST_TERMS: f64 = 1e6;

    let tails = [Tail::Lower, Tail::Upper];
    let [first, last] = tails.map(|tail| distribution.tail_quantile(tail, NEGLIGIBLE_LOG_TAIL));
    if distribution.support().discrete && last - first <= MOST_TERMS {
        let counts = (0..=(last - first) as u32).map(|step| first + f64::from(step));
        return Moments::mixed(counts.map(|x| (distribution.density(x), Moments::new(x, 0.0))));
    }
    let median = distribution.quantile(0.5);
    let about_median = |power: i32| -> f64 {
        let half = |tail: Tail| {
            let term = |depth: f64| {
                let distance = (distribution.tail_quantile(tail, -LN_2 - depth) - median).abs();
                (f64::from(power) * distance.ln() - depth).exp()
            };
            0.5 * tail.sign().powi(power) * integrate_half_line(term, 1.0)
        };
        tails.map(half).iter().sum()
    };
    match about_median(1) {
        shift if shift.is_infinite() => Moments::new(shift, f64::INFINITY),
        shift => Moments::new(median + shift, about_median(2) - shift * shift),
    }
}
