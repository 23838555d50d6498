//! The contracts between credible's models and its inference methods.
//!
//! A model implements [`Target`], and samplers, optimisers and criteria consume it, so neither
//! side knows the other. [`LogDensity`] makes a target out of closures.

mod checkpoints;
mod closure;
mod conditionals;
mod gradient_check;
mod layout;
mod pointwise;
mod progress;
mod random;
mod start;
mod target;

pub use checkpoints::Checkpoints;
pub use closure::LogDensity;
pub use conditionals::{FullConditionals, Schedule};
pub use credible_math::{LANES, LaneMask, Lanes};
pub use gradient_check::{GradientCheck, Partial, check_gradient};
pub use layout::{Layout, Shape, Variable};
pub use pointwise::PointwiseLikelihood;
pub use progress::{Observer, Phase, Progress, Unobserved};
pub use random::{Stream, stream, streams};
pub use start::{START_ATTEMPTS, find_starts};
pub use target::{Evaluator, Target, TargetError, Terms};
