//! Declaring parameters. The constraint on each follows from its prior.

use credible_core::Shape;
use credible_distributions::{JointSupport, Support};
use credible_graph::Expr;
use credible_math::Real;

use super::{MAX_COORDINATES, ModelBuilder, checks, columns, stacked};
use crate::ModelError;
use crate::constraint::{Constraint, Interval};
use crate::law::{Law, Range};
use crate::model::Parameter;

/// The largest order of a covariance or correlation parameter. Its constraint is recorded entry by
/// entry, in operations that grow as the cube of the order.
const MAX_ORDER: usize = 256;

impl ModelBuilder {
    /// Declares a parameter with the shape of its prior: a scalar for `Normal::new(0.0, 1.0)`, a
    /// vector for a Dirichlet or for a normal with a vector of means, a matrix for an LKJ.
    ///
    /// The parameter stays within the prior's support, whose bounds may be other parameters.
    pub fn param<Kind>(&mut self, name: &str, prior: impl Law<Kind>) -> Expr {
        self.parameter(name, None, &prior)
    }

    /// Declares a vector of `count` parameters. If the prior is of vectors, as a Dirichlet is, the
    /// result is a matrix with one of them in each of its `count` rows.
    pub fn params<Kind>(&mut self, name: &str, count: usize, prior: impl Law<Kind>) -> Expr {
        self.parameter(name, Some(Shape::Vector(count)), &prior)
    }

    /// Declares a matrix of parameters, with a prior for each element.
    pub fn matrix<Kind>(
        &mut self,
        name: &str,
        rows: usize,
        columns: usize,
        prior: impl Law<Kind>,
    ) -> Expr {
        self.parameter(name, Some(Shape::Matrix { rows, columns }), &prior)
    }

    fn parameter<Kind>(&mut self, name: &str, rows: Option<Shape>, prior: &impl Law<Kind>) -> Expr {
        let declared = self.declare(name, |builder| builder.try_parameter(name, rows, prior));
        // After a mistake nothing recorded is used, so any expression will do.
        declared.unwrap_or_else(|| self.recording.input(Shape::Scalar))
    }

    fn try_parameter<Kind>(
        &mut self,
        name: &str,
        rows: Option<Shape>,
        prior: &impl Law<Kind>,
    ) -> Result<Expr, ModelError> {
        let description = prior.describe().map_err(ModelError::distribution(name))?;
        let alike = checks::natural_rows(&description) == Shape::Scalar;
        let rows = rows.unwrap_or_else(|| checks::natural_rows(&description));
        let (event, range) = (description.event, description.range);
        let family = checks::family(name, description, rows, &mut self.recorded.prior_arguments)?;
        let (constraint, bounds) = constraint(name, range)?;
        if event.columns() > MAX_ORDER {
            let problem = format!(
                "is {event}, past the limit of {MAX_ORDER} rows for such a parameter; \
                 a factor model needs far fewer"
            );
            return Err(ModelError::variable(name, problem));
        }

        // An ordered vector has independent rows in its prior, but is constrained as one.
        let ordered = constraint == Constraint::Ordered;
        let (tied_rows, width) = if ordered {
            (Shape::Scalar, rows.len())
        } else {
            (rows, event.len())
        };
        let per_row = constraint.coordinates(width);
        let start = self
            .parameters
            .last()
            .map_or(0, |last| last.coordinates.end);
        let end = start.saturating_add(tied_rows.len().saturating_mul(per_row));
        if end.max(rows.len()) > MAX_COORDINATES {
            return Err(ModelError::TooLarge {
                what: "parameters",
                requested: end.max(rows.len()),
                limit: MAX_COORDINATES,
            });
        }

        let coordinates = self.recording.input(Shape::Vector(end - start));
        let constrained =
            constraint.constrain(&columns(coordinates, tied_rows, per_row), bounds, width);
        let elements = constrained
            .elements
            .iter()
            .map(|element| element.broadcast(tied_rows));
        let value = Expr::stack(elements).reshape(stacked(rows, event));
        let mut log_prior = prior
            .log_densities(&columns(value, rows, event.len()))
            .broadcast(rows);
        if ordered && alike {
            let count = rows.len() as f64;
            log_prior += (count + 1.0).log_gamma() / count;
        }
        let log_jacobian = constrained.log_jacobian.broadcast(tied_rows);
        for expression in [value, log_prior, log_jacobian] {
            expression.check().map_err(ModelError::expression(name))?;
        }

        let mut output = |bound: Expr| {
            self.recorded.prior_arguments.push(bound);
            self.recorded.prior_arguments.len() - 1
        };
        let first_value = self.parameters.last().map_or(0, |last| last.values.end);
        self.parameters.push(Parameter {
            variable: self.reported.len(),
            coordinates: start..end,
            values: first_value..first_value + value.len(),
            bounds: Interval {
                lower: bounds.lower.map(&mut output),
                upper: bounds.upper.map(&mut output),
            },
            constraint,
            rows: tied_rows.len(),
            width,
            normalised: family.simulator.is_proper() && (alike || !ordered),
            family,
        });
        self.report(name, value);
        self.recorded.coordinates.push(coordinates);
        self.recorded.values.push(value);
        self.recorded.log_jacobians.push(log_jacobian);
        self.recorded.log_priors.push(log_prior);
        Ok(value)
    }
}

