//! A distribution seen through an instrument with a limited range.

use credible_math::Real;
use rand::Rng;

use super::interval::{before, check_base};
use crate::family::{both_tails, draw_one, univariate_extras};
use crate::guard::{check_parameters, if_valid, require};
use crate::limits::Limits;
use crate::{Density, DistributionError, Parameter, Sampler, Support, Tail, Univariate};

const NAME: &str = "Censored";

/// A distribution whose values beyond a limit are recorded as that limit, as in Tobit regression.
///
/// An observation at a limit has the probability of the whole tail, and draws pile up there. For
/// data that say row by row whether they are censored, see [`CensoredRows`](crate::CensoredRows).
///
/// ```
/// use credible_distributions::prelude::*;
///
/// assert_eq!(Normal::standard().censored_below(0.0).density(0.0), 0.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Censored<D, L = f64, U = f64> {
    base: D,
    limits: Limits<L, U>,
}

impl<D, L, U> Censored<D, L, U> {
    /// Records only the values from `lower` to `upper` as they are.
    pub const fn new(base: D, lower: L, upper: U) -> Self {
        Self {
            base,
            limits: Limits::new(Some(lower), Some(upper)),
        }
    }
}

impl<D, L> Censored<D, L> {
    /// Records the values below `lower` as `lower`.
    pub const fn below(base: D, lower: L) -> Self {
        Self {
            base,
            limits: Limits::new(Some(lower), None),
        }
    }
}

impl<D, U> Censored<D, f64, U> {
    /// Records the values above `upper` as `upper`.
    pub const fn above(base: D, upper: U) -> Self {
        Self {
            base,
            limits: Limits::new(None, Some(upper)),
        }
    }
}

/// The indicator that the limits are in order.
fn in_order<T: Real>(limits: Limits<T, T>) -> T {
    limits
        .lower
        .zip(limits.upper)
        .map_or(1.0.into(), |(lower, upper)| lower.less_than(upper))
}

fn guarded<T: Real>(limits: Limits<T, T>, value: T) -> T {
    if_valid(
        &limits.parameters(),
        in_order(limits).select(value, f64::NAN),
    )
}

impl<T: Real, D: Density<T>, L: Clone + Into<T>, U: Clone + Into<T>> Density<T>
    for Censored<D, L, U>
{
    type Plain = Censored<D::Plain>;

    fn log_density(&self, x: T) -> T {
        let (base, limits) = (&self.base, self.limits.cast::<T>());
        let mut value = base.log_density(x);
        if let Some(lower) = limits.lower {
            value = x.equals(lower).select(base.log_cdf(lower), value);
        }
        if let Some(upper) = limits.upper {
            value = x
                .equals(upper)
                .select(base.log_survival(before(base, upper)), value);
        }
        guarded(limits, limits.support().log_density(x, value))
    }

    both_tails!();

    fn log_tail(&self, tail: Tail, x: T) -> T {
        let limits = self.limits.cast::<T>();
        let mut value = self.base.log_tail(tail, x);
        if let Some(lower) = limits.lower {
            value = x
                .less_than(lower)
                .select(tail.choose(f64::NEG_INFINITY, 0.0), value);
        }
        if let Some(upper) = limits.upper {
            value = x
                .at_least(upper)
                .select(tail.choose(0.0, f64::NEG_INFINITY), value);
        }
        guarded(limits, value)
    }

    fn check_structure(&self) -> Result<(), DistributionError> {
        check_base(NAME, &self.base)
    }

    fn support(&self) -> Support<T> {
        Support {
            has_atoms: true,
            ..self.limits.cast().narrow(self.base.support())
        }
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        [self.base.parameters(), self.limits.cast().parameters()].concat()
    }

    fn template(&self) -> Self::Plain {
        Censored {
            base: self.base.template(),
            limits: self.limits.template(),
        }
    }
}

impl<D: Univariate, L: Clone + Into<f64>, U: Clone + Into<f64>> Univariate for Censored<D, L, U> {
    fn check(&self) -> Result<(), DistributionError> {
        let limits = self.limits.cast::<f64>();
        self.check_structure()?;
        self.base.check()?;
        check_parameters(NAME, &limits.parameters())?;
        require(
            in_order(limits) != 0.0,
            NAME,
            "a lower limit that is less than its upper limit",
        )
    }

    fn tail_quantile(&self, tail: Tail, log_probability: f64) -> f64 {
        let limits = self.limits.cast::<f64>();
        guarded(
            limits,
            limits.clamp(self.base.tail_quantile(tail, log_probability)),
        )
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<f64, DistributionError> {
        self.check()?;
        Ok(self.limits.cast().clamp(self.base.draw(rng)?))
    }
}

impl<D: Sampler + Univariate> Sampler for Censored<D> {
    fn name(&self) -> &'static str {
        self.base.name()
    }

    fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
        self.base.assign(values);
        self.limits.assign(values);
    }

    draw_one!();
}

univariate_extras!(Censored<D, L, U>);
