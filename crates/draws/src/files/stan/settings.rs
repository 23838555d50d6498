//! What the comments above the header say about the rows below it.

use std::collections::HashMap;

use super::DESCRIPTION;
use crate::files::description::Description;

/// The comments of the form `# name = value`.
#[derive(Default)]
pub(super) struct Settings(HashMap<String, String>);

impl Settings {
    pub(super) fn note(&mut self, comment: &str) {
        if let Some((name, value)) = comment.split_once('=') {
            let value = value.trim_end_matches(',').split_whitespace().next();
            let entry = self.0.entry(name.trim().into());
            entry.or_insert_with(|| value.unwrap_or_default().into());
        }
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(super) fn count(&self, name: &str) -> Option<usize> {
        self.text(name)?.parse().ok()
    }

    /// CmdStan's method, such as `sample` or `optimize`.
    pub(super) fn method(&self) -> &str {
        self.text("method").unwrap_or("sample")
    }

    pub(super) fn is_approximation(&self) -> bool {
        matches!(self.method(), "variational" | "laplace" | "pathfinder")
    }

    /// How many rows come before the draws: saved warm-up, or the mean of an approximation.
    pub(super) fn leading_rows(&self) -> usize {
        let has_warmup = matches!(self.text("save_warmup"), Some("1" | "true"))
            && self.text("algorithm") != Some("fixed_param");
        let warmup = self.count("num_warmup").or(self.count("warmup"));
        match self.method() {
            "variational" => 1,
            _ if has_warmup => self.thinned(warmup.unwrap_or(0)),
            _ => 0,
        }
    }

    /// How many draws a finished run has, as far as the file says.
    pub(super) fn promised_draws(&self) -> usize {
        self.thinned(self.count("num_samples").unwrap_or(0))
    }

    fn thinned(&self, iterations: usize) -> usize {
        iterations.div_ceil(self.count("thin").unwrap_or(1).max(1))
    }

    /// What this library wrote of the run, if it wrote the file.
    pub(super) fn description(&self) -> Option<Description> {
        serde_json::from_str(self.text(DESCRIPTION)?).ok()
    }
}
