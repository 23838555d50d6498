//! Numerical integrals and derivatives, each in a bounded number of steps.

/// A stretch of an integral, with the change that halving the rule's width made to it.
struct Panel {
    start: f64,
    end: f64,
    halves: [f64; 2],
    error: f64,
}

/// Lobatto's five-point rule. It reads both ends, so it does not overlook a step near one.
fn lobatto(function: &impl Fn(f64) -> f64, start: f64, end: f64) -> f64 {
    let (middle, radius) = (start.midpoint(end), 0.5 * (end - start));
    let pair =
        |offset: f64| function(middle - offset * radius) + function(middle + offset * radius);
    let inner = pair((3.0_f64 / 7.0).sqrt());
    radius
        * (32.0 / 45.0 * function(middle)
            + 49.0 / 90.0 * inner
            + 0.1 * (function(start) + function(end)))
}

impl Panel {
    fn new(function: &impl Fn(f64) -> f64, start: f64, end: f64, whole: f64) -> Self {
        let middle = start.midpoint(end);
        let halves = [
            lobatto(function, start, middle),
            lobatto(function, middle, end),
        ];
        let error = (halves[0] + halves[1] - whole).abs();
        Self {
            start,
            end,
            halves,
            error,
        }
    }
}

/// The integral from zero to infinity of a function that is not negative, and that changes over
/// about `scale` at first. It is infinite if the function overflows.
pub(crate) fn integrate_half_line(function: impl Fn(f64) -> f64, scale: f64) -> f64 {
    const MOST_DOUBLINGS: usize = 60;
    const MOST_SPLITS: usize = 200;
    // The error of the halves is some 250 times less than the change that they made.
    const TOLERANCE: f64 = 1e-11;

    let mut panels = Vec::new();
    let (mut start, mut end, mut rough) = (0.0, scale, 0.0);
    for _ in 0..MOST_DOUBLINGS {
        let whole = lobatto(&function, start, end);
        rough += whole;
        if !rough.is_finite() {
            return rough;
        }
        panels.push(Panel::new(&function, start, end, whole));
        if whole < f64::EPSILON * rough {
            break;
        }
        (start, end) = (end, 2.0 * end);
    }
    for _ in 0..MOST_SPLITS {
        panels.sort_by(|a, b| a.error.total_cmp(&b.error));
        let Some(worst) = panels.pop_if(|worst| worst.error > TOLERANCE * rough) else {
            break;
        };
        let middle = worst.start.midpoint(worst.end);
        panels.push(Panel::new(&function, worst.start, middle, worst.halves[0]));
        panels.push(Panel::new(&function, middle, worst.end, worst.halves[1]));
    }
    panels.iter().flat_map(|panel| panel.halves).sum()
}

/// The derivative of a function that is smooth over `scale`, by a five-point difference. It is
/// good to about twelve digits of the function's size.
pub(crate) fn derivative(function: impl Fn(f64) -> f64, x: f64, scale: f64) -> f64 {
    // A power of two moves x without rounding.
    let step = (scale.log2().floor() - 10.0).exp2();
    let change = |steps: f64| function(x + steps * step) - function(x - steps * step);
    (8.0 * change(1.0) - change(2.0)) / (12.0 * step)
}
