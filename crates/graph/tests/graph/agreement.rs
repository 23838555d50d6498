//! Holds a compiled function against its plain evaluation and its finite differences.

use credible_graph::Function;
use credible_math::{LANES, Lanes, SimdLevel};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The value and gradient of a function with one scalar output, at one point.
pub(crate) fn value_and_gradient(function: &Function, point: &[f64]) -> (f64, Vec<f64>) {
    let mut machine = function.compile_with_gradient().machine();
    machine
        .inputs()
        .copy_from_slice(&Lanes::splat_vector(&[point, &[1.0]].concat()));
    machine.run();
    let mut gradient = Lanes::splat_vector(point);
    machine.read_outputs(1, &mut gradient);
    (
        machine.output(0)[0][0],
        gradient.iter().map(|slope| slope[0]).collect(),
    )
}

/// Checks every output and the gradient, in every lane and at every SIMD level.
pub(crate) fn assert_agrees(function: &Function, dimension: usize, seed: u64) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let outputs = function.evaluate(&vec![0.0; dimension]).len();
    let mut draw = |count| -> Vec<Lanes> {
        (0..count)
            .map(|_| Lanes::from_fn(|_| rng.random_range(-1.0..1.0)))
            .collect()
    };
    let (points, weights, directions) = (draw(dimension), draw(outputs), draw(dimension));
    let (plain, differentiated) = (function.compile(), function.compile_with_gradient());

    for level in SimdLevel::available() {
        let (mut values, mut slopes) = (plain.machine_at(level), differentiated.machine_at(level));
        values.inputs().copy_from_slice(&points);
        slopes
            .inputs()
            .copy_from_slice(&[&points[..], &weights].concat());
        // A second run must not see anything that the first left behind.
        for _ in 0..2 {
            values.run();
            slopes.run();
        }
        let mut gradient = points.clone();
        slopes.read_outputs(outputs, &mut gradient);

        for lane in 0..LANES {
            let along = |step: f64| {
                let point = points
                    .iter()
                    .zip(&directions)
                    .map(|(x, d)| x[lane] + step * d[lane]);
                function.evaluate(&point.collect::<Vec<_>>())
            };
            let exact = along(0.0);
            let size = 1.0 + exact.iter().flatten().map(|value| value.abs()).sum::<f64>();
            for (number, expected) in exact.iter().enumerate() {
                for found in [values.output(number), slopes.output(number)] {
                    assert_eq!(found.len(), expected.len());
                    for (found, expected) in found.iter().zip(expected) {
                        let error = (found[lane] - expected).abs();
                        assert!(
                            error < 1e-10 * size,
                            "seed {seed}, {level}: {} for {expected}",
                            found[lane]
                        );
                    }
                }
            }

            let objective = |step| -> f64 {
                let totals = along(step)
                    .into_iter()
                    .map(|output| output.iter().sum::<f64>());
                totals
                    .zip(&weights)
                    .map(|(total, weight)| total * weight[lane])
                    .sum()
            };
            let slope: f64 = gradient
                .iter()
                .zip(&directions)
                .map(|(g, d)| g[lane] * d[lane])
                .sum();
            // A kink may lie within one step, but hardly within both.
            let agrees = [1e-5, 1e-7].into_iter().any(|step| {
                let difference = (objective(step) - objective(-step)) / (2.0 * step);
                (slope - difference).abs() < 1e-6 * (size + slope.abs())
            });
            assert!(agrees, "seed {seed}, {level}: the slope {slope} is wrong");
        }
    }
}
