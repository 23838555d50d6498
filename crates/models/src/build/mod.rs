//! Declaring a model's variables, one after the other.

mod checks;
mod finish;
mod observe;
mod parameter;

use std::collections::HashSet;

use credible_core::{Shape, Variable};
use credible_graph::{Expr, Recording};

pub use observe::{Observation, Observed};

use crate::ModelError;
use crate::model::{Outcome, Parameter};

/// The most free coordinates that a model may have.
pub const MAX_COORDINATES: usize = 2_000_000;

/// Records a model. [`Model::builder`](crate::Model::builder) makes one.
///
/// Its methods never fail. The first mistake is kept, and [`build`](Self::build) reports it with
/// the name of the variable.
pub struct ModelBuilder {
    recording: Recording,
    names: HashSet<String>,
    parameters: Vec<Parameter>,
    outcomes: Vec<Outcome>,
    /// Parameters and derived quantities, in the order of their declaration.
    reported: Vec<Variable>,
    prior_terms: Vec<String>,
    recorded: Recorded,
    singular: bool,
    error: Option<ModelError>,
}

/// The expressions from which a model's functions are cut.
#[derive(Default)]
struct Recorded {
    /// One for each parameter, like the next three.
    coordinates: Vec<Expr>,
    values: Vec<Expr>,
    log_jacobians: Vec<Expr>,
    log_priors: Vec<Expr>,
    prior_terms: Vec<Expr>,
    /// One for each outcome, with an element for each observed row.
    log_likelihoods: Vec<Expr>,
    reported: Vec<Expr>,
    /// The parameters and bounds of the priors.
    prior_arguments: Vec<Expr>,
    /// The parameters of the outcomes' distributions.
    outcome_arguments: Vec<Expr>,
}

impl ModelBuilder {
    pub(crate) fn new() -> Self {
        Self {
            recording: Recording::start(),
            names: HashSet::new(),
            parameters: Vec::new(),
            outcomes: Vec::new(),
            reported: Vec::new(),
            prior_terms: Vec::new(),
            recorded: Recorded::default(),
            singular: false,
            error: None,
        }
    }

    /// Names an expression, so that it is reported with each draw, and returns it.
    pub fn derived(&mut self, name: &str, expression: impl Into<Expr>) -> Expr {
        let expression = expression.into();
        self.declare(name, |builder| {
            expression.check().map_err(ModelError::expression(name))?;
            builder.report(name, expression);
            Ok(())
        });
        expression
    }

    /// Adds the sum of `log_density` to the log prior: a penalty, a soft constraint, or a density
    /// of your own on a [`Flat`](credible_distributions::Flat) parameter.
    ///
    /// The prior's constant is then unknown, so the model has no prior draws and no free energy.
    pub fn prior_term(&mut self, name: &str, log_density: impl Into<Expr>) {
        let log_density = log_density.into();
        self.declare(name, |builder| {
            log_density.check().map_err(ModelError::expression(name))?;
            builder.prior_terms.push(name.into());
            builder.recorded.prior_terms.push(log_density);
            Ok(())
        });
    }

    /// Names the elements of a vector, or the rows of a matrix, as in `county[Cook]`.
    ///
    /// Prediction on new data matches the elements of a parameter by these labels.
    pub fn label(&mut self, name: &str, labels: impl IntoIterator<Item: ToString>) {
        let labels: Vec<String> = labels.into_iter().map(|label| label.to_string()).collect();
        let labelled = match self
            .reported
            .iter_mut()
            .rfind(|variable| variable.name == name)
        {
            Some(variable) => checks::labels(variable, &labels).map(|()| variable.labels = labels),
            None => Err(ModelError::variable(
                name,
                "is labelled, but is not a parameter or derived quantity declared so far",
            )),
        };
        self.keep_error(labelled);
    }

    /// Says that different parameter values can give the same distribution of the data, as in a
    /// factor model, so that AIC and BIC are marked as not valid. Mixtures are found unaided.
    pub fn singular(&mut self) {
        self.singular = true;
    }

    /// Claims `name` and runs `declaration`, unless there has been a mistake.
    fn declare<R>(
        &mut self,
        name: &str,
        declaration: impl FnOnce(&mut Self) -> Result<R, ModelError>,
    ) -> Option<R> {
        let result = if self.error.is_some() {
            return None;
        } else if name.is_empty() {
            Err(ModelError::variable(
                name,
                "is not a name; every variable needs one",
            ))
        } else if self.names.insert(name.into()) {
            declaration(self)
        } else {
            let problem = "is declared twice; rename one, or declare them together as a vector";
            Err(ModelError::variable(name, problem))
        };
        self.keep_error(result)
    }

    fn keep_error<R>(&mut self, result: Result<R, ModelError>) -> Option<R> {
        result
            .map_err(|error| _ = self.error.get_or_insert(error))
            .ok()
    }

    fn report(&mut self, name: &str, expression: Expr) {
        self.reported.push(Variable::new(name, expression.shape()));
        self.recorded.reported.push(expression);
    }
}

/// The shape of `rows` values, each of shape `event`. A row of a matrix holds one joint value.
fn stacked(rows: Shape, event: Shape) -> Shape {
    match (rows, event) {
        (shape, Shape::Scalar) | (Shape::Scalar, shape) => shape,
        _ => Shape::Matrix {
            rows: rows.len(),
            columns: event.len(),
        },
    }
}

/// Element j of every row, for each j: the form in which a distribution takes its values.
fn columns(array: Expr, rows: Shape, width: usize) -> Vec<Expr> {
    if width == 1 {
        return vec![array.reshape(rows)];
    }
    let column = |column: usize| {
        array
            .at(column * rows.len()..(column + 1) * rows.len())
            .reshape(rows)
    };
    (0..width).map(column).collect()
}
