//! An axis: which values it spans, and where its ticks are.

use crate::text;

/// Past this size a value is left out, so that the span of an axis cannot overflow.
const LARGEST: f64 = 1e300;

/// Whether a value can be put on a chart.
pub(crate) fn is_plottable(value: f64) -> bool {
    value.abs() < LARGEST
}

/// How values are spaced and marked.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Scale {
    #[default]
    Linear,
    /// Linear, with ticks at whole numbers only.
    Whole,
    Logarithmic,
    /// Rows with these names, the first at 0 and the others below it at −1, −2 and so on.
    Rows(Vec<String>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Axis {
    pub label: String,
    pub scale: Scale,
    /// The values to show, if not all.
    pub limits: Option<(f64, f64)>,
}

/// An axis that has been fitted to its values.
pub(super) struct Ruler<'a> {
    scale: &'a Scale,
    low: f64,
    high: f64,
}

impl Axis {
    pub(crate) fn new(label: impl Into<String>, scale: Scale) -> Self {
        Self {
            label: label.into(),
            scale,
            limits: None,
        }
    }

    pub(crate) fn linear(label: impl Into<String>) -> Self {
        Self::new(label, Scale::Linear)
    }

    pub(super) fn fit(&self, values: impl Iterator<Item = f64>) -> Ruler<'_> {
        let spaced = |value| self.scale.spaced(value);
        let (low, high) = match (&self.scale, self.limits) {
            (Scale::Rows(names), _) => (0.5 - names.len() as f64, 0.5),
            (_, Some((low, high))) => padded(extent([low, high].map(spaced).into_iter())),
            (_, None) => padded(extent(values.map(spaced))),
        };
        let scale = &self.scale;
        Ruler { scale, low, high }
    }
}

/// The least and the greatest of the values that can be plotted.
pub(crate) fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let spans = values
        .filter(|&value| is_plottable(value))
        .map(|value| (value, value));
    spans.reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

fn padded(extent: Option<(f64, f64)>) -> (f64, f64) {
    let (low, high) = extent.unwrap_or((0.0, 1.0));
    let size = low.abs().max(high.abs());
    let margin = match high - low {
        _ if size < 1.0 / LARGEST => 1.0,
        span if span < 1e-12 * size => 0.1 * size,
        span => 0.04 * span,
    };
    (low - margin, high + margin)
}

impl Scale {
    fn spaced(&self, value: f64) -> f64 {
        match self {
            Self::Logarithmic if value.is_finite() => value.log10(),
            _ => value,
        }
    }
}

impl Ruler<'_> {
    /// How far along the axis `value` lies, from 0 to 1 if it is in view.
    pub(super) fn share(&self, value: f64) -> f64 {
        (self.scale.spaced(value) - self.low) / (self.high - self.low)
    }

    /// Values with their labels, as many as fit in `pixels` when a label takes `room(label)`.
    pub(super) fn ticks(&self, pixels: f64, room: impl Fn(&str) -> f64) -> Vec<(f64, String)> {
        if let Scale::Rows(names) = self.scale {
            let row =
                |(index, name): (usize, &String)| (-(index as f64), text::shortened(name, 220.0));
            return names.iter().enumerate().map(row).collect();
        }
        let fit = |ticks: &Vec<(f64, String)>| {
            let widest = ticks
                .iter()
                .map(|(_, label)| room(label))
                .fold(0.0, f64::max);
            let gap = |pair: &[(f64, String)]| self.share(pair[1].0) - self.share(pair[0].0);
            ticks.windows(2).all(|pair| gap(pair) * pixels >= widest)
        };
        let mut choices = (1..=8).rev().map(|most| self.round_values(f64::from(most)));
        choices.find(fit).unwrap_or_default()
    }

    /// Round values in view, about `most` of them at most.
    fn round_values(&self, most: f64) -> Vec<(f64, String)> {
        if *self.scale != Scale::Logarithmic {
            let least_step = if *self.scale == Scale::Whole {
                1.0
            } else {
                0.0
            };
            return labelled(self.low, self.high, most, least_step);
        }
        let decades = self.high - self.low;
        if decades < 1.0 {
            return labelled(10_f64.powf(self.low), 10_f64.powf(self.high), most, 0.0);
        }
        let factors: &[f64] = if 3.0 * decades <= most {
            &[1.0, 2.0, 5.0]
        } else {
            &[1.0]
        };
        let powers =
            (self.low.floor() as i32..=self.high as i32).step_by((decades / most).ceil() as usize);
        let values = powers.flat_map(|power| {
            let unit = 10_f64.powi(power);
            factors
                .iter()
                .map(move |factor| (factor * unit, label(factor * unit, unit, unit)))
        });
        values
            .filter(|(value, _)| (0.0..=1.0).contains(&self.share(*value)))
            .collect()
    }
}

/// The multiples of 1, 2 or 5 times a power of ten.
fn labelled(low: f64, high: f64, most: f64, least_step: f64) -> Vec<(f64, String)> {
    let rough = ((high - low) / most).max(least_step);
    let unit = 10_f64.powf(rough.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * unit);
    let step = steps.find(|&step| step >= rough).unwrap_or(10.0 * unit);
    let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
    let values = multiples.map(|multiple| multiple as f64 * step);
    let size = low.abs().max(high.abs());
    values
        .map(|value| (value, label(value, step, size)))
        .collect()
}

/// `value` with the digits that tell it from its neighbours, on an axis that reaches `size`.
fn label(value: f64, step: f64, size: f64) -> String {
    let exponent = |number: f64| (number.abs().log10() + 1e-9).floor();
    let text = if value == 0.0 {
        "0".into()
    } else if (1e-3..1e6).contains(&size) || (size >= 1e6 && step < size / 1e4) {
        format!("{value:.*}", (-exponent(step)) as usize)
    } else {
        format!("{value:.*e}", (exponent(value) - exponent(step)) as usize)
    };
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, values: [f64; 2]) -> String {
        let axis = Axis::new("", scale);
        let ticks = axis
            .fit(values.into_iter())
            .ticks(400.0, |label| text::width(label).max(60.0));
        let labels: Vec<String> = ticks.into_iter().map(|(_, label)| label).collect();
        labels.join(" ")
    }

    #[test]
    fn ticks_are_round_and_distinct_at_any_magnitude() {
        assert_eq!(labels(Scale::Linear, [-0.1, 0.3]), "−0.1 0 0.1 0.2 0.3");
        assert_eq!(
            labels(Scale::Linear, [0.0, 2e-7]),
            "0 5e−8 1.0e−7 1.5e−7 2.0e−7"
        );
        assert_eq!(
            labels(Scale::Linear, [1e7, 1e7 + 0.3]),
            "10000000.0 10000000.1 10000000.2 10000000.3"
        );
        assert_eq!(labels(Scale::Whole, [0.0, 2.0]), "0 1 2");
        assert_eq!(
            labels(Scale::Logarithmic, [1e-4, 1.0]),
            "1e−4 0.001 0.01 0.1 1"
        );
    }
}
