//! Distributions made from other distributions.

mod censored;
mod censored_rows;
mod either;
mod interval;
mod mixture;
mod truncated;
mod zeros;

pub use censored::Censored;
pub use censored_rows::CensoredRows;
pub use either::Either;
pub use mixture::Mixture;
pub use truncated::Truncated;
pub use zeros::{ExtraZeros, Hurdle, ZeroInflated};

/// Methods that turn a distribution of one number into another.
///
/// In a model every bound may be an expression or a column of data.
pub trait Combinators: Sized {
    /// Restricted to values from `lower` to `upper`, both included.
    fn truncated<L, U>(self, lower: L, upper: U) -> Truncated<Self, L, U> {
        Truncated::new(self, lower, upper)
    }

    /// Restricted to values of at least `lower`.
    fn truncated_below<L>(self, lower: L) -> Truncated<Self, L> {
        Truncated::below(self, lower)
    }

    /// Restricted to values of at most `upper`.
    fn truncated_above<U>(self, upper: U) -> Truncated<Self, f64, U> {
        Truncated::above(self, upper)
    }

    /// With values beyond `lower` or `upper` recorded as that limit.
    fn censored<L, U>(self, lower: L, upper: U) -> Censored<Self, L, U> {
        Censored::new(self, lower, upper)
    }

    /// With values below `lower` recorded as `lower`.
    fn censored_below<L>(self, lower: L) -> Censored<Self, L> {
        Censored::below(self, lower)
    }

    /// With values above `upper` recorded as `upper`.
    fn censored_above<U>(self, upper: U) -> Censored<Self, f64, U> {
        Censored::above(self, upper)
    }

    /// Where `is_censored` is true, the value is only known to exceed the observation.
    fn right_censored<M>(self, is_censored: M) -> CensoredRows<Self, M> {
        CensoredRows::right(self, is_censored)
    }

    /// Where `is_censored` is true, the value is only known not to exceed the observation.
    fn left_censored<M>(self, is_censored: M) -> CensoredRows<Self, M> {
        CensoredRows::left(self, is_censored)
    }

    /// The value exceeds the observation but not `end`, which may be infinite. Where the two are
    /// equal, the value is known exactly.
    fn interval_censored<M>(self, end: M) -> CensoredRows<Self, M> {
        CensoredRows::interval(self, end)
    }

    /// Zero with this probability, and otherwise a draw, which may be zero as well.
    fn zero_inflated<P>(self, probability: P) -> ZeroInflated<Self, P> {
        ZeroInflated::new(self, probability)
    }

    /// Zero with this probability, and otherwise a draw that is not zero.
    fn hurdle<P>(self, probability: P) -> Hurdle<Self, P> {
        Hurdle::new(self, probability)
    }
}
