//! Eight binomial draws at once. Those with many expected successes and failures share the
//! transformed rejection method BTRS of Hörmann (1993), which keeps large data as cheap as small.

use credible_core::Stream;
use credible_distributions::binomial_draw;
use credible_math::Vector;

use crate::conditional::mixture::uniforms;

/// The method's hat holds from this expected count up.
const LEAST_MEAN: f64 = 10.0;

/// Past this many trials, differences of log factorials would keep too few digits.
const MOST_TRIALS: f64 = 1e8;

#[inline(always)]
pub(super) fn binomial<V: Vector>(trials: V, probability: V, stream: &mut Stream) -> V {
    let rarer = probability.min(-probability + 1.0);
    let is_large = (trials * rarer).at_least(LEAST_MEAN) * trials.at_most(MOST_TRIALS);
    let (mut counts, probabilities) = (is_large.select(0.0, trials).store(), probability.store());
    for (count, probability) in counts.0.iter_mut().zip(probabilities.0) {
        if *count > 0.0 {
            *count = binomial_draw(*count as u64, probability, stream) as f64;
        }
    }
    if !is_large.mask().any() {
        return V::load(&counts);
    }
    let rare = by_rejection(trials, rarer, is_large, stream);
    is_large.select(
        probability.at_most(0.5).select(rare, trials - rare),
        V::load(&counts),
    )
}

/// Draws in the lanes where `wanted` is one, for `p` of at most a half. Names are the paper's.
#[inline(always)]
fn by_rejection<V: Vector>(n: V, p: V, mut wanted: V, stream: &mut Stream) -> V {
    let q = -p + 1.0;
    let sd = (n * p * q).sqrt();
    let b = sd.mul_add(2.53, 1.15);
    let a = b.mul_add(0.0248, p.mul_add(0.01, -0.0873));
    let alpha = b.recip().mul_add(5.1, 2.83) * sd;
    let mode = nearest((n + 1.0).mul_add(p, -0.5));
    let (log_odds, at_mode) = ((p / q).ln(), log_factorials(n, mode));
    let mut counts = V::from(0.0);
    while wanted.mask().any() {
        let (u, v) = (uniforms::<V>(stream) - 0.5, uniforms::<V>(stream));
        let stretch = (-u.abs() + 0.5).recip();
        let k = nearest((a * 2.0).mul_add(stretch, b).mul_add(u, n * p));
        let height = (v * alpha / a.mul_add(stretch.square(), b)).ln();
        let mass = (k - mode).mul_add(log_odds, at_mode - log_factorials(n, k));
        let accepted = wanted * k.at_least(0.0) * k.at_most(n) * height.at_most(mass);
        counts = accepted.select(k, counts);
        wanted = wanted - accepted;
    }
    counts
}

/// ln k! + ln (n − k)!.
#[inline(always)]
fn log_factorials<V: Vector>(n: V, k: V) -> V {
    (k + 1.0).log_gamma() + (n - k + 1.0).log_gamma()
}

/// The nearest whole number: doubles of this size have no fraction.
#[inline(always)]
fn nearest<V: Vector>(x: V) -> V {
    const WHOLE: f64 = (3_u64 << 51) as f64;
    x + WHOLE - WHOLE
}

#[cfg(test)]
mod tests {
    use credible_distributions::{Binomial, Univariate};
    use credible_math::{LANES, Lanes, SimdLevel, SimdTask};

    use super::*;

    const DRAWS: usize = 200_000;
    const CASES: [(f64, f64); LANES] = [
        (20.0, 0.5),
        (1000.0, 0.01),
        (41.0, 0.75),
        (12.0, 0.3),
        (300.0, 0.2),
        (1e5, 0.999),
        (1e8, 0.4),
        (1e12, 0.6),
    ];

    struct Sample;

    impl SimdTask for Sample {
        type Output = Vec<Lanes>;

        fn run<V: Vector>(self) -> Vec<Lanes> {
            let (n, p) = (
                Lanes::from_fn(|lane| CASES[lane].0),
                Lanes::from_fn(|lane| CASES[lane].1),
            );
            let stream = &mut credible_core::stream(1);
            let draw = |_| {
                V::vectorize(
                    #[inline(always)]
                    || binomial(V::load(&n), V::load(&p), stream).store(),
                )
            };
            (0..DRAWS).map(draw).collect()
        }
    }

    #[test]
    fn every_lane_follows_its_distribution() {
        let draws = SimdLevel::best().run(Sample);
        for (lane, (n, p)) in CASES.into_iter().enumerate() {
            for sds in [-2.0, -1.0, -0.3, 0.0, 0.5, 1.5, 2.5, 3.2] {
                let cut = (n * p + sds * (n * p * (1.0 - p)).sqrt()).floor();
                let exact = Binomial::new(n, p).cdf(cut);
                let share =
                    draws.iter().filter(|draw| draw[lane] <= cut).count() as f64 / DRAWS as f64;
                let error = (exact * (1.0 - exact) / DRAWS as f64).sqrt();
                assert!(
                    (share - exact).abs() < 4.0 * error,
                    "{n}, {p}: {share} up to {cut}, not {exact}"
                );
            }
        }
    }
}
