//! A model's terms, gradient and pointwise likelihood are those that were written.

use credible_core::{LaneMask, Lanes, PointwiseLikelihood, Target, Terms, check_gradient};
use credible_models::prelude::*;
use nalgebra::DMatrix;

use crate::{assert_close, draw_at, model, somewhere, terms_at};

fn everything() -> Model {
    model(|m| {
        let scale = m.param("scale", HalfCauchy::new(2.0));
        let share = m.param("share", Beta::new(2.0, 3.0));
        let rest = m.param("rest", Uniform::new(0.0, 1.0 - share));
        let effect = m.params("effect", 3, Normal::new(rest, scale));
        let cuts = m.params("cuts", 2, Ordered::new(Gamma::new(2.0, 1.0)));
        let mix = m.params("mix", 2, Dirichlet::new([1.0, 2.0, 3.0]));
        let loading = m.matrix("loading", 3, 2, StudentT::new(4.0, 0.0, 1.0));
        let x = DMatrix::from_fn(40, 2, |row, column| ((row % 5 + column) as f64).cos());
        let groups: Vec<usize> = (0..40).map(|row| row % 3).collect();
        let mean = m.derived(
            "mean",
            effect.at(&groups) + &x * cuts + mix.dot(loading).sum(),
        );
        let y: Vec<f64> = (0..40).map(|row| f64::from(row % 2)).collect();
        m.observe("y", &y, Normal::new(mean, scale))
            .weights(Expr::from(&y) + 0.5);
        m.observe("n", [0, 4, 4, 4], Poisson::new(cuts.at(1)));
        m.observe_custom("own", [1.0], -(share - 1.0).square());
        m.prior_term("penalty", -effect.abs());
    })
}

#[test]
fn the_compiled_terms_are_the_plain_ones() {
    let model = everything();
    let position = somewhere(&model);
    let (terms, draw) = (terms_at(&model, &position), draw_at(&model, &position));
    let joint = model.log_joint(&draw).unwrap();
    assert_close(terms.prior[0], joint.prior);
    assert_close(terms.likelihood[0], joint.likelihood);
    assert!(check_gradient(&model, &position).unwrap().passed());

    let mut located = vec![0.0; position.len()];
    model.locate(&draw, &mut located);
    located
        .iter()
        .zip(&position)
        .for_each(|(&found, &expected)| assert_close(found, expected));
}

#[test]
fn pointwise_terms_add_up_and_can_be_left_out() {
    let model = everything();
    let position = somewhere(&model);
    let draw = draw_at(&model, &position);
    let table = model.pointwise(&[&draw[..]; 11]).unwrap();
    assert!(table.column_count() < 45);
    let mut columns = vec![0.0; 11 * table.column_count()];
    let (head, tail) = columns.split_at_mut(11 * 7);
    table.fill(0..7, head);
    table.fill(7..table.column_count(), tail);
    let rows: Vec<f64> = table
        .observation_columns()
        .iter()
        .map(|column| columns[11 * column + 10])
        .collect();
    let total = terms_at(&model, &position).likelihood[0];
    assert_eq!(rows.len(), 45);
    assert_close(rows.iter().sum(), total);

    let fewer = model.without_observations(&[3, 41]).unwrap();
    assert_eq!(fewer.observation_count(), Some(43));
    assert_close(
        terms_at(&fewer, &position).likelihood[0],
        total - rows[3] - rows[41],
    );
    assert_ne!(
        fewer.observation_fingerprint(),
        model.observation_fingerprint()
    );
}

#[test]
fn each_lane_tempers_only_its_likelihood() {
    let model = model(|m| {
        let rate = m.param("rate", Gamma::new(3.0, 2.0));
        m.observe("n", [1, 6], Poisson::new(rate));
    });
    let weights = Terms::tempered(Lanes::from_fn(|lane| lane as f64 / 7.0));
    let mut gradient = [Lanes::ZERO];
    model
        .evaluator()
        .gradient(&[Lanes::ZERO], &weights, LaneMask::ALL, &mut gradient);
    for (slope, beta) in gradient[0].0.into_iter().zip(weights.likelihood.0) {
        assert_close(slope, (3.0 - 2.0) + beta * (7.0 - 2.0));
    }
}

#[test]
fn the_forward_recursion_sums_over_all_paths() {
    let (y, initial) = ([0.3, 2.5, 40.0, -1.0], [0.2, 0.8]);
    let model = model(|m| {
        let transition = m.params("transition", 2, Dirichlet::new([1.0, 1.0]));
        let level = m.param("level", Normal::new([0.0, 2.0], 1.0));
        m.observe(
            "y",
            y,
            HiddenMarkov::new(
                initial,
                transition,
                level.iter().map(|level| Normal::new(level, 1.0)),
            ),
        );
    });
    let position = somewhere(&model);
    let draw = draw_at(&model, &position);
    let path_density = |path: usize| {
        let state = |time: usize| path >> time & 1;
        let moves: f64 = (1..4)
            .map(|time| draw[2 * state(time) + state(time - 1)].ln())
            .sum();
        let emitted = (0..4).map(|time| {
            Density::<f64>::log_density(&Normal::new(draw[4 + state(time)], 1.0), y[time])
        });
        initial[state(0)].ln() + moves + emitted.sum::<f64>()
    };
    let expected = (0..16)
        .map(path_density)
        .fold(f64::NEG_INFINITY, Real::log_add_exp);
    assert_close(terms_at(&model, &position).likelihood[0], expected);
    assert!(check_gradient(&model, &position).unwrap().passed());
}

#[test]
fn a_hurdle_written_with_select_leaks_nothing() {
    let model = model(|m| {
        let [shape, rate, nonzero] =
            ["shape", "rate", "nonzero"].map(|name| m.param(name, Flat::new()));
        let y = Expr::from([0.0, 2.0]);
        let positive = nonzero.ln() + Gamma::new(shape, rate).log_density(y);
        m.observe_custom("y", y, y.equals(0.0).select((1.0 - nonzero).ln(), positive));
    });
    let mut gradient = [Lanes::ZERO; 3];
    let position = Lanes::splat_vector(&[2.0, 1.5, 0.3]);
    let terms =
        model
            .evaluator()
            .gradient(&position, &Terms::POSTERIOR, LaneMask::ALL, &mut gradient);
    assert_close(terms.likelihood[0], -3.056570351);
    for (found, expected) in gradient
        .iter()
        .zip([0.675827954, -0.666666667, 1.904761905])
    {
        assert_close(found[0], expected);
    }
}

#[test]
fn a_users_function_brings_its_derivative() {
    struct Cube;
    impl Differentiable for Cube {
        fn value(&self, x: &[f64]) -> f64 {
            x[0].powi(3) * x[1]
        }
        fn partial(&self, x: &[f64], _: usize) -> f64 {
            3.0 * x[0] * x[0] * x[1]
        }
    }
    let model = model(|m| {
        let x = m.param("x", Normal::standard());
        m.observe(
            "y",
            [1.0, 2.0],
            Normal::new(Expr::apply(Cube, &[x, [1.0, -2.0].into()]), 1.0),
        );
    });
    assert!(check_gradient(&model, &[0.7]).unwrap().passed());
}

#[test]
fn fingerprints_never_change() {
    let model = model(|m| {
        let mean = m.param("mean", Normal::standard());
        m.observe("y", [2.0], Normal::new(mean, 1.0));
    });
    // FNV-1a of the bytes of 2.0, a 1 for the kept row, and "mean" with a closing 0.
    assert_eq!(model.fingerprint(), 0x0b29_bf4e_a7ac_566f);
}
