//! All of a run but its numbers, as files spell it.
//!
//! These types are the file format. They are apart from [`Draws`] so that it can change while old
//! files go on being read: add fields with defaults, and never rename or remove one.

use serde::{Deserialize, Serialize};

use crate::{Cause, Chain, Dependence, Draws, DrawsError};
use crate::{Finding, Layout, Severity, Shape, Variable};

/// A cause that is not listed is kept as the method's own, with its words intact.
const CAUSES: [(Cause, &str); 12] = [
    (Cause::Incomplete, "incomplete"),
    (Cause::TooFewDraws, "too_few_draws"),
    (Cause::NotFinite, "not_finite"),
    (Cause::Stuck, "stuck"),
    (Cause::Divergences, "divergences"),
    (Cause::TreeDepth, "tree_depth"),
    (Cause::LowEnergyFraction, "low_energy_fraction"),
    (Cause::SeparateModes, "separate_modes"),
    (Cause::Drift, "drift"),
    (Cause::NotMixed, "not_mixed"),
    (Cause::LowEffectiveSize, "low_effective_size"),
    (Cause::HeavyTails, "heavy_tails"),
];

#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    method: String,
    variables: Vec<StoredVariable>,
    inverse_temperature: f64,
    dependence: StoredDependence,
    complete: bool,
    findings: Vec<StoredFinding>,
}

#[derive(Serialize, Deserialize)]
struct StoredVariable {
    name: String,
    /// Nothing for a scalar, the length of a vector, or the rows and columns of a matrix.
    shape: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    labels: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredDependence {
    Markov,
    Independent,
    /// JSON has no NaN, so a size that is not finite is `null`.
    Resampled {
        effective_size: Option<f64>,
    },
}

#[derive(Serialize, Deserialize)]
struct StoredFinding {
    failure: bool,
    cause: String,
    problem: String,
    remedy: String,
}

impl Description {
    /// Describes a file that holds `share` of the `draws`.
    pub(super) fn of(draws: &Draws, share: f64) -> Self {
        let variables = draws.layout().variables().map(|(variable, _)| variable);
        Self {
            method: draws.method().into(),
            variables: variables.map(StoredVariable::of).collect(),
            inverse_temperature: draws.inverse_temperature(),
            dependence: match draws.dependence() {
                Dependence::Markov => StoredDependence::Markov,
                Dependence::Independent => StoredDependence::Independent,
                Dependence::Resampled { effective_size } => StoredDependence::Resampled {
                    effective_size: Some(share * effective_size),
                },
            },
            complete: draws.is_complete(),
            findings: draws.findings().iter().map(StoredFinding::of).collect(),
        }
    }

    /// The layout, unless the shapes are impossible.
    pub(super) fn layout(&self) -> Option<Layout> {
        let variables = self.variables.iter().map(StoredVariable::variable);
        let variables: Vec<Variable> = variables.collect::<Option<_>>()?;
        let mut lengths = variables.iter().map(|variable| variable.shape.len());
        let width = lengths.try_fold(0, usize::checked_add)?;
        u32::try_from(width)
            .is_ok()
            .then(|| Layout::from_iter(variables))
    }

    pub(super) fn draws(self, layout: Layout, chains: Vec<Chain>) -> Result<Draws, DrawsError> {
        let dependence = match self.dependence {
            StoredDependence::Markov => Dependence::Markov,
            StoredDependence::Independent => Dependence::Independent,
            StoredDependence::Resampled { effective_size } => Dependence::Resampled {
                effective_size: effective_size.unwrap_or(f64::NAN),
            },
        };
        Ok(Draws::new(self.method, layout, chains)?
            .with_inverse_temperature(self.inverse_temperature)
            .with_dependence(dependence)
            .with_complete(self.complete)
            .with_findings(self.findings.into_iter().map(StoredFinding::finding)))
    }
}

impl StoredVariable {
    fn of(variable: &Variable) -> Self {
        Self {
            name: variable.name.clone(),
            shape: match variable.shape {
                Shape::Scalar => vec![],
                Shape::Vector(length) => vec![length],
                Shape::Matrix { rows, columns } => vec![rows, columns],
            },
            labels: variable.labels.clone(),
        }
    }

    fn variable(&self) -> Option<Variable> {
        let shape = match self.shape[..] {
            [] => Shape::Scalar,
            [length] => Shape::Vector(length),
            [rows, columns] => Shape::Matrix { rows, columns },
            _ => return None,
        };
        Some(Variable {
            labels: self.labels.clone(),
            ..Variable::new(&self.name, shape)
        })
    }
}

impl StoredFinding {
    fn of(finding: &Finding) -> Self {
        let cause = CAUSES.iter().find(|(cause, _)| *cause == finding.cause);
        Self {
            failure: finding.severity == Severity::Failure,
            cause: cause.map_or("method", |(_, name)| name).into(),
            problem: finding.problem.clone(),
            remedy: finding.remedy.clone(),
        }
    }

    fn finding(self) -> Finding {
        let cause = CAUSES.iter().find(|(_, name)| *name == self.cause);
        let finding = if self.failure {
            Finding::failure(self.problem, self.remedy)
        } else {
            Finding::warning(self.problem, self.remedy)
        };
        Finding {
            cause: cause.map_or(Cause::Method, |&(cause, _)| cause),
            ..finding
        }
    }
}