fn constraint(name: &str, range: Range) -> Result<(Constraint, Interval<Expr>), ModelError> {
    let constraint = match range {
        Range::Interval(support) if !support.has_atoms => {
            return Ok((Constraint::Interval, bounds(name, support)?));
        }
        Range::Ordered(support) if !support.has_atoms => {
            let bounds = bounds(name, support)?;
            if [bounds.lower, bounds.upper]
                .iter()
                .flatten()
                .any(|bound| bound.shape() != Shape::Scalar)
            {
                return Err(ModelError::variable(
                    name,
                    "is ordered, so all its elements need the same bounds",
                ));
            }
            return Ok((Constraint::Ordered, bounds));
        }
        Range::Joint(JointSupport::Real) => Constraint::Interval,
        Range::Joint(JointSupport::Simplex) => Constraint::Simplex,
        Range::Joint(JointSupport::SumToZero) => Constraint::SumToZero,
        Range::Joint(JointSupport::Covariance) => Constraint::Covariance,
        Range::Joint(JointSupport::Correlation) => Constraint::Correlation,
        Range::Joint(JointSupport::CorrelationFactor) => Constraint::CorrelationFactor,
        _ => {
            let problem = "has a prior that is not continuous; sum a discrete parameter out with \
                           `Mixture` or `HiddenMarkov`, or use Gibbs sampling";
            return Err(ModelError::variable(name, problem));
        }
    };
    Ok((constraint, Interval::WHOLE_LINE))
}

/// The finite ends of a support.
fn bounds(name: &str, support: Support<Expr>) -> Result<Interval<Expr>, ModelError> {
    let finite = |bound: Option<Expr>| {
        let values = bound.and_then(Expr::values).unwrap_or_default();
        match values.iter().filter(|value| value.is_infinite()).count() {
            0 => Ok(bound),
            all if all == values.len() => Ok(None),
            _ => Err(ModelError::variable(
                name,
                "has both finite and infinite bounds on one side; declare it as two parameters",
            )),
        }
    };
    let (lower, upper) = (finite(support.lower)?, finite(support.upper)?);
    let widths = lower
        .zip(upper)
        .and_then(|(lower, upper)| (upper - lower).values());
    if widths.unwrap_or_default().iter().any(|&width| width <= 0.0) {
        return Err(ModelError::variable(
            name,
            "has a lower bound that is not below its upper bound",
        ));
    }
    Ok(Interval { lower, upper })
}
