//! Each mistake gives an error that names its cause.

use credible_core::{Target, Terms, find_starts, stream};
use credible_models::prelude::*;

use crate::{model, try_model};

#[track_caller]
fn assert_refused(expected: &str, write: impl FnOnce(&mut ModelBuilder, Expr)) {
    let built = try_model(|m| {
        let mean = m.params("mean", 3, Normal::standard());
        write(m, mean);
    });
    let message = built.unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn bad_shapes_name_both_sides() {
    assert_refused(
        "in `sum`: cannot add a vector of 3 and a vector of 2",
        |m, mean| {
            m.derived("sum", mean + [1.0, 2.0]);
        },
    );
    assert_refused(
        "`y` is a vector of 2, but the location of its Normal distribution is a vector of 3",
        |m, mean| {
            m.observe("y", [1.0, 2.0], Normal::new(mean, 1.0));
        },
    );
    assert_refused("in `y`: index 3 (row 1 of the indices)", |m, mean| {
        m.observe("y", [1.0, 2.0], Normal::new(mean.at(&[0, 3]), 1.0));
    });
    assert_refused("its list of labels is a vector of 1", |m, _| {
        m.label("mean", ["a"])
    });
}

#[test]
fn bad_data_name_the_row() {
    assert_refused("row 1 of `y` is NaN", |m, mean| {
        m.observe("y", [1.0, f64::NAN, 0.0], Normal::new(mean, 1.0));
    });
    assert_refused(
        "row 2 of `y` is -1, but it must be at least 0",
        |m, mean| {
            m.observe("y", [1, 0, -1], PoissonLog::new(mean));
        },
    );
    assert_refused(
        "row 0 of `y` is 0.5, but it must be a whole number",
        |m, mean| {
            m.observe("y", [0.5, 0.0, 1.0], BernoulliLogit::new(mean));
        },
    );
    assert_refused("in `y[1]`: the scale of Normal is -2", |m, mean| {
        m.observe("y", [0.0; 3], Normal::new(mean, [1.0, -2.0, 1.0]));
    });
    assert_refused("row 1 of `weights of y` is -1", |m, mean| {
        m.observe("y", [0.0; 3], Normal::new(mean, 1.0))
            .weights([1, -1, 1]);
    });
}

#[test]
fn bad_declarations_name_the_variable() {
    assert_refused("`mean` is declared twice", |m, mean| {
        _ = m.derived("mean", mean)
    });
    assert_refused("`n` has a prior that is not continuous", |m, _| {
        _ = m.param("n", Poisson::new(1.0))
    });
    assert_refused("`y` must be data", |m, mean| {
        _ = m.observe("y", mean, Normal::standard())
    });
    assert_refused("past the limit", |m, _| {
        _ = m.params("many", usize::MAX, Normal::standard())
    });
    assert_refused(
        "in `stolen`: the expression comes from another model",
        |m, _| {
            let mut other = Model::builder();
            m.derived("stolen", other.param("theirs", Normal::standard()));
        },
    );
    assert!(
        Model::builder()
            .build()
            .unwrap_err()
            .to_string()
            .contains("no free parameter")
    );
}

fn start(model: &Model) -> Result<(), String> {
    let starts = find_starts(
        model,
        &mut *model.evaluator(),
        &Terms::POSTERIOR,
        &mut [stream(1), stream(2)],
    );
    starts.map(|_| ()).map_err(|error| error.to_string())
}

#[test]
fn starts_follow_the_prior_and_widen() {
    let bounded = |y: f64| {
        try_model(|m| {
            let limit = m.param("limit", Normal::new(55.0, 0.1));
            m.observe("y", [1.0, y], Uniform::new(0.0, limit));
        })
    };
    start(&bounded(50.0).unwrap()).unwrap();
    assert!(
        bounded(-1.0)
            .unwrap_err()
            .to_string()
            .contains("row 1 of `y`")
    );
    start(&model(|m| {
        let limit = m.param("limit", Flat::positive());
        m.observe("y", [1e9], Uniform::new(0.0, limit));
    }))
    .unwrap();
}

#[test]
fn a_failed_start_names_the_parameter_at_fault() {
    let message = start(&model(|m| {
        let scale = m.param("scale", HalfNormal::new(1.0));
        m.observe("y", [3.0], Normal::new(0.0, -scale));
    }));
    let message = message.unwrap_err();
    assert!(
        message.contains("row 0 of `y`, which holds 3,")
            && message.contains("the scale of Normal is -"),
        "{message}"
    );
}
