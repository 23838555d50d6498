//! A regression's predictions for the rows of a table.

use credible_draws::Draws;
use credible_models::formula::Regression;
use credible_table::Table;

use crate::{Error, Fit};

impl Fit {
    /// Predicts each row of `table` from this fit of `regression`. For a response `y`, the draws
    /// hold new values as `y` and their means as `mean(y)`, with rows numbered from zero.
    ///
    /// ```
    /// use credible::prelude::*;
    ///
    /// let table = Table::default()
    ///     .with_numbers("dose", [1, 2, 3, 4, 5, 6])?
    ///     .with_numbers("y", [2.1, 3.9, 6.2, 7.9, 9.8, 12.1])?;
    /// let regression = Formula::parse("y ~ dose")?.build(&table)?;
    /// let fit = regression.sample(Nuts::default())?;
    ///
    /// let new = Table::default().with_numbers("dose", [10])?;
    /// let predicted = fit.predict_table(&regression, &new, 1)?;
    /// assert!((predicted.mean("mean(y)[0]")? - 20.0).abs() < 0.3);
    /// # Ok::<(), credible::Error>(())
    /// ```
    ///
    /// # Errors
    /// If this is a fit of another model, and as for [`Regression::for_new_rows`].
    pub fn predict_table(
        &self,
        regression: &Regression,
        table: &Table,
        seed: u64,
    ) -> Result<Draws, Error> {
        if regression.fingerprint() != self.model().fingerprint() {
            let reason = "the regression has other parameters or other observations".into();
            return Err(Error::ForeignDraws { reason });
        }
        self.predict_new(&regression.for_new_rows(table)?, seed)
    }
}
