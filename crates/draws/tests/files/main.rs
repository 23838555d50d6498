//! What is written is read back, what others write is understood, and what is broken is refused.

mod exchange;
mod fuzz;
mod saved;

use std::path::PathBuf;

use credible_draws::{Chain, Draws, Finding, Layout, Shape, Statistic, Variable};

fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/files/fixtures", name]
        .iter()
        .collect()
}

/// Chains of 3 and 2 draws, with awkward names and numbers. `format-1.credible` holds these.
fn example(with_positions: bool) -> Draws {
    let layout = Layout::from_iter([
        Variable::new("=1+1", Shape::Scalar),
        Variable {
            labels: vec!["東京".into(), "a, \"b\",=c".into()],
            ..Variable::new("県.effect", Shape::Vector(2))
        },
        Variable::new(
            "m",
            Shape::Matrix {
                rows: 2,
                columns: 2,
            },
        ),
    ]);
    let chain = |draws: std::ops::Range<u32>| {
        let mut chain = Chain::new();
        for x in draws.map(f64::from) {
            chain.push(&[
                x / 3.0,
                1e300 * x,
                5e-324,
                f64::NEG_INFINITY,
                x,
                0.1 + 0.2,
                -x,
            ]);
            chain.record(Statistic::LogDensity, -x);
            chain.record(Statistic::Divergent, x == 2.0);
            if with_positions {
                chain.push_position(&[x, 0.5]);
            }
        }
        chain
    };
    let draws = Draws::new("NUTS", layout, vec![chain(1..4), chain(4..6)]).unwrap();
    draws
        .with_inverse_temperature(0.25)
        .with_complete(false)
        .with_findings([Finding::warning("A remark.", "Its remedy.")])
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T, impl ToString>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}
