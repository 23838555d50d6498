//! Running chains: the settings that all samplers share, and the driver that obeys them.

mod driver;
mod length;
mod monitor;
mod report;
mod settings;
mod start;

pub(crate) use driver::{Group, Run};
pub(crate) use monitor::Monitor;
pub(crate) use report::report_positions;
pub(crate) use settings::{RunSettings, SharedObserver, run_setters};
pub(crate) use start::{TargetSettings, target_setters};
