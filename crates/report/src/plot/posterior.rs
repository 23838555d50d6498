//! Plots of several values at once: their intervals, and their pairs.

use credible_draws::{Draws, Statistic};

use super::chains::divergent;
use super::sample::{Sorted, Value, spread};
use super::{LARGE, Plot};
use crate::ReportError;
use crate::chart::{Axis, Chart, INK, Layer, MAIN, Mark, Point, Scale, extent};

/// A forest with more rows is set in two columns, on the same scale.
const TALLEST_FOREST: usize = 30;

impl Plot {
    /// The median and the central 50% and 90% intervals of up to 1,000 values, one under the other.
    ///
    /// # Errors
    /// If a name is unknown, the names have too many elements, or there are no draws.
    pub fn forest(draws: &Draws, names: &[&str]) -> Result<Self, ReportError> {
        let values = Value::named(draws, names, 1000)?;
        let samples = values
            .iter()
            .map(|value| value.pooled().collect::<Sorted>());
        let quantiles: Vec<[f64; 5]> = samples
            .map(|sample| [0.05, 0.25, 0.5, 0.75, 0.95].map(|p| sample.quantile(p)))
            .collect();
        let axis = Axis {
            limits: extent(quantiles.iter().flatten().copied()),
            ..Axis::default()
        };
        let chart = |(values, quantiles): (&[Value<'_>], &[[f64; 5]])| {
            let marks = |mark, colour, picks: &[usize]| {
                let rows = quantiles.iter().enumerate();
                let points = rows.flat_map(|(row, own)| {
                    picks.iter().map(move |&pick| (own[pick], -(row as f64)))
                });
                Layer::new(mark, colour, points)
            };
            let rows = Scale::Rows(values.iter().map(|value| value.name.clone()).collect());
            Chart::new(axis.clone(), Axis::new("", rows))
                .with(marks(Mark::Segments, MAIN, &[0, 4]).width(1.5).label("90%"))
                .with(marks(Mark::Segments, MAIN, &[1, 3]).width(5.0).label("50%"))
                .with(marks(Mark::Dots, INK, &[2]).width(7.0).label("median"))
        };
        let length = match values.len() {
            ..=TALLEST_FOREST => TALLEST_FOREST,
            count => count.div_ceil(2),
        };
        let charts = values
            .chunks(length)
            .zip(quantiles.chunks(length))
            .map(chart);
        let mut plot = Self::grid(
            format!("Intervals of {}", names.join(", ")),
            charts.collect(),
        );
        plot.chart_size.0 = LARGE.0;
        Ok(plot)
    }

    /// Each of up to 8 values against each other one, with divergences marked. Where those gather
    /// is where the posterior is hard to explore.
    ///
    /// # Errors
    /// As [`forest`](Self::forest).
    pub fn pairs(draws: &Draws, names: &[&str]) -> Result<Self, ReportError> {
        Ok(Self::pairs_of(&Value::named(draws, names, 8)?))
    }

    pub(crate) fn pairs_of(values: &[Value]) -> Self {
        let cell = |row: usize, column: usize| match column {
            _ if column < row => Some(scatter(&values[column], &values[row])),
            _ => (column == row).then(|| values[row].density()),
        };
        let places = 0..values.len();
        let rows = places
            .clone()
            .flat_map(|row| places.clone().map(move |column| cell(row, column)));
        Self {
            title: "Pairs".into(),
            charts: rows.collect(),
            columns: values.len(),
            chart_size: (248.0, 210.0),
            curves: 0,
        }
    }
}

fn scatter(x: &Value, y: &Value) -> Chart {
    let points: Vec<Point> = x.pooled().zip(y.pooled()).collect();
    let flags = x.draws.statistic(Statistic::Divergent).unwrap_or_default();
    let flagged = points.iter().zip(flags.into_iter().flatten());
    let diverged = flagged.filter_map(|(&point, &flag)| (flag != 0.0).then_some(point));
    Chart::new(Axis::linear(&x.name), Axis::linear(&y.name))
        .with(
            Layer::new(Mark::Dots, MAIN, spread(&points, 2000).copied())
                .width(2.0)
                .opacity(0.55),
        )
        .with(divergent(&diverged.collect::<Vec<_>>()))
}
