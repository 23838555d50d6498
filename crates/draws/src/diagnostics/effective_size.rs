//! The effective sample size, by the initial monotone sequence of Geyer (1992).

use std::cell::{OnceCell, RefCell};

use realfft::RealFftPlanner;

use super::halves::Centred;
use crate::moments::dot;

/// Chains that mix well need only a few lags, which are cheapest one by one. From this lag on, one
/// Fourier transform gives all the rest.
const DIRECT_LAGS: usize = 32;

impl Centred {
    pub(super) fn effective_size(&self) -> f64 {
        let count = self.deviations.len() as f64;
        let transformed = OnceCell::new();
        let correlation = |lag: usize| {
            let products: f64 = if lag < DIRECT_LAGS {
                let pieces = self.deviations.chunks(self.length);
                pieces.map(|piece| dot(piece, &piece[lag..])).sum()
            } else {
                transformed.get_or_init(|| all_lag_products(&self.deviations, self.length))[lag]
            };
            1.0 - (self.within - products / count) / self.pooled
        };

        // For a reversible chain, sums of neighbouring lags are positive and falling. The first
        // that is not positive marks where noise takes over.
        let (mut lag, mut even, mut pair) = (0, 1.0, 1.0 + correlation(1));
        let (mut total, mut ceiling) = (0.0, f64::INFINITY);
        while pair > 0.0 && lag + 5 < self.length {
            ceiling = ceiling.min(pair);
            total += ceiling;
            lag += 2;
            even = correlation(lag);
            pair = even + correlation(lag + 1);
        }
        // Counting the last even lag steadies the estimate for antithetic chains.
        let last = if pair < 0.0 { even.max(0.0) } else { even };
        let correlation_time = 2.0 * total - 1.0 + last;
        count / correlation_time.max(count.log10().recip())
    }
}

/// For every lag, the sum of x(t)·x(t + lag) over all pieces of `length` deviations.
pub(super) fn all_lag_products(deviations: &[f64], length: usize) -> Vec<f64> {
    thread_local! {
        static PLANNER: RefCell<RealFftPlanner<f64>> = RefCell::new(RealFftPlanner::new());
    }
    const SIZED_BY_PLAN: &str = "the plan made the buffers";
    // Padding to twice the length keeps the ends from wrapping round.
    let size = (2 * length).next_power_of_two();
    let (forward, inverse) = PLANNER
        .with_borrow_mut(|plans| (plans.plan_fft_forward(size), plans.plan_fft_inverse(size)));
    let (mut signal, mut spectrum) = (forward.make_input_vec(), forward.make_output_vec());
    let mut power = inverse.make_input_vec();
    for piece in deviations.chunks(length) {
        signal[..length].copy_from_slice(piece);
        signal[length..].fill(0.0);
        let transformed = forward.process(&mut signal, &mut spectrum);
        transformed.expect(SIZED_BY_PLAN);
        for (total, amplitude) in power.iter_mut().zip(&spectrum) {
            total.re += amplitude.norm_sqr() / size as f64;
        }
    }
    let restored = inverse.process(&mut power, &mut signal);
    restored.expect(SIZED_BY_PLAN);
    signal.truncate(length);
    signal
}
