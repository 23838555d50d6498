//! Criteria from plain tables, against outside and exact values.

mod predictive;
mod ranking;
mod singular;

use credible_criteria::LogLikelihood;
use rand::RngExt;
use rand_distr::StandardNormal;
use serde_json::Value;

fn reference(file: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/reference");
    std::fs::read_to_string(format!("{folder}/{file}")).unwrap()
}

fn json(file: &str) -> Value {
    serde_json::from_str(&reference(file)).unwrap()
}

fn reference_table(name: &str, shift: f64) -> LogLikelihood<'static> {
    let text = reference(&format!("loo/{name}.csv"));
    let parse = |cell: &str| cell.parse::<f64>().unwrap() + shift;
    let rows = text.lines().skip(1);
    LogLikelihood::from_rows(rows.map(|row| row.split(',').map(parse).collect::<Vec<_>>())).unwrap()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected} ± {tolerance}"
    );
}

fn log_normal_density(x: f64, mean: f64, variance: f64) -> f64 {
    -0.5 * ((x - mean).powi(2) / variance + (std::f64::consts::TAU * variance).ln())
}

/// The tempered posterior of μ for y ~ N(μ, 1) and μ ~ N(0, 1).
struct NormalMean {
    mean: f64,
    variance: f64,
}

impl NormalMean {
    fn given(observed: &[f64], beta: f64) -> Self {
        let variance = (1.0 + beta * observed.len() as f64).recip();
        let mean = variance * beta * observed.iter().sum::<f64>();
        Self { mean, variance }
    }

    fn without(observed: &[f64], left_out: &[usize]) -> Self {
        let kept = (0..observed.len()).filter(|index| !left_out.contains(index));
        Self::given(&kept.map(|index| observed[index]).collect::<Vec<_>>(), 1.0)
    }

    fn log_predictive(&self, x: f64) -> f64 {
        log_normal_density(x, self.mean, 1.0 + self.variance)
    }

    /// The log likelihoods of `points` along four autocorrelated chains of 1,000 draws.
    fn table(&self, points: &[f64], seed: u64) -> LogLikelihood<'static> {
        let mut stream = credible_core::stream(seed);
        let mut z: f64 = stream.sample(StandardNormal);
        let rows = (0..4000).map(|_| {
            z = 0.6 * z + 0.8 * stream.sample::<f64, _>(StandardNormal);
            let mu = self.mean + self.variance.sqrt() * z;
            points
                .iter()
                .map(|&y| log_normal_density(y, mu, 1.0))
                .collect::<Vec<_>>()
        });
        LogLikelihood::from_rows(rows)
            .unwrap()
            .with_chains([1000; 4])
            .unwrap()
    }
}
