//! Finite mixtures, with the component summed out.

use credible_math::{Elements, Real, Shape};
use nalgebra::{DMatrix, DVector};
use rand::Rng;

use crate::family::{both_tails, univariate_extras};
use crate::guard::{assign_all, require, require_size};
use crate::random::weighted_index;
use crate::special::log_total;
use crate::weights::Weights;
use crate::{
    Density, DistributionError, Either, JointDensity, JointSupport, Moments, Multivariate,
    Parameter, Sampler, Support, Tail, Univariate,
};

const NAME: &str = "Mixture";

/// A value from one of several components, chosen in proportion to weights.
///
/// The components are distributions of one number, or joint distributions of one shape. The
/// weights are divided by their sum.
///
/// ```
/// use credible_distributions::prelude::*;
///
/// let counts = Mixture::new([0.25, 0.75], [2.0, 10.0].map(Poisson::new));
/// assert_eq!(counts.mean(), 8.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Mixture<W, D> {
    /// One weight for each component.
    pub weights: W,
    /// The distributions that are mixed.
    pub components: Vec<D>,
}

impl<W, D> Mixture<W, D> {
    /// In a model the weights may be a vector expression, or an array with a column for each
    /// component.
    pub fn new(weights: W, components: impl IntoIterator<Item = D>) -> Self {
        Self {
            weights,
            components: components.into_iter().collect(),
        }
    }

    fn listed<T: Real>(&self) -> Weights<T>
    where
        W: Elements<T>,
    {
        Weights::new("weights", self.weights.elements())
    }

    fn check_sizes<T: Real>(&self) -> Result<(), DistributionError>
    where
        W: Elements<T>,
    {
        require(!self.components.is_empty(), NAME, "at least one component")?;
        let what = "weights, one for each component";
        require_size(
            NAME,
            what,
            self.components.len(),
            self.weights.elements().len(),
        )
    }

    /// The logarithm of the weighted mean of what `logarithm` gives for each component.
    fn log_mean<T: Real>(&self, logarithm: impl Fn(&D) -> T) -> T
    where
        W: Elements<T>,
    {
        if self.check_sizes::<T>().is_err() {
            return f64::NAN.into();
        }
        let parts = self.listed().logs().into_iter().zip(&self.components);
        log_total(parts.map(|(log_weight, component)| logarithm(component) + log_weight))
    }

    fn all_parameters<T: Real>(&self, of: impl Fn(&D) -> Vec<Parameter<T>>) -> Vec<Parameter<T>>
    where
        W: Elements<T>,
    {
        let components = self.components.iter().flat_map(of);
        self.listed()
            .parameters()
            .into_iter()
            .chain(components)
            .collect()
    }

    fn plain_twin<T, P>(&self, of: impl Fn(&D) -> P) -> Mixture<Vec<f64>, P>
    where
        W: Elements<T>,
    {
        Mixture::new(
            vec![f64::NAN; self.weights.elements().len()],
            self.components.iter().map(of),
        )
    }

    fn draw_component<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<&D, DistributionError>
    where
        W: Elements<f64>,
    {
        let weights = self.listed();
        self.check_sizes::<f64>()?;
        weights.check(NAME)?;
        Ok(&self.components[weighted_index(&weights.values, rng)])
    }
}

impl<W, A, B> Mixture<W, Either<A, B>> {
    /// Mixes two distributions of different families, such as a normal and its outliers.
    pub fn pair(weights: W, first: A, second: B) -> Self {
        Self::new(weights, [Either::First(first), Either::Second(second)])
    }
}

impl<T: Real, W: Elements<T>, D: Density<T>> Density<T> for Mixture<W, D> {
    type Plain = Mixture<Vec<f64>, D::Plain>;

    fn log_density(&self, x: T) -> T {
        self.log_mean(|component| component.log_density(x))
    }

    both_tails!();

    fn log_tail(&self, tail: Tail, x: T) -> T {
        self.log_mean(|component| component.log_tail(tail, x))
            .min(0.0)
    }

    fn check_structure(&self) -> Result<(), DistributionError> {
        self.check_sizes::<T>()?;
        self.components.iter().try_for_each(D::check_structure)?;
        let is_discrete = |component: &D| component.support().discrete;
        let alike =
            self.components.iter().all(is_discrete) == self.components.iter().any(is_discrete);
        require(
            alike,
            NAME,
            "components that are all discrete or all continuous",
        )
    }

