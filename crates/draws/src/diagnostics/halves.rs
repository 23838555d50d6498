//! Chains split into pieces of one length, and the variance within and between the pieces.

use std::sync::OnceLock;

use super::ranks::NormalScores;
use super::{MINIMUM_CHAIN_LENGTH, Undefined};
use crate::moments::{dot, mean, standard_deviation};

/// Where the half-chains lie among the draws of all chains. One serves every quantity of a run.
pub(crate) struct Halves {
    starts: Vec<usize>,
    length: usize,
    scores: OnceLock<NormalScores>,
}

impl Halves {
    /// Halves the shortest chain, and spreads as many such pieces as fit over each of the others.
    pub(crate) fn new(chain_lengths: impl IntoIterator<Item = usize>) -> Result<Self, Undefined> {
        let chains: Vec<usize> = chain_lengths.into_iter().filter(|&n| n > 0).collect();
        let shortest = chains.iter().copied().min().unwrap_or(0);
        if shortest < MINIMUM_CHAIN_LENGTH {
            return Err(Undefined::TooFewDraws);
        }
        let length = shortest / 2;
        let (mut starts, mut offset) = (Vec::new(), 0);
        for draws in chains {
            let gaps = draws / length - 1;
            starts.extend((0..=gaps).map(|piece| offset + piece * (draws - length) / gaps));
            offset += draws;
        }
        Ok(Self {
            starts,
            length,
            scores: OnceLock::new(),
        })
    }

    /// The number of draws in all pieces together.
    pub(super) fn draw_count(&self) -> usize {
        self.starts.len() * self.length
    }

    /// Whether a draw is in some piece. The middle draw of an odd chain is not.
    pub(super) fn contains(&self, position: usize) -> bool {
        let piece = self.starts.partition_point(|&start| start <= position) - 1;
        position < self.starts[piece] + self.length
    }

    pub(super) fn scores(&self) -> &NormalScores {
        self.scores
            .get_or_init(|| NormalScores::new(self.draw_count()))
    }

    /// Centres `transform` of each piece of `values` on its own mean.
    pub(super) fn centre(
        &self,
        values: &[f64],
        transform: impl Fn(f64) -> f64,
    ) -> Result<Centred, Undefined> {
        let mut deviations = Vec::with_capacity(self.draw_count());
        for &start in &self.starts {
            deviations.extend(values[start..][..self.length].iter().map(|&x| transform(x)));
        }
        let centre_piece = |piece: &mut [f64]| {
            let centre = mean(piece);
            piece.iter_mut().for_each(|value| *value -= centre);
            centre
        };
        let pieces = deviations.chunks_mut(self.length);
        let means: Vec<f64> = pieces.map(centre_piece).collect();
        let squares = dot(&deviations, &deviations);
        let pooled = squares / deviations.len() as f64 + standard_deviation(&means).powi(2);
        if pooled == 0.0 {
            return Err(Undefined::Constant);
        }
        Ok(Centred {
            within: squares / (deviations.len() - means.len()) as f64,
            pooled,
            length: self.length,
            deviations,
        })
    }
}

/// Half-chains less their means, one after the other.
pub(super) struct Centred {
    pub(super) deviations: Vec<f64>,
    /// The length of each.
    pub(super) length: usize,
    /// Their average variance, which is too small until they have mixed.
    pub(super) within: f64,
    /// The variance that counts their disagreement too, which is too large until then.
    pub(super) pooled: f64,
}

impl Centred {
    pub(super) fn r_hat(&self) -> f64 {
        (self.pooled / self.within).sqrt()
    }
}
