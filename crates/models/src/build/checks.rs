//! Finding the mistakes that show before any parameter has a value.

use std::collections::HashSet;

use credible_core::{Shape, Variable};
use credible_distributions::{DistributionError, JointSupport, Parameter, Support};
use credible_graph::Expr;

use crate::ModelError;
use crate::law::{Description, Family, Range};
use crate::model::element;

/// The rows that a distribution has by itself: those of its parameters.
pub(super) fn natural_rows(description: &Description) -> Shape {
    let mut shapes = description
        .parameters
        .iter()
        .map(|parameter| parameter.value.shape());
    shapes
        .find(|&shape| shape != Shape::Scalar)
        .unwrap_or(Shape::Scalar)
}

/// Checks a distribution of `rows` values, and appends its parameters to `arguments`.
pub(super) fn family(
    name: &str,
    description: Description,
    rows: Shape,
    arguments: &mut Vec<Expr>,
) -> Result<Family, ModelError> {
    let distribution = description.simulator.name();
    for parameter in &description.parameters {
        parameter
            .value
            .check()
            .map_err(ModelError::expression(name))?;
        let found = parameter.value.shape();
        if found != Shape::Scalar
            && (found.rows(), found.columns()) != (rows.rows(), rows.columns())
        {
            return Err(ModelError::Mismatch {
                variable: name.into(),
                shape: super::stacked(rows, description.event),
                part: format!("the {} of its {distribution} distribution", parameter.name),
                found,
            });
        }
        let values = parameter.value.values().unwrap_or_default();
        if let Some(row) = values
            .iter()
            .position(|&value| !parameter.domain.contains(value))
        {
            return Err(ModelError::Distribution {
                variable: Variable::new(name, found).element_name(row),
                cause: DistributionError::InvalidParameter {
                    distribution,
                    parameter: parameter.name,
                    value: values[row],
                    domain: parameter.domain,
                },
            });
        }
    }
    let first = arguments.len();
    arguments.extend(
        description
            .parameters
            .iter()
            .map(|parameter| parameter.value),
    );
    Ok(Family {
        has_censored_rows: description
            .parameters
            .iter()
            .any(Parameter::marks_censored_rows),
        simulator: description.simulator,
        domains: description
            .parameters
            .iter()
            .map(|p| (p.name, p.domain))
            .collect(),
        outputs: first..arguments.len(),
        rows: rows.len(),
        width: description.event.len(),
    })
}

/// The elements of `data`, which must not depend on a parameter.
pub(super) fn data(name: &str, data: Expr) -> Result<Vec<f64>, ModelError> {
    data.check().map_err(ModelError::expression(name))?;
    let problem = "must be data, but depends on a parameter; add such a density with `prior_term`";
    data.values()
        .ok_or_else(|| ModelError::variable(name, problem))
}

/// Refuses the first of `values` for which `requirement` names something unmet.
pub(super) fn each_value(
    name: &str,
    values: &[f64],
    rows: usize,
    requirement: impl Fn(usize, f64) -> Option<String>,
) -> Result<(), ModelError> {
    for (position, &value) in values.iter().enumerate() {
        let unmet = match value {
            _ if !value.is_finite() => Some("a finite number".into()),
            _ => requirement(position, value),
        };
        if let Some(requirement) = unmet {
            return Err(ModelError::Data {
                variable: name.into(),
                row: position % rows,
                value,
                requirement,
            });
        }
    }
    Ok(())
}

/// Refuses observed values that are impossible whatever the parameters.
pub(super) fn within_range(
    name: &str,
    values: &[f64],
    family: &Family,
    range: Range,
) -> Result<(), ModelError> {
    let (lower, upper, discrete) = match range {
        Range::Interval(Support {
            lower,
            upper,
            discrete,
            ..
        }) => (
            lower.and_then(Expr::values),
            upper.and_then(Expr::values),
            discrete,
        ),
        Range::Ordered(_) => {
            return Err(ModelError::variable(
                name,
                "is data, but `Ordered` is for priors",
            ));
        }
        Range::Joint(JointSupport::Counts) => (Some(vec![0.0]), None, true),
        Range::Joint(JointSupport::Simplex) => (Some(vec![0.0]), Some(vec![1.0]), false),
        Range::Joint(_) => (None, None, false),
    };
    each_value(name, values, family.rows, |position, value| {
        let bound =
            |bounds: &Option<Vec<f64>>| bounds.as_deref().map(|bounds| element(bounds, position));
        let requirement = match (bound(&lower), bound(&upper)) {
            _ if discrete && value.fract() != 0.0 => "a whole number".into(),
            (Some(lower), _) if value < lower => format!("at least {lower}"),
            (_, Some(upper)) if value > upper => format!("at most {upper}"),
            _ => return None,
        };
        Some(format!(
            "{requirement} under its {} distribution",
            family.simulator.name()
        ))
    })
}

pub(super) fn labels(variable: &Variable, labels: &[String]) -> Result<(), ModelError> {
    if labels.len() != variable.shape.rows() {
        return Err(ModelError::Mismatch {
            variable: variable.name.clone(),
            shape: variable.shape,
            part: "its list of labels".into(),
            found: Shape::Vector(labels.len()),
        });
    }
    let mut seen = HashSet::new();
    match labels.iter().find(|&label| !seen.insert(label)) {
        Some(twice) => Err(ModelError::variable(
            &variable.name,
            format!("has the label `{twice}` twice"),
        )),
        None => Ok(()),
    }
}
