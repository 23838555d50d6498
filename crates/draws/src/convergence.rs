//! How well one element of the draws has been sampled.

use std::sync::OnceLock;

use crate::diagnostics::{Diagnostic, Halves, Series, Undefined};
use crate::importance::{Pareto, tail_length};
use crate::moments::all_finite;
use crate::sorted::Sorted;
use crate::{Dependence, Draws};

/// The diagnostics of one element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Convergence {
    pub(crate) r_hat: Diagnostic,
    pub(crate) ess_bulk: Diagnostic,
    pub(crate) ess_tail: Diagnostic,
    /// Whether the mean may not exist.
    pub(crate) heavy_tails: bool,
    /// Whether the draws spread until their squares overflow, which alone stops an improper one.
    pub(crate) unbounded: bool,
}

/// The diagnostics of every element, kept because a sampler and its caller both ask for them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Examined(pub(crate) OnceLock<Vec<Convergence>>);

impl PartialEq for Examined {
    /// Equal draws are equal whether or not they have been examined yet.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Diagnoses the elements of one run, in the way that suits the dependence of its draws.
pub(crate) struct Examiner {
    halves: Result<Halves, Undefined>,
    /// The effective sample size, where the method knows it.
    known_size: Option<f64>,
}

impl Examiner {
    pub(crate) fn new(draws: &Draws) -> Self {
        let count = draws.len() as f64;
        let known_size = match draws.dependence() {
            Dependence::Markov => None,
            Dependence::Independent => Some(count),
            Dependence::Resampled { effective_size } => Some(effective_size.min(count)),
        };
        let lengths = known_size.map_or_else(|| draws.chain_lengths(), |_| vec![draws.len()]);
        let halves = Halves::new(lengths);
        Self { halves, known_size }
    }

    pub(crate) fn series<'a>(&'a self, values: &'a [f64]) -> Result<Series<'a>, Undefined> {
        match &self.halves {
            Ok(halves) => Series::new(values, halves),
            Err(_) if !all_finite(values) => Err(Undefined::NotFinite),
            Err(reason) => Err(*reason),
        }
    }

    pub(crate) fn ess_mean(&self, series: &Series) -> Diagnostic {
        self.known_size.map_or_else(|| series.ess_mean(), Ok)
    }

    pub(crate) fn convergence(&self, series: &Result<Series, Undefined>) -> Convergence {
        let (r_hat, ess_bulk, ess_tail) = match (series, self.known_size) {
            (&Err(reason), _) => (Err(reason), Err(reason), Err(reason)),
            (Ok(_), Some(size)) => (Err(Undefined::NotMarkov), Ok(size), Ok(size)),
            (Ok(series), None) => {
                let (r_hat, ess_bulk) = series.r_hat_and_ess_bulk();
                (r_hat, ess_bulk, series.ess_tail())
            }
        };
        Convergence {
            r_hat,
            ess_bulk,
            ess_tail,
            heavy_tails: series.as_ref().is_ok_and(|s| has_heavy_tails(s.sorted())),
            unbounded: series.as_ref().is_ok_and(|s| is_unbounded(s.sorted())),
        }
    }
}

/// Whether a twentieth of the draws are too large to square, and others are 1e50 times smaller.
fn is_unbounded(sorted: &Sorted) -> bool {
    let sizes = [0.05, 0.95].map(|probability| sorted.quantile(probability).abs());
    let (small, large) = (sizes[0].min(sizes[1]), sizes[0].max(sizes[1]));
    (large * large).is_infinite() && large > 1e50 * small
}

/// Whether either tail has a Pareto k above 0.7.
fn has_heavy_tails(sorted: &Sorted) -> bool {
    /// A tail is fitted only if a draw is this many widths of the central 90% beyond that.
    const FAR: f64 = 5.0;
    const HEAVY: f64 = 0.7;
    let (low, high) = (sorted.quantile(0.05), sorted.quantile(0.95));
    let rising = sorted.values();
    let (length, last) = (tail_length(rising.len(), 1.0), rising.len() - 1);
    let reach = FAR * (high - low);
    let is_heavy = |tail: &mut dyn Iterator<Item = &f64>, cutoff: f64| {
        let excesses = tail.map(|value| (value - cutoff).abs());
        let excesses: Vec<f64> = excesses.filter(|&excess| excess > 0.0).collect();
        Pareto::fit(&excesses).is_some_and(|pareto| pareto.shape > HEAVY)
    };
    let upper = || is_heavy(&mut rising[last - length..].iter(), rising[last - length]);
    let lower = || is_heavy(&mut rising[..length].iter().rev(), rising[length]);
    (rising[last] > high + reach && upper()) || (rising[0] < low - reach && lower())
}
