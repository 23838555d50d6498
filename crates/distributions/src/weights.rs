//! Weights that are divided by their sum to give probabilities.

use credible_math::Real;

use crate::guard::{check_parameters, if_valid, require};
use crate::special::total;
use crate::{DistributionError, Domain, Parameter};

pub(crate) struct Weights<T> {
    name: &'static str,
    pub(crate) values: Vec<T>,
}

impl<T: Real> Weights<T> {
    /// `name` is what the constructor calls them.
    pub(crate) fn new(name: &'static str, values: Vec<T>) -> Self {
        Self { name, values }
    }

    pub(crate) fn parameters(&self) -> Vec<Parameter<T>> {
        Parameter::each(self.name, self.values.clone(), Domain::NonNegative)
    }

    /// The log probabilities; NaN if the weights are invalid.
    pub(crate) fn logs(&self) -> Vec<T> {
        let log_total = if_valid(&self.parameters(), total(self.values.iter().copied()).ln());
        self.values
            .iter()
            .map(|weight| weight.ln() - log_total)
            .collect()
    }
}

impl Weights<f64> {
    pub(crate) fn probabilities(&self) -> Vec<f64> {
        let total = if_valid(&self.parameters(), self.values.iter().sum());
        self.values.iter().map(|weight| weight / total).collect()
    }

    pub(crate) fn check(&self, distribution: &'static str) -> Result<(), DistributionError> {
        check_parameters(distribution, &self.parameters())?;
        let total = self.values.iter().sum();
        require(
            Domain::Positive.contains(total),
            distribution,
            "weights whose sum is positive and finite",
        )
    }
}
