//! Interval arithmetic, which proves that a density's guards always hold and can be dropped.
//!
//! Bounds speak of exact arithmetic on finite inputs: eˣ is positive and finite, though a double
//! may overflow. A point where that happens is rejected with or without the guard.

use super::{Binary, MatrixOp, Op, Ternary, Unary};

/// The least and greatest value of any element. Both are NaN if an element may be NaN.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Bounds {
    const UNKNOWN: Self = Self::new(f64::NAN, f64::NAN);
    const FINITE: Self = Self::new(f64::MIN, f64::MAX);
    const INDICATOR: Self = Self::new(0.0, 1.0);

    const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub(crate) fn of(values: &[f64]) -> Self {
        let (mut low, mut high, mut unknown) = (f64::INFINITY, f64::NEG_INFINITY, false);
        for &value in values {
            low = if value < low { value } else { low };
            high = if value > high { value } else { high };
            unknown |= value.is_nan();
        }
        if unknown {
            Self::UNKNOWN
        } else {
            Self::new(low, high)
        }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    pub(crate) fn is_positive(self) -> bool {
        self.low > 0.0
    }

    pub(crate) fn is_not_negative(self) -> bool {
        self.low >= 0.0
    }

    pub(crate) fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// The bounds of a result, given those of the arguments.
    pub(crate) fn after(op: &Op, arguments: &[Self]) -> Self {
        let finite = arguments.iter().all(|argument| argument.is_finite());
        match op {
            Op::Input(_) => Self::FINITE,
            Op::Constant(bits) => Self::of(&[f64::from_bits(*bits)]),
            Op::Data(data) => data.bounds(),
            Op::Binary(Binary::Less | Binary::AtMost | Binary::Equal) => Self::INDICATOR,
            Op::Ternary(Ternary::Select) => Self::union(&arguments[1..]),
            Op::Gather(_) | Op::Concatenate => Self::union(arguments),
            _ if !finite => Self::UNKNOWN,
            Op::Unary(op) => arguments[0].after_unary(*op),
            Op::Binary(op) => arguments[0].after_binary(*op, arguments[1]),
            Op::Sum | Op::Matrix(MatrixOp::CumulativeSum) if arguments[0].is_not_negative() => {
                Self::new(arguments[0].low, f64::MAX)
            }
            Op::Sum | Op::Scatter(_) => Self::FINITE,
            Op::Matrix(MatrixOp::CumulativeSum | MatrixOp::Product { .. }) => Self::FINITE,
            Op::Linear(matrix) if matrix.bounds().is_finite() => Self::FINITE,
            _ => Self::UNKNOWN,
        }
    }

    fn union(parts: &[Self]) -> Self {
        let ends: Vec<f64> = parts
            .iter()
            .flat_map(|part| [part.low, part.high])
            .collect();
        Self::of(&ends)
    }

    /// Undoes overflow, and underflow too if the exact values are `positive`.
    fn exact(self, positive: bool) -> Self {
        let least = if positive {
            f64::MIN_POSITIVE
        } else {
            f64::MIN
        };
        Self::new(
            self.low.clamp(least, f64::MAX),
            self.high.clamp(least, f64::MAX),
        )
    }

    fn after_unary(self, op: Unary) -> Self {
        let ends = Self::of(&[self.low, self.high].map(|end| op.apply(end)));
        match op {
            Unary::Negate | Unary::ExpM1 => ends.exact(false),
            Unary::Exp | Unary::Logistic | Unary::Softplus => ends.exact(true),
            Unary::Square | Unary::Abs if self.excludes_zero() => ends.exact(true),
            Unary::Square | Unary::Abs => Self::new(0.0, ends.high).exact(false),
            Unary::Reciprocal if self.excludes_zero() => ends.exact(self.is_positive()),
            Unary::Sqrt if self.is_not_negative() => ends,
            Unary::Ln | Unary::LogGamma if self.is_positive() => Self::FINITE,
            Unary::Ln1p if self.low > -1.0 => Self::FINITE,
            _ => Self::UNKNOWN,
        }
    }

    fn after_binary(self, op: Binary, other: Self) -> Self {
        let corners =
            [self.low, self.high].map(|x| [other.low, other.high].map(|y| op.apply(x, y)));
        let corners = Self::of(corners.as_flattened());
        let positive = self.is_positive() && other.is_positive();
        match op {
            Binary::Add | Binary::Subtract | Binary::LogAddExp => corners.exact(false),
            Binary::Multiply | Binary::TimesOrZero => corners.exact(positive),
            Binary::Divide if other.excludes_zero() => corners.exact(positive),
            _ => Self::UNKNOWN,
        }
    }

    /// The result of a comparison, if it is the same for all values within the bounds.
    pub(crate) fn compare(self, op: Binary, other: Self) -> Option<bool> {
        let (holds, fails) = match op {
            Binary::Less => (self.high < other.low, self.low >= other.high),
            Binary::AtMost => (self.high <= other.low, self.low > other.high),
            Binary::Equal => (false, self.high < other.low || self.low > other.high),
            _ => (false, false),
        };
        (holds || fails).then_some(holds)
    }
}
