//! Simplification removes the work that it promises to, and keeps the results.

use credible_graph::{Expr, Function, Recording};
use credible_math::{Lanes, Real, Shape};
use nalgebra::DMatrix;

use crate::agreement::{assert_agrees, value_and_gradient};

fn wave(rows: usize, frequency: f64) -> Vec<f64> {
    (0..rows)
        .map(|row| (row as f64 * frequency).sin())
        .collect()
}

fn function(formula: impl Fn(Expr) -> Expr) -> Function {
    let recording = Recording::start();
    let input = recording.input(Shape::Vector(6));
    Function::new(&[input], &[formula(input)]).unwrap()
}

fn assert_cost_is_free_of_rows(formula: impl Fn(Expr, usize) -> Expr) {
    let [few, many] = [300, 3000].map(|rows| function(|input| formula(input, rows).sum()));
    assert_eq!(
        few.compile_with_gradient().cost(),
        many.compile_with_gradient().cost()
    );
    assert_agrees(&many, 6, 1);
}

#[test]
fn equal_rows_are_merged() {
    assert_cost_is_free_of_rows(|input, rows| {
        let counts: Vec<usize> = (0..rows).map(|row| row % 7).collect();
        (&counts * input.at(0)).log_add_exp(&counts * input.at(1))
    });
}

#[test]
fn a_gaussian_linear_model_with_groups_is_reduced() {
    assert_cost_is_free_of_rows(|input, rows| {
        let x = DMatrix::from_vec(rows, 2, wave(2 * rows, 0.7));
        let groups: Vec<usize> = (0..rows).map(|row| row % 3).collect();
        let mean =
            &x * input.at(..2) + input.at(2..5).at(&groups) * (Expr::from(wave(rows, 0.3)) + 2.0);
        ((&wave(rows, 1.1) - mean) / input.at(5).exp()).square()
    });
}

#[test]
fn the_reduction_keeps_its_digits_far_from_the_origin() {
    let years: Vec<f64> = (0..100).map(|year| 1e8 + f64::from(year)).collect();
    let values: Vec<f64> = years
        .iter()
        .zip(wave(100, 1.0))
        .map(|(x, noise)| 2.0 * x + noise)
        .collect();
    let squares = function(|input| {
        (&values - (input.at(0) + &years * input.at(1)))
            .square()
            .sum()
    });
    let point = [0.0, 2.0, 0.0, 0.0, 0.0, 0.0];
    let error = value_and_gradient(&squares, &point).0 / squares.evaluate(&point)[0][0] - 1.0;
    assert!(error.abs() < 1e-6, "{error}");
}

#[test]
fn restricted_rows_are_those_of_the_whole() {
    let groups = [0, 1, 0, 0, 1, 0, 0, 0];
    let rows =
        function(|input| (input.at(&groups) - [1, 2, 1, 5, 2, 1, 1, 5]).square()).simplified();
    let classes = rows.row_classes();
    assert_eq!(classes.representatives, [0, 1, 3]);
    let point = wave(6, 1.0);
    let distinct = &rows.restricted(&classes.representatives).evaluate(&point)[0];
    let spread: Vec<f64> = classes
        .classes
        .iter()
        .map(|&class| distinct[class])
        .collect();
    assert_eq!(spread, rows.evaluate(&point)[0]);
}

#[test]
fn long_passes_give_the_same_bits_on_any_number_of_threads() {
    let x = DMatrix::from_vec(20_000, 6, wave(120_000, 0.37));
    let logistic = function(|input| (&x * input).softplus().sum());
    assert_agrees(&logistic, 6, 2);
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| value_and_gradient(&logistic, &wave(6, 1.0)))
    };
    assert_eq!(on_threads(1), on_threads(3));
}

#[test]
fn a_long_loop_needs_no_deep_stack() {
    let steps = 100_000;
    let decayed = function(|input| {
        let (start, rate) = (input.at(..3), input.at(3));
        (0..steps)
            .fold(start, |state, _| state * rate + state * rate)
            .sum()
    });
    let mut machine = decayed.compile_with_gradient().machine();
    machine
        .inputs()
        .copy_from_slice(&Lanes::splat_vector(&[1.0, 2.0, 3.0, 0.5, 0.0, 0.0, 1.0]));
    machine.run();
    assert_eq!(machine.output(0)[0][0], 6.0);
    assert_eq!(machine.output(1)[3][0], 12.0 * f64::from(steps));
}
