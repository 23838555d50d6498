//! The numbers behind a plot: which values were named, and how they are spread.

use credible_draws::Draws;

use crate::ReportError;
use crate::chart::{Point, is_plottable};

/// The most charts in a plot that gives one to each value.
const MOST_CHARTS: usize = 120;

/// One scalar or element of the draws.
#[derive(Clone)]
pub(crate) struct Value<'a> {
    pub draws: &'a Draws,
    pub element: usize,
    pub name: String,
}

impl<'a> Value<'a> {
    /// Every element of `names`, of which there may be up to `limit`.
    pub(crate) fn named(
        draws: &'a Draws,
        names: &[&str],
        limit: usize,
    ) -> Result<Vec<Self>, ReportError> {
        let ranges = names.iter().map(|name| draws.range(name));
        let ranges = ranges.collect::<Result<Vec<_>, _>>()?;
        match ranges.iter().map(ExactSizeIterator::len).sum() {
            0 => Err(ReportError::NothingToPlot("no value was named")),
            _ if draws.is_empty() => Err(ReportError::NothingToPlot("there are no draws")),
            count if count > limit => Err(ReportError::TooMany { count, limit }),
            _ => Ok(ranges
                .into_iter()
                .flatten()
                .map(|element| Self::at(draws, element))
                .collect()),
        }
    }

    /// The elements of one variable, for a plot that gives each a chart.
    pub(crate) fn each(draws: &'a Draws, name: &str) -> Result<Vec<Self>, ReportError> {
        Self::named(draws, &[name], MOST_CHARTS)
    }

    pub(crate) fn at(draws: &'a Draws, element: usize) -> Self {
        let mut variables = draws.layout().variables();
        let owner = variables.find(|(_, range)| range.contains(&element));
        let name = owner.map(|(variable, range)| variable.element_name(element - range.start));
        Self {
            draws,
            element,
            name: name.unwrap_or_default(),
        }
    }

    /// The draws of all chains.
    pub(crate) fn pooled(&self) -> impl Iterator<Item = f64> {
        self.draws.iter().map(|draw| draw[self.element])
    }
}

/// Up to `most` of the items, evenly spaced.
pub(super) fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(most).max(1))
}

/// The finite numbers of a sample, in order.
pub(super) struct Sorted(Vec<f64>);

impl FromIterator<f64> for Sorted {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut values: Vec<f64> = values
            .into_iter()
            .filter(|&value| is_plottable(value))
            .collect();
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }
}

impl Sorted {
    pub(super) fn values(&self) -> &[f64] {
        &self.0
    }

    /// Interpolates between neighbours. It is NaN for an empty sample.
    pub(super) fn quantile(&self, probability: f64) -> f64 {
        let place = probability * self.0.len().saturating_sub(1) as f64;
        let at = |index: f64| self.0.get(index as usize).copied().unwrap_or(f64::NAN);
        at(place.floor()) + place.fract() * (at(place.ceil()) - at(place.floor()))
    }

    /// The range worth showing: all of it, unless a few far values would squash the rest.
    pub(super) fn window(&self) -> (f64, f64) {
        let (least, greatest) = (self.quantile(0.0), self.quantile(1.0));
        let (low, high) = (self.quantile(0.005), self.quantile(0.995));
        let margin = if low < high {
            (high - low) / 2.0
        } else {
            f64::INFINITY
        };
        (least.max(low - margin), greatest.min(high + margin))
    }

    /// Whether it is of counts or categories, few enough for each to get a bar.
    pub(super) fn is_discrete(&self) -> bool {
        let (low, high) = self.window();
        high - low <= 60.0 && self.0.iter().all(|value| value.fract() == 0.0)
    }

    /// The share of the sample that is below `limit`.
    pub(super) fn share_below(&self, limit: f64) -> f64 {
        self.0.partition_point(|&value| value < limit) as f64 / self.0.len() as f64
    }

