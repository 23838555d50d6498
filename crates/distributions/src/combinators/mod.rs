//! Distributions made from other distributions.

mod interval;
mod mixture;
mod truncated;

pub use mixture::Mixture;
pub use truncated::Truncated;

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
}
