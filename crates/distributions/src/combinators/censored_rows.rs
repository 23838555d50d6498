//! The likelihood of survival data, where each row says how well its value is known.

use credible_math::Real;
use rand::Rng;

use super::interval::{check_base, log_between};
use crate::family::{both_tails, draw_one};
use crate::guard::{assign_all, check_parameters, if_valid};
use crate::{
    Density, DistributionError, Domain, Moments, Parameter, Sampler, Support, Tail, Univariate,
};

const NAME: &str = "CensoredRows";

/// The names of the parameter that marks a row: as a flag, and as the end of an interval.
const FLAG: &str = "is_censored";
const END: &str = "end";

impl<T> Parameter<T> {
    /// Whether this says which rows are censored. Draws are then not like the observations.
    pub fn marks_censored_rows(&self) -> bool {
        matches!(self.name, FLAG | END)
    }
}

/// A likelihood for values of which some are only known to lie beyond a point or in an interval.
///
/// A censored row has the probability of its tail or interval in place of a density. Draws, tails
/// and moments are those of the value itself, so a model predicts uncensored event times.
///
/// ```
/// use credible_distributions::prelude::*;
///
/// let lifetime = Weibull::new(1.5, 10.0);
/// assert_eq!(lifetime.right_censored(true).log_density(4.0), lifetime.log_survival(4.0));
/// assert_eq!(lifetime.right_censored(false).log_density(4.0), lifetime.log_density(4.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CensoredRows<D, M = f64> {
    base: D,
    /// The tail that flagged values lie in. Without one, the mark is the end of an interval.
    tail: Option<Tail>,
    mark: M,
}

impl<D, M> CensoredRows<D, M> {
    /// Where `is_censored` is true, the value is only known to exceed the observation.
    pub const fn right(base: D, is_censored: M) -> Self {
        Self {
            base,
            tail: Some(Tail::Upper),
            mark: is_censored,
        }
    }

    /// Where `is_censored` is true, the value is only known not to exceed the observation.
    pub const fn left(base: D, is_censored: M) -> Self {
        Self {
            base,
            tail: Some(Tail::Lower),
            mark: is_censored,
        }
    }

    /// The value exceeds the observation but not `end`, and is known exactly where those are equal.
    ///
    /// This covers every kind at once: an infinite end censors on the right, and an observation
    /// at the start of the support censors on the left.
    pub const fn interval(base: D, end: M) -> Self {
        Self {
            base,
            tail: None,
            mark: end,
        }
    }

    fn mark<T>(&self) -> Parameter<T>
    where
        M: Clone + Into<T>,
    {
        match self.tail {
            Some(_) => Parameter::new(FLAG, self.mark.clone().into(), Domain::Flag),
            None => Parameter::new(END, self.mark.clone().into(), Domain::Extended),
        }
    }
}

impl<T: Real, D: Density<T>, M: Clone + Into<T>> Density<T> for CensoredRows<D, M> {
    type Plain = CensoredRows<D::Plain>;

    fn log_density(&self, x: T) -> T {
        let (mark, exact) = (self.mark::<T>(), self.base.log_density(x));
        let value = match self.tail {
            Some(tail) => mark.value.select(self.base.log_tail(tail, x), exact),
            None => x
                .equals(mark.value)
                .select(exact, log_between(&self.base, Some(x), Some(mark.value))),
        };
        if_valid(&[mark], value)
    }

    both_tails!();

    fn log_tail(&self, tail: Tail, x: T) -> T {
        self.base.log_tail(tail, x)
    }

    fn check_structure(&self) -> Result<(), DistributionError> {
        check_base(NAME, &self.base)
    }

    fn support(&self) -> Support<T> {
        Support {
            has_atoms: true,
            ..self.base.support()
        }
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        [self.base.parameters(), vec![self.mark()]].concat()
    }

    fn template(&self) -> Self::Plain {
        CensoredRows {
            base: self.base.template(),
            tail: self.tail,
            mark: f64::NAN,
        }
    }
}

impl<D: Univariate, M: Clone + Into<f64>> Univariate for CensoredRows<D, M> {
    fn check(&self) -> Result<(), DistributionError> {
        self.check_structure()?;
        self.base.check()?;
        check_parameters(NAME, &[self.mark()])
    }

    fn tail_quantile(&self, tail: Tail, log_probability: f64) -> f64 {
        self.base.tail_quantile(tail, log_probability)
    }

    fn moments(&self) -> Moments {
        self.base.moments()
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<f64, DistributionError> {
        self.base.draw(rng)
    }
}

impl<D: Sampler + Univariate> Sampler for CensoredRows<D> {
    fn name(&self) -> &'static str {
        self.base.name()
    }

    fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
        self.base.assign(values);
        assign_all([&mut self.mark], values);
    }

    draw_one!();
}
