//! The effects of one group term, such as `(1 + x | g)`: their names, spread and correlations.

mod conditional;
mod information;

use credible_table::Table;
use nalgebra::DMatrix;

pub(super) use conditional::declare_effects;
pub(super) use information::Information;

use super::design::{Design, Grouping, centre, term_name};
use super::priors::Priors;
use super::syntax::{GroupTerm, Term, Variable};
use super::{FormulaError, Prior};
use crate::prelude::*;

/// The most effects that vary together. Each gradient costs the cube of this for each group.
const MOST_EFFECTS: usize = 32;

/// What a group term learned from the fitted table.
#[derive(Clone, Debug)]
pub(super) struct Effects {
    /// The name of the grouping.
    name: String,
    grouping: Term,
    design: Design,
    /// The groups that were fitted.
    pub(super) labels: Vec<String>,
    /// What is taken off each column, so that the intercept varies where the data are.
    means: Vec<f64>,
    /// The prior of each effect's standard deviation.
    pub(super) deviations: Vec<Prior>,
    /// That of the LKJ prior, if there are correlations.
    concentration: Option<f64>,
}

/// A group term with the fitted rows: the group of each, and its centred columns.
pub(super) struct Block {
    pub(super) effects: Effects,
    pub(super) codes: Vec<usize>,
    pub(super) matrix: DMatrix<f64>,
}

/// A small matrix of expressions, by rows. Those of a lower triangle end at the diagonal.
pub(super) type Rows = Vec<Vec<Expr>>;

impl Block {
    pub(super) fn learn(
        term: &GroupTerm,
        variables: &[Variable],
        table: &Table,
        priors: &mut Priors<'_>,
    ) -> Result<Self, FormulaError> {
        let name = term_name(&term.grouping, variables);
        let Grouping { labels, codes } = Grouping::new(&term.grouping, variables, table)?;
        if labels.len() < 2 {
            return Err(FormulaError::term(
                &name,
                "has one group, so nothing can vary by it",
            ));
        }
        let design = Design::learn(&term.effects, variables, table, MOST_EFFECTS, &[])?;
        let mut matrix = design.matrix(table)?;
        let correlated = term.correlated && design.width() > 1;
        // Centring keeps the model the same only if it may change the correlations.
        let centred = correlated && design.has_intercept;
        let mut effects = Effects {
            name,
            grouping: term.grouping.clone(),
            labels,
            means: centre(&mut matrix, centred),
            deviations: Vec::new(),
            concentration: None,
            design,
        };
        for (place, (name, column)) in effects.names().iter().zip(matrix.column_iter()).enumerate()
        {
            let is_intercept = effects.design.has_intercept && place == 0;
            let is_constant = column.min() == column.max();
            if !is_intercept && is_constant && (effects.design.has_intercept || column[0] == 0.0) {
                return Err(FormulaError::term(
                    name,
                    "is the effect of a constant column; remove it",
                ));
            }
            let size = column.norm() / (column.len() as f64).sqrt();
            let prior = priors.deviation(&format!("sd({name})"), size, centred && is_intercept)?;
            effects.deviations.push(prior);
        }
        if correlated {
            let name = format!("cor({})", effects.name);
            effects.concentration = Some(priors.concentration(&name, centred)?);
        }
        Ok(Self {
            effects,
            codes,
            matrix,
        })
    }

    pub(super) fn group_count(&self) -> usize {
        self.effects.labels.len()
    }
}

impl Effects {
    /// The name of each effect, such as `Intercept|patient`.
    pub(super) fn names(&self) -> Vec<String> {
        let columns = self.design.columns();
        columns
            .map(|(_, column)| format!("{column}|{}", self.name))
            .collect()
    }

    /// The groups and the uncentred columns of any table.
    pub(super) fn read(
        &self,
        variables: &[Variable],
        table: &Table,
    ) -> Result<(Grouping, DMatrix<f64>), FormulaError> {
        let grouping = Grouping::new(&self.grouping, variables, table)?;
        Ok((grouping, self.design.matrix(table)?))
    }

    /// Declares the standard deviations and correlations of the effects on the centred columns, and
    /// returns the lower Cholesky factor of their covariance.
    pub(super) fn declare_spread(&self, m: &mut ModelBuilder) -> Rows {
        let names = self.names();
        let declare = |(name, prior): (&String, &Prior)| prior.declare(m, &format!("sd({name})__"));
        let deviations: Vec<Expr> = names.iter().zip(&self.deviations).map(declare).collect();
        let correlations = match self.concentration {
            None => Expr::from(&DMatrix::identity(names.len(), names.len())),
            Some(concentration) => {
                let name = format!("cor({})__", names[0]);
                m.param(&name, LkjCholesky::new(names.len(), concentration))
            }
        };
        let row = |k: usize| {
            (0..=k)
                .map(|l| deviations[k] * correlations.at((k, l)))
                .collect()
        };
        (0..names.len()).map(row).collect()
    }

    /// Reports the standard deviations and correlations on the user's columns, from that `factor`.
    pub(super) fn report_spread(&self, m: &mut ModelBuilder, factor: &Rows) {
        let padded = |row: &Vec<Expr>| {
            Expr::stack([row.into(), Expr::from(vec![0.0; factor.len() - row.len()])])
        };
        let root = Expr::from_rows(self.uncentred(factor.iter().map(padded).collect()));
        let covariance = root.dot(root.transpose());
        let deviations = covariance.diagonal().sqrt();
        for (name, deviation) in self.names().iter().zip(deviations.iter()) {
            m.derived(&format!("sd({name})"), deviation);
        }
        let columns = self
            .design
            .columns()
            .filter(|_| self.concentration.is_some());
        let columns: Vec<String> = columns.map(|(_, name)| name).collect();
        for (k, first) in columns.iter().enumerate() {
            for (l, second) in columns.iter().enumerate().skip(k + 1) {
                let correlation = covariance.at((k, l)) / (deviations.at(k) * deviations.at(l));
                m.derived(&format!("cor({first},{second}|{})", self.name), correlation);
            }
        }
    }

    /// The effects on the user's columns, from those on the centred ones.
    pub(super) fn uncentred(&self, mut effects: Vec<Expr>) -> Vec<Expr> {
        for (k, &mean) in self
            .means
            .iter()
            .enumerate()
            .filter(|(_, mean)| **mean != 0.0)
        {
            effects[0] = effects[0] - mean * effects[k];
        }
        effects
    }
}

/// The sum of the products of pairs.
pub(super) fn inner<'a>(
    left: impl IntoIterator<Item = &'a Expr>,
    right: impl IntoIterator<Item = &'a Expr>,
) -> Expr {
    left.into_iter().zip(right).map(|(&a, &b)| a * b).sum()
}

/// What `effects`, each a vector over the groups, add to the linear predictor.
pub(super) fn contribution(effects: &[Expr], codes: &[usize], matrix: &DMatrix<f64>) -> Expr {
    let columns = effects.iter().zip(matrix.column_iter());
    columns
        .map(|(effect, column)| effect.at(codes) * column.as_slice())
        .sum()
}
