//! Plots of predictions against data.
//!
//! Gabry, Simpson, Vehtari, Betancourt and Gelman (2019), Visualization in Bayesian workflow.

use super::Plot;
use super::marginal::{axes, histogram};
use super::sample::{Bins, Sorted, spread};
use crate::ReportError;
use crate::chart::{Axis, Chart, INK, Layer, MAIN, Mark};

impl Plot {
    /// The distribution of the data among those of data sets that the model made up. If the model
    /// fits, it does not stand out. A few whole numbers are shown as bars with intervals.
    ///
    /// # Errors
    /// If there is no observation or no replicate.
    pub fn predictive_check<Replicate: AsRef<[f64]>>(
        name: &str,
        observed: &[f64],
        replicates: impl IntoIterator<Item = Replicate>,
    ) -> Result<Self, ReportError> {
        let replicates: Vec<Replicate> = replicates.into_iter().collect();
        if observed.is_empty() || replicates.is_empty() {
            return Err(ReportError::NothingToPlot(
                "a check needs observations and replicates",
            ));
        }
        let sorted = |values: &[f64]| values.iter().copied().collect::<Sorted>();
        let some = |count| spread(&replicates, count).map(|replicate| sorted(replicate.as_ref()));
        // The view takes in a few replicates too, or it would hide what the model wrongly allows.
        let others = spread(&replicates, 3).flat_map(AsRef::as_ref);
        let both: Sorted = observed.iter().chain(others).copied().collect();
        let bins = Bins::over(&both, Bins::FINE);
        let observed = sorted(observed);

        let mut chart = axes(name, &both);
        if both.is_discrete() {
            let shares: Vec<Vec<_>> = some(400)
                .map(|sample| sample.histogram(bins).collect())
                .collect();
            let quantiles = |probabilities: &'static [f64]| {
                let shares = &shares;
                (0..bins.count).flat_map(move |bin| {
                    let sample: Sorted = shares.iter().map(|own| own[bin].1).collect();
                    probabilities
                        .iter()
                        .map(move |&p| (shares[0][bin].0, sample.quantile(p)))
                })
            };
            chart = chart
                .with(
                    Layer::bars(MAIN, 0.0, bins.width, observed.histogram(bins)).label("observed"),
                )
                .with(
                    Layer::new(Mark::Dots, INK, quantiles(&[0.5]))
                        .width(5.0)
                        .label("replicated: median"),
                )
                .with(
                    Layer::new(Mark::Segments, INK, quantiles(&[0.05, 0.95]))
                        .width(1.2)
                        .label("90% interval"),
                );
        } else {
            let line = |sample: &Sorted, colour| {
                Layer::new(
                    Mark::Line,
                    colour,
                    sample.density(bins, observed.bandwidth()),
                )
            };
            let faint = |sample| {
                line(&sample, MAIN)
                    .width(1.0)
                    .opacity(0.3)
                    .label("replicated")
            };
            chart.layers.extend(some(40).map(faint));
            chart = chart.with(line(&observed, INK).width(2.2).label("observed"));
        }
        Ok(Self::single(format!("Predictive check of {name}"), chart))
    }

    /// A statistic of the data, such as its maximum, among its values in the replicates.
    pub fn statistic_check(name: &str, observed: f64, replicated: &[f64]) -> Self {
        let chart = histogram(name, &replicated.iter().copied().collect(), "replicated");
        let chart = chart.with(
            Layer::vertical_rule(observed, INK)
                .width(2.0)
                .label("observed"),
        );
        Self::single(format!("Predictive check of {name}"), chart)
    }

    /// The median and the central 50% and 90% bands of `curves`, each of which is one draw of a
    /// function at every `x`. [`with_points`](Self::with_points) adds the data.
    ///
    /// # Errors
    /// If there is no curve, or one is not as long as `x`.
    pub fn regression_band<Curve: AsRef<[f64]>>(
        x: &[f64],
        curves: impl IntoIterator<Item = Curve>,
    ) -> Result<Self, ReportError> {
        let curves: Vec<Curve> = curves.into_iter().collect();
        let mut lengths = curves.iter().map(|curve| curve.as_ref().len());
        if let Some(found) = lengths.find(|&length| length != x.len()) {
            let expected = x.len();
            return Err(ReportError::Lengths { found, expected });
        }
        if curves.is_empty() {
            return Err(ReportError::NothingToPlot(
                "a band needs at least one curve",
            ));
        }
        let mut order: Vec<usize> = (0..x.len()).collect();
        order.sort_by(|&a, &b| x[a].total_cmp(&x[b]));
        let section = |&index: &usize| {
            (
                x[index],
                curves.iter().map(|curve| curve.as_ref()[index]).collect(),
            )
        };
        let sections: Vec<(f64, Sorted)> = spread(&order, 1000)
            .chain(order.last())
            .map(section)
            .collect();
        let band = |tail: f64| {
            let limits = sections
                .iter()
                .map(|(x, y)| (*x, y.quantile(tail), y.quantile(1.0 - tail)));
            Layer::band(MAIN, limits)
        };
        let median = sections.iter().map(|(x, y)| (*x, y.quantile(0.5)));
        let chart = Chart::new(Axis::linear("x"), Axis::linear("y"))
            .with(band(0.05).opacity(0.18).label("90%"))
            .with(band(0.25).label("50%"))
            .with(Layer::new(Mark::Line, MAIN, median).label("median"));
        Ok(Self::single("Regression", chart))
    }
}
