//! The operations that work element by element, each defined once for every number type.

use credible_math::{Real, Vector};

/// e⁻ˣ is subnormal beyond about here, and counts as zero.
const DECAY_LIMIT: f64 = 707.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Unary {
    Negate,
    Square,
    Reciprocal,
    Sqrt,
    Abs,
    Exp,
    ExpM1,
    Ln,
    Ln1p,
    Logistic,
    Softplus,
    LogGamma,
    /// Only derivatives hold this, so it needs no derivative of its own.
    Digamma,
    /// max(x, 0). Only lowered graphs hold this.
    PositivePart,
    /// e^−|x|, which softplus and its derivative share. Only lowered graphs hold this.
    Decay,
}

impl Unary {
    #[inline(always)]
    pub(crate) fn apply_in_lanes<V: Vector>(self, x: V) -> V {
        match self {
            Self::Decay => V::from(DECAY_LIMIT).if_less(x.abs(), 0.0, (-x.abs()).decay()),
            _ => self.apply(x),
        }
    }

    #[inline(always)]
    pub(crate) fn apply<T: Real>(self, x: T) -> T {
        match self {
            Self::Negate => -x,
            Self::Square => x.square(),
            Self::Reciprocal => x.recip(),
            Self::Sqrt => x.sqrt(),
            Self::Abs => x.abs(),
            Self::Exp => x.exp(),
            Self::ExpM1 => x.exp_m1(),
            Self::Ln => x.ln(),
            Self::Ln1p => x.ln_1p(),
            Self::Logistic => x.logistic(),
            Self::Softplus => x.softplus(),
            Self::LogGamma => x.log_gamma(),
            Self::Digamma => x.digamma(),
            Self::PositivePart => x.max(0.0),
            Self::Decay => (-x.abs()).exp(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    TimesOrZero,
    Less,
    AtMost,
    Equal,
    LogAddExp,
    /// The difference, but 0 between equal infinities. Only derivatives hold this.
    Gap,
    /// Only lowered graphs hold this.
    Max,
    /// The logistic function, given x and its [`Unary::Decay`]. Only lowered graphs hold this.
    Share,
}

impl Binary {
    #[inline(always)]
    pub(crate) fn apply<T: Real>(self, x: T, y: T) -> T {
        match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::TimesOrZero => x.times_or_zero(y),
            Self::Less => x.less_than(y),
            Self::AtMost => x.at_most(y),
            Self::Equal => x.equals(y),
            Self::LogAddExp => x.log_add_exp(y),
            Self::Gap => x.gap_above(y),
            Self::Max => x.max(y),
            Self::Share => x.if_less(0.0, y, 1.0) / (y + 1.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Ternary {
    Select,
    /// x·y + z. Only lowered graphs hold this.
    AddProduct,
    /// z − x·y. Only lowered graphs hold this.
    SubtractProduct,
}

impl Ternary {
    #[inline(always)]
    pub(crate) fn apply<T: Real>(self, x: T, y: T, z: T) -> T {
        match self {
            Self::Select => x.select(y, z),
            Self::AddProduct => x.mul_add(y, z),
            Self::SubtractProduct => (-x).mul_add(y, z),
        }
    }
}
