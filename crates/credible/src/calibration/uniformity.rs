//! Whether one quantity's ranks are uniform, and how they depart from that.
//!
//! The normal scores of uniform ranks are standard normal, so their mean and their variance have
//! exact distributions. Those two tests are the sharpest for the usual faults. A third, of each bar
//! of the histogram, catches other shapes. Bonferroni's correction joins them.

use std::fmt;

use credible_distributions::prelude::*;

/// The number of bars in a histogram of ranks.
pub(super) const BARS: usize = 20;

/// The number of tests of each quantity.
const TESTS: f64 = 3.0;

/// A corrected p-value below this leaves no doubt about a shift or a wrong width.
const CLEAR: f64 = 1e-3;

/// One quantity's ranks over all replications.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranks {
    /// The name of the quantity, such as `theta[2]` or `log likelihood`.
    pub name: String,
    /// For each replication, about the share of the draws that are below the true value.
    pub shares: Vec<f64>,
    /// How far the draws lie above the true values, in posterior standard deviations: minus the
    /// mean of the ranks' normal scores. It should be near 0.
    pub bias: f64,
    /// The posterior's width over what it should be: one over the standard deviation of the ranks'
    /// normal scores. It should be near 1, and levels off for gross faults.
    pub width: f64,
    /// The p-value of uniformity, corrected for all the tests of all the quantities.
    pub p_value: f64,
    /// What the least likely test saw. It means something only if the p-value is small.
    pub departure: Departure,
}

/// How a quantity's draws differ from its true posterior.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Departure {
    /// The true values rank too low.
    TooHigh,
    /// The true values rank too high.
    TooLow,
    /// The true values fall in the tails too often.
    TooNarrow,
    /// The true values fall in the middle too often.
    TooWide,
    /// Some part of the range is hit too often or too seldom.
    WrongShape,
}

impl Ranks {
    /// Tests `shares`, which are those of one among `quantities`.
    pub(super) fn new(name: String, shares: Vec<f64>, quantities: usize) -> Self {
        let (count, normal) = (shares.len() as f64, Normal::standard());
        let scores: Vec<f64> = shares.iter().map(|&share| normal.quantile(share)).collect();
        let mean = scores.iter().sum::<f64>() / count;
        let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
        let width = ((count - 1.0) / squares).sqrt();

        let in_bar = bar_height(shares.len());
        let of_bars = histogram(&shares).map(|height| two_sided(&in_bar, height));
        let tests = [
            (
                two_sided(&normal, mean * count.sqrt()),
                if mean < 0.0 {
                    Departure::TooHigh
                } else {
                    Departure::TooLow
                },
            ),
            (
                two_sided(&Gamma::new(0.5 * (count - 1.0), 0.5), squares),
                if width < 1.0 {
                    Departure::TooNarrow
                } else {
                    Departure::TooWide
                },
            ),
            (
                BARS as f64 * of_bars.into_iter().fold(1.0, f64::min),
                Departure::WrongShape,
            ),
        ];
        let correct = |p_value: f64| (p_value * TESTS * quantities as f64).min(1.0);
        let least = |a: (f64, Departure), b: (f64, Departure)| if b.0 < a.0 { b } else { a };
        let simple = least(tests[0], tests[1]);
        let (p_value, departure) = least(simple, tests[2]);
        // A gross shift or a wrong width also piles the ranks into one bar, and explains that.
        let explained = correct(simple.0) < CLEAR;
        Self {
            name,
            shares,
            bias: -mean,
            width,
            p_value: correct(p_value),
            departure: if explained { simple.1 } else { departure },
        }
    }
}

/// The bias that the test of the mean finds nine times in ten.
pub(super) fn detectable_bias(
    replications: usize,
    quantities: usize,
    false_alarm_rate: f64,
) -> f64 {
    let (normal, tests) = (Normal::standard(), TESTS * quantities.max(1) as f64);
    let threshold = -normal.quantile(0.5 * false_alarm_rate / tests);
    (threshold + normal.quantile(0.9)) / (replications as f64).sqrt()
}

/// How many of `shares` fall in each bar.
pub(super) fn histogram(shares: &[f64]) -> [f64; BARS] {
    let mut heights = [0.0; BARS];
    for share in shares {
        heights[((share * BARS as f64) as usize).min(BARS - 1)] += 1.0;
    }
    heights
}

/// The distribution of one bar's height, for this many uniform ranks.
pub(super) fn bar_height(replications: usize) -> Binomial {
    Binomial::new(replications as f64, 1.0 / BARS as f64)
}

/// Twice the smaller tail, each including `x`. It is 1 where there is nothing to test.
fn two_sided(distribution: &impl Univariate, x: f64) -> f64 {
    let smaller = distribution
        .cdf(x)
        .min(distribution.survival(x.next_down()));
    (2.0 * smaller).min(1.0)
}

impl fmt::Display for Departure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TooHigh => "too high",
            Self::TooLow => "too low",
            Self::TooNarrow => "too narrow",
            Self::TooWide => "too wide",
            Self::WrongShape => "of the wrong shape",
        })
    }
}
