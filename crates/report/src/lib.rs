//! SVG [`Plot`]s and self-contained HTML [`Report`]s of Bayesian fits.
//!
//! Neither has scripts or refers to another file, so they can be mailed and opened anywhere. Names
//! and labels are always shown as text.

mod chart;
mod error;
mod page;
mod plot;
mod text;

pub use error::ReportError;
pub use page::{Report, Tone};
pub use plot::Plot;
