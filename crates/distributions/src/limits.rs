//! A lower and an upper bound, either of which may be absent.

use credible_math::Real;

use crate::guard::assign_all;
use crate::{Domain, Parameter, Support};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits<L, U> {
    pub(crate) lower: Option<L>,
    pub(crate) upper: Option<U>,
}

impl<L, U> Limits<L, U> {
    pub(crate) const fn new(lower: Option<L>, upper: Option<U>) -> Self {
        Self { lower, upper }
    }

    pub(crate) fn cast<T>(&self) -> Limits<T, T>
    where
        L: Clone + Into<T>,
        U: Clone + Into<T>,
    {
        Limits::new(
            self.lower.clone().map(Into::into),
            self.upper.clone().map(Into::into),
        )
    }

    pub(crate) fn template(&self) -> Limits<f64, f64> {
        Limits::new(
            self.lower.as_ref().map(|_| f64::NAN),
            self.upper.as_ref().map(|_| f64::NAN),
        )
    }
}

impl<T: Real> Limits<T, T> {
    pub(crate) fn parameters(self) -> Vec<Parameter<T>> {
        let named = |name, bound: Option<T>| Some(Parameter::new(name, bound?, Domain::Extended));
        named("lower", self.lower)
            .into_iter()
            .chain(named("upper", self.upper))
            .collect()
    }

    pub(crate) fn support(self) -> Support<T> {
        Support::continuous(self.lower, self.upper)
    }

    /// The part of `support` that lies within the limits.
    pub(crate) fn narrow(self, support: Support<T>) -> Support<T> {
        Support {
            lower: support
                .lower
                .into_iter()
                .chain(self.lower)
                .reduce(Real::max),
            upper: support
                .upper
                .into_iter()
                .chain(self.upper)
                .reduce(Real::min),
            ..support
        }
    }
}

impl Limits<f64, f64> {
    pub(crate) fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
        assign_all(self.lower.iter_mut().chain(&mut self.upper), values);
    }

    /// The nearest value within the limits.
    pub(crate) fn clamp(self, x: f64) -> f64 {
        let x = self.lower.map_or(x, |lower| Real::max(x, lower));
        self.upper.map_or(x, |upper| Real::min(x, upper))
    }
}
