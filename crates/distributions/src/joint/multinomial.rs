//! The counts in each category after a fixed number of trials.

use credible_math::{Elements, Real, Shape};
use nalgebra::{DMatrix, DVector};
use rand::Rng;

use super::dirichlet::indicator_covariance;
use super::plain::{check_each, joint_extras};
use super::{guarded, validity};
use crate::guard::require;
use crate::random::successes;
use crate::special::{log_factorial, log_poisson_term, log_rising, total};
use crate::weights::Weights;
use crate::{
    Dirichlet, DistributionError, Domain, JointDensity, JointSupport, Multivariate, Parameter,
};

/// The logarithm of the multinomial coefficient.
pub(crate) fn log_arrangements<T: Real>(counts: &[T]) -> T {
    log_factorial(total(counts.iter().copied())) - total(counts.iter().copied().map(log_factorial))
}

/// The log probability that Pólya's urn gives one particular sequence with these counts.
pub(crate) fn log_polya<T: Real>(concentrations: &[T], counts: &[T]) -> T {
    let each = concentrations
        .iter()
        .zip(counts)
        .map(|(&a, &count)| log_rising(a, count));
    total(each)
        - log_rising(
            total(concentrations.iter().copied()),
            total(counts.iter().copied()),
        )
}

/// `inside` where `x` holds counts that add up to the trials, and −∞ elsewhere.
fn if_counts<T: Real>(x: &[T], trials: T, inside: T) -> T {
    let adds_up = total(x.iter().copied()).equals(trials);
    let holds = x.iter().fold(adds_up, |holds, &count| {
        holds * Domain::Count.indicator(count)
    });
    holds.select(inside, f64::NEG_INFINITY)
}

fn categories(name: &'static str, size: usize) -> Result<Shape, DistributionError> {
    require(size > 0, name, "at least one category").map(|()| Shape::Vector(size))
}

/// The multinomial distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Multinomial<N = f64, W = Vec<f64>> {
    /// The number of trials, which the counts add up to.
    pub trials: N,
    /// The probability of each category, or any multiple of those.
    pub weights: W,
}

impl<N, W> Multinomial<N, W> {
    /// In a model the trials may be a column, with one total for each row.
    pub const fn new(trials: N, weights: W) -> Self {
        Self { trials, weights }
    }

    pub(crate) fn parts<T: Real>(&self) -> (T, Weights<T>)
    where
        N: Clone + Into<T>,
        W: Elements<T>,
    {
        (
            self.trials.clone().into(),
            Weights::new("weights", self.weights.elements()),
        )
    }
}

/// The mass as that of Poisson counts given their sum, whose terms do not cancel.
fn precise_log_mass<T: Real>(x: &[T], trials: T, logs: &[T]) -> Option<T> {
    let trials = trials.plain()?;
    let term = |count, log: f64| log_poisson_term(count, trials * log.exp(), trials.ln() + log);
    let terms = x
        .iter()
        .zip(logs)
        .map(|(count, log)| Some(term(count.plain()?, log.plain()?)));
    Some((terms.sum::<Option<f64>>()? - term(trials, 0.0)).into())
}

impl<T: Real, N: Clone + Into<T>, W: Elements<T>> JointDensity<T> for Multinomial<N, W> {
    type Plain = Multinomial;

    fn shape(&self) -> Result<Shape, DistributionError> {
        categories("Multinomial", self.weights.elements().len())
    }

    fn log_density(&self, x: &[T]) -> T {
        let (trials, weights) = self.parts::<T>();
        let logs = weights.logs();
        let inside = precise_log_mass(x, trials, &logs).unwrap_or_else(|| {
            total(
                x.iter()
                    .zip(&logs)
                    .map(|(count, &log)| count.times_or_zero(log)),
            ) + log_arrangements(x)
        });
        guarded(self, x, || if_counts(x, trials, inside))
    }

    fn support(&self) -> JointSupport {
        JointSupport::Counts
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        let (trials, weights) = self.parts();
        [
            vec![Parameter::new("trials", trials, Domain::Count)],
            weights.parameters(),
        ]
        .concat()
    }

    fn template(&self) -> Multinomial {
        Multinomial::new(f64::NAN, vec![f64::NAN; self.weights.elements().len()])
    }
}

