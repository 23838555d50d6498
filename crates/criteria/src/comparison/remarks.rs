//! What the reader of a comparison should know about each model's numbers.

use super::words::quoted;
use super::{Candidate, Ranking};

impl Ranking {
    /// Why a model is not ranked, or a criterion is missing, mended or in doubt. A remark that
    /// holds for several models is made once.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks: Vec<(String, Vec<&str>)> = Vec::new();
        for candidate in &self.candidates {
            for remark in candidate.remarks() {
                match remarks.iter_mut().find(|(known, _)| *known == remark) {
                    Some((_, names)) => names.push(&candidate.name),
                    None => remarks.push((remark, vec![&candidate.name])),
                }
            }
        }
        let named = |(remark, names)| format!("{}: {remark}", quoted(names));
        remarks.into_iter().map(named).collect()
    }
}

impl Candidate {
    fn remarks(&self) -> Vec<String> {
        let failure = self.failure.iter();
        let failure = failure.map(|why| format!("Not ranked, as the fit failed. {why}"));
        // Nothing more is done for a failed fit, so its Pareto k would only distract.
        let loo = self.loo.iter().filter(|_| self.failure.is_none());
        let loo = loo.flat_map(|loo| loo.remarks());
        let waic = self.waic.iter().filter(|_| self.loo.is_none());
        let waic = waic.filter(|waic| !waic.influential_observations().is_empty());
        let waic = waic.map(|_| "Some observations sway it too much for WAIC: use LOO.".into());
        let doubts = self.free_energy.iter().flat_map(|energy| &energy.doubts);
        let doubts = doubts.map(|doubt| format!("Free energy: {doubt}."));
        let wbic = self.wbic.iter().filter(|wbic| !wbic.is_reliable());
        let wbic = wbic.flat_map(|wbic| wbic.findings().first());
        let wbic = wbic.map(|finding| format!("WBIC: {finding}"));
        let remarks = failure.chain(loo).chain(waic).chain(doubts).chain(wbic);
        remarks.chain(self.notes.iter().cloned()).collect()
    }
}
