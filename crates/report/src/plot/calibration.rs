//! The plot of a simulation-based calibration.

use super::Plot;
use crate::chart::{Axis, Chart, GREY, Layer, MAIN};

impl Plot {
    /// For each named quantity, bars that count the true value's ranks from lowest to highest,
    /// over the `band` of heights that uniform ranks would give.
    pub fn rank_histograms(
        histograms: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[f64]>)>,
        (low, high): (f64, f64),
    ) -> Self {
        let chart = |name: &str, heights: &[f64]| {
            let width = 1.0 / heights.len() as f64;
            let middles = (0..).map(|bar| (f64::from(bar) + 0.5) * width);
            let band = Layer::band(GREY, [0.0, 1.0].into_iter().map(|x| (x, low, high)));
            Chart::new(
                Axis::linear(format!("rank of the true {name}")),
                Axis::linear("fits"),
            )
            .with(band.label("expected"))
            .with(Layer::bars(
                MAIN,
                0.0,
                width,
                middles.zip(heights.iter().copied()),
            ))
        };
        let charts = histograms
            .into_iter()
            .map(|(name, heights)| chart(name.as_ref(), heights.as_ref()));
        Self::grid("Calibration", charts.collect())
    }
}
