//! What crosses a ladder: swaps between neighbours, and whole trips from end to end.

/// The record of one chain's swaps since its ladder was last changed.
pub(super) struct Traffic {
    /// For each gap, the sum of the probabilities of rejection and their number.
    rejections: Vec<(f64, f64)>,
    /// For each rung, whether its replica has been at the prior since it was at the posterior.
    rising: Vec<bool>,
    pub(super) round_trips: usize,
}

impl Traffic {
    pub(super) fn new(rungs: usize) -> Self {
        Self {
            rejections: vec![(0.0, 0.0); rungs - 1],
            rising: vec![false; rungs],
            round_trips: 0,
        }
    }

    /// Counts afresh. Trips that are under way go on.
    pub(super) fn restart(&mut self) {
        self.rejections.fill((0.0, 0.0));
        self.round_trips = 0;
    }

    /// Notes the probability with which a swap across `gap` would succeed.
    pub(super) fn offered(&mut self, gap: usize, acceptance: f64) {
        self.rejections[gap].0 += 1.0 - acceptance;
        self.rejections[gap].1 += 1.0;
    }

    pub(super) fn swapped(&mut self, gap: usize) {
        self.rising.swap(gap, gap + 1);
    }

    /// Turns round the replicas at the two ends. A trip is counted as it reaches the posterior.
    pub(super) fn turn(&mut self) {
        if let [bottom, .., top] = self.rising.as_mut_slice() {
            self.round_trips += usize::from(*top);
            (*bottom, *top) = (true, false);
        }
    }

    /// The share of swaps that fail across each gap, over all of `chains`.
    pub(super) fn rejection_rates(chains: &[&Self]) -> Vec<f64> {
        let rate = |gap: usize| {
            let records = chains.iter().map(|chain| chain.rejections[gap]);
            let (sum, count) = records.fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
            sum / f64::max(count, 1.0)
        };
        (0..chains[0].rejections.len()).map(rate).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn when_every_swap_succeeds_a_trip_ends_every_other_scan() {
        let mut traffic = Traffic::new(4);
        let mut trips_after = |scans: usize| {
            for scan in 0..scans {
                (scan % 2..3)
                    .step_by(2)
                    .for_each(|gap| traffic.swapped(gap));
                traffic.turn();
            }
            traffic.round_trips
        };
        let settled = trips_after(20);
        assert_eq!(trips_after(100) - settled, 50);
    }
}
