//! Cutting a model's functions out of the recording.

use credible_core::Layout;
use credible_graph::{Expr, Function, GraphError};

use super::{ModelBuilder, Recorded};
use crate::model::{Definition, Functions};
use crate::{Model, ModelError};

/// Up to this many outcomes have a pointwise function each. More are stacked into one, since they
/// usually come from a loop and share their work.
const SEPARATE_OUTCOMES: usize = 16;

impl ModelBuilder {
    /// Simplifies and differentiates the model.
    ///
    /// # Errors
    /// The first mistake in the model, with the name of its variable: shapes that do not fit, an
    /// index out of range, data outside their distribution's support, a name used twice.
    pub fn build(self) -> Result<Model, ModelError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if self
            .parameters
            .last()
            .is_none_or(|last| last.coordinates.end == 0)
        {
            return Err(ModelError::NoParameters);
        }
        let functions = self
            .recorded
            .functions()
            .map_err(|cause| ModelError::Expression {
                variable: self.first_foreign().unwrap_or_default(),
                cause,
            })?;
        drop(self.recording);
        let layout: Layout = self.reported.iter().cloned().collect();
        Ok(Model::new(Definition {
            reported_ranges: layout.variables().map(|(_, range)| range).collect(),
            layout,
            reported: self.reported,
            parameters: self.parameters,
            outcomes: self.outcomes,
            prior_terms: self.prior_terms,
            declared_singular: self.singular,
            functions,
        }))
    }

    /// The name of a variable that uses a parameter of another model.
    fn first_foreign(&self) -> Option<String> {
        let recorded = &self.recorded;
        let priors = self
            .parameters
            .iter()
            .map(|parameter| &self.reported[parameter.variable].name);
        let outcomes = self.outcomes.iter().map(|outcome| &outcome.variable.name);
        let reported = self.reported.iter().map(|variable| &variable.name);
        // An outcome that is only predicted has no likelihood to show it in.
        let arguments = self.outcomes.iter().flat_map(|outcome| {
            let outputs = outcome
                .family
                .iter()
                .flat_map(|family| family.outputs.clone());
            outputs.map(|output| (&outcome.variable.name, &recorded.outcome_arguments[output]))
        });
        let mut named = (priors.zip(&recorded.log_priors))
            .chain(reported.zip(&recorded.reported))
            .chain(self.prior_terms.iter().zip(&recorded.prior_terms))
            .chain(outcomes.zip(&recorded.log_likelihoods))
            .chain(arguments);
        let foreign = named
            .find(|&(_, &expression)| Function::new(&recorded.coordinates, &[expression]).is_err());
        foreign.map(|(name, _)| name.clone())
    }
}

impl Recorded {
    fn functions(&self) -> Result<Functions, GraphError> {
        let of_values = |outputs: &[Expr]| Function::new(&self.values, outputs);
        let log_jacobian = self.log_jacobians.iter().map(|term| term.sum()).sum();
        let pointwise = if self.log_likelihoods.len() > SEPARATE_OUTCOMES {
            vec![Expr::stack(&self.log_likelihoods)]
        } else {
            self.log_likelihoods.clone()
        };
        Ok(Functions {
            constrain: Function::new(
                &self.coordinates,
                &[&self.values[..], &[log_jacobian]].concat(),
            )?,
            terms: of_values(
                &[
                    &self.log_priors[..],
                    &self.prior_terms,
                    &self.log_likelihoods,
                ]
                .concat(),
            )?,
            report: of_values(&self.reported)?,
            prior_arguments: of_values(&self.prior_arguments)?.simplified(),
            outcome_arguments: of_values(&self.outcome_arguments)?,
            pointwise: pointwise
                .iter()
                .map(|&part| of_values(&[part]))
                .collect::<Result<_, _>>()?,
        })
    }
}
