//! Effective sample sizes and posterior moments, from one estimator for every tool.

use std::fs;
use std::path::Path;

use credible::draws::{Draws, diagnostics};
use serde::Deserialize;
use serde_json::json;

use super::Bench;
use crate::Outcome;

/// Means and standard deviations agree if they are within this many Monte Carlo errors. A run
/// makes thousands of such comparisons, with errors that are themselves estimates.
const AGREEMENT: f64 = 5.0;

/// Draws of some values, ordered by chain, then by draw, then by value.
pub(super) struct Sample {
    chains: usize,
    width: usize,
    numbers: Vec<f64>,
}

impl Sample {
    /// The draws of the named variables, in that order, from chains of equal length.
    pub(super) fn of(draws: &Draws, variables: &[&str]) -> Outcome<Self> {
        let mut columns = Vec::new();
        for variable in variables {
            columns.extend(draws.range(variable)?);
        }
        let values = draws
            .iter()
            .flat_map(|draw| columns.iter().map(|&i| draw[i]));
        Self::new(draws.chains().len(), columns.len(), values.collect())
    }

    /// Reads little-endian doubles, `width` to a draw.
    pub(super) fn read(path: &Path, chains: usize, width: usize) -> Outcome<Self> {
        Self::new(chains, width, read_numbers(path)?)
    }

    fn new(chains: usize, width: usize, numbers: Vec<f64>) -> Outcome<Self> {
        let count = numbers.len();
        if count == 0 || !count.is_multiple_of(chains * width) {
            return Err(
                format!("{count} numbers are not {chains} chains of {width} values").into(),
            );
        }
        Ok(Self {
            chains,
            width,
            numbers,
        })
    }

    /// The number of draws in all chains.
    pub(super) fn draws(&self) -> usize {
        self.numbers.len() / self.width
    }

    fn by_chain(&self, value: usize) -> Vec<Vec<f64>> {
        let column = |chain: &[f64]| chain[value..].iter().step_by(self.width).copied().collect();
        let chains = self.numbers.chunks(self.numbers.len() / self.chains);
        chains.map(column).collect()
    }
}

/// Reads a file of little-endian doubles.
pub(super) fn read_numbers(path: &Path) -> Outcome<Vec<f64>> {
    let bytes = fs::read(path)?;
    Ok(bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f64::from_le_bytes)
        .collect())
}

/// What the draws say about one value.
#[derive(Clone, Debug, Deserialize)]
struct Estimates {
    mean: f64,
    mean_error: f64,
    sd: f64,
    sd_error: f64,
    ess_bulk: f64,
    ess_tail: f64,
}

impl Estimates {
    fn by_credible(chains: &[Vec<f64>]) -> Outcome<Self> {
        let values = credible::nalgebra::DVector::from_vec(chains.concat());
        Ok(Self {
            mean: values.mean(),
            mean_error: diagnostics::mcse_mean(chains)?,
            sd: values.variance().sqrt(),
            sd_error: diagnostics::mcse_sd(chains)?,
            ess_bulk: diagnostics::ess_bulk(chains)?,
            ess_tail: diagnostics::ess_tail(chains)?,
        })
    }
}

/// What the draws say about each value of a [`Sample`].
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Assessment(Vec<Estimates>);

impl Assessment {
    /// The smallest bulk effective sample size.
    pub(super) fn ess_bulk(&self) -> f64 {
        self.0.iter().map(|x| x.ess_bulk).fold(f64::NAN, f64::min)
    }

    /// The smallest tail effective sample size.
    pub(super) fn ess_tail(&self) -> f64 {
        self.0.iter().map(|x| x.ess_tail).fold(f64::NAN, f64::min)
    }

    /// An error unless every mean and standard deviation agrees with that of `ours`.
    pub(super) fn check_against(&self, ours: &Self) -> Outcome {
        if self.0.len() != ours.0.len() {
            let (found, expected) = (self.0.len(), ours.0.len());
            return Err(format!("it reports {found} values, and credible {expected}").into());
        }
        for (index, (a, b)) in self.0.iter().zip(&ours.0).enumerate() {
            let means = ("mean", a.mean, b.mean, a.mean_error.hypot(b.mean_error));
            let spreads = ("sd", a.sd, b.sd, a.sd_error.hypot(b.sd_error));
            for (moment, theirs, ours, error) in [means, spreads] {
                let gap = (theirs - ours).abs() / error;
                if gap > AGREEMENT || gap.is_nan() {
                    return Err(format!(
                        "the posteriors disagree: value {index} has {moment} {theirs}, against \
                         credible's {ours}, which is {gap:.1} Monte Carlo errors away"
                    )
                    .into());
                }
            }
        }
        Ok(())
    }
}

impl Bench {
    fn has_arviz(&self) -> bool {
        self.peers().is_some_and(|peers| peers.has_module("arviz"))
    }

    /// Who computes every effective sample size of this run.
    pub(super) fn estimator(&self) -> &'static str {
        if self.has_arviz() {
            "ArviZ"
        } else {
            "credible"
        }
    }

    /// Assesses `sample` with the run's [`estimator`](Self::estimator).
    pub(super) fn assess(&self, sample: &Sample) -> Outcome<Assessment> {
        if self.has_arviz() {
            let path = self.write_numbers("sample.f64", &sample.numbers)?;
            let request = json!({"path": path, "chains": sample.chains, "width": sample.width});
            return self.ask_python("assess.py", &["arviz"], &request);
        }
        let values = (0..sample.width).map(|value| Estimates::by_credible(&sample.by_chain(value)));
        Ok(Assessment(values.collect::<Outcome<_>>()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assessment(mean: f64, sd: f64) -> Assessment {
        Assessment(vec![Estimates {
            mean,
            mean_error: 0.01,
            sd,
            sd_error: 0.01,
            ess_bulk: 1e4,
            ess_tail: 1e4,
        }])
    }

    #[test]
    fn another_mean_or_spread_is_a_disagreement() {
        let agrees = |mean, sd| {
            assessment(mean, sd)
                .check_against(&assessment(0.0, 1.0))
                .is_ok()
        };
        assert!(agrees(0.03, 0.97));
        assert!(!agrees(0.1, 1.0) && !agrees(0.0, 1.1) && !agrees(f64::NAN, 1.0));
    }

    #[test]
    fn numbers_run_by_chain_then_draw_then_value() {
        let sample = Sample::new(2, 2, (0..8).map(f64::from).collect()).unwrap();
        assert_eq!(sample.by_chain(1), [[1.0, 3.0], [5.0, 7.0]]);
        assert!(Sample::new(3, 2, sample.numbers).is_err());
    }
}
