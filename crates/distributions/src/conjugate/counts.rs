//! Beta and Dirichlet priors on the chances of trials.

use credible_math::Elements;

use super::{Conjugate, NAME, Pair, check_value, check_vector};
use crate::guard::require;
use crate::joint::{log_arrangements, log_polya};
use crate::special::log_choose;
use crate::{
    Beta, BetaBinomial, Dirichlet, DirichletMultinomial, DistributionError, Domain, Multivariate,
    Univariate,
};

/// A beta prior on the chance of success. An observation is `(successes, trials)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BinomialChance {
    prior: Beta,
    successes: f64,
    failures: f64,
    log_coefficients: f64,
}

impl Pair for BinomialChance {
    type Observation<'a> = (f64, f64);
    type Belief = Beta;

    fn absorb(&mut self, (successes, trials): (f64, f64)) -> Result<(), DistributionError> {
        check_value("number of successes", successes, Domain::Count)?;
        check_value("number of trials", trials, Domain::Count)?;
        require(
            successes <= trials,
            NAME,
            "(successes, trials) with no more successes than trials",
        )?;
        self.successes += successes;
        self.failures += trials - successes;
        self.log_coefficients += log_choose(trials, successes);
        Ok(())
    }

    fn posterior(&self, beta: f64) -> Beta {
        Beta::new(
            self.prior.a + beta * self.successes,
            self.prior.b + beta * self.failures,
        )
    }

    fn log_evidence(&self, beta: f64) -> f64 {
        let counts = [beta * self.successes, beta * self.failures];
        log_polya(&[self.prior.a, self.prior.b], &counts) + beta * self.log_coefficients
    }
}

impl Conjugate<BinomialChance> {
    /// Binomial counts with a beta prior. An observation is `(successes, trials)`.
    ///
    /// # Errors
    /// If the prior is invalid.
    pub fn beta_binomial(prior: Beta) -> Result<Self, DistributionError> {
        prior.check()?;
        Ok(Self::new(BinomialChance {
            prior,
            successes: 0.0,
            failures: 0.0,
            log_coefficients: 0.0,
        }))
    }

    /// The successes in so many further trials.
    pub fn predictive(&self, trials: f64) -> BetaBinomial {
        let Beta { a, b } = self.posterior();
        BetaBinomial::new(trials, a, b)
    }
}

/// A Dirichlet prior on the chances of categories. An observation is a count for each.
#[derive(Clone, Debug, PartialEq)]
pub struct MultinomialChances {
    concentrations: Vec<f64>,
    counts: Vec<f64>,
    log_coefficients: f64,
}

impl Pair for MultinomialChances {
    type Observation<'a> = &'a [f64];
    type Belief = Dirichlet;

    fn absorb(&mut self, counts: &[f64]) -> Result<(), DistributionError> {
        check_vector("count", counts, self.counts.len(), Domain::Count)?;
        for (total, count) in self.counts.iter_mut().zip(counts) {
            *total += count;
        }
        self.log_coefficients += log_arrangements(counts);
        Ok(())
    }

    fn posterior(&self, beta: f64) -> Dirichlet {
        let pairs = self.concentrations.iter().zip(&self.counts);
        Dirichlet::new(pairs.map(|(a, count)| a + beta * count).collect())
    }

    fn log_evidence(&self, beta: f64) -> f64 {
        let counts: Vec<f64> = self.counts.iter().map(|count| beta * count).collect();
        log_polya(&self.concentrations, &counts) + beta * self.log_coefficients
    }
}

impl Conjugate<MultinomialChances> {
    /// Multinomial counts with a Dirichlet prior. An observation is a count for each category.
    ///
    /// # Errors
    /// If the prior is invalid.
    pub fn dirichlet_multinomial(
        prior: Dirichlet<impl Elements<f64>>,
    ) -> Result<Self, DistributionError> {
        prior.check()?;
        let concentrations = prior.concentrations.elements();
        let counts = vec![0.0; concentrations.len()];
        Ok(Self::new(MultinomialChances {
            concentrations,
            counts,
            log_coefficients: 0.0,
        }))
    }

    /// The counts in so many further trials.
    pub fn predictive(&self, trials: f64) -> DirichletMultinomial {
        DirichletMultinomial::new(trials, self.posterior().concentrations)
    }
}
