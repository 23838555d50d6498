//! One of a few categories, which are numbered from zero.

use credible_math::{Elements, Real};
use rand::Rng;

use crate::family::{both_tails, draw_one, univariate_extras};
use crate::guard::{assign_all, check_parameters, if_valid, require};
use crate::random::weighted_index;
use crate::special::{log_one_minus_exp, log_total};
use crate::weights::Weights;
use crate::{
    Density, DistributionError, Domain, Moments, Parameter, Sampler, Support, Tail, Univariate,
};

/// The element of `values` at position `x`, and `otherwise` if there is none.
fn pick<T: Real>(values: &[T], x: T, otherwise: f64) -> T {
    let options = values.iter().enumerate();
    options.fold(otherwise.into(), |rest, (position, &value)| {
        x.equals(position as f64).select(value, rest)
    })
}

/// For each category but the last, the log probability of the tail that it bounds.
fn log_tails<T: Real>(tail: Tail, logs: &[T]) -> Vec<T> {
    let accumulate = |sum: &mut T, &log: &T| {
        *sum = sum.log_add_exp(log);
        Some(sum.min(0.0))
    };
    let (empty, count) = (T::from(f64::NEG_INFINITY), logs.len().saturating_sub(1));
    match tail {
        Tail::Lower => logs.iter().take(count).scan(empty, accumulate).collect(),
        Tail::Upper => {
            let mut tails: Vec<T> = logs
                .iter()
                .rev()
                .take(count)
                .scan(empty, accumulate)
                .collect();
            tails.reverse();
            tails
        }
    }
}

fn support_of<T: Real>(categories: usize) -> Support<T> {
    Support::counts(Some((categories as f64 - 1.0).into()))
}

/// `value`, or NaN if the log probabilities are. Invalid parameters spoil all of those or none.
fn if_defined<T: Real>(logs: &[T], value: T) -> T {
    match logs.first().map(|log| log.plain()) {
        Some(Some(log)) if log.is_nan() => f64::NAN.into(),
        _ => value,
    }
}

/// Implements the traits for a type that has `log_probabilities`, `listed`, `twin` and `slots`,
/// given the bounds on its parameters for any number type `T` and for `f64`.
macro_rules! categorical {
    ($name:ident<$($generic:ident),*>, [$($bounds:tt)*], [$($plain:tt)*], $requirement:literal) => {
        impl<T: Real, $($bounds)*> Density<T> for $name<$($generic),*> {
            type Plain = $name;

            fn log_density(&self, x: T) -> T {
                let logs = self.log_probabilities::<T>();
                let value = support_of(logs.len()).log_density(x, pick(&logs, x, f64::NEG_INFINITY));
                if_defined(&logs, value)
            }

            both_tails!();

            fn log_tail(&self, tail: Tail, x: T) -> T {
                let logs = self.log_probabilities::<T>();
                let inside = |x| pick(&log_tails(tail, &logs), x, f64::NAN);
                if_defined(&logs, support_of(logs.len()).log_tail(tail, x, inside))
            }

            fn check_structure(&self) -> Result<(), DistributionError> {
                require(!self.listed::<T>().is_empty(), stringify!($name), "at least one category")
            }

            fn support(&self) -> Support<T> {
                support_of(self.log_probabilities::<T>().len())
            }

            fn parameters(&self) -> Vec<Parameter<T>> {
                self.listed()
            }

            fn template(&self) -> $name {
                $name::twin(self.listed::<T>().len())
            }
        }

        impl<$($plain)*> $name<$($generic),*> {
            /// The probability of each category.
            pub fn probabilities(&self) -> Vec<f64> {
                self.log_probabilities::<f64>().into_iter().map(f64::exp).collect()
            }
        }

        impl<$($plain)*> Univariate for $name<$($generic),*> {
            fn check(&self) -> Result<(), DistributionError> {
                self.check_structure()?;
                check_parameters(stringify!($name), &self.listed())?;
                let total: f64 = self.probabilities().iter().sum();
                require(total > 0.0, stringify!($name), $requirement)
            }

            fn moments(&self) -> Moments {
                let point = |(category, share)| (share, Moments::new(category as f64, 0.0));
                let points = self.probabilities().into_iter().enumerate().map(point);
                self.check().map_or(Moments::UNDEFINED, |()| Moments::mixed(points))
            }

            fn draw<G: Rng + ?Sized>(&self, rng: &mut G) -> Result<f64, DistributionError> {
                self.check()?;
                Ok(weighted_index(&self.probabilities(), rng) as f64)
            }
        }

        impl Sampler for $name {
            fn name(&self) -> &'static str {
                stringify!($name)
            }

            fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
                assign_all(self.slots(), values);
            }

            draw_one!();
        }

        univariate_extras!($name<$($generic),*>);
    };
}

/// A category from zero upwards, chosen in proportion to its weight.
///
/// ```
/// use credible_distributions::prelude::*;
///
/// assert!((Categorical::new([0.2, 0.3, 0.5]).cdf(1.0) - 0.5).abs() < 1e-15);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Categorical<W = Vec<f64>> {
    /// The probabilities, or any multiple of them.
    pub weights: W,
}

