//! Plots for comparing models.

use credible_criteria::free_energy::CurvePoint;

use super::Plot;
use super::sample::spread;
use crate::chart::{
    ALARM, Axis, Chart, GREY, INK, Layer, MAIN, Mark, Point, Scale, colour, extent,
};

impl Plot {
    /// The Pareto k of each observation. Importance sampling is not to be trusted for those above
    /// `threshold`, and an infinite k is drawn at the top.
    pub fn pareto_k(k: &[f64], threshold: f64) -> Self {
        let highest = extent(k.iter().copied()).map_or(1.0, |(_, high)| high.max(1.0));
        let point =
            |(index, &k): (usize, &f64)| (index as f64, k.clamp(f64::NEG_INFINITY, highest + 0.2));
        let points = k.iter().enumerate().map(point);
        let (high, low): (Vec<Point>, Vec<Point>) = points.partition(|&(_, k)| k > threshold);
        let dots = |points: &[Point], colour| {
            Layer::new(Mark::Dots, colour, spread(points, 4000).copied())
        };
        let chart = Chart::new(
            Axis::new("observation", Scale::Whole),
            Axis::linear("Pareto k"),
        )
        .with(dots(&low, MAIN).width(4.0).opacity(0.7))
        .with(dots(&high, ALARM).label(format!("{} too high", high.len())))
        .with(Layer::horizontal_rule(threshold, ALARM).label(format!("limit, {threshold:.2}")));
        Self::single("Influence of each observation", chart)
    }

    /// A `criterion` for each model, given as `(name, value, standard error)`, with bars of two
    /// standard errors each way. The smallest is marked.
    pub fn comparison<Name: Into<String>>(
        criterion: &str,
        models: impl IntoIterator<Item = (Name, f64, f64)>,
    ) -> Self {
        let (mut names, mut dots, mut bars) = (Vec::new(), Vec::new(), Vec::new());
        for (name, value, error) in models {
            let row = -(names.len() as f64);
            names.push(name.into());
            dots.push((value, row));
            bars.extend([(value - 2.0 * error, row), (value + 2.0 * error, row)]);
        }
        let best = extent(dots.iter().map(|&(value, _)| value)).map_or(f64::NAN, |(low, _)| low);
        let chart = Chart::new(
            Axis::linear("smaller is better"),
            Axis::new("", Scale::Rows(names)),
        )
        .with(Layer::vertical_rule(best, GREY))
        .with(Layer::new(Mark::Segments, MAIN, bars).label("± 2 standard errors"))
        .with(Layer::new(Mark::Dots, INK, dots).width(7.0));
        Self::single(criterion, chart)
    }

    /// The mean of −log likelihood against β, whose integral from 0 to 1 is the free energy.
    /// WBIC is its height at β = 1/log n for n `observations`, which is marked.
    pub fn free_energy_curve(curve: &[CurvePoint], observations: usize) -> Self {
        let tempered = curve.iter().filter(|point| point.inverse_temperature > 0.0);
        let points: Vec<Point> = tempered
            .map(|point| (point.inverse_temperature, point.mean))
            .collect();
        // Near the prior the mean can be thousands of times what it is in the posterior.
        let span = extent(points.iter().map(|&(_, mean)| mean));
        let is_steep = span.is_some_and(|(low, high)| low > 0.0 && high > 5.0 * low);
        let scale = if is_steep {
            Scale::Logarithmic
        } else {
            Scale::Linear
        };
        let x = Axis::new("inverse temperature β", Scale::Logarithmic);
        let mut chart = Chart::new(x, Axis::new("mean of −log likelihood", scale))
            .with(Layer::new(Mark::Line, MAIN, points.clone()))
            .with(Layer::new(Mark::Dots, MAIN, points).width(5.0));
        if observations > 1 {
            let beta = 1.0 / (observations as f64).ln();
            let label = format!("WBIC's β = 1/log n = {beta:.3}");
            chart = chart.with(
                Layer::vertical_rule(beta, colour(1))
                    .width(1.5)
                    .label(label),
            );
        }
        Self::single("From the prior to the posterior", chart)
    }

    /// Losses or errors against the sample size, on a logarithmic axis. Each named curve is a list
    /// of `(n, mean, standard error)`, and gets a band of two standard errors each way.
    pub fn learning_curves<Name: Into<String>>(
        curves: impl IntoIterator<Item = (Name, Vec<(f64, f64, f64)>)>,
    ) -> Self {
        let mut chart = Chart::new(
            Axis::new("observations", Scale::Logarithmic),
            Axis::linear("loss"),
        );
        let mut count = 0_usize;
        for (name, curve) in curves {
            let limits = curve
                .iter()
                .map(|&(n, mean, error)| (n, mean - 2.0 * error, mean + 2.0 * error));
            let means = || curve.iter().map(|&(n, mean, _)| (n, mean));
            chart = chart
                .with(Layer::band(colour(count), limits).opacity(0.15))
                .with(Layer::new(Mark::Line, colour(count), means()).label(name))
                .with(Layer::new(Mark::Dots, colour(count), means()).width(5.0));
            count += 1;
        }
        Self {
            curves: count.saturating_sub(1),
            ..Self::single("Learning curves", chart)
        }
    }
}
