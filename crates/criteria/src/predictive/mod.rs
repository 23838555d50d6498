//! Estimates of the generalisation loss: how well a model predicts new observations.

mod cross_validation;
mod density;
mod generalisation;
mod loo;
mod loss;
mod stacking;
mod waic;

pub use cross_validation::{Folds, HeldOut};
pub use generalisation::Generalisation;
pub use loo::{Loo, LooSource, loo, waic_and_loo};
pub use loss::{Difference, PredictiveLoss};
pub use stacking::stacking_weights;
pub use waic::{Waic, waic};