impl<W> Categorical<W> {
    /// In a model the weights are a vector expression, or an array with a column for each
    /// category.
    pub const fn new(weights: W) -> Self {
        Self { weights }
    }

    pub(crate) fn log_probabilities<T: Real>(&self) -> Vec<T>
    where
        W: Elements<T>,
    {
        Weights::new("weights", self.weights.elements()).logs()
    }

    fn listed<T: Real>(&self) -> Vec<Parameter<T>>
    where
        W: Elements<T>,
    {
        Weights::new("weights", self.weights.elements()).parameters()
    }
}

impl Categorical {
    fn twin(parameters: usize) -> Self {
        Self::new(vec![f64::NAN; parameters])
    }

    fn slots(&mut self) -> impl Iterator<Item = &mut f64> {
        self.weights.iter_mut()
    }
}

categorical!(Categorical<W>, [W: Elements<T>], [W: Elements<f64>], "weights whose sum is positive and finite");

/// A category from zero upwards, with probabilities that are the softmax of logits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CategoricalLogit<E = Vec<f64>> {
    /// The log probabilities, up to a constant that they share.
    pub logits: E,
}

impl<E> CategoricalLogit<E> {
    /// In a model the logits are a vector expression, or an array with a column for each
    /// category, as in multinomial logistic regression.
    pub const fn new(logits: E) -> Self {
        Self { logits }
    }

    pub(crate) fn log_probabilities<T: Real>(&self) -> Vec<T>
    where
        E: Elements<T>,
    {
        let logits = self.logits.elements();
        let log_sum = if_valid(&self.listed(), log_total(logits.iter().copied()));
        logits.into_iter().map(|logit| logit - log_sum).collect()
    }

    fn listed<T: Real>(&self) -> Vec<Parameter<T>>
    where
        E: Elements<T>,
    {
        Parameter::each("logits", self.logits.elements(), Domain::Finite)
    }
}

impl CategoricalLogit {
    fn twin(parameters: usize) -> Self {
        Self::new(vec![f64::NAN; parameters])
    }

    fn slots(&mut self) -> impl Iterator<Item = &mut f64> {
        self.logits.iter_mut()
    }
}

categorical!(CategoricalLogit<E>, [E: Elements<T>], [E: Elements<f64>], "finite logits");

/// An ordered category: the number of cutpoints below the predictor plus logistic noise.
///
/// With K − 1 cutpoints the categories run from 0 to K − 1, and
/// P(X ≤ k) = logistic(`cutpoints[k]` − `predictor`).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrderedLogistic<E = f64, C = Vec<f64>> {
    /// The larger it is, the higher the category.
    pub predictor: E,
    /// The boundaries between the categories, in increasing order.
    pub cutpoints: C,
}

impl<E, C> OrderedLogistic<E, C> {
    /// In a model the predictor may be a column, and the cutpoints an ordered vector.
    pub const fn new(predictor: E, cutpoints: C) -> Self {
        Self {
            predictor,
            cutpoints,
        }
    }

    /// A difference of logistic functions, written as a product so that nothing cancels.
    pub(crate) fn log_probabilities<T: Real>(&self) -> Vec<T>
    where
        E: Clone + Into<T>,
        C: Elements<T>,
    {
        let (predictor, cutpoints): (T, _) =
            (self.predictor.clone().into(), self.cutpoints.elements());
        let in_order = cutpoints
            .windows(2)
            .fold(T::from(1.0), |all, pair| all * pair[0].at_most(pair[1]));
        let mut logs =
            vec![if_valid(&self.listed(), in_order.select(0.0, f64::NAN)); cutpoints.len() + 1];
        for (below, &cutpoint) in cutpoints.iter().enumerate() {
            logs[below] = logs[below] - (predictor - cutpoint).softplus();
            if let Some(&next) = cutpoints.get(below + 1) {
                logs[below + 1] = logs[below + 1] + log_one_minus_exp(cutpoint - next);
            }
            logs[below + 1] = logs[below + 1] - (cutpoint - predictor).softplus();
        }
        logs
    }

    fn listed<T: Real>(&self) -> Vec<Parameter<T>>
    where
        E: Clone + Into<T>,
        C: Elements<T>,
    {
        let predictor = Parameter::new("predictor", self.predictor.clone().into(), Domain::Finite);
        [
            vec![predictor],
            Parameter::each("cutpoints", self.cutpoints.elements(), Domain::Finite),
        ]
        .concat()
    }
}

impl OrderedLogistic {
    fn twin(parameters: usize) -> Self {
        Self::new(f64::NAN, vec![f64::NAN; parameters - 1])
    }

    fn slots(&mut self) -> impl Iterator<Item = &mut f64> {
        std::iter::once(&mut self.predictor).chain(&mut self.cutpoints)
    }
}

categorical!(
    OrderedLogistic<E, C>,
    [E: Clone + Into<T>, C: Elements<T>],
    [E: Clone + Into<f64>, C: Elements<f64>],
    "cutpoints in increasing order"
);
