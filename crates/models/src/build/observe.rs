//! Declaring the data, and how they arise.

use credible_core::{Shape, Variable};
use credible_graph::Expr;
use credible_math::Real;

use super::{ModelBuilder, checks, columns, stacked};
use crate::ModelError;
use crate::law::Law;
use crate::model::Outcome;

/// What [`ModelBuilder::observe`] takes as data: numbers, a slice or a matrix of them, or an
/// `Option` of those. `Kind` is always inferred.
pub trait Observed<Kind> {
    /// The data, if there are any.
    fn into_data(self) -> Option<Expr>;
}

impl<Data: Into<Expr>> Observed<Expr> for Data {
    fn into_data(self) -> Option<Expr> {
        Some(self.into())
    }
}

impl<Data: Into<Expr>> Observed<Option<Expr>> for Option<Data> {
    fn into_data(self) -> Option<Expr> {
        self.map(Into::into)
    }
}

/// The observations just declared, which can still be weighted.
pub struct Observation<'a>(&'a mut ModelBuilder);

impl Observation<'_> {
    /// Multiplies each row's log likelihood by its weight. A row still counts as one observation,
    /// so cross-validation leaves it out whole.
    pub fn weights(self, weights: impl Into<Expr>) {
        if self.0.error.is_none() {
            let weighted = self.0.weigh_last(weights.into());
            self.0.keep_error(weighted);
        }
    }
}

impl ModelBuilder {
    /// Says that each element of `data` follows `distribution`. If that is a distribution of
    /// vectors, each row of a matrix is one observation.
    ///
    /// With `None` as data the variable is only predicted, which lets one function build the model
    /// both for fitting and for new rows whose outcome is unknown.
    pub fn observe<DataKind, Kind>(
        &mut self,
        name: &str,
        data: impl Observed<DataKind>,
        distribution: impl Law<Kind>,
    ) -> Observation<'_> {
        self.declare(name, |builder| {
            builder.try_observe(name, data.into_data(), &distribution)
        });
        Observation(self)
    }

    /// Adds a likelihood of your own, with one element of `log_likelihood` for each observation.
    ///
    /// `data` only tells these observations from others when models are compared. The variable
    /// cannot be predicted; for that, implement [`Density`](credible_distributions::Density).
    pub fn observe_custom(
        &mut self,
        name: &str,
        data: impl Into<Expr>,
        log_likelihood: impl Into<Expr>,
    ) -> Observation<'_> {
        let (data, log_likelihood) = (data.into(), log_likelihood.into());
        self.declare(name, |builder| {
            let values = checks::data(name, data)?;
            checks::each_value(name, &values, data.shape().rows(), |_, _| None)?;
            let outcome = Outcome {
                variable: Variable::new(name, data.shape()),
                family: None,
                data: Some(values),
                weights: None,
                rows: log_likelihood.len(),
            };
            builder.add_outcome(outcome, log_likelihood)
        });
        Observation(self)
    }

    fn try_observe<Kind>(
        &mut self,
        name: &str,
        data: Option<Expr>,
        distribution: &impl Law<Kind>,
    ) -> Result<(), ModelError> {
        let values = data.map(|data| checks::data(name, data)).transpose()?;
        let description = distribution
            .describe()
            .map_err(ModelError::distribution(name))?;
        let (event, range) = (description.event, description.range);
        let rows = match data {
            Some(data) => rows_of(name, data.shape(), event)?,
            None => checks::natural_rows(&description),
        };
        let family = checks::family(
            name,
            description,
            rows,
            &mut self.recorded.outcome_arguments,
        )?;
        checks::within_range(name, values.as_deref().unwrap_or_default(), &family, range)?;
        let log_likelihood = match data {
            Some(data) => distribution
                .log_densities(&columns(data, rows, event.len()))
                .broadcast(rows),
            None => Vec::<f64>::new().into(),
        };
        let outcome = Outcome {
            variable: Variable::new(name, stacked(rows, event)),
            family: Some(family),
            data: values,
            weights: None,
            rows: log_likelihood.len(),
        };
        self.add_outcome(outcome, log_likelihood)
    }

    fn add_outcome(&mut self, outcome: Outcome, log_likelihood: Expr) -> Result<(), ModelError> {
        log_likelihood
            .check()
            .map_err(ModelError::expression(&outcome.variable.name))?;
        self.recorded
            .log_likelihoods
            .push(log_likelihood.reshape(Shape::Vector(outcome.rows)));
        self.outcomes.push(outcome);
        Ok(())
    }

    fn weigh_last(&mut self, weights: Expr) -> Result<(), ModelError> {
        let last = self.outcomes.len() - 1;
        let (outcome, log_likelihood) = (
            &mut self.outcomes[last],
            &mut self.recorded.log_likelihoods[last],
        );
        if outcome.data.is_none() {
            return Ok(());
        }
        let name = format!("weights of {}", outcome.variable.name);
        let weights = weights.broadcast(log_likelihood.shape());
        let values = checks::data(&name, weights)?;
        checks::each_value(&name, &values, values.len(), |_, weight| {
            (weight < 0.0).then(|| "at least 0".into())
        })?;
        *log_likelihood = weights.times_or_zero(*log_likelihood);
        outcome.weights = values.iter().any(|&weight| weight != 1.0).then_some(values);
        Ok(())
    }
}

/// How many values of shape `event` the data hold.
fn rows_of(name: &str, data: Shape, event: Shape) -> Result<Shape, ModelError> {
    match data {
        _ if event == Shape::Scalar => Ok(data),
        _ if data == event => Ok(Shape::Scalar),
        _ if data.columns() == event.len() => Ok(Shape::Vector(data.rows())),
        _ => Err(ModelError::Mismatch {
            variable: name.into(),
            shape: data,
            part: "one value of its distribution, which takes a row,".into(),
            found: event,
        }),
    }
}
