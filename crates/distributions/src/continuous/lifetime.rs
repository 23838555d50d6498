//! Waiting times whose cumulative hazard has a closed form.

use credible_math::Real;
use rand::Rng;

use crate::family::{Formulas, PlainFormulas, family};
use crate::random::{log_uniform, positive_exp};
use crate::special::log_one_minus_exp;
use crate::{DistributionError, Moments, Support, Tail};

/// Below this log cumulative hazard, the CDF equals the hazard to within rounding.
const SLIGHT: f64 = -40.0;

/// A tail, from the cumulative hazard and its logarithm.
fn log_tail_at_hazard<T: Real>(tail: Tail, hazard: T, log_hazard: T) -> T {
    match tail {
        Tail::Lower => log_hazard
            .less_than(SLIGHT)
            .select(log_hazard, log_one_minus_exp(-hazard)),
        Tail::Upper => -hazard,
    }
}

/// The inverse of [`log_tail_at_hazard`].
fn hazard_at(tail: Tail, log_probability: f64) -> f64 {
    -tail.choose(log_one_minus_exp(log_probability), log_probability)
}

family! {
    /// The exponential distribution.
    Exponential {
        /// The reciprocal of the mean.
        rate: B in Positive,
    }
}

impl<T: Real> Formulas<T> for Exponential<T> {
    fn range(self) -> Support<T> {
        Support::positive()
    }

    fn log_density_inside(self, x: T) -> T {
        self.rate.ln() - self.rate * x
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        log_tail_at_hazard(tail, self.rate * x, self.rate.ln() + x.ln())
    }
}

impl PlainFormulas for Exponential {
    fn invert(self, tail: Tail, log_probability: f64) -> Option<f64> {
        Some(hazard_at(tail, log_probability) / self.rate)
    }

    fn exact_moments(self) -> Moments {
        Moments::new(self.rate.recip(), self.rate.recip().square())
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok(-log_uniform(rng) / self.rate)
    }
}

family! {
    /// The Weibull distribution, which survives x with probability exp(−(x / scale)^shape).
    Weibull {
        /// The hazard falls with time if this is below one, and rises if it is above.
        shape: A in Positive,
        /// The time at which the cumulative hazard reaches one.
        scale: S in Positive,
    }
}

impl<T: Real> Formulas<T> for Weibull<T, T> {
    fn range(self) -> Support<T> {
        Support::positive()
    }

    fn log_density_inside(self, x: T) -> T {
        let Self { shape, scale } = self;
        let log_ratio = x.ln() - scale.ln();
        (shape - 1.0).times_or_zero(log_ratio) - (shape * log_ratio).exp()
            + (shape.ln() - scale.ln())
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        let log_hazard = self.shape * (x.ln() - self.scale.ln());
        log_tail_at_hazard(tail, log_hazard.exp(), log_hazard)
    }
}

impl PlainFormulas for Weibull {
    fn invert(self, tail: Tail, log_probability: f64) -> Option<f64> {
        let log_hazard = match tail {
            Tail::Lower if log_probability < SLIGHT => log_probability,
            _ => hazard_at(tail, log_probability).ln(),
        };
        Some(self.scale * (log_hazard / self.shape).exp())
    }

    fn exact_moments(self) -> Moments {
        /// ζ(2), ζ(3) and ζ(4), from the series of ln Γ(1 + x).
        const ZETA: [f64; 3] = [
            1.644_934_066_848_226_4,
            1.202_056_903_159_594_2,
            1.082_323_233_711_138_2,
        ];

        let power = self.shape.recip();
        let log_mean = (1.0 + power).log_gamma();
        let log_ratio = if power < 1e-4 {
            power.square() * (ZETA[0] - power * (2.0 * ZETA[1] - power * 3.5 * ZETA[2]))
        } else {
            (1.0 + 2.0 * power).log_gamma() - 2.0 * log_mean
        };
        let mean = self.scale * log_mean.exp();
        Moments::new(mean, mean.square() * log_ratio.exp_m1())
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok(positive_exp(
            self.scale.ln() + (-log_uniform(rng)).ln() / self.shape,
        ))
    }
}

family! {
    /// The Lomax or Pareto II distribution, which survives x with probability
    /// (1 + x / scale)^−shape. It is an exponential whose rate is Gamma(`shape`, `scale`).
    Lomax {
        /// The power at which the tail falls.
        shape: A in Positive,
        /// The time by which the hazard has halved.
        scale: S in Positive,
    }
}

impl<T: Real> Formulas<T> for Lomax<T, T> {
    fn range(self) -> Support<T> {
        Support::positive()
    }

    fn log_density_inside(self, x: T) -> T {
        self.shape.ln() - self.scale.ln() - (self.shape + 1.0) * (x / self.scale).ln_1p()
    }

    fn log_tail_inside(self, tail: Tail, x: T) -> T {
        Exponential::new(self.shape).log_tail_inside(tail, (x / self.scale).ln_1p())
    }
}

impl PlainFormulas for Lomax {
    fn invert(self, tail: Tail, log_probability: f64) -> Option<f64> {
        Some(self.scale * (hazard_at(tail, log_probability) / self.shape).exp_m1())
    }

    fn exact_moments(self) -> Moments {
        let mean = self.scale / (self.shape - 1.0).max(0.0);
        Moments::new(
            mean,
            mean.square() * self.shape / (self.shape - 2.0).max(0.0),
        )
    }

    fn generate<R: Rng + ?Sized>(self, rng: &mut R) -> Result<f64, DistributionError> {
        Ok((self.scale * (-log_uniform(rng) / self.shape).exp_m1()).min(f64::MAX))
    }
}
