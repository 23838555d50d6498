//! Plots of one value's distribution.

use credible_draws::Draws;

use super::Plot;
use super::sample::{Bins, Sorted, Value};
use crate::ReportError;
use crate::chart::{Axis, Chart, Layer, MAIN, Mark, Scale};

impl Plot {
    /// A smooth estimate of the posterior density, or a histogram if the draws are a few whole
    /// numbers. [`with_curve`](Self::with_curve) lays an exact density over it.
    ///
    /// # Errors
    /// As [`trace`](Self::trace).
    pub fn density(draws: &Draws, name: &str) -> Result<Self, ReportError> {
        Self::of_each("Density", draws, name, Value::density)
    }

    /// A histogram of the draws, on the scale of a density.
    ///
    /// # Errors
    /// As [`trace`](Self::trace).
    pub fn histogram(draws: &Draws, name: &str) -> Result<Self, ReportError> {
        let chart = |value: &Value| histogram(&value.name, &value.pooled().collect(), "draws");
        Self::of_each("Histogram", draws, name, chart)
    }

    /// A histogram of observations, on the scale of a density or, for a few whole numbers, of a
    /// probability. [`with_curve`](Self::with_curve) lays a prediction over it.
    pub fn data_histogram(name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let chart = histogram(name, &values.into_iter().collect(), "observed");
        Self::single(format!("Histogram of {name}"), chart)
    }
}

impl Value<'_> {
    pub(crate) fn density(&self) -> Chart {
        let sample: Sorted = self.pooled().collect();
        let bandwidth = sample.bandwidth();
        if sample.is_discrete() || !bandwidth.is_normal() {
            return histogram(&self.name, &sample, "");
        }
        let curve = sample.density(Bins::over(&sample, Bins::FINE), bandwidth);
        axes(&self.name, &sample)
            .with(Layer::band(MAIN, curve.iter().map(|&(x, y)| (x, 0.0, y))).opacity(0.2))
            .with(Layer::new(Mark::Line, MAIN, curve))
    }
}

/// Empty axes for the distribution of `sample`.
pub(super) fn axes(name: &str, sample: &Sorted) -> Chart {
    if sample.is_discrete() {
        Chart::new(Axis::new(name, Scale::Whole), Axis::linear("probability"))
    } else {
        Chart::new(Axis::linear(name), Axis::linear("density"))
    }
}

pub(super) fn histogram(name: &str, sample: &Sorted, label: &str) -> Chart {
    let count = (sample.values().len() as f64).sqrt().clamp(5.0, 50.0);
    let bins = Bins::over(sample, count as usize);
    axes(name, sample).with(Layer::bars(MAIN, 0.0, bins.width, sample.histogram(bins)).label(label))
}
