//! The marks on a chart.

use std::fmt::{self, Write};

/// A place on a chart, in the units of its axes.
pub(crate) type Point = (f64, f64);

/// From Paul Tol's "vibrant" and "muted" schemes.
const PALETTE: [&str; 8] = [
    "#0077bb", "#ee7733", "#009988", "#aa4499", "#33bbee", "#999933", "#332288", "#cc6677",
];
pub(crate) const MAIN: &str = PALETTE[0];
pub(crate) const INK: &str = "#222";
pub(crate) const GREY: &str = "#777";
pub(crate) const ALARM: &str = "#cc3311";

/// The colour of a chain or a curve.
pub(crate) fn colour(index: usize) -> &'static str {
    PALETTE[index % PALETTE.len()]
}

/// What a layer makes of its points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    /// Joins them, with a gap where one is not finite.
    Line,
    /// Fills the outline through them.
    Area,
    /// Shows each.
    Dots,
    /// Joins them in pairs.
    Segments,
    /// Joins them in pairs with dashes, where an infinite coordinate is the edge of the chart.
    Rules,
}

/// Marks of one kind and style.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub mark: Mark,
    pub points: Vec<Point>,
    /// What the legend calls it, if anything.
    pub label: String,
    colour: &'static str,
    width: f64,
    opacity: f64,
}

impl Layer {
    pub(crate) fn new(
        mark: Mark,
        colour: &'static str,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        let (width, opacity) = match mark {
            Mark::Area => (0.0, 0.3),
            Mark::Dots => (6.0, 1.0),
            Mark::Rules => (1.0, 1.0),
            Mark::Line | Mark::Segments => (1.8, 1.0),
        };
        Self {
            mark,
            points: points.into_iter().collect(),
            label: String::new(),
            colour,
            width,
            opacity,
        }
    }

    pub(crate) fn horizontal_rule(y: f64, colour: &'static str) -> Self {
        Self::new(
            Mark::Rules,
            colour,
            [(f64::NEG_INFINITY, y), (f64::INFINITY, y)],
        )
    }

    pub(crate) fn vertical_rule(x: f64, colour: &'static str) -> Self {
        Self::new(
            Mark::Rules,
            colour,
            [(x, f64::NEG_INFINITY), (x, f64::INFINITY)],
        )
    }

    /// Bars of one `width` that rise from `base`, given the middle of the top of each.
    pub(crate) fn bars(
        colour: &'static str,
        base: f64,
        width: f64,
        tops: impl Iterator<Item = Point>,
    ) -> Self {
        let corners = tops.flat_map(|(x, y)| {
            let (left, right) = (x - 0.46 * width, x + 0.46 * width);
            [(left, base), (left, y), (right, y), (right, base)]
        });
        Self::new(Mark::Area, colour, corners).opacity(0.5)
    }

    /// The area between two curves, given as `(x, lower, upper)`.
    pub(crate) fn band(
        colour: &'static str,
        limits: impl Iterator<Item = (f64, f64, f64)>,
    ) -> Self {
        let (lower, upper): (Vec<_>, Vec<_>) = limits.map(|(x, a, b)| ((x, a), (x, b))).unzip();
        Self::new(
            Mark::Area,
            colour,
            lower.into_iter().chain(upper.into_iter().rev()),
        )
    }

    pub(crate) fn label(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        self
    }

    /// The width of a line or a dot, in pixels.
    pub(crate) fn width(mut self, width: f64) -> Self {
        self.width = width;
        self
    }

    pub(crate) fn opacity(mut self, opacity: f64) -> Self {
        self.opacity = opacity;
        self
    }

    /// Writes one path through `pixels`, in which `None` is a point that cannot be shown.
    pub(crate) fn draw(
        &self,
        out: &mut dyn Write,
        pixels: impl Iterator<Item = Option<Point>>,
    ) -> fmt::Result {
        out.write_str("<path d=\"")?;
        let mut joined = false;
        for (index, pixel) in pixels.enumerate() {
            let Some((x, y)) = pixel else {
                joined &= self.mark == Mark::Area;
                continue;
            };
            write!(out, "{}{x:.1} {y:.1}", if joined { 'L' } else { 'M' })?;
            joined = match self.mark {
                Mark::Line | Mark::Area => true,
                Mark::Segments | Mark::Rules => index % 2 == 0,
                Mark::Dots => out.write_str("h0").map(|()| false)?,
            };
        }
        let Self {
            colour,
            width,
            opacity,
            ..
        } = self;
        match self.mark {
            Mark::Area => write!(out, "\" fill=\"{colour}\"")?,
            _ => write!(
                out,
                "\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\""
            )?,
        }
        if self.mark == Mark::Rules {
            out.write_str(" stroke-dasharray=\"4 4\"")?;
        }
        write!(out, " opacity=\"{opacity}\"/>")
    }

    /// Writes a sample for the legend, 16 pixels wide from `x` and centred on `y`.
    pub(crate) fn draw_key(&self, out: &mut dyn Write, (x, y): Point) -> fmt::Result {
        let offsets: &[Point] = match self.mark {
            Mark::Area => &[(0.0, -5.0), (16.0, -5.0), (16.0, 5.0), (0.0, 5.0)],
            Mark::Dots => &[(8.0, 0.0)],
            _ => &[(0.0, 0.0), (16.0, 0.0)],
        };
        self.draw(out, offsets.iter().map(|(dx, dy)| Some((x + dx, y + dy))))
    }
}