impl<N: Clone + Into<f64>, W: Elements<f64>> Multivariate for Multinomial<N, W> {
    type Value = DVector<f64>;

    fn check(&self) -> Result<(), DistributionError> {
        check_each(self)?;
        self.parts().1.check("Multinomial")
    }

    fn mean(&self) -> DVector<f64> {
        let (trials, weights) = self.parts();
        DVector::from_vec(weights.probabilities()) * (trials * validity(self))
    }

    fn covariance(&self) -> DMatrix<f64> {
        let (trials, weights) = self.parts();
        indicator_covariance(&weights.probabilities().into()) * (trials * validity(self))
    }

    /// From the last category down, each takes a binomial share of the trials that are left.
    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<DVector<f64>, DistributionError> {
        self.check()?;
        let (mut left, weights) = self.parts::<f64>();
        let share = |sum: &mut f64, weight: &f64| {
            *sum += weight;
            Some(weight / *sum)
        };
        let mut counts: Vec<f64> = weights.values.iter().scan(0.0, share).collect();
        for count in counts.iter_mut().rev() {
            *count = successes(left, *count, rng)?;
            left -= *count;
        }
        Ok(counts.into())
    }
}

joint_extras!(Multinomial<N, W>, DVector, |this| std::iter::once(&mut this.trials).chain(&mut this.weights));

/// Multinomial counts whose probabilities are themselves a [`Dirichlet`] variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DirichletMultinomial<N = f64, A = Vec<f64>> {
    /// The number of trials, which the counts add up to.
    pub trials: N,
    /// Those of the Dirichlet distribution.
    pub concentrations: A,
}

impl<N, A> DirichletMultinomial<N, A> {
    /// In a model the trials may be a column, with one total for each row.
    pub const fn new(trials: N, concentrations: A) -> Self {
        Self {
            trials,
            concentrations,
        }
    }

    fn parts<T>(&self) -> (T, Dirichlet<&A>)
    where
        N: Clone + Into<T>,
    {
        (
            self.trials.clone().into(),
            Dirichlet::new(&self.concentrations),
        )
    }
}

impl<T: Real, N: Clone + Into<T>, A: Elements<T>> JointDensity<T> for DirichletMultinomial<N, A> {
    type Plain = DirichletMultinomial;

    fn shape(&self) -> Result<Shape, DistributionError> {
        categories("DirichletMultinomial", self.concentrations.elements().len())
    }

    fn log_density(&self, x: &[T]) -> T {
        let inside = || log_polya(&self.concentrations.elements(), x) + log_arrangements(x);
        guarded(self, x, || if_counts(x, self.parts().0, inside()))
    }

    fn support(&self) -> JointSupport {
        JointSupport::Counts
    }

    fn parameters(&self) -> Vec<Parameter<T>> {
        let (trials, shares) = self.parts();
        [
            vec![Parameter::new("trials", trials, Domain::Count)],
            shares.parameters(),
        ]
        .concat()
    }

    fn template(&self) -> DirichletMultinomial {
        DirichletMultinomial::new(
            f64::NAN,
            vec![f64::NAN; self.concentrations.elements().len()],
        )
    }
}

impl<N: Clone + Into<f64>, A: Elements<f64>> Multivariate for DirichletMultinomial<N, A> {
    type Value = DVector<f64>;

    fn mean(&self) -> DVector<f64> {
        let (trials, shares) = self.parts::<f64>();
        shares.mean() * (trials * validity(self))
    }

    fn covariance(&self) -> DMatrix<f64> {
        let (trials, shares) = self.parts::<f64>();
        shares.covariance()
            * (trials * (trials + total(self.concentrations.elements())) * validity(self))
    }

    fn draw<R: Rng + ?Sized>(&self, rng: &mut R) -> Result<DVector<f64>, DistributionError> {
        self.check()?;
        let (trials, shares) = self.parts::<f64>();
        Multinomial::new(trials, shares.draw(rng)?).draw(rng)
    }
}

joint_extras!(DirichletMultinomial<N, A>, DVector, |this| {
    std::iter::once(&mut this.trials).chain(&mut this.concentrations)
});
