//! One pair of axes with its marks, as SVG. Every plot is a grid of these.

mod axis;
mod layer;

use std::fmt::{self, Write};

pub(crate) use axis::{Axis, Scale, extent, is_plottable};
pub(crate) use layer::{ALARM, GREY, INK, Layer, MAIN, Mark, Point, colour};

use crate::text::{self, Escaped};

/// The height of a line of text, in pixels.
pub(crate) const LINE: f64 = 18.0;

#[derive(Clone, Debug)]
pub(crate) struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub layers: Vec<Layer>,
}

/// A rectangle of pixels.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

/// Writes text at `(x, y)`, with more `attributes` if there are any.
pub(crate) fn write_text(
    out: &mut dyn Write,
    (x, y): Point,
    attributes: &str,
    text: &str,
) -> fmt::Result {
    write!(
        out,
        "<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>",
        Escaped(text)
    )
}

impl Chart {
    pub(crate) fn new(x: Axis, y: Axis) -> Self {
        let layers = Vec::new();
        Self { x, y, layers }
    }

    pub(crate) fn with(mut self, layer: Layer) -> Self {
        self.layers.push(layer);
        self
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        self.layers.iter().flat_map(|layer| &layer.points).copied()
    }

    /// Draws the chart with its labels inside `outer`.
    pub(crate) fn draw(&self, out: &mut dyn Write, outer: Frame) -> fmt::Result {
        const MIDDLE: &str = "text-anchor=\"middle\"";
        let x = self.x.fit(self.points().map(|(x, _)| x));
        let y = self.y.fit(self.points().map(|(_, y)| y));
        let (top, height) = (outer.top + 6.0, outer.height - 6.0 - 2.4 * LINE);
        let y_ticks = y.ticks(height, |_| 1.4 * LINE);
        let tick_widths = y_ticks.iter().map(|(_, label)| text::width(label));
        let indent = LINE + 13.0 + tick_widths.fold(28.0, f64::max);
        let (left, width) = (outer.left + indent, outer.width - indent - 16.0);
        let (bottom, right) = (top + height, left + width);

        let grid = |out: &mut dyn Write, from: Point, to: Point| {
            let line = Layer::new(Mark::Line, "#e6e8eb", []).width(1.0);
            line.draw(out, [Some(from), Some(to)].into_iter())
        };
        for (value, label) in y_ticks {
            let at = bottom - height * y.share(value);
            grid(out, (left, at), (right, at))?;
            write_text(
                out,
                (left - 6.0, at + 4.0),
                "text-anchor=\"end\" fill=\"#555\"",
                &label,
            )?;
        }
        for (value, label) in x.ticks(width, |label| text::width(label) + 14.0) {
            let at = left + width * x.share(value);
            grid(out, (at, top), (at, bottom))?;
            write_text(
                out,
                (at, bottom + 15.0),
                &format!("{MIDDLE} fill=\"#555\""),
                &label,
            )?;
        }
        let label = text::shortened(&self.x.label, width);
        write_text(
            out,
            (left + width / 2.0, bottom + 15.0 + LINE),
            MIDDLE,
            &label,
        )?;
        let label = text::shortened(&self.y.label, height + 12.0);
        let turned = format!("{MIDDLE} transform=\"rotate(-90)\"");
        write_text(
            out,
            (-top - height / 2.0, outer.left + LINE),
            &turned,
            &label,
        )?;

        // An inner `svg` clips without an id, which would clash among the plots of one page.
        write!(
            out,
            "<svg x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height:.1}\">"
        )?;
        for layer in &self.layers {
            let share = |share: f64| match layer.mark {
                Mark::Rules if !share.is_nan() => Some(share.clamp(-0.1, 1.1)),
                _ => share.is_finite().then_some(share.clamp(-99.0, 99.0)),
            };
            let pixel = |&(a, b): &Point| {
                Some((
                    width * share(x.share(a))?,
                    height * (1.0 - share(y.share(b))?),
                ))
            };
            layer.draw(out, layer.points.iter().map(pixel))?;
        }
        out.write_str("</svg>")
    }
}
