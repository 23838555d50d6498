//! What the builder accepts as a prior or as the distribution of data.

mod family;
mod hidden_markov;
mod ordered;

use credible_core::Shape;
use credible_distributions::{
    Density, DistributionError, JointDensity, JointSupport, Parameter, Support,
};
use credible_graph::Expr;

pub(crate) use family::{Family, Simulator};
pub use hidden_markov::HiddenMarkov;
pub use ordered::Ordered;

/// A prior, or a distribution of data: any distribution of `credible-distributions`, an
/// [`Ordered`] one, or a [`HiddenMarkov`] model.
///
/// `Kind` only keeps those cases apart, and is always inferred. For a distribution of your own,
/// implement [`Density`] or [`JointDensity`].
pub trait Law<Kind> {
    #[doc(hidden)]
    fn describe(&self) -> Result<Description, DistributionError>;

    /// The log density of each row, given the elements of a row as columns.
    #[doc(hidden)]
    fn log_densities(&self, columns: &[Expr]) -> Expr;
}

#[allow(
    unreachable_pub,
    reason = "these appear in `Law`, but users never name them"
)]
mod sealed {
    use super::{Expr, Parameter, Range, Shape, Simulator};

    pub struct Univariate;
    pub struct Joint;
    pub struct Sorted;
    pub struct Sequential;

    pub struct Description {
        pub(crate) simulator: Box<dyn Simulator>,
        /// Each is a scalar, or has an element for every row.
        pub(crate) parameters: Vec<Parameter<Expr>>,
        /// The shape of one row.
        pub(crate) event: Shape,
        pub(crate) range: Range,
    }
}

pub(crate) use sealed::Description;
use sealed::{Joint, Sequential, Sorted, Univariate};

#[derive(Clone, Copy)]
pub(crate) enum Range {
    Interval(Support<Expr>),
    Ordered(Support<Expr>),
    Joint(JointSupport),
}

impl<D: Density<Expr>> Law<Univariate> for D {
    fn describe(&self) -> Result<Description, DistributionError> {
        self.check_structure()?;
        Ok(Description {
            simulator: Box::new(self.template()),
            parameters: self.parameters(),
            event: Shape::Scalar,
            range: Range::Interval(self.support()),
        })
    }

    fn log_densities(&self, columns: &[Expr]) -> Expr {
        self.log_density(columns[0])
    }
}

impl<D: JointDensity<Expr>> Law<Joint> for D {
    fn describe(&self) -> Result<Description, DistributionError> {
        Ok(Description {
            event: self.shape()?,
            simulator: Box::new(self.template()),
            parameters: self.parameters(),
            range: Range::Joint(self.support()),
        })
    }

    fn log_densities(&self, columns: &[Expr]) -> Expr {
        self.log_density(columns)
    }
}
