//! What a run of parallel tempering returns.

use std::fmt;

use credible_draws::{Draws, Finding};

/// With fewer round trips than this, nothing shows that the modes have their right weights.
const FEWEST_ROUND_TRIPS: usize = 10;

/// With fewer than this, the weight of a mode is uncertain by 0.05 or more.
const AMPLE_ROUND_TRIPS: usize = 100;

/// The draws of a run of [`Tempering`](super::Tempering), with its ladder.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TemperingRun {
    /// The draws from the posterior. Their verdict fails if there were too few round trips.
    pub draws: Draws,
    /// What happened on all the rungs.
    pub ladder: Ladder,
}

/// The temperatures that a run settled on, and how well they communicated.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ladder {
    /// β on each rung, rising from 0 to 1.
    pub inverse_temperatures: Vec<f64>,
    /// `log_likelihoods[rung][chain][draw]`, from which the free energy follows.
    pub log_likelihoods: Vec<Vec<Vec<f64>>>,
    /// The share of swaps that succeeded between each rung and the next.
    pub swap_rates: Vec<f64>,
    /// The trips between the two ends in each chain, counted as they bring the posterior a fresh
    /// replica from the prior.
    pub round_trips: Vec<usize>,
    /// How many times the target was evaluated, warm-up included.
    pub evaluations: u64,
}

impl Ladder {
    /// The communication barrier Λ, which is the sum of the rejection rates. However many rungs
    /// there are, a round trip takes at least 2 + 2Λ iterations.
    pub fn barrier(&self) -> f64 {
        self.swap_rates.iter().map(|rate| 1.0 - rate).sum()
    }

    /// The round trips of all the chains.
    pub fn total_round_trips(&self) -> usize {
        self.round_trips.iter().sum()
    }

    /// Whether there were enough round trips, 10, to say anything about separate modes.
    pub fn is_connected(&self) -> bool {
        self.total_round_trips() >= FEWEST_ROUND_TRIPS
    }

    pub(super) fn finding(&self) -> Option<Finding> {
        let trips = self.total_round_trips();
        let problem = format!(
            "Replicas made {trips} round trips between the prior and the posterior, so separate \
             modes may be missing or have the wrong weights."
        );
        let remedy = "Raise `draws` or `thinning`, or narrow any very vague priors.";
        match trips {
            ..FEWEST_ROUND_TRIPS => Some(Finding::failure(problem, remedy)),
            FEWEST_ROUND_TRIPS..AMPLE_ROUND_TRIPS => Some(Finding::warning(problem, remedy)),
            _ => None,
        }
    }
}

impl fmt::Display for Ladder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} rungs, barrier {:.1}, lowest swap rate {:.2}, {} round trips",
            self.inverse_temperatures.len(),
            self.barrier(),
            self.swap_rates.iter().copied().fold(1.0, f64::min),
            self.total_round_trips()
        )
    }
}