    /// The middle and the density of each of `bins`.
    pub(super) fn histogram(&self, bins: Bins) -> impl Iterator<Item = Point> {
        (0..bins.count).map(move |bin| {
            let edge = |offset: f64| bins.start + (bin as f64 + offset) * bins.width;
            // The last bin holds its upper edge, whatever the rounding.
            let closing = if bin + 1 == bins.count { 1e-9 } else { 0.0 };
            let share = self.share_below(edge(1.0 + closing)) - self.share_below(edge(0.0));
            (edge(0.5), share / bins.width)
        })
    }

    /// Silverman's rule of thumb for the width of a normal kernel.
    pub(super) fn bandwidth(&self) -> f64 {
        let count = self.0.len() as f64;
        let mean = self.0.iter().sum::<f64>() / count;
        let variance = self
            .0
            .iter()
            .map(|value| (value - mean).powi(2))
            .sum::<f64>()
            / count;
        let robust = (self.quantile(0.75) - self.quantile(0.25)) / 1.34;
        0.9 * variance.sqrt().min(robust) * count.powf(-0.2)
    }

    /// The histogram smoothed by a normal kernel. It is reflected at both ends, so that no mass
    /// leaks past a bound such as zero.
    pub(super) fn density(&self, bins: Bins, bandwidth: f64) -> Vec<Point> {
        let rough: Vec<Point> = self.histogram(bins).collect();
        let last = rough.len() as isize - 1;
        let deviation = (bandwidth / bins.width).max(0.5);
        let reach = ((4.0 * deviation) as isize).min(last);
        let weight = |offset: isize| (-0.5 * (offset as f64 / deviation).powi(2)).exp();
        let weights: Vec<f64> = (-reach..=reach).map(weight).collect();
        let total: f64 = weights.iter().sum();
        let reflected = |bin: isize| rough[bin.max(-1 - bin).min(2 * last + 1 - bin) as usize].1;
        let smooth = |(&(x, _), bin): (&Point, isize)| {
            let terms = weights.iter().zip(bin - reach..);
            (
                x,
                terms
                    .map(|(weight, bin)| weight * reflected(bin))
                    .sum::<f64>()
                    / total,
            )
        };
        rough.iter().zip(0..).map(smooth).collect()
    }
}

/// Intervals of one width, side by side.
#[derive(Clone, Copy)]
pub(super) struct Bins {
    pub start: f64,
    pub width: f64,
    pub count: usize,
}

impl Bins {
    /// How many bins make a smooth curve.
    pub(super) const FINE: usize = 160;

    /// About `count` bins over the sample's window. Those of whole numbers each hold equally many,
    /// or the histogram would be a comb.
    pub(super) fn over(sample: &Sorted, count: usize) -> Self {
        let (low, high) = sample.window();
        if sample.0.iter().all(|value| value.fract() == 0.0) && high.abs().max(low.abs()) < 1e15 {
            let span = high.floor() - low.ceil() + 1.0;
            let width = if sample.is_discrete() {
                1.0
            } else {
                (span / count as f64).ceil()
            };
            let (start, count) = (low.ceil() - 0.5, (span / width).ceil() as usize);
            return Self {
                start,
                width,
                count,
            };
        }
        let margin = if low < high { 0.0 } else { 0.05 * low.abs() };
        Self {
            start: low - margin,
            width: (high - low + 2.0 * margin) / count as f64,
            count,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn histograms_and_densities_hold_all_the_mass() {
        let squares: Sorted = (0..=1000)
            .map(|i| (f64::from(i) / 1000.0).powi(2))
            .collect();
        let counts: Sorted = (0..1000).map(|i| f64::from(i % 7)).collect();
        let many: Sorted = (0..1000).map(f64::from).collect();
        let constant: Sorted = [0.25; 10].into_iter().collect();
        for sample in [squares, counts, many, constant] {
            let bins = Bins::over(&sample, 30);
            for curve in [
                sample.histogram(bins).collect(),
                sample.density(bins, sample.bandwidth()),
            ] {
                let mass: f64 = curve.iter().map(|(_, density)| density * bins.width).sum();
                assert!((mass - 1.0).abs() < 1e-9, "{mass}");
            }
        }
    }
}
