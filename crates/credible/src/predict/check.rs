//! Posterior predictive checks (Gelman, Meng and Stern 1996).

use std::fmt;

use credible_draws::text::rounded;

use crate::{Error, Fit};

/// About this many simulated numbers are held at a time.
const BATCH_VALUES: usize = 1 << 24;

/// A tail probability below this, on either side, is called a misfit.
const SURPRISING: f64 = 0.025;

/// A statistic of the data beside the same statistic of data drawn from the fit.
#[derive(Clone, Debug, PartialEq)]
pub struct PredictiveCheck {
    /// The statistic of the real data.
    pub observed: f64,
    /// The statistic of each replicated data set.
    pub replicated: Vec<f64>,
}

impl PredictiveCheck {
    /// The share of replications whose statistic is above the observed one, with ties counted as
    /// half. Near 0 or 1, the model does not reproduce this feature of the data. It is NaN if the
    /// statistic ever is.
    pub fn p_value(&self) -> f64 {
        let above = |value: &f64| {
            value
                .partial_cmp(&self.observed)
                .map_or(f64::NAN, |order| f64::from(order as i8 + 1) / 2.0)
        };
        self.replicated.iter().map(above).sum::<f64>() / self.replicated.len() as f64
    }
}

impl fmt::Display for PredictiveCheck {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let p_value = self.p_value();
        if p_value.is_nan() {
            return write!(
                formatter,
                "The statistic is not a number for some data sets."
            );
        }
        let typical = (SURPRISING..=1.0 - SURPRISING).contains(&p_value);
        write!(
            formatter,
            "The observed {} is exceeded in {:.1}% of replications: the model {} it.",
            rounded(self.observed, self.observed.abs() / 100.0),
            100.0 * p_value,
            if typical {
                "reproduces"
            } else {
                "does not reproduce"
            }
        )
    }
}

impl Fit {
    /// The data of `name`, if replications can be set beside them.
    pub(crate) fn replicable(&self, name: &str) -> Result<&[f64], Error> {
        if self.model().has_censored_rows(name) {
            return Err(Error::CensoredRows { name: name.into() });
        }
        let data = self.model().observed(name);
        data.ok_or_else(|| Error::NotObserved { name: name.into() })
    }

    /// New values of the observed variable `name`, drawn given each of `draws`.
    pub(crate) fn replications(
        &self,
        name: &str,
        draws: &[&[f64]],
        seed: u64,
    ) -> Result<Vec<Vec<f64>>, Error> {
        let mut simulation = self.model().simulate(draws, seed)?;
        let found = simulation.layout.find(name);
        let (_, range) = found.ok_or_else(|| Error::NotObserved { name: name.into() })?;
        for draw in &mut simulation.draws {
            draw.truncate(range.end);
            draw.drain(..range.start);
        }
        Ok(simulation.draws)
    }

    /// Compares a statistic of the observed variable `name` with that of one replication of it
    /// from each draw.
    ///
    /// # Errors
    /// If the model does not observe `name` under a distribution, it is censored row by row, or
    /// there are no draws.
    pub fn check(
        &self,
        name: &str,
        statistic: impl Fn(&[f64]) -> f64,
        seed: u64,
    ) -> Result<PredictiveCheck, Error> {
        let data = self.replicable(name)?;
        if self.is_empty() {
            return Err(credible_draws::DrawsError::NoDraws.into());
        }
        let mut seeds = credible_core::stream(seed);
        let mut replicated = Vec::with_capacity(self.len());
        for batch in self
            .rows()
            .chunks((BATCH_VALUES / data.len().max(1)).max(1))
        {
            let replications = self.replications(name, batch, rand::Rng::next_u64(&mut seeds))?;
            replicated.extend(replications.iter().map(|values| statistic(values)));
        }
        Ok(PredictiveCheck {
            observed: statistic(data),
            replicated,
        })
    }
}
