//! A run's state as bytes.
//!
//! Each part of the state has one method that both writes and reads it, so that the two cannot
//! drift apart.

use credible_core::{Lanes, Stream};
use credible_draws::{Chain, Statistic};
use rand::SeedableRng;

use crate::McmcError;

/// A state that is being saved or restored. Once reading has failed, it changes nothing more.
pub(crate) enum Archive<'a> {
    Writing(&'a mut Vec<u8>),
    Reading(&'a [u8]),
    Failed(String),
}

impl Archive<'_> {
    pub(crate) fn is_reading(&self) -> bool {
        matches!(self, Self::Reading(_))
    }

    /// Gives up, unless that has happened already.
    pub(crate) fn refuse(&mut self, reason: impl Into<String>) {
        if self.is_reading() {
            *self = Self::Failed(reason.into());
        }
    }

    pub(super) fn finish(mut self) -> Result<(), McmcError> {
        if matches!(self, Self::Reading([_, ..])) {
            self.refuse("it is damaged");
        }
        match self {
            Self::Failed(reason) => Err(McmcError::Checkpoint { reason }),
            _ => Ok(()),
        }
    }

    fn bytes(&mut self, bytes: &mut [u8]) {
        match self {
            Self::Writing(output) => output.extend_from_slice(bytes),
            Self::Reading(input) => match input.split_off(..bytes.len()) {
                Some(saved) => bytes.copy_from_slice(saved),
                None => self.refuse("it is truncated"),
            },
            Self::Failed(_) => {}
        }
    }

    pub(crate) fn numbers<'n>(&mut self, numbers: impl IntoIterator<Item = &'n mut f64>) {
        for number in numbers {
            let mut bytes = number.to_le_bytes();
            self.bytes(&mut bytes);
            *number = f64::from_le_bytes(bytes);
        }
    }

    pub(crate) fn lanes<'n>(&mut self, vector: impl IntoIterator<Item = &'n mut Lanes>) {
        self.numbers(vector.into_iter().flat_map(|lanes| &mut lanes.0));
    }

    /// A count that cannot exceed `most`.
    pub(crate) fn count(&mut self, count: &mut usize, most: usize) {
        let mut bytes = (*count as u64).to_le_bytes();
        self.bytes(&mut bytes);
        match usize::try_from(u64::from_le_bytes(bytes)) {
            Ok(saved) if saved <= most => *count = saved,
            _ => self.refuse("it is damaged"),
        }
    }

    /// The number of the items that follow, each of at least `size` bytes.
    pub(crate) fn length(&mut self, mut length: usize, size: usize) -> usize {
        let most = match self {
            Self::Reading(input) => input.len() / size.max(1),
            _ => usize::MAX,
        };
        self.count(&mut length, most);
        length
    }

    pub(crate) fn flag(&mut self, flag: &mut bool) {
        let mut count = usize::from(*flag);
        self.count(&mut count, 1);
        *flag = count == 1;
    }

    pub(crate) fn stream(&mut self, stream: &mut Stream) {
        let mut state = stream.state();
        self.bytes(&mut state);
        *stream = Stream::from_seed(state);
    }

    /// Something that must be the same when the run is resumed.
    pub(crate) fn unchanged(&mut self, name: &str, value: &str) {
        let mut saved = value.as_bytes().to_vec();
        saved.resize(self.length(value.len(), 1), 0);
        self.bytes(&mut saved);
        if saved != value.as_bytes() {
            let saved = String::from_utf8_lossy(&saved);
            self.refuse(format!(
                "it was saved with {name} {saved}, but this run has {value}; \
                 use the same settings, or another checkpoint"
            ));
        }
    }

    /// A chain of `width` values and `dimension` coordinates in each draw. To be read into, it
    /// must be empty.
    pub(super) fn chain(&mut self, chain: &mut Chain, width: usize, dimension: usize) {
        let length = self.length(chain.len(), size_of::<f64>() * (width + dimension));
        let mut has_positions = chain.position(0).is_some();
        self.flag(&mut has_positions);
        let (mut values, mut position) = (vec![0.0; width], vec![0.0; dimension]);
        for index in 0..length {
            if index < chain.len() {
                values.copy_from_slice(chain.draw(index));
                position.copy_from_slice(chain.position(index).unwrap_or(&[]));
            }
            self.numbers(values.iter_mut().chain(&mut position));
            if self.is_reading() {
                chain.push(&values);
                if has_positions {
                    chain.push_position(&position);
                }
            }
        }
        for statistic in Statistic::ALL {
            let mut series = chain.statistic(statistic).unwrap_or(&[]).to_vec();
            series.resize(self.length(series.len(), size_of::<f64>()), 0.0);
            self.numbers(&mut series);
            if self.is_reading() {
                series.iter().for_each(|&x| chain.record(statistic, x));
            }
        }
    }
}
