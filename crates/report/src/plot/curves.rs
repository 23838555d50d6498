//! Plots of plain numbers and functions: lines, the climb of an optimiser, a slice of a density.

use super::Plot;
use super::chains::outline;
use super::sample::Sorted;
use crate::chart::{Axis, Chart, GREY, Layer, MAIN, Mark, Scale};

impl Plot {
    /// A line through `points`, to which [`with_line`](Self::with_line) can add others.
    pub fn line(label: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let chart = Chart::new(Axis::default(), Axis::default());
        Self::single(
            "",
            chart.with(Layer::new(Mark::Line, MAIN, points).label(label)),
        )
    }

    /// An optimiser's objective, or a parameter, at each iteration.
    pub fn optimiser_trace(name: &str, values: &[f64]) -> Self {
        Self::single("The optimiser's progress", series(name, values))
    }

    /// The evidence lower bound at each iteration. The first ones can be so low that they would
    /// flatten the rest, so the view starts above them.
    pub fn elbo_trace(values: &[f64]) -> Self {
        let sorted: Sorted = values.iter().copied().collect();
        let (early, best) = (sorted.quantile(0.2), sorted.quantile(1.0));
        let mut chart = series("ELBO", values);
        chart.y.limits = Some((sorted.quantile(0.0).max(early - 3.0 * (best - early)), best));
        Self::single("The evidence lower bound", chart)
    }

    /// A log density along one parameter, four standard deviations each side of its `mode`, with
    /// the parabola that Laplace's method puts in its place. For a slice through several
    /// parameters, `standard_deviation` is the one given the others.
    pub fn laplace_slice(
        name: &str,
        log_density: impl Fn(f64) -> f64,
        mode: f64,
        standard_deviation: f64,
    ) -> Self {
        let peak = log_density(mode);
        let scores = (-100..=100).map(|step| f64::from(step) / 25.0);
        let places = scores.map(|score| (mode + score * standard_deviation, score));
        let exact = places.clone().map(|(x, _)| (x, log_density(x)));
        let parabola = places.map(|(x, score)| (x, peak - score * score / 2.0));
        let mut chart = Chart::new(Axis::linear(name), Axis::linear("log density"))
            .with(Layer::vertical_rule(mode, GREY).label("mode"))
            .with(
                Layer::new(Mark::Line, MAIN, exact)
                    .width(4.0)
                    .opacity(0.6)
                    .label("exact"),
            );
        chart.y.limits = Some((peak - 9.0, peak + 0.5));
        Self::single("The log density and its Laplace fit", chart).with_line("Laplace", parabola)
    }
}

fn series(name: &str, values: &[f64]) -> Chart {
    Chart::new(Axis::new("iteration", Scale::Whole), Axis::linear(name)).with(Layer::new(
        Mark::Line,
        MAIN,
        outline(values, 2000),
    ))
}
