//! The prior of each parameter: the user's, or else a weak one on the scale of the data.
//!
//! A coefficient's default lets the part of its column that the other columns do not explain move
//! the linear predictor by a few times its own spread. That stays weak when columns are nearly
//! collinear, as `treatment` and `year:treatment` are, where scaling by the whole column does not.

use std::fmt;

use nalgebra::{DMatrix, DVector};

use super::design::Design;
use super::family::{NU, SHAPE};
use super::prior::Range;
use super::response::Response;
use super::{Family, FormulaError, Prior};
use crate::prelude::*;

/// How many spreads of the linear predictor a default prior's scale is.
const WIDTH: f64 = 2.5;

/// A column is a combination of others if they leave less than this share of its length.
const COLLINEAR: f64 = 1e-9;

const CORRELATIONS: Prior = Prior::Lkj(2.0);

/// The priors that the user gave.
#[derive(Clone, Debug, Default)]
pub(super) struct Choices {
    pub(super) named: Vec<(String, Prior)>,
    pub(super) coefficients: Option<Prior>,
}

/// The prior of one of a regression's parameters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedPrior {
    /// The name that [`Formula::prior`](super::Formula::prior) takes.
    pub name: String,
    /// The distribution.
    pub prior: Prior,
    /// Whether it is stated where the predictors are at their means, and not at zero.
    pub centred: bool,
}

impl fmt::Display for NamedPrior {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.centred {
            ", at the predictors' means"
        } else {
            ""
        };
        write!(formatter, "{} ~ {}{place}", self.name, self.prior)
    }
}

/// Hands out priors, and lists them.
pub(super) struct Priors<'a> {
    choices: &'a Choices,
    used: Vec<bool>,
    listed: Vec<NamedPrior>,
    /// Where the linear predictor lies, without its offset, and how far it may stray from there.
    location: f64,
    spread: f64,
}

impl<'a> Priors<'a> {
    pub(super) fn new(
        choices: &'a Choices,
        family: Family,
        response: &Response,
        has_intercept: bool,
    ) -> Result<Self, FormulaError> {
        let offset = &response.offset;
        let (total, trials) = response
            .rows()
            .fold((0.0, 0.0), |(a, b), (y, n)| (a + y, b + n));
        let (mut location, mut spread) = match family {
            Family::Bernoulli | Family::Binomial => {
                (family.link(total, trials) - offset.mean(), 1.0)
            }
            Family::Poisson | Family::NegativeBinomial => {
                let log_exposure = credible_math::log_mean_exp(offset.as_slice()) + trials.ln();
                (family.link(total, trials) - log_exposure, 1.0)
            }
            Family::Gaussian | Family::Student | Family::LogNormal => {
                let values = response.linked(family) - offset;
                let spread = values.add_scalar(-values.mean()).norm() / trials.sqrt();
                if values.min() == values.max() || spread < 1e-100 {
                    let problem = "does not vary, so there is no noise to estimate";
                    return Err(FormulaError::term(&response.name, problem));
                }
                (values.mean(), spread)
            }
        };
        if !has_intercept {
            (location, spread) = (0.0, spread.hypot(location));
        }
        Ok(Self {
            choices,
            used: vec![false; choices.named.len()],
            listed: Vec::new(),
            location,
            spread,
        })
    }

    /// The last prior that the user gave under any of `names`.
    fn chosen(&mut self, names: &[&str]) -> Option<Prior> {
        let mut last = None;
        for ((name, prior), used) in self.choices.named.iter().zip(&mut self.used) {
            if names.contains(&name.as_str()) {
                (last, *used) = (Some(*prior), true);
            }
        }
        last
    }

    fn list(&mut self, name: String, prior: Prior, centred: bool) -> Prior {
        self.listed.push(NamedPrior {
            name,
            prior,
            centred,
        });
        prior
    }

