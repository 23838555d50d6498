//! The result of one case: our scores, the peers' scores and their ratios.

use super::peers::Peers;
use super::{Bench, Missing};
use crate::Outcome;

/// What a score measures, and which way is better.
#[derive(Clone, Copy, Debug)]
pub(super) enum Unit {
    /// More is better, as with `"ESS/s"`.
    Rate(&'static str),
    /// Less is better, as with `"seconds"`.
    Cost(&'static str),
}

impl Unit {
    pub(super) fn name(self) -> &'static str {
        let (Self::Rate(name) | Self::Cost(name)) = self;
        name
    }

    /// How many times better `score` is than `other`.
    fn advantage(self, score: f64, other: f64) -> f64 {
        match self {
            Self::Rate(_) => score / other,
            Self::Cost(_) => other / score,
        }
    }
}

/// One tool at one setting.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) score: f64,
    /// Other figures, each with the heading of its column.
    pub(super) details: Vec<(&'static str, f64)>,
}

impl Entry {
    pub(super) fn new(name: impl Into<String>, score: f64) -> Self {
        Self {
            name: name.into(),
            score,
            details: Vec::new(),
        }
    }

    /// Adds a figure under `heading`.
    pub(super) fn with(mut self, heading: &'static str, figure: f64) -> Self {
        self.details.push((heading, figure));
        self
    }

    /// Adds the time to compile or build the model, which is no part of the score.
    pub(super) fn built_in(self, seconds: f64) -> Self {
        self.with("build or compile, s", seconds)
    }

    pub(super) fn detail(&self, heading: &str) -> Option<f64> {
        let found = self.details.iter().find(|detail| detail.0 == heading);
        found.map(|detail| detail.1)
    }
}

/// All that was measured for one case.
#[derive(Debug)]
pub(super) struct Row {
    pub(super) unit: Unit,
    /// credible at its defaults, which is what the ratio is taken of.
    pub(super) ours: Entry,
    /// What is shown but takes no part in the ratio, such as credible on one thread.
    pub(super) variants: Vec<Entry>,
    pub(super) peers: Vec<Entry>,
    /// Further ratios, each with the heading of its column.
    pub(super) ratios: Vec<(&'static str, f64)>,
    pub(super) remarks: Remarks,
}

/// What has no score, and why.
#[derive(Debug, Default)]
pub(super) struct Remarks {
    pub(super) skipped: Vec<String>,
    /// Crashes and wrong answers. Any one makes the command fail, after it has reported.
    pub(super) failures: Vec<String>,
}

impl Remarks {
    /// Records that `error` stopped `subject`.
    pub(super) fn add(&mut self, subject: &str, error: &(dyn std::error::Error + 'static)) {
        let list = if error.is::<Missing>() {
            &mut self.skipped
        } else {
            &mut self.failures
        };
        list.push(format!("{subject}: {error}"));
    }
}

impl Row {
    pub(super) fn new(unit: Unit, ours: Entry) -> Self {
        Self {
            unit,
            ours,
            variants: Vec::new(),
            peers: Vec::new(),
            ratios: Vec::new(),
            remarks: Remarks::default(),
        }
    }

    /// Adds the entry that `measure` makes, if peers were asked for.
    ///
    /// A peer that is not installed is reported as skipped, and any other error as a failure.
    pub(super) fn peer(
        &mut self,
        bench: &Bench,
        name: &str,
        measure: impl FnOnce(&Peers) -> Outcome<Entry>,
    ) {
        match bench.peers().map(measure) {
            Some(Ok(entry)) => self.peers.push(entry),
            Some(Err(error)) => self.remarks.add(name, &*error),
            None => {}
        }
    }

    /// The peer with the best score.
    pub(super) fn best_peer(&self) -> Option<&Entry> {
        let merit = |entry: &Entry| self.unit.advantage(entry.score, 1.0);
        let scored = self.peers.iter().filter(|entry| !entry.score.is_nan());
        scored.max_by(|a, b| merit(a).total_cmp(&merit(b)))
    }

    /// How many times better ours is than the best peer.
    pub(super) fn ratio(&self) -> Option<f64> {
        let peer = self.best_peer()?;
        Some(self.unit.advantage(self.ours.score, peer.score))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_is_against_the_best_peer_and_favours_us_above_one() {
        let ratio = |unit| {
            let mut row = Row::new(unit, Entry::new("ours", 4.0));
            assert_eq!(row.ratio(), None);
            row.peers = [2.0, f64::NAN, 16.0].map(|x| Entry::new("peer", x)).into();
            row.ratio()
        };
        assert_eq!(ratio(Unit::Rate("ESS/s")), Some(0.25));
        assert_eq!(ratio(Unit::Cost("seconds")), Some(0.5));
    }

    #[test]
    fn only_a_missing_peer_is_skipped() {
        let mut remarks = Remarks::default();
        remarks.add("JAGS", &Missing("not installed".into()));
        remarks.add("Stan", &std::io::Error::other("crashed"));
        assert_eq!(remarks.skipped, ["JAGS: not installed"]);
        assert_eq!(remarks.failures, ["Stan: crashed"]);
    }
}
