//! A quick look at every value, to find the few whose diagnostics may fall short.
//!
//! The rank-based diagnostics of a small model cost more than sampling it. Here a bounded function
//! of each value stands in for its rank, and batch means stand in for the autocorrelations.

use credible_draws::Chain;

/// The batches in each half of a chain.
const BATCHES: usize = 4;

/// How many draws locate each value's median and spread.
const PILOT: usize = 64;

/// Rough diagnostics of one value: the worse of those for its location and for its scale.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rough {
    pub(super) r_hat: f64,
    pub(super) effective_size: f64,
}

/// Screens each value of chains that have one length, of at least 8 draws. Constant values give NaN.
pub(super) fn screen(chains: &[Chain]) -> Vec<Rough> {
    let width = chains[0].draw(0).len();
    let batch = chains[0].len() / (2 * BATCHES);
    let (centres, spreads): (Vec<f64>, Vec<f64>) = (0..width).map(|j| pilot(chains, j)).unzip();

    // The first `width` series are the squashed values, and the rest their magnitudes.
    let mut series = vec![Sums::default(); 2 * width];
    let (mut sums, mut squares) = (vec![0.0; 2 * width], vec![0.0; width]);
    for chain in chains {
        for index in 0..2 * BATCHES {
            let (signed, magnitudes) = sums.split_at_mut(width);
            for draw in index * batch..(index + 1) * batch {
                let values = chain.draw(draw).iter().zip(centres.iter().zip(&spreads));
                let totals = signed.iter_mut().zip(&mut *magnitudes).zip(&mut squares);
                for ((value, (centre, spread)), ((sum, magnitude), square)) in values.zip(totals) {
                    let offset = value - centre;
                    let squashed = offset / (offset.abs() + spread);
                    *sum += squashed;
                    *magnitude += squashed.abs();
                    *square += squashed * squashed;
                }
            }
            for (series, sum) in series.iter_mut().zip(&mut sums) {
                series.add_batch(std::mem::take(sum) / batch as f64, index);
            }
        }
    }
    let halves = 2.0 * chains.len() as f64;
    let rough = |j: usize| {
        let [location, scale] = [j, width + j].map(|k| series[k].rough(squares[j], halves, batch));
        Rough {
            r_hat: location.r_hat.max(scale.r_hat),
            effective_size: location.effective_size.min(scale.effective_size),
        }
    };
    (0..width).map(rough).collect()
}

/// The median of a few draws of one value, and a width beyond which it is squashed.
fn pilot(chains: &[Chain], element: usize) -> (f64, f64) {
    let mut sample: [f64; PILOT] = std::array::from_fn(|i| {
        let chain = &chains[i % chains.len()];
        chain.draw(i * chain.len() / PILOT)[element]
    });
    sample.sort_unstable_by(f64::total_cmp);
    let spread = sample[PILOT - 1 - PILOT / 16] - sample[PILOT / 16];
    (sample[PILOT / 2], spread.max(f64::MIN_POSITIVE))
}

/// Sums over the means of one series in batches and in half chains.
#[derive(Clone, Copy, Default)]
struct Sums {
    batch_means: f64,
    squared_batch_means: f64,
    current_half: f64,
    squared_half_means: f64,
}

impl Sums {
    fn add_batch(&mut self, mean: f64, index: usize) {
        self.batch_means += mean;
        self.squared_batch_means += mean * mean;
        self.current_half += mean / BATCHES as f64;
        if (index + 1).is_multiple_of(BATCHES) {
            self.squared_half_means += std::mem::take(&mut self.current_half).powi(2);
        }
    }

    fn rough(&self, squares: f64, halves: f64, batch: usize) -> Rough {
        let batches = halves * BATCHES as f64;
        let draws = batches * batch as f64;
        let squared_mean = (self.batch_means / batches).powi(2);
        let between = |sum: f64, count: f64| (sum - count * squared_mean) / (count - 1.0);
        let within = squares / draws - self.squared_half_means / halves;
        let excess = between(self.squared_half_means, halves) / within - halves / draws;
        let variance = squares / draws - squared_mean;
        Rough {
            r_hat: (1.0 + excess).sqrt(),
            effective_size: batches * variance / between(self.squared_batch_means, batches),
        }
    }
}
