//! Guards that make a formula NaN for invalid parameters and −∞ outside the support.
//!
//! In a model they are plain comparisons, which the simplifier drops where it can prove them.

use credible_math::Real;

use crate::special::floor;
use crate::{DistributionError, Domain, Parameter, Support, Tail};

impl Domain {
    /// The indicator that `value` is allowed. In lanes it lets infinities through, since the
    /// formulas reject those by themselves.
    pub(crate) fn indicator<T: Real>(self, value: T) -> T {
        if let Some(value) = value.plain() {
            return f64::from(self.contains(value)).into();
        }
        match self {
            Self::Extended | Self::Finite => 1.0.into(),
            Self::Positive => value.greater_than(0.0),
            Self::NonNegative => value.at_least(0.0),
            Self::Probability => value.at_least(0.0) * value.at_most(1.0),
            Self::Count => value.at_least(0.0) * floor(value).equals(value),
            Self::Flag => value.equals(0.0) + value.equals(1.0),
        }
    }
}

impl<T> Parameter<T> {
    pub(crate) fn new(name: &'static str, value: T, domain: Domain) -> Self {
        Self {
            name,
            value,
            domain,
        }
    }

    /// One parameter for each element of a vector or matrix.
    pub(crate) fn each(name: &'static str, values: Vec<T>, domain: Domain) -> Vec<Self> {
        let named = |value| Self::new(name, value, domain);
        values.into_iter().map(named).collect()
    }
}

/// `value` where every parameter is in its domain, and NaN elsewhere.
pub(crate) fn if_valid<T: Real>(parameters: &[Parameter<T>], value: T) -> T {
    parameters.iter().fold(value, |value, parameter| {
        parameter
            .domain
            .indicator(parameter.value)
            .select(value, f64::NAN)
    })
}

/// Names the first parameter that is outside its domain.
pub(crate) fn check_parameters(
    distribution: &'static str,
    parameters: &[Parameter<f64>],
) -> Result<(), DistributionError> {
    match parameters.iter().find(|it| !it.domain.contains(it.value)) {
        None => Ok(()),
        Some(&Parameter {
            name,
            value,
            domain,
        }) => Err(DistributionError::InvalidParameter {
            distribution,
            parameter: name,
            value,
            domain,
        }),
    }
}

pub(crate) fn require(
    holds: bool,
    distribution: &'static str,
    requirement: &'static str,
) -> Result<(), DistributionError> {
    holds.then_some(()).ok_or(DistributionError::Inconsistent {
        distribution,
        requirement,
    })
}

pub(crate) fn require_size(
    distribution: &'static str,
    what: &'static str,
    expected: usize,
    given: usize,
) -> Result<(), DistributionError> {
    (expected == given)
        .then_some(())
        .ok_or(DistributionError::WrongSize {
            distribution,
            what,
            expected,
            given,
        })
}

/// Overwrites `targets` from the front of `values`, with NaN if those run out.
pub(crate) fn assign_all<'a>(
    targets: impl IntoIterator<Item = &'a mut f64>,
    values: &mut dyn Iterator<Item = f64>,
) {
    for target in targets {
        *target = values.next().unwrap_or(f64::NAN);
    }
}

impl<T: Real> Support<T> {
    /// The log density at `x`, given a formula for it that holds inside the support.
    pub(crate) fn log_density(self, x: T, inside: T) -> T {
        if let Some(x) = x.plain().filter(|x| !x.is_finite()) {
            return (-x.abs()).into();
        }
        let outside = [
            self.lower.map(|lower| x.less_than(lower)),
            self.upper.map(|upper| x.greater_than(upper)),
            self.discrete.then(|| floor(x).less_than(x)),
        ];
        let excluding = |value, outside: T| outside.select(f64::NEG_INFINITY, value);
        outside.into_iter().flatten().fold(inside, excluding)
    }

    /// The log probability of a tail, given a formula for it that holds strictly inside the
    /// support. If that is discrete, the formula is given whole numbers only.
    pub(crate) fn log_tail(self, tail: Tail, x: T, inside: impl FnOnce(T) -> T) -> T {
        let x = if self.discrete { floor(x) } else { x };
        let before = match self.lower {
            Some(lower) if self.discrete => x.less_than(lower),
            Some(lower) => x.at_most(lower),
            None => x.equals(f64::NEG_INFINITY),
        };
        let after = x.at_least(self.upper.unwrap_or(f64::INFINITY.into()));
        let value = after.select(tail.choose(0.0, f64::NEG_INFINITY), inside(x));
        before.select(tail.choose(f64::NEG_INFINITY, 0.0), value)
    }
}
