//! Group effects that share a normal distribution.

use credible_core::FullConditionals;
use credible_graph::Number;

use super::ReadyMade;
use super::data::{
    VAGUE, centre_and_spread, numbers, require_count, require_normal, require_numbers,
    require_rows, require_scale,
};
use crate::conditional::ConditionalError;
use crate::conditional::error::require_between;
use crate::conditional::hierarchical::{GroupSummary, HierarchicalConditionals, Noise};
use crate::prelude::*;
use crate::{MAX_COORDINATES, ModelError};

/// Normal observations `y` of group effects `theta`, which are themselves N(`mu`, `tau`).
///
/// The effects are written as `mu` + `tau`·`z`, and `z` is reported too. `mu` has a normal prior,
/// and the standard deviations have half-Cauchy priors (Gelman 2006).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct HierarchicalNormal {
    values: Vec<f64>,
    groups: Vec<usize>,
    /// Each value's standard deviation, where those are known.
    errors: Option<Vec<f64>>,
    labels: Vec<String>,
    mu_prior: (f64, f64),
    tau_scale: f64,
    sigma_scale: f64,
}

impl HierarchicalNormal {
    /// `values` in `groups` that are numbered from zero, with a common unknown standard deviation
    /// `sigma`.
    pub fn new(values: &[impl Number], groups: &[usize]) -> Self {
        let values = numbers(values);
        let (centre, spread) = centre_and_spread(&values);
        Self {
            values,
            groups: groups.to_vec(),
            errors: None,
            labels: Vec::new(),
            mu_prior: (centre, VAGUE * spread),
            tau_scale: spread,
            sigma_scale: spread,
        }
    }

    /// One estimate for each group, with its known standard error, as in a meta-analysis.
    pub fn from_estimates(estimates: &[impl Number], errors: &[impl Number]) -> Self {
        let errors = numbers(errors);
        let model = Self::new(estimates, &Vec::from_iter(0..estimates.len()));
        // Estimates that happen to agree do not show that the effects are closer than their errors.
        let spread = model
            .tau_scale
            .hypot(errors.iter().copied().fold(f64::INFINITY, f64::min));
        Self {
            errors: Some(errors),
            mu_prior: (model.mu_prior.0, VAGUE * spread),
            tau_scale: spread,
            ..model
        }
    }

    /// Names the groups, as in `theta[Cook]`. Groups without observations may be named too.
    pub fn labels(self, labels: impl IntoIterator<Item: ToString>) -> Self {
        let labels = labels.into_iter().map(|label| label.to_string()).collect();
        Self { labels, ..self }
    }

    /// Gives `mu` a normal prior. The default is centred on the data, and ten times as wide.
    pub fn mu_prior(self, mean: f64, sd: f64) -> Self {
        Self {
            mu_prior: (mean, sd),
            ..self
        }
    }

    /// Gives `tau` a half-Cauchy prior of this scale. The default is the spread of the data.
    pub fn tau_prior(self, scale: f64) -> Self {
        Self {
            tau_scale: scale,
            ..self
        }
    }

    /// Gives `sigma`, where there is one, a half-Cauchy prior of this scale. The default is the
    /// spread of the data.
    pub fn sigma_prior(self, scale: f64) -> Self {
        Self {
            sigma_scale: scale,
            ..self
        }
    }

    fn validate(&self) -> Result<(), ConditionalError> {
        require_numbers("`y`", &self.values)?;
        require_count(
            "group numbers",
            self.groups.len(),
            self.values.len(),
            "values",
        )?;
        let largest = self.groups.iter().copied().max().unwrap_or(0) as f64;
        let allowed = if self.labels.is_empty() {
            MAX_COORDINATES
        } else {
            self.labels.len()
        };
        let what = "the largest group number, counted from 0,";
        require_between(what, largest, (0.0, allowed as f64 - 1.0))?;
        if let Some(errors) = &self.errors {
            require_count("errors", errors.len(), self.values.len(), "estimates")?;
            require_rows("the errors", errors, |what, error| {
                require_scale(what, error)
            })?;
        }
        require_normal("mu_prior", self.mu_prior)?;
        require_scale("`tau_prior`", self.tau_scale)?;
        require_scale("`sigma_prior`", self.sigma_scale)
    }

    fn summarise(&self) -> Result<HierarchicalConditionals, ConditionalError> {
        self.validate()?;
        let count = self
            .groups
            .iter()
            .fold(self.labels.len(), |count, group| count.max(group + 1));
        let mut groups = vec![GroupSummary::default(); count];
        let mut squares = 0.0;
        for (row, (value, &group)) in self.values.iter().zip(&self.groups).enumerate() {
            let weight = self
                .errors
                .as_ref()
                .map_or(1.0, |errors| errors[row].powi(-2));
            let group = &mut groups[group];
            let offset = value - group.mean;
            group.weight += weight;
            group.mean += offset * (weight / group.weight);
            squares += offset * (value - group.mean);
        }
        let noise = self.errors.is_none().then_some(Noise {
            prior_scale: self.sigma_scale,
            observations: self.values.len() as f64,
            squares,
        });
        if noise.is_some() && squares == 0.0 && groups.iter().any(|group| group.weight > 1.0) {
            let how = "the values within each group are all equal";
            return Err(ConditionalError::NoNoise { how });
        }
        Ok(HierarchicalConditionals {
            groups,
            labels: self.labels.clone(),
            mu_prior: self.mu_prior,
            tau_scale: self.tau_scale,
            noise,
        })
    }
}

impl ReadyMade for HierarchicalNormal {
    fn model(&self) -> Result<Model, ModelError> {
        let count = self.summarise()?.groups.len();
        let mut m = Model::builder();
        let mu = m.param("mu", Normal::new(self.mu_prior.0, self.mu_prior.1));
        let tau = m.param("tau", HalfCauchy::new(self.tau_scale));
        let sd = match &self.errors {
            Some(errors) => Expr::from(errors),
            None => m.param("sigma", HalfCauchy::new(self.sigma_scale)),
        };
        let z = m.params("z", count, Normal::standard());
        let theta = m.derived("theta", mu + tau * z);
        if !self.labels.is_empty() {
            m.label("z", &self.labels);
            m.label("theta", &self.labels);
        }
        m.observe("y", &self.values, Normal::new(theta.at(&self.groups), sd));
        m.build()
    }

    fn conditionals(&self) -> Result<impl FullConditionals, ModelError> {
        Ok(self.summarise()?)
    }
}