    /// The priors of the coefficients of `matrix`, whose columns are centred if it has an intercept.
    pub(super) fn coefficients(
        &mut self,
        design: &Design,
        matrix: &DMatrix<f64>,
    ) -> Result<Vec<Prior>, FormulaError> {
        let is_intercept = |column| design.has_intercept && column == 0;
        let (mut names, mut chosen) = (Vec::new(), Vec::new());
        for (column, (term, name)) in design.columns().enumerate() {
            let common = self.choices.coefficients.filter(|_| !is_intercept(column));
            let prior = self.chosen(&[&term.name, &name]).or(common);
            chosen.push(prior.map(|p| p.require(&name, Range::Real)).transpose()?);
            names.push(name);
        }
        let anchor = |prior: &Option<Prior>| prior.map_or(0.0, |p| self.spread / p.spread());
        let anchors = DVector::from_iterator(chosen.len(), chosen.iter().map(anchor));
        let spreads = own_spreads(matrix, &anchors).map_err(|column| {
            let problem = "is constant or a combination of the columns before it, so the data \
                           cannot tell its effect from theirs; remove it, make its term a group \
                           effect, or give it a prior of its own";
            FormulaError::term(&names[column], problem)
        })?;
        let mut priors = Vec::new();
        for (column, name) in names.into_iter().enumerate() {
            let scale = WIDTH * self.spread;
            let default = if is_intercept(column) {
                StudentT::new(3.0, rounded(self.location, scale), rounded(scale, scale)).into()
            } else {
                let scale = scale / spreads[column];
                Normal::new(0.0, rounded(scale, scale)).into()
            };
            let centred = is_intercept(column) && design.width() > 1;
            priors.push(self.list(name, chosen[column].unwrap_or(default), centred));
        }
        Ok(priors)
    }

    /// The prior of one of the family's own parameters.
    pub(super) fn family_parameter(&mut self, name: &str) -> Result<Prior, FormulaError> {
        let default = match name {
            // Juárez and Steel (2010).
            NU => Gamma::new(2.0, 0.1).into(),
            SHAPE => LogNormal::new(2.0, 2.5).into(),
            _ => self.scale_default(1.0),
        };
        self.settle(name, default, Range::Positive, false)
    }

    /// The prior of the standard deviation of group effects on a column with this root mean square.
    pub(super) fn deviation(
        &mut self,
        name: &str,
        size: f64,
        centred: bool,
    ) -> Result<Prior, FormulaError> {
        self.settle(name, self.scale_default(size), Range::Positive, centred)
    }

    /// The concentration of the LKJ prior of group effects' correlations.
    pub(super) fn concentration(&mut self, name: &str, centred: bool) -> Result<f64, FormulaError> {
        let prior = self.settle(name, CORRELATIONS, Range::Correlations, centred)?;
        let Prior::Lkj(concentration) = prior else {
            unreachable!("no other prior has the range of correlations");
        };
        Ok(concentration)
    }

    fn scale_default(&self, size: f64) -> Prior {
        let rate = size / self.spread;
        Exponential::new(rounded(rate, rate)).into()
    }

    fn settle(
        &mut self,
        name: &str,
        default: Prior,
        range: Range,
        centred: bool,
    ) -> Result<Prior, FormulaError> {
        let prior = self
            .chosen(&[name])
            .unwrap_or(default)
            .require(name, range)?;
        Ok(self.list(name.into(), prior, centred))
    }

    /// All that were handed out.
    ///
    /// # Errors
    /// If the user gave one that no parameter took.
    pub(super) fn finish(self) -> Result<Vec<NamedPrior>, FormulaError> {
        let Some(unused) = self.used.iter().position(|used| !used) else {
            return Ok(self.listed);
        };
        Err(FormulaError::UnknownParameter {
            name: self.choices.named[unused].0.clone(),
            known: self.listed.into_iter().map(|prior| prior.name).collect(),
        })
    }
}

/// `value` to the third significant digit of `scale`, so that the prior is exactly as it prints.
fn rounded(value: f64, scale: f64) -> f64 {
    let exponent = scale.log10().floor() as i32 - 2;
    let digits = (value / 10_f64.powi(exponent)).round() + 0.0;
    format!("{digits}e{exponent}").parse().unwrap_or(value)
}

/// The root mean square of what is left of each column after regressing it on all the others, or
/// else the first column of which nothing is left. `anchors` are priors, as one more row each.
fn own_spreads(matrix: &DMatrix<f64>, anchors: &DVector<f64>) -> Result<Vec<f64>, usize> {
    let (rows, columns) = matrix.shape();
    let mut stacked = matrix.clone().insert_rows(rows, columns, 0.0);
    stacked.rows_mut(rows, columns).set_diagonal(anchors);
    let lengths: Vec<f64> = stacked.column_iter().map(|column| column.norm()).collect();
    let triangle = stacked.qr().unpack_r();
    let is_distinct = |&k: &usize| triangle[(k, k)].abs() > COLLINEAR * lengths[k];
    if let Some(column) = (0..columns).find(|column| !is_distinct(column)) {
        return Err(column);
    }
    let mut inverse = DMatrix::identity(columns, columns);
    triangle.solve_upper_triangular_mut(&mut inverse);
    let spreads = inverse
        .row_iter()
        .map(|row| (row.norm() * (rows as f64).sqrt()).recip());
    Ok(spreads.collect())
}
