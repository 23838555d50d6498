//! Distributions with more zeros than their base: zero-inflation (Lambert 1992) and hurdles
//! (Mullahy 1986).

use credible_math::Real;
use rand::Rng;

use super::interval::{before, check_base, log_between};
use crate::family::{both_tails, draw_one, univariate_extras};
use crate::guard::{assign_all, check_parameters, if_valid, require};
use crate::random::{draw_where, log_uniform, uniform};
use crate::special::{log_difference, log_one_minus_exp};
use crate::{
    Density, DistributionError, Domain, Moments, Parameter, Sampler, Support, Tail, Univariate,
};

/// Zero with some probability, and otherwise a draw from a base, which may be zero as well.
///
/// ```
/// use credible_distributions::prelude::*;
///
/// let catches = Poisson::new(2.0).zero_inflated(0.3);
/// assert!((catches.density(0.0) - (0.3 + 0.7 * f64::exp(-2.0))).abs() < 1e-15);
/// ```
pub type ZeroInflated<D, P = f64> = ExtraZeros<D, P, false>;

/// Zero with some probability, and otherwise a draw from a base, given that it is not zero.
///
/// For a continuous base, such as a gamma, this is the same as [`ZeroInflated`].
pub type Hurdle<D, P = f64> = ExtraZeros<D, P, true>;

/// A [`Hurdle`] or a [`ZeroInflated`] distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExtraZeros<D, P, const HURDLE: bool> {
    base: D,
    probability: P,
}

/// ln P(X = 0), unless that probability is zero whatever the parameters.
fn log_mass_at_zero<T: Real>(base: &impl Density<T>) -> Option<T> {
    let zero = T::from(0.0);
    match base.support() {
        Support { discrete: true, .. } => Some(base.log_density(zero)),
        Support {
            has_atoms: true, ..
        } => Some(log_between(base, Some(before(base, zero)), Some(zero))),
        _ => None,
    }
}

impl<D, P, const HURDLE: bool> ExtraZeros<D, P, HURDLE> {
    const NAME: &str = if HURDLE { "Hurdle" } else { "ZeroInflated" };

    /// `probability` is that of a zero which does not come from the base.
    pub const fn new(base: D, probability: P) -> Self {
        Self { base, probability }
    }

    fn probability<T>(&self) -> Parameter<T>
    where
        P: Clone + Into<T>,
    {
        Parameter::new(
            "probability",
            self.probability.clone().into(),
            Domain::Probability,
        )
    }

    /// The log probability that is taken out of the base.
    fn removed<T: Real>(&self) -> Option<T>
    where
        D: Density<T>,
    {
        HURDLE.then(|| log_mass_at_zero(&self.base)).flatten()
    }

    /// The log probability of an event. Given are that under the base, the indicator that the
    /// event includes zero, and what the base then keeps of it, if anything.
    fn log_event<T: Real>(&self, under_base: T, includes_zero: T, kept: Option<T>) -> T
    where
        D: Density<T>,
        P: Clone + Into<T>,
    {
        let (probability, removed) = (self.probability::<T>(), self.removed::<T>());
        // A zero need not consult the base, which must be valid all the same.
        if under_base.plain().is_some_and(f64::is_nan) || removed.and_then(T::plain) == Some(0.0) {
            return f64::NAN.into();
        }
        let log_extra = probability.value.ln();
        let log_weight =
            (-probability.value).ln_1p() - removed.map_or(0.0.into(), log_one_minus_exp);
        let with_zero = kept.map_or(log_extra, |kept| log_extra.log_add_exp(log_weight + kept));
        if_valid(
            &[probability],
            includes_zero.select(with_zero, under_base + log_weight),
        )
    }
}

impl<T: Real, D: Density<T>, P: Clone + Into<T>, const HURDLE: bool> Density<T>
    for ExtraZeros<D, P, HURDLE>
{
    type Plain = ExtraZeros<D::Plain, f64, HURDLE>;

    fn log_density(&self, x: T) -> T {
        let kept = (!HURDLE).then(|| log_mass_at_zero(&self.base)).flatten();
        self.log_event(self.base.log_density(x), x.equals(0.0), kept)
    }

    both_tails!();

    fn log_tail(&self, tail: Tail, x: T) -> T {
        let under_base = self.base.log_tail(tail, x);
        let kept = self
            .removed()
            .map_or(under_base, |removed| log_difference(under_base, removed));
        let includes_zero = tail.choose(x.at_least(0.0), x.less_than(0.0));
        self.log_event(under_base, includes_zero, Some(kept))
            .min(0.0)
    }

    fn check_structure(&self) -> Result<(), DistributionError> {
        check_base(Self::NAME, &self.base)
    }

    fn support(&self) -> Support<T> {
        let base = self.base.support();
        Support {
            lower: base.lower.map(|lower| lower.min(0.0)),
            upper: base.upper.map(|upper| upper.max(0.0)),
            has_atoms: true,
            ..base
        }
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        [self.base.parameters(), vec![self.probability()]].concat()
    }

    fn template(&self) -> Self::Plain {
        ExtraZeros::new(self.base.template(), f64::NAN)
    }
}

impl<D: Univariate, P: Clone + Into<f64>, const HURDLE: bool> Univariate
    for ExtraZeros<D, P, HURDLE>
{
    fn check(&self) -> Result<(), DistributionError> {
        self.check_structure()?;
        self.base.check()?;
        check_parameters(Self::NAME, &[self.probability()])?;
        require(
            self.removed() != Some(0.0),
            Self::NAME,
            "a base that is not always zero",
        )
    }

    fn moments(&self) -> Moments {
        let (extra, base) = (self.probability().value, self.base.moments());
        // A hurdle weighs the base up, and takes its zeros away by a negative share.
        let weight = (1.0 - extra) / self.removed().map_or(1.0, |removed| -removed.exp_m1());
        let parts = [(1.0 - weight, Moments::new(0.0, 0.0)), (weight, base)];
        self.check()
            .map_or(Moments::UNDEFINED, |()| Moments::mixed(parts))
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<f64, DistributionError> {
        self.check()?;
        let extra = self.probability().value;
        if uniform(rng) < extra {
            return Ok(0.0);
        }
        if let Some(x) = draw_where(&self.base, |x| !HURDLE || x != 0.0, rng)? {
            return Ok(x);
        }
        let sides = [
            self.base.log_cdf(before(&self.base, 0.0)),
            self.base.log_survival(0.0),
        ];
        let side = if uniform(rng) < (sides[0] - sides[1]).logistic() {
            Tail::Lower
        } else {
            Tail::Upper
        };
        Ok(self
            .base
            .tail_quantile(side, side.choose(sides[0], sides[1]) + log_uniform(rng)))
    }
}

impl<D: Sampler + Univariate, const HURDLE: bool> Sampler for ExtraZeros<D, f64, HURDLE> {
    fn name(&self) -> &'static str {
        self.base.name()
    }

    fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
        self.base.assign(values);
        assign_all([&mut self.probability], values);
    }

    draw_one!();
}

univariate_extras!(ZeroInflated<D, P>);
univariate_extras!(Hurdle<D, P>);
