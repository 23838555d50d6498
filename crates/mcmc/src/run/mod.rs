//! Running chains: the settings that all samplers share, and the driver that obeys them.

mod archive;
mod chains;
mod driver;
mod length;
mod monitor;
mod report;
mod screen;
mod settings;
mod start;

pub(crate) use archive::Archive;
pub(crate) use chains::{LaneChains, Sampler};
pub(crate) use driver::{Group, Run};
pub(crate) use monitor::Monitor;
pub(crate) use report::report_positions;
pub(crate) use settings::{RunSettings, Shared, SharedObserver, checkpoint_setter, run_setters};
pub(crate) use start::{TargetSettings, target_setters};
