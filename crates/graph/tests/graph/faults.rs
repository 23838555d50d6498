//! Faulty expressions give errors that name the cause.

use credible_graph::{Expr, Function, GraphError, Recording};
use credible_math::{Real, Shape};

#[test]
fn a_mismatch_names_both_sides_and_is_passed_on() {
    let recording = Recording::start();
    let sum = recording.input(Shape::Vector(3)) + [1.0, 2.0];
    let message = (sum.exp() * 2.0).at(7).check().unwrap_err().to_string();
    assert_eq!(message, "cannot add a vector of 3 and a vector of 2");
}

#[test]
fn an_index_out_of_range_names_its_row() {
    let recording = Recording::start();
    let message = recording
        .input(Shape::Vector(3))
        .at(&[0, 3])
        .check()
        .unwrap_err()
        .to_string();
    assert!(
        message.starts_with("index 3 (row 1 of the indices) is out of range for a vector of 3")
    );
}

#[test]
fn expressions_of_other_recordings_are_refused() {
    let ended = Recording::start().input(Shape::Scalar);
    let recording = Recording::start();
    let (own, unlisted) = (
        recording.input(Shape::Scalar),
        recording.input(Shape::Scalar),
    );
    let from_thread = std::thread::spawn(|| Expr::from(1.0)).join().unwrap();
    for foreign in [ended, unlisted, from_thread] {
        assert_eq!(
            Function::new(&[own], &[own + foreign]).unwrap_err(),
            GraphError::Foreign
        );
    }
}

#[test]
fn a_huge_array_is_refused_before_it_is_made() {
    let huge = Expr::from(1.0).broadcast(Shape::Vector(usize::MAX));
    assert!(matches!(huge.check(), Err(GraphError::TooLarge { .. })));
}

#[test]
fn empty_arrays_sum_to_zero() {
    let recording = Recording::start();
    let x = recording.input(Shape::Scalar);
    let empty = (Expr::from(Vec::<f64>::new()) - x).square();
    let function = Function::new(&[x], &[empty.sum() + x, empty]).unwrap();
    crate::agreement::assert_agrees(&function, 1, 0);
}
