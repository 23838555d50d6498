//! A titled grid of charts with one legend. Each file below adds the plots of one topic.

mod calibration;
mod chains;
mod criteria;
mod curves;
mod marginal;
mod posterior;
mod predictive;
mod sample;

use std::fmt::{self, Write};
use std::path::Path;

use crate::chart::{
    Chart, Frame, INK, LINE, Layer, Mark, Point, Scale, colour, extent, write_text,
};
use crate::text::{self, Escaped, FONTS};
use crate::{ReportError, error};
pub(crate) use sample::Value;

/// The size of a chart that stands alone, in pixels.
const LARGE: Point = (500.0, 300.0);

/// The size of one among several.
const SMALL: Point = (330.0, 200.0);

/// A picture in SVG. [`to_string`](ToString::to_string) gives its markup.
///
/// ```
/// use credible_draws::{Chain, Draws, Layout, Shape, Variable};
/// use credible_report::Plot;
///
/// let layout = Layout::from_iter([Variable::new("p", Shape::Scalar)]);
/// let chain: Chain = (0..1000).map(|i| [(f64::from(i) / 1000.0).sqrt()]).collect();
/// let draws = Draws::new("inversion", layout, vec![chain])?;
///
/// let plot = Plot::histogram(&draws, "p")?.with_curve("exact", |p| 2.0 * p);
/// assert!(plot.to_string().starts_with("<svg"));
/// # Ok::<(), credible_report::ReportError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Plot {
    title: String,
    /// Row by row; `None` leaves a gap.
    charts: Vec<Option<Chart>>,
    columns: usize,
    chart_size: Point,
    /// How many curves have been laid over, which picks the colour of the next.
    curves: usize,
}

impl Plot {
    fn single(title: impl Into<String>, chart: Chart) -> Self {
        Self::grid(title, vec![chart])
    }

    /// Charts in rows of three, tall enough for the names on their axes.
    pub(crate) fn grid(title: impl Into<String>, charts: Vec<Chart>) -> Self {
        let (width, height) = if charts.len() == 1 { LARGE } else { SMALL };
        let rows = charts.iter().filter_map(|chart| match &chart.y.scale {
            Scale::Rows(names) => Some(names.len()),
            _ => None,
        });
        let height = match rows.max().map(|rows| rows as f64) {
            Some(rows) if charts.len() == 1 => (rows * 20.0 + 60.0).max(140.0),
            Some(rows) => (rows * 15.0 + 50.0).max(height),
            None => height,
        };
        Self {
            title: title.into(),
            columns: charts.len().clamp(1, 3),
            charts: charts.into_iter().map(Some).collect(),
            chart_size: (width, height),
            curves: 0,
        }
    }

    /// Replaces the title.
    pub fn with_title(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    /// Replaces the labels of the axes.
    pub fn with_axis_labels(mut self, x: &str, y: &str) -> Self {
        for chart in self.charts.iter_mut().flatten() {
            (chart.x.label, chart.y.label) = (x.into(), y.into());
        }
        self
    }

    /// Lays a function over the whole width, such as an exact density over a histogram. Over a
    /// histogram of whole numbers it is called at whole numbers only.
    pub fn with_curve(self, label: &str, function: impl Fn(f64) -> f64) -> Self {
        const STEPS: u32 = 240;
        self.overlay(|chart, colour| {
            let span = chart
                .x
                .limits
                .or_else(|| extent(chart.points().map(|(x, _)| x)));
            let (low, high) = span.unwrap_or((0.0, 1.0));
            let place = |step| {
                let share = f64::from(step) / f64::from(STEPS);
                match chart.x.scale {
                    Scale::Logarithmic if low > 0.0 => low * (high / low).powf(share),
                    Scale::Whole => (low + (high - low) * share).round() + 0.0,
                    _ => low + (high - low) * share,
                }
            };
            let mut places: Vec<f64> = (0..=STEPS).map(place).collect();
            places.dedup();
            Layer::new(
                Mark::Line,
                colour,
                places.into_iter().map(|x| (x, function(x))),
            )
            .label(label)
        })
    }

    /// Lays a line through `points` over the plot.
    pub fn with_line(self, label: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points: Vec<Point> = points.into_iter().collect();
        self.overlay(|_, colour| {
            Layer::new(Mark::Line, colour, points.iter().copied()).label(label)
        })
    }

    /// Lays dots over the plot, such as the data over a regression band. Of more than 5,000, an
    /// evenly spaced selection is shown.
    pub fn with_points(
        mut self,
        label: &str,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let points: Vec<Point> = points.into_iter().collect();
        let shown = sample::spread(&points, 5000).copied();
        let width = if points.len() > 100 { 3.5 } else { 6.0 };
        let dots = Layer::new(Mark::Dots, INK, shown)
            .width(width)
            .opacity(0.7)
            .label(label);
        for chart in self.charts.iter_mut().flatten() {
            chart.layers.push(dots.clone());
        }
        self
    }

    fn overlay(mut self, layer: impl Fn(&Chart, &'static str) -> Layer) -> Self {
        self.curves += 1;
        for chart in self.charts.iter_mut().flatten() {
            chart.layers.push(layer(chart, colour(self.curves)));
        }
        self
    }

    /// Writes an SVG file, making its folder if need be.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ReportError> {
        error::save(path.as_ref(), &self.to_string())
    }

    /// Writes the title and the legend, and returns how tall they are.
    fn draw_heading(&self, out: &mut dyn Write, width: f64) -> Result<f64, fmt::Error> {
        const MARGIN: f64 = 8.0;
        let (mut x, mut y) = (f64::INFINITY, 0.0);
        if !self.title.is_empty() {
            y += LINE + 2.0;
            let title = text::shortened(&self.title, width * 0.95);
            write_text(
                out,
                (MARGIN, y),
                "font-size=\"13\" font-weight=\"600\"",
                &title,
            )?;
        }
        let mut listed = vec![""];
        for layer in self.charts.iter().flatten().flat_map(|chart| &chart.layers) {
            if layer.points.is_empty() || listed.contains(&layer.label.as_str()) {
                continue;
            }
            listed.push(&layer.label);
            let label = text::shortened(&layer.label, width - 40.0);
            let room = text::width(&label) + 36.0;
            if x + room > width {
                (x, y) = (MARGIN, y + LINE);
            }
            layer.draw_key(out, (x, y - 4.0))?;
            write_text(out, (x + 21.0, y), "fill=\"#555\"", &label)?;
            x += room;
        }
        Ok(y + 6.0)
    }
}

impl fmt::Display for Plot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (chart_width, chart_height) = self.chart_size;
        let width = chart_width * self.columns as f64;
        let mut heading = String::new();
        let top = self.draw_heading(&mut heading, width)?;
        let height = top + chart_height * self.charts.len().div_ceil(self.columns) as f64;
        write!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" \
             width=\"{width}\" height=\"{height}\" role=\"img\" aria-label=\"{}\" \
             font-family=\"{FONTS}\" font-size=\"12\" fill=\"{INK}\" stroke-linecap=\"round\" \
             stroke-linejoin=\"round\"><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>{heading}",
            Escaped(&self.title)
        )?;
        for (index, chart) in self.charts.iter().enumerate() {
            let frame = Frame {
                left: chart_width * (index % self.columns) as f64,
                top: top + chart_height * (index / self.columns) as f64,
                width: chart_width,
                height: chart_height,
            };
            chart.iter().try_for_each(|chart| chart.draw(out, frame))?;
        }
        out.write_str("</svg>")
    }
}
