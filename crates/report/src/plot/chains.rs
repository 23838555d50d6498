//! Plots of how the chains move: traces, ranks and autocorrelations.
//!
//! Rank plots follow Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), Rank-normalization,
//! folding, and localization.

use credible_draws::diagnostics::autocorrelation;
use credible_draws::{Draws, Statistic};

use super::Plot;
use super::sample::{Sorted, Value, spread};
use crate::ReportError;
use crate::chart::{ALARM, Axis, Chart, GREY, Layer, Mark, Point, Scale, colour, extent};

/// Later chains are left out, and the axis says so.
const MOST_CHAINS: usize = 32;

/// How many points a trace has over all its chains, at most.
const TRACE_POINTS: usize = 4000;

impl Plot {
    /// Each chain's draws in order, with divergences marked. A vector gets a chart for each of up
    /// to 120 elements, here and in the plots like this one.
    ///
    /// # Errors
    /// If the name is unknown or has too many elements, or there are no draws.
    pub fn trace(draws: &Draws, name: &str) -> Result<Self, ReportError> {
        Self::of_each("Trace", draws, name, Value::trace)
    }

    /// Each chain's histogram of ranks among all the draws. They are flat if the chains agree.
    ///
    /// # Errors
    /// As [`trace`](Self::trace).
    pub fn rank(draws: &Draws, name: &str) -> Result<Self, ReportError> {
        Self::of_each("Ranks", draws, name, Value::ranks)
    }

    /// Each chain's autocorrelation at lags of up to 40 draws.
    ///
    /// # Errors
    /// As [`trace`](Self::trace).
    pub fn autocorrelation(draws: &Draws, name: &str) -> Result<Self, ReportError> {
        Self::of_each("Autocorrelation", draws, name, Value::autocorrelations)
    }

    pub(super) fn of_each<'a>(
        what: &str,
        draws: &'a Draws,
        name: &str,
        chart: impl Fn(&Value<'a>) -> Chart,
    ) -> Result<Self, ReportError> {
        let charts = Value::each(draws, name)?.iter().map(chart).collect();
        Ok(Self::grid(format!("{what} of {name}"), charts))
    }
}

impl Value<'_> {
    fn chains(&self) -> Vec<Vec<f64>> {
        let chains = self.draws.chains().iter().take(MOST_CHAINS);
        chains
            .map(|chain| chain.column(self.element).collect())
            .collect()
    }

    fn over_chains(&self, label: &str, scale: Scale) -> Axis {
        match self.draws.chains().len() {
            ..=MOST_CHAINS => Axis::new(label, scale),
            count => Axis::new(format!("{label} ({MOST_CHAINS} of {count} chains)"), scale),
        }
    }

    pub(crate) fn trace(&self) -> Chart {
        let chains = self.chains();
        let mut chart = Chart::new(
            self.over_chains("draw", Scale::Whole),
            Axis::linear(&self.name),
        );
        let mut divergences = Vec::new();
        for (index, (values, chain)) in chains.iter().zip(self.draws.chains()).enumerate() {
            let points = outline(values, TRACE_POINTS / chains.len());
            chart = chart.with(
                Layer::new(Mark::Line, colour(index), points)
                    .width(0.7)
                    .opacity(0.65),
            );
            let flags = chain.statistic(Statistic::Divergent).unwrap_or_default();
            let diverged = (0..flags.len()).filter(|&draw| flags[draw] != 0.0);
            divergences.extend(diverged.map(|draw| (draw as f64, values[draw])));
        }
        chart.with(divergent(&divergences))
    }

    pub(crate) fn ranks(&self) -> Chart {
        const BINS: usize = 20;
        const WIDTH: f64 = 1.0 / BINS as f64;
        let pooled: Sorted = self.pooled().collect();
        let chains = self.chains();
        let names = (0..chains.len()).map(|chain| chain.to_string()).collect();
        let x = self.over_chains(&format!("rank of {}", self.name), Scale::Linear);
        let mut chart = Chart::new(x, Axis::new("chain", Scale::Rows(names)));

        let histogram = |values: &Vec<f64>| {
            let mut shares = [0.0; BINS];
            for &value in values.iter().filter(|value| value.is_finite()) {
                // Tied draws share all the ranks that they span.
                let (low, high) = (
                    pooled.share_below(value),
                    pooled.share_below(value.next_up()),
                );
                for (bin, share) in shares.iter_mut().enumerate() {
                    let overlap = high.min((bin + 1) as f64 * WIDTH) - low.max(bin as f64 * WIDTH);
                    *share += overlap.max(0.0) / (high - low) / values.len() as f64;
                }
            }
            shares
        };
        let histograms: Vec<[f64; BINS]> = chains.iter().map(histogram).collect();
        let tallest = histograms.iter().flatten().copied().fold(WIDTH, f64::max);
        let height = |share: f64| 0.9 * share / tallest;
        for (index, shares) in histograms.iter().enumerate() {
            let base = -0.45 - index as f64;
            let top =
                |(bin, &share): (usize, &f64)| ((bin as f64 + 0.5) * WIDTH, base + height(share));
            let bars = Layer::bars(
                colour(index),
                base,
                WIDTH,
                shares.iter().enumerate().map(top),
            );
            chart = chart
                .with(bars.opacity(0.75))
                .with(Layer::horizontal_rule(base + height(WIDTH), GREY));
        }
        chart
    }

    fn autocorrelations(&self) -> Chart {
        const LAGS: usize = 40;
        let chart = Chart::new(
            self.over_chains("lag", Scale::Whole),
            Axis::linear(&self.name),
        );
        let mut chart = chart.with(Layer::horizontal_rule(0.0, GREY));
        for (index, values) in self.chains().iter().enumerate() {
            let correlations = autocorrelation(values, LAGS).unwrap_or_default();
            let points = (0..).map(f64::from).zip(correlations);
            chart = chart.with(Layer::new(Mark::Line, colour(index), points).width(1.2));
        }
        chart
    }
}

/// The marks of draws that ended a divergent trajectory.
pub(super) fn divergent(points: &[Point]) -> Layer {
    Layer::new(Mark::Dots, ALARM, spread(points, 500).copied())
        .width(4.5)
        .label("divergent")
}

/// A series against its index, in about `most` points. Each stretch keeps its lowest and highest
/// value, so that no spike is lost.
pub(super) fn outline(values: &[f64], most: usize) -> Vec<Point> {
    let numbered = |(index, &value): (usize, &f64)| (index as f64, value);
    if values.len() <= most {
        return values.iter().enumerate().map(numbered).collect();
    }
    let stretch = values.len().div_ceil(most / 2);
    let extremes = values
        .chunks(stretch)
        .enumerate()
        .flat_map(|(index, values)| {
            let (low, high) = extent(values.iter().copied()).unwrap_or((f64::NAN, f64::NAN));
            let place = |extreme| {
                values
                    .iter()
                    .position(|&value| value == extreme)
                    .unwrap_or(0)
            };
            let (low, high) = (place(low), place(high));
            [low.min(high), low.max(high)].map(|at| numbered((index * stretch + at, &values[at])))
        });
    extremes.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_trace_keeps_its_spikes() {
        let mut values = vec![0.0; 100_000];
        (values[777], values[778]) = (5.0, -3.0);
        let points = outline(&values, 500);
        assert!(points.len() <= 500);
        assert!(points.contains(&(777.0, 5.0)) && points.contains(&(778.0, -3.0)));
    }
}
