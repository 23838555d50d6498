//! Nothing leaks from a branch that is not taken.

use credible_graph::{Expr, Function, Recording};
use credible_math::{Real, Shape};

use crate::agreement::value_and_gradient;

fn at(point: &[f64], formula: impl Fn(Expr) -> Expr) -> (f64, Vec<f64>) {
    let recording = Recording::start();
    let input = recording.input(Shape::Vector(point.len()));
    value_and_gradient(
        &Function::new(&[input], &[formula(input).sum()]).unwrap(),
        point,
    )
}

#[test]
fn a_maximum_follows_its_argument() {
    assert_eq!(at(&[-1.0, 1.0], |x| x.max(0.0)), (1.0, vec![0.0, 1.0]));
}

#[test]
fn undefined_and_overflowing_branches_stay_out() {
    let root = |x: Expr| x.greater_than(0.0).select(x.sqrt(), x);
    assert_eq!(at(&[-1.0, 4.0], root), (1.0, vec![1.0, 0.25]));
    let capped = |x: Expr| x.less_than(1.0).select(x.exp().exp(), x);
    assert_eq!(at(&[800.0], capped), (800.0, vec![1.0]));
}

#[test]
fn elements_that_nothing_reads_stay_out() {
    assert_eq!(at(&[-1.0, 4.0], |x| x.sqrt().at(1)), (2.0, vec![0.0, 0.25]));
    assert_eq!(
        at(&[-1.0, 4.0], |x| x.at(&[1; 40]).sqrt()),
        (80.0, vec![0.0, 10.0])
    );
}

#[test]
fn an_impossible_term_adds_nothing_in_log_space() {
    assert_eq!(
        at(&[0.0, 1.0], |x| x.ln().log_sum_exp()),
        (0.0, vec![0.0, 1.0])
    );
    assert_eq!(
        at(&[0.0, 0.0], |x| x.ln().log_sum_exp()).0,
        f64::NEG_INFINITY
    );
}

#[test]
fn zero_times_the_logarithm_of_zero_is_zero() {
    let mass = |rate: Expr| Expr::from([0, 2]).times_or_zero(rate.ln()) - rate;
    assert_eq!(at(&[0.0, 1.0], mass), (-1.0, vec![-1.0, 1.0]));
}

#[test]
fn a_failed_factorisation_stays_out() {
    let square = Shape::Matrix {
        rows: 2,
        columns: 2,
    };
    let guarded = |x: Expr| {
        x.at(0)
            .greater_than(0.0)
            .select(x.reshape(square).cholesky().sum(), x.at(3))
    };
    assert_eq!(
        at(&[-1.0, 0.5, 0.5, 2.0], guarded),
        (2.0, vec![0.0, 0.0, 0.0, 1.0])
    );
}

#[test]
fn a_sum_of_logarithms_survives_what_its_product_would_not() {
    let extremes = [[1e-300, 1e300], [1e-40, 1e-40], [1e200, 1e100], [0.5, 3.0]];
    for pair in extremes {
        let point: Vec<f64> = (0..101).map(|row| pair[row / 8 % 2]).collect();
        let exact = [f64::ln, f64::ln_1p].map(|log| point.iter().map(|&x| log(x)).sum::<f64>());
        let found = [Expr::ln, Expr::ln_1p].map(|log| at(&point, log).0);
        for (found, exact) in found.into_iter().zip(exact) {
            assert!(
                (found / exact - 1.0).abs() < 1e-13,
                "{pair:?}: {found}, not {exact}"
            );
        }
    }
    assert!(at(&[-2.0; 48], Expr::ln).0.is_nan() && at(&[-2.0; 48], Expr::ln_1p).0.is_nan());
    assert_eq!(at(&[0.0; 48], Expr::ln).0, f64::NEG_INFINITY);
}
