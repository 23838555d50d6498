//! A distribution restricted to an interval.

use credible_math::Real;
use rand::Rng;

use super::interval::{before, check_base, log_between};
use crate::family::{both_tails, draw_one, univariate_extras};
use crate::guard::{check_parameters, require};
use crate::limits::Limits;
use crate::random::{draw_where, log_uniform};
use crate::special::{floor, log_difference};
use crate::{
    Density, DistributionError, Parameter, Sampler, Support, Tail, Univariate, univariate,
};

const NAME: &str = "Truncated";

/// A distribution given that its value lies within bounds, which are included.
///
/// The density is divided by the probability of the interval, however small that is.
///
/// ```
/// use credible_distributions::prelude::*;
///
/// let far = Normal::standard().truncated_below(40.0);
/// assert!((far.mean() - 40.02496885).abs() < 1e-8);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Truncated<D, L = f64, U = f64> {
    base: D,
    limits: Limits<L, U>,
}

impl<D, L, U> Truncated<D, L, U> {
    /// Keeps the values from `lower` to `upper`.
    pub const fn new(base: D, lower: L, upper: U) -> Self {
        Self {
            base,
            limits: Limits::new(Some(lower), Some(upper)),
        }
    }

    /// The probability that was kept, as that of (start, end].
    fn kept<T: Real>(&self) -> (Option<T>, Option<T>)
    where
        D: Density<T>,
        L: Clone + Into<T>,
        U: Clone + Into<T>,
    {
        let Limits { lower, upper } = self.limits.cast();
        (lower.map(|lower| before(&self.base, lower)), upper)
    }
}

impl<D, L> Truncated<D, L> {
    /// Cuts off the values below `lower`.
    pub const fn below(base: D, lower: L) -> Self {
        Self {
            base,
            limits: Limits::new(Some(lower), None),
        }
    }
}

impl<D, U> Truncated<D, f64, U> {
    /// Cuts off the values above `upper`.
    pub const fn above(base: D, upper: U) -> Self {
        Self {
            base,
            limits: Limits::new(None, Some(upper)),
        }
    }
}

/// The log probability that truncation divides by; NaN if two bounds hold none.
fn log_mass<T: Real>(base: &impl Density<T>, (start, end): (Option<T>, Option<T>)) -> T {
    let mass = log_between(base, start, end);
    match (start, end) {
        (Some(_), Some(_)) => mass.equals(f64::NEG_INFINITY).select(f64::NAN, mass),
        _ => mass,
    }
}

impl<T: Real, D: Density<T>, L: Clone + Into<T>, U: Clone + Into<T>> Density<T>
    for Truncated<D, L, U>
{
    type Plain = Truncated<D::Plain>;

    fn log_density(&self, x: T) -> T {
        let within = self
            .limits
            .cast()
            .support()
            .log_density(x, self.base.log_density(x));
        within - log_mass(&self.base, self.kept())
    }

    both_tails!();

    fn log_tail(&self, tail: Tail, x: T) -> T {
        let (start, end) = self.kept();
        let (from, to) = tail.choose((start, Some(x)), (Some(x), end));
        let mass = log_mass(&self.base, (start, end));
        let share = |_| (log_between(&self.base, from, to) - mass).min(0.0);
        let value = Support::continuous(start, end).log_tail(tail, x, share);
        mass.greater_than(f64::NEG_INFINITY).select(value, f64::NAN)
    }

    fn check_structure(&self) -> Result<(), DistributionError> {
        check_base(NAME, &self.base)
    }

    fn support(&self) -> Support<T> {
        let (base, Limits { lower, upper }) = (self.base.support(), self.limits.cast::<T>());
        if base.discrete {
            return Limits::new(lower.map(|lower| -floor(-lower)), upper.map(floor)).narrow(base);
        }
        Limits::new(lower, upper).narrow(base)
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        [self.base.parameters(), self.limits.cast().parameters()].concat()
    }

    fn template(&self) -> Self::Plain {
        Truncated {
            base: self.base.template(),
            limits: self.limits.template(),
        }
    }
}

impl<D: Univariate, L: Clone + Into<f64>, U: Clone + Into<f64>> Univariate for Truncated<D, L, U> {
    fn check(&self) -> Result<(), DistributionError> {
        self.check_structure()?;
        self.base.check()?;
        check_parameters(NAME, &self.limits.cast().parameters())?;
        let mass = log_mass(&self.base, self.kept());
        require(
            mass.is_finite(),
            NAME,
            "bounds that hold some probability, with the lower one first",
        )
    }

    fn tail_quantile(&self, tail: Tail, log_probability: f64) -> f64 {
        univariate::invert(self, tail, log_probability, |tail, log_probability| {
            if self.base.support().has_atoms {
                return None;
            }
            let (start, end) = self.kept();
            let share = log_probability + log_mass(&self.base, (start, end));
            let Some(bound) = tail.choose(start, end) else {
                return Some(self.base.tail_quantile(tail, share));
            };
            let [cut, rest] = [tail, tail.opposite()].map(|side| self.base.log_tail(side, bound));
            Some(if cut < rest {
                self.base
                    .tail_quantile(tail, cut.log_add_exp(share).min(0.0))
            } else {
                self.base
                    .tail_quantile(tail.opposite(), log_difference(rest, share))
            })
        })
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<f64, DistributionError> {
        self.check()?;
        let accepted = draw_where(&self.base, |x| self.limits.cast().clamp(x) == x, rng)?;
        Ok(accepted.unwrap_or_else(|| self.tail_quantile(Tail::Lower, log_uniform(rng))))
    }
}

impl<D: Sampler + Univariate> Sampler for Truncated<D> {
    fn name(&self) -> &'static str {
        self.base.name()
    }

    fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
        self.base.assign(values);
        self.limits.assign(values);
    }

    draw_one!();
}

univariate_extras!(Truncated<D, L, U>);
