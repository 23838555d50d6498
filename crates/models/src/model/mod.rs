//! A built model, and all that follows from its definition.

mod ancestry;
mod definition;
mod evaluator;
mod explain;
mod fingerprint;
mod pointwise;
mod relabel;
mod simulate;
mod start;
mod symmetry;
mod target;
mod transfer;

use std::fmt;
use std::sync::{Arc, OnceLock};

use credible_graph::{Evaluation, Function, Program, Recording};

pub(crate) use definition::{Definition, Functions, Outcome, Parameter, element};
pub use pointwise::Pointwise;
pub use simulate::{MAX_SIMULATED, Simulation};

use crate::{ModelBuilder, ModelError};

/// A Bayesian model with its data. It is cheap to clone, and can be shared between threads.
///
/// Samplers and approximations see it as a [`Target`](credible_core::Target). A *draw* lists its
/// parameters and derived quantities in the order of their declaration.
#[derive(Clone)]
pub struct Model {
    shared: Arc<Shared>,
    posterior: Arc<Posterior>,
}

/// What stays the same when observations are left out.
struct Shared {
    definition: Definition,
    constrain: Program,
    report: Program,
    relabellings: Vec<relabel::Relabelling>,
    columns: OnceLock<pointwise::Columns>,
}

/// The density of the coordinates, given some of the observations.
struct Posterior {
    /// Whether each observation of the definition counts.
    kept: Vec<bool>,
    /// The log prior, the log Jacobian and the log likelihood.
    terms: Function,
    /// Compiled on first use, since many methods ask only for gradients.
    density: OnceLock<Program>,
    gradient: Program,
}

/// The log prior and the log likelihood at one draw, with all their constants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogJoint {
    /// The log prior density of the constrained values, without any Jacobian.
    pub prior: f64,
    /// The log likelihood, summed over the observations.
    pub likelihood: f64,
}

impl Model {
    /// Starts a model.
    pub fn builder() -> ModelBuilder {
        ModelBuilder::new()
    }

    pub(crate) fn new(definition: Definition) -> Self {
        let posterior = Posterior::new(&definition, vec![true; definition.observation_count()]);
        let values = 0..definition.parameters.len();
        Self {
            posterior: Arc::new(posterior),
            shared: Arc::new(Shared {
                constrain: definition
                    .functions
                    .constrain
                    .with_outputs(values)
                    .compile(),
                report: definition.functions.report.compile(),
                relabellings: symmetry::find(&definition),
                columns: OnceLock::new(),
                definition,
            }),
        }
    }

    fn definition(&self) -> &Definition {
        &self.shared.definition
    }

    /// The names of the parameters, without the derived quantities.
    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        let definition = self.definition();
        definition
            .parameters
            .iter()
            .map(|parameter| definition.variable(parameter).name.as_str())
    }

    /// The data of an observed variable, column by column.
    pub fn observed(&self, name: &str) -> Option<&[f64]> {
        let mut outcomes = self.definition().outcomes.iter();
        outcomes
            .find(|outcome| outcome.variable.name == name)?
            .data
            .as_deref()
    }

    /// Whether an observed variable is censored row by row. Its predictions are uncensored values,
    /// so they cannot stand in for its data.
    pub fn has_censored_rows(&self, name: &str) -> bool {
        let outcomes = self.definition().outcomes.iter();
        let named = outcomes.filter(|outcome| outcome.variable.name == name);
        named
            .flat_map(|outcome| &outcome.family)
            .any(|family| family.has_censored_rows)
    }

    /// The name and the data of each observed variable.
    pub fn observations(&self) -> impl Iterator<Item = (&str, &[f64])> {
        let outcomes = self.definition().outcomes.iter();
        outcomes
            .filter_map(|outcome| Some((outcome.variable.name.as_str(), outcome.data.as_deref()?)))
    }

    /// Whether different parameter values can give the same distribution of the data, so that AIC
    /// and BIC do not apply. That is so for mixtures and hidden Markov models, and for any model
    /// that [says so](ModelBuilder::singular).
    pub fn is_singular(&self) -> bool {
        let definition = self.definition();
        definition.declared_singular
            || !self.shared.relabellings.is_empty()
            || symmetry::has_components(definition)
    }

    /// The log prior and log likelihood of one draw, evaluated exactly as they were written.
    ///
    /// # Errors
    /// If the draw is not as long as the model's layout.
    pub fn log_joint(&self, draw: &[f64]) -> Result<LogJoint, ModelError> {
        let definition = self.definition();
        definition.check_draw(draw)?;
        let values: Vec<f64> = definition.values_in(draw).collect();
        let mut terms = Evaluation::at(&definition.functions.terms, &values);
        let priors = definition.parameters.len() + definition.prior_terms.len();
        let mut kept = self.posterior.kept.iter();
        let mut total = |term: usize| -> f64 {
            let rows = terms.output(term).iter();
            rows.filter(|_| term < priors || kept.next() == Some(&true))
                .sum()
        };
        Ok(LogJoint {
            prior: (0..priors).map(&mut total).sum(),
            likelihood: (priors..priors + definition.outcomes.len())
                .map(total)
                .sum(),
        })
    }

    /// The same model with some observations left out of its likelihood. Observations are numbered
    /// from 0, through the observed variables in the order of their declaration.
    ///
    /// # Errors
    /// If there is no such observation.
    pub fn without_observations(&self, left_out: &[usize]) -> Result<Self, ModelError> {
        let rows: Vec<usize> = self.kept_rows().collect();
        let mut kept = self.posterior.kept.clone();
        for &index in left_out {
            let missing = ModelError::NoSuchObservation {
                index,
                count: rows.len(),
            };
            kept[*rows.get(index).ok_or(missing)?] = false;
        }
        Ok(Self {
            shared: Arc::clone(&self.shared),
            posterior: Arc::new(Posterior::new(self.definition(), kept)),
        })
    }

    fn kept_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.posterior.kept.len()).filter(|&row| self.posterior.kept[row])
    }
}

impl Posterior {
    fn new(definition: &Definition, kept: Vec<bool>) -> Self {
        let recording = Recording::start();
        let coordinates = definition::inputs_of(&definition.functions.constrain, &recording);
        let constrained = definition.functions.constrain.call(&coordinates);
        let (values, log_jacobian) = constrained.split_at(coordinates.len());
        let [prior, likelihood] = definition.log_joint(values, |row| kept[row].into());
        let terms = Function::new(&coordinates, &[prior, log_jacobian[0], likelihood]);
        let terms = terms
            .expect("functions that were cut once can be joined")
            .simplified();
        Self {
            kept,
            density: OnceLock::new(),
            gradient: terms.compile_with_gradient(),
            terms,
        }
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Model")
            .field("parameters", &self.parameter_names().collect::<Vec<_>>())
            .field("observations", &self.kept_rows().count())
            .finish()
    }
}
