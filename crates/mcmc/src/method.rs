//! What all samplers of a [`Target`] have in common.

use credible_core::Target;
use credible_draws::Draws;

use crate::McmcError;

/// A way to draw from any [`Target`], with its settings.
///
/// Each sampler also has `run` as a method of its own, so this trait is needed only by code that
/// takes any of them.
pub trait SamplingMethod {
    /// Draws from `target`.
    ///
    /// # Errors
    /// If a setting is out of range, or the target lacks something that the method needs.
    fn run(&self, target: &dyn Target) -> Result<Draws, McmcError>;
}

impl<Method: SamplingMethod + ?Sized> SamplingMethod for &Method {
    fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        (**self).run(target)
    }
}

impl<Method: SamplingMethod + ?Sized> SamplingMethod for Box<Method> {
    fn run(&self, target: &dyn Target) -> Result<Draws, McmcError> {
        (**self).run(target)
    }
}
