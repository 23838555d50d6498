//! A formula's model of one table.

use std::collections::HashSet;
use std::fmt;
use std::ops::Deref;

use credible_table::Table;

use super::coefficients::Whitening;
use super::design::{Design, centre};
use super::effects::{Block, Effects, Rows, declare_effects};
use super::pilot::Problem;
use super::priors::Priors;
use super::response::{Response, outcome_labels};
use super::{Formula, FormulaError, NamedPrior, Prior};
use crate::prelude::*;

const MOST_COEFFICIENTS: usize = 2_000;
const MOST_GROUP_TERMS: usize = 32;

/// A [`Model`] built from a [`Formula`], to which it dereferences, with what it takes to predict
/// new rows. Printing it gives the formula and every prior.
///
/// Its draws hold the coefficients, the family's parameters and the group effects in the units of
/// the table. The sampler's own coordinates have names that end in `__`.
#[derive(Clone, Debug)]
pub struct Regression {
    model: Model,
    priors: Vec<NamedPrior>,
    rows: usize,
    pub(super) formula: Formula,
    pub(super) outcome_labels: Option<[String; 2]>,
    pub(super) design: Design,
    pub(super) effects: Vec<Effects>,
}

impl Regression {
    pub(super) fn new(formula: &Formula, table: &Table) -> Result<Self, FormulaError> {
        let (syntax, family) = (&formula.syntax, formula.family);
        let outcome_labels = outcome_labels(formula, table)?;
        let response = Response::observed(formula, outcome_labels.as_ref(), table)?;
        check_roles(formula, &response.name)?;
        let taken = [family.parameters(), &[&response.name]].concat();
        let design = Design::learn(
            &syntax.terms,
            &syntax.variables,
            table,
            MOST_COEFFICIENTS,
            &taken,
        )?;
        let mut matrix = design.matrix(table)?;
        let means = centre(&mut matrix, design.has_intercept);

        let mut priors = Priors::new(&formula.priors, family, &response, design.has_intercept)?;
        let coefficient_priors = priors.coefficients(&design, &matrix)?;
        let own_priors = family
            .parameters()
            .iter()
            .map(|name| priors.family_parameter(name));
        let own_priors: Vec<_> = own_priors.collect::<Result<_, _>>()?;
        let groups = syntax.terms.groups.iter();
        let blocks = groups.map(|term| Block::learn(term, &syntax.variables, table, &mut priors));
        let mut blocks: Vec<Block> = blocks.collect::<Result<_, _>>()?;
        let mut seen = HashSet::new();
        let mut names = blocks.iter().flat_map(|block| block.effects.names());
        if let Some(name) = names.find(|name| !seen.insert(name.clone())) {
            let problem = "is in two group terms; leave an intercept out with `(0 + x | g)`";
            return Err(FormulaError::term(&name, problem));
        }
        // Groups come before those that they contain.
        blocks.sort_by_key(Block::group_count);
        let priors = priors.finish()?;

        let problem = Problem {
            family,
            response: &response,
            matrix: &matrix,
            priors: &coefficient_priors,
            blocks: &blocks,
        };
        Ok(Self {
            model: model_of(&problem, &design, &means, &own_priors)?,
            priors,
            rows: table.row_count(),
            formula: formula.clone(),
            outcome_labels,
            design,
            effects: blocks.into_iter().map(|block| block.effects).collect(),
        })
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The name of the response, as draws and predictive checks know it.
    pub fn response(&self) -> &str {
        &self.formula.syntax.response.name
    }

    /// The prior of every parameter.
    pub fn priors(&self) -> &[NamedPrior] {
        &self.priors
    }
}

/// Writes the model. The variances come first, since the other coordinates are scaled by them.
fn model_of(
    problem: &Problem<'_>,
    design: &Design,
    means: &[f64],
    own_priors: &[Prior],
) -> Result<Model, FormulaError> {
    let &Problem {
        family,
        response,
        matrix,
        blocks,
        ..
    } = problem;
    let pilot = problem.pilot()?;
    let mut m = Model::builder();
    let own = family.parameters().iter().zip(own_priors);
    let own: Vec<Expr> = own
        .map(|(name, prior)| prior.declare(&mut m, &format!("{name}__")))
        .collect();
    let factors: Vec<Rows> = blocks
        .iter()
        .map(|b| b.effects.declare_spread(&mut m))
        .collect();
    let noise = if family.has_sigma() {
        own[0].square() / pilot.noise
    } else {
        1.0.into()
    };

    let whitening = Whitening::new(problem.priors, &pilot);
    let columns = whitening.columns(matrix);
    let mut linear = Expr::from(&(matrix * &pilot.coefficients + &response.offset));
    let fixed = (design.width() > 0).then(|| {
        let scales = whitening.scales(&pilot, noise, &factors);
        let whitened = whitening.declare(&mut m, scales, design, means);
        linear += Expr::from(&columns).dot(whitened);
        (&columns, whitened)
    });
    for (name, &value) in family.parameters().iter().zip(&own) {
        m.derived(name, value);
    }
    for (block, factor) in blocks.iter().zip(&factors) {
        block.effects.report_spread(&mut m, factor);
    }
    if !blocks.is_empty() {
        linear += declare_effects(&mut m, blocks, &factors, &pilot, fixed, noise);
        // The likelihood cannot tell the intercept from a shift of all the effects.
        m.singular();
    }
    family.observe(&mut m, response, linear, &own);
    Ok(m.build()?)
}

/// Refuses a response that explains itself or has a parameter's name, and too few or many terms.
fn check_roles(formula: &Formula, response: &str) -> Result<(), FormulaError> {
    let (syntax, terms) = (&formula.syntax, &formula.syntax.terms);
    let is_empty = !terms.has_intercept() && terms.terms.is_empty() && terms.groups.is_empty();
    let problem = if syntax
        .variables
        .iter()
        .any(|variable| variable.name == response)
    {
        "is on both sides of the formula".into()
    } else if formula.family.parameters().contains(&response) {
        format!("is also a parameter of the family; write the response as `I({response})`")
    } else if is_empty && formula.family.parameters().is_empty() {
        "has no term with anything to estimate".into()
    } else if terms.groups.len() > MOST_GROUP_TERMS {
        format!("may have up to {MOST_GROUP_TERMS} group terms")
    } else {
        return Ok(());
    };
    Err(FormulaError::term(response, problem))
}

impl Deref for Regression {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}

impl fmt::Display for Regression {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Formula { text, family, .. } = &self.formula;
        write!(out, "{text}\nFamily {family}, {} rows", self.rows)?;
        if let Some([failure, success]) = &self.outcome_labels {
            write!(out, "; {success:?} is 1 and {failure:?} is 0")?;
        }
        for (factor, level) in self.design.baselines() {
            write!(out, "; the first level of {factor} is {level:?}")?;
        }
        write!(out, ". Priors:")?;
        self.priors
            .iter()
            .try_for_each(|prior| write!(out, "\n  {prior}"))
    }
}
