//! Regressions written as R's formulas, such as `y ~ a * b + (1 + x | g)`.
//!
//! A [`Formula`] and a table make a [`Regression`], which holds an ordinary [`Model`](crate::Model).
//!
//! ```
//! use credible_models::formula::{Family, Formula};
//! use credible_models::prelude::*;
//! use credible_table::Table;
//!
//! let table = Table::default()
//!     .with_numbers("goals", [0, 3, 1, 2, 4, 1])?
//!     .with_labels("venue", ["away", "home", "away", "home", "home", "away"])?;
//! let regression = Formula::parse("goals ~ venue")?
//!     .family(Family::Poisson)
//!     .prior("venue[home]", Normal::new(0.0, 1.0))
//!     .build(&table)?;
//!
//! assert!(regression.to_string().contains("venue[home] ~ normal(0, 1)"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod coefficients;
mod design;
mod effects;
mod error;
mod family;
mod pilot;
mod prediction;
mod prior;
mod priors;
mod regression;
mod response;
mod syntax;

use credible_table::Table;

pub use error::FormulaError;
pub use family::Family;
pub use prior::Prior;
pub use priors::NamedPrior;
pub use regression::Regression;

use priors::Choices;
use syntax::Syntax;

/// A parsed formula, with the family and the priors to fit it with.
#[derive(Clone, Debug)]
#[must_use]
pub struct Formula {
    text: String,
    syntax: Syntax,
    family: Family,
    priors: Choices,
}

impl Formula {
    /// Reads a formula. The family is Gaussian and the priors are the defaults until they are set.
    ///
    /// # Errors
    /// If the text is not a formula, with the place of the mistake. Brackets may be nested 64 deep,
    /// and the text may have 100,000 bytes and expand to 2,000 terms.
    pub fn parse(text: &str) -> Result<Self, FormulaError> {
        Ok(Self {
            syntax: Syntax::parse(text)?,
            text: text.trim().into(),
            family: Family::default(),
            priors: Choices::default(),
        })
    }

    /// The distribution of the response.
    pub fn family(mut self, family: Family) -> Self {
        self.family = family;
        self
    }

    /// Replaces a default prior. `name` is as the [`Regression`] prints it, and without its
    /// `[level]` it covers every level. The last prior given for a value is the one that counts.
    pub fn prior(mut self, name: &str, prior: impl Into<Prior>) -> Self {
        self.priors.named.push((name.into(), prior.into()));
        self
    }

    /// The prior of every coefficient that is not the intercept and has no [`prior`](Self::prior)
    /// of its own.
    pub fn coefficient_prior(mut self, prior: impl Into<Prior>) -> Self {
        self.priors.coefficients = Some(prior.into());
        self
    }

    /// The names of the columns that it uses, for [`Csv::columns`](credible_table::Csv::columns).
    pub fn columns(&self) -> &[String] {
        &self.syntax.columns
    }

    /// Builds the model of `table`.
    ///
    /// # Errors
    /// If a column is unknown, a cell cannot be used, the response does not suit the family, the
    /// data cannot tell two coefficients apart, or a prior does not suit its parameter.
    pub fn build(&self, table: &Table) -> Result<Regression, FormulaError> {
        Regression::new(self, table)
    }
}
