//! The log likelihood of each observation as a variable, which is how Stan's files carry it.

use std::ops::Range;

use credible_core::PointwiseLikelihood;

use crate::{Chain, Draws, DrawsError, Shape, Statistic, Variable};

/// The name under which ArviZ and loo look for it.
const NAME: &str = "log_lik";

impl Draws {
    /// The variable `name`, usually `log_lik`, as the table that WAIC and LOO take.
    ///
    /// # Errors
    /// As for [`range`](Self::range).
    pub fn log_likelihood(
        &self,
        name: &str,
    ) -> Result<impl PointwiseLikelihood + use<'_>, DrawsError> {
        Ok(Stored {
            draws: self,
            elements: self.range(name)?,
        })
    }

    /// A copy for export, with `table` as the variable `log_lik`, from which ArviZ computes LOO.
    ///
    /// # Errors
    /// If the name is taken, or the table is of other draws.
    pub fn with_log_likelihood(&self, table: &dyn PointwiseLikelihood) -> Result<Self, DrawsError> {
        let count = self.len();
        if table.chain_lengths().iter().sum::<usize>() != count {
            let reason = "the log likelihood is of another number of draws".into();
            return Err(DrawsError::CannotMerge { reason });
        }
        let mut columns = vec![0.0; count * table.column_count()];
        table.fill(0..table.column_count(), &mut columns);
        let observations = table.observation_columns();

        let mut draw_numbers = 0..count;
        let widen = |chain: &Chain| {
            let rows = chain.iter().zip(&mut draw_numbers).map(|(values, draw)| {
                let added = observations
                    .iter()
                    .map(|column| columns[column * count + draw]);
                values.iter().copied().chain(added).collect::<Vec<_>>()
            });
            let mut wider: Chain = rows.collect();
            for statistic in Statistic::ALL {
                for &value in chain.statistic(statistic).unwrap_or_default() {
                    wider.record(statistic, value);
                }
            }
            wider
        };
        let chains = self.chains().iter().map(widen).collect();
        let variables = self.layout().variables().map(|(known, _)| known.clone());
        let added = Variable::new(NAME, Shape::Vector(observations.len()));
        Ok(
            Self::new(self.method(), variables.chain([added]).collect(), chains)?
                .with_inverse_temperature(self.inverse_temperature())
                .with_dependence(self.dependence())
                .with_complete(self.is_complete())
                .with_findings(self.findings().iter().cloned()),
        )
    }
}

struct Stored<'a> {
    draws: &'a Draws,
    elements: Range<usize>,
}

impl PointwiseLikelihood for Stored<'_> {
    fn chain_lengths(&self) -> Vec<usize> {
        self.draws.chain_lengths()
    }

    fn column_count(&self) -> usize {
        self.elements.len()
    }

    fn fill(&self, columns: Range<usize>, table: &mut [f64]) {
        let elements = columns.map(|column| self.elements.start + column);
        let values = elements.flat_map(|element| self.draws.iter().map(move |draw| draw[element]));
        for (cell, value) in table.iter_mut().zip(values) {
            *cell = value;
        }
    }
}
