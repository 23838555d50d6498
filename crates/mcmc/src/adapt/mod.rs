//! Warm-up: finding the posterior, and tuning a kernel's step and metric to it.

mod climb;
mod fisher;
mod lane_tuner;
mod round;
mod scout;
mod standing;
mod step;
mod tuning;
mod warmup;
mod window;

pub(crate) use lane_tuner::LaneTuner;
pub(crate) use step::StepTuner;
pub(crate) use tuning::Tuning;
pub(crate) use warmup::Warmup;
pub(crate) use window::Window;
