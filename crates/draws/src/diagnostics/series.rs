//! The draws of one quantity, sorted at most once however many diagnostics are asked for.

use std::cell::OnceCell;

use super::halves::{Centred, Halves};
use super::ranks::{self, Entry};
use super::{Diagnostic, Undefined};
use crate::moments::{all_finite, extremes};
use crate::sorted::Sorted;

/// Draws that differ by no more than this share of their size differ only by rounding.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// Finite draws that are not all the same, chain by chain.
pub(crate) struct Series<'a> {
    values: &'a [f64],
    halves: &'a Halves,
    range: f64,
    sorted: OnceCell<Sorted>,
}

impl<'a> Series<'a> {
    pub(crate) fn new(values: &'a [f64], halves: &'a Halves) -> Result<Self, Undefined> {
        let (low, high) = extremes(values);
        let range = high - low;
        if !(all_finite(values) && range.is_finite()) {
            return Err(Undefined::NotFinite);
        }
        if range <= (ROUNDING * high.abs()).max(f64::MIN_POSITIVE) {
            return Err(Undefined::Constant);
        }
        Ok(Self {
            values,
            halves,
            range,
            sorted: OnceCell::new(),
        })
    }

    pub(super) fn values(&self) -> &[f64] {
        self.values
    }

    pub(crate) fn sorted(&self) -> &Sorted {
        self.sorted.get_or_init(|| Sorted::new(self.values))
    }

    /// The half-chains, in units that keep their squares from overflowing.
    pub(super) fn centred(&self) -> Result<Centred, Undefined> {
        let (origin, scale) = (self.values[0], self.range.recip());
        self.halves.centre(self.values, |x| (x - origin) * scale)
    }

    /// Both at once, since they share the ranks.
    pub(crate) fn r_hat_and_ess_bulk(&self) -> (Diagnostic, Diagnostic) {
        let sorted = self.sorted();
        let values = sorted.values().iter().copied();
        let mut rising: Vec<Entry> = values.zip(sorted.positions().iter().copied()).collect();
        if rising.len() > self.halves.draw_count() {
            rising.retain(|&(_, position)| self.halves.contains(position));
        }
        let normalised = |entries: &[Entry]| {
            let scores = self.halves.scores().assign(entries, self.values.len());
            self.halves.centre(&scores, |score| score)
        };
        let location = match normalised(&rising) {
            Ok(location) => location,
            Err(reason) => return (Err(reason), Err(reason)),
        };
        // Two equally common values are equally far from their median, and have no scale to check.
        let scale = normalised(&ranks::fold(&rising, sorted.quantile(0.5)));
        let r_hat = location.r_hat().max(scale.map_or(0.0, |s| s.r_hat()));
        (Ok(r_hat), Ok(location.effective_size()))
    }

    pub(crate) fn ess_mean(&self) -> Diagnostic {
        Ok(self.centred()?.effective_size())
    }

    pub(super) fn ess_quantile(&self, probability: f64) -> Diagnostic {
        if !(probability > 0.0 && probability < 1.0) {
            return Err(Undefined::NotAProbability);
        }
        let quantile = self.sorted().quantile(probability);
        let indicator = |value: f64| f64::from(value <= quantile);
        Ok(self.halves.centre(self.values, indicator)?.effective_size())
    }

    pub(crate) fn ess_tail(&self) -> Diagnostic {
        Ok(self.ess_quantile(0.05)?.min(self.ess_quantile(0.95)?))
    }
}
