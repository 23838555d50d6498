//! Singular learning theory (Watanabe 2009): criteria that hold where the Fisher information is
//! degenerate, as it is in mixtures, low-rank models and neural networks.

mod bic;
mod coefficient;
mod wbic;

pub use bic::singular_bic;
pub use coefficient::{LearningCoefficient, Monomial};
pub use wbic::{Wbic, wbic};