    fn support(&self) -> Support<T> {
        let union = |a: Support<T>, b: Support<T>| Support {
            lower: a.lower.zip(b.lower).map(|(a, b)| a.min(b)),
            upper: a.upper.zip(b.upper).map(|(a, b)| a.max(b)),
            discrete: a.discrete && b.discrete,
            has_atoms: a.has_atoms || b.has_atoms,
        };
        self.components
            .iter()
            .map(D::support)
            .reduce(union)
            .unwrap_or_else(Support::real)
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        self.all_parameters(D::parameters)
    }

    fn template(&self) -> Self::Plain {
        self.plain_twin::<T, _>(D::template)
    }
}

impl<T: Real, W: Elements<T>, D: JointDensity<T>> JointDensity<T> for Mixture<W, D> {
    type Plain = Mixture<Vec<f64>, D::Plain>;

    fn shape(&self) -> Result<Shape, DistributionError> {
        self.check_sizes::<T>()?;
        let (shape, support) = (self.components[0].shape()?, self.components[0].support());
        for component in &self.components[1..] {
            require_size(
                NAME,
                "elements in every component",
                shape.len(),
                component.shape()?.len(),
            )?;
            require(
                component.support() == support,
                NAME,
                "components with the same support",
            )?;
        }
        Ok(shape)
    }

    fn log_density(&self, x: &[T]) -> T {
        self.log_mean(|component| component.log_density(x))
    }

    fn support(&self) -> JointSupport {
        self.components
            .first()
            .map_or(JointSupport::Real, D::support)
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        self.all_parameters(D::parameters)
    }

    fn template(&self) -> Self::Plain {
        self.plain_twin::<T, _>(D::template)
    }
}

impl<W: Elements<f64>, D: Univariate> Univariate for Mixture<W, D> {
    fn check(&self) -> Result<(), DistributionError> {
        self.check_structure()?;
        self.listed().check(NAME)?;
        self.components.iter().try_for_each(D::check)
    }

    fn moments(&self) -> Moments {
        let parts = self
            .listed()
            .probabilities()
            .into_iter()
            .zip(self.components.iter().map(D::moments));
        self.check()
            .map_or(Moments::UNDEFINED, |()| Moments::mixed(parts))
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<f64, DistributionError> {
        self.check()?;
        self.draw_component(rng)?.draw(rng)
    }
}

impl<W: Elements<f64>, D: Multivariate<Value = DVector<f64>>> Multivariate for Mixture<W, D> {
    type Value = DVector<f64>;

    fn check(&self) -> Result<(), DistributionError> {
        self.shape()?;
        self.listed().check(NAME)?;
        self.components.iter().try_for_each(D::check)
    }

    fn mean(&self) -> DVector<f64> {
        let parts = self
            .listed()
            .probabilities()
            .into_iter()
            .zip(&self.components);
        let sum = |_| {
            parts
                .map(|(share, component)| component.mean() * share)
                .sum()
        };
        self.shape().map(sum).unwrap_or_default()
    }

    fn covariance(&self) -> DMatrix<f64> {
        let mean = Multivariate::mean(self);
        let spread = |(share, component): (f64, &D)| {
            let offset = component.mean() - &mean;
            (component.covariance() + &offset * offset.transpose()) * share
        };
        let parts = self
            .listed()
            .probabilities()
            .into_iter()
            .zip(&self.components);
        self.shape()
            .map(|_| parts.map(spread).sum())
            .unwrap_or_default()
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<DVector<f64>, DistributionError> {
        Multivariate::check(self)?;
        self.draw_component(rng)?.draw(rng)
    }
}

impl<D: Sampler> Sampler for Mixture<Vec<f64>, D> {
    fn name(&self) -> &'static str {
        NAME
    }

    fn is_proper(&self) -> bool {
        self.components.iter().all(D::is_proper)
    }

    fn assign(&mut self, values: &mut dyn Iterator<Item = f64>) {
        assign_all(&mut self.weights, values);
        for component in &mut self.components {
            component.assign(values);
        }
    }

    fn draw_into(&self, rng: &mut dyn Rng, value: &mut [f64]) -> Result<(), DistributionError> {
        self.draw_component(rng)?.draw_into(rng, value)
    }
}

univariate_extras!(Mixture<W, D>);
