//! Which tempering of a target the chains sample, and where they start.

use credible_core::{
    Evaluator, LANES, LaneMask, Lanes, Stream, Target, TargetError, Terms, find_starts,
};

use crate::McmcError;
use crate::error::require;

/// The settings of the samplers that work on a [`Target`].
#[derive(Clone, Debug)]
pub(crate) struct TargetSettings {
    pub(crate) inverse_temperature: f64,
    pub(crate) starts: Vec<Vec<f64>>,
}

impl Default for TargetSettings {
    fn default() -> Self {
        Self {
            inverse_temperature: 1.0,
            starts: Vec::new(),
        }
    }
}

impl TargetSettings {
    pub(crate) fn weights(&self) -> Terms {
        Terms::tempered(Lanes::splat(self.inverse_temperature))
    }

    pub(crate) fn validate(&self, target: &dyn Target) -> Result<(), McmcError> {
        let beta = self.inverse_temperature;
        let valid = beta >= 0.0 && beta.is_finite();
        require(valid, "inverse_temperature", beta, "finite and at least 0")?;
        let expected = target.dimension();
        let mut lengths = self.starts.iter().map(Vec::len);
        match lengths.find(|&given| given != expected) {
            Some(given) => Err(TargetError::WrongDimension { expected, given }.into()),
            None => Ok(()),
        }
    }

    /// The starts in a few words that differ when they do.
    pub(super) fn describe_starts(&self) -> String {
        if self.starts.is_empty() {
            return "the default".into();
        }
        let coordinates = self.starts.iter().flatten();
        let mix = |sum: u64, x: &f64| sum.rotate_left(7).wrapping_add(x.to_bits());
        format!("of checksum {:x}", coordinates.fold(0, mix))
    }

    /// Starts for the chains from number `first_chain` on, one for each stream.
    pub(crate) fn find_starts(
        &self,
        target: &dyn Target,
        evaluator: &mut dyn Evaluator,
        first_chain: usize,
        streams: &mut [Stream],
    ) -> Result<Vec<Lanes>, McmcError> {
        if self.starts.is_empty() {
            return Ok(find_starts(target, evaluator, &self.weights(), streams)?);
        }
        let index = |lane: usize| (first_chain + lane) % self.starts.len();
        let mut positions = vec![Lanes::ZERO; target.dimension()];
        for lane in 0..LANES {
            Lanes::write_lane(&mut positions, lane, &self.starts[index(lane)]);
        }
        let active = LaneMask::first(streams.len());
        let density = evaluator
            .density(&positions, active)
            .weighted(&self.weights());
        let Some(lane) = active.lanes().find(|&lane| !density[lane].is_finite()) else {
            return Ok(positions);
        };
        let reason = target
            .explain(&self.starts[index(lane)])
            .unwrap_or_else(|| format!("the log density is {}", density[lane]));
        Err(McmcError::InvalidSetting {
            name: "starts",
            value: format!("start {}, at which {reason}", index(lane)),
            requirement: "positions with a finite log density".into(),
        })
    }
}

/// The setters of a sampler that has a field `target: TargetSettings`. Use it inside the `impl`.
macro_rules! target_setters {
    () => {
        /// Samples likelihood^β × prior for this β. The default is 1, the posterior.
        pub fn inverse_temperature(mut self, inverse_temperature: f64) -> Self {
            self.target.inverse_temperature = inverse_temperature;
            self
        }

        /// Starts the chains at these unconstrained positions, taken in turn. By default the
        /// target proposes dispersed starts, which gives R-hat its best chance to see a problem.
        pub fn starts(mut self, positions: impl IntoIterator<Item = impl AsRef<[f64]>>) -> Self {
            let positions = positions.into_iter();
            self.target.starts = positions.map(|start| start.as_ref().to_vec()).collect();
            self
        }
    };
}

pub(crate) use target_setters;
