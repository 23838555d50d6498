//! Prior draws, outcomes and new groups have the distributions that they should.

use credible_core::{Target, stream};
use credible_models::prelude::*;

use crate::{assert_close, model, terms_at};

#[track_caller]
fn assert_mean(draws: &[Vec<f64>], statistic: impl Fn(&[f64]) -> f64, expected: f64) {
    let values: Vec<f64> = draws.iter().map(|draw| statistic(draw)).collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let error = (values
        .iter()
        .map(|value| (value - mean).square())
        .sum::<f64>())
    .sqrt()
        / count;
    assert!(
        (mean - expected).abs() < 4.0 * error,
        "{mean} ± {error} for {expected}"
    );
}

#[test]
fn each_variable_is_drawn_given_the_earlier_ones() {
    let model = model(|m| {
        let limit = m.param("limit", Gamma::new(3.0, 2.0));
        let rate = m.params("rate", 2, Uniform::new(0.0, limit));
        m.observe("n", None::<f64>, Poisson::new(rate * [1.0, 4.0]));
    });
    let draws = model.simulate_prior(4001, 1).unwrap().draws;
    assert_eq!(draws.len(), 4001);
    assert!(draws.iter().all(|draw| draw[1].max(draw[2]) <= draw[0]));
    assert_mean(&draws, |draw| draw[3], 0.75);
    assert_mean(&draws, |draw| draw[4], 3.0);
    assert_mean(&draws, |draw| (draw[4] - 4.0 * draw[2]).square(), 3.0);
}

#[test]
fn an_ordered_prior_is_that_of_sorted_draws() {
    let model = model(|m| _ = m.params("x", 3, Ordered::new(Normal::standard())));
    let draws = model.simulate_prior(4000, 1).unwrap().draws;
    assert!(draws.iter().all(|draw| draw.is_sorted()));
    assert_mean(&draws, |draw| draw[2], 1.5 / std::f64::consts::PI.sqrt());
    let expected = 6_f64.ln() - 1.5 * std::f64::consts::TAU.ln() - 1.0;
    assert_close(terms_at(&model, &[-1.0, 0.0, 0.0]).prior[0], expected);
}

#[test]
fn a_prior_of_unknown_constant_is_refused_by_name() {
    let flat = model(|m| _ = m.param("mu", Flat::new()));
    let unlike = model(|m| _ = m.param("mu", Ordered::new(Normal::new([0.0, 1.0], 1.0))));
    for model in [flat, unlike] {
        let refusal = model.draw_prior(&mut stream(1), &mut vec![0.0; model.dimension()]);
        assert!(refusal.unwrap_err().to_string().contains("`mu`"));
    }
}

#[test]
fn a_hidden_markov_series_remembers_its_state() {
    let model = model(|m| {
        let noise = m.param("noise", Uniform::new(0.01, 0.02));
        let transition = Expr::from_rows([[0.9, 0.1], [0.3, 0.7]]);
        let emissions = [0.0, 1.0].map(|level| Normal::new(level, noise));
        m.observe(
            "y",
            [0.0; 3],
            HiddenMarkov::new([0.0, 1.0], transition, emissions),
        );
    });
    let draws = model.simulate_prior(4000, 1).unwrap().draws;
    for (time, expected) in [(1, 1.0), (2, 0.7), (3, 0.7 * 0.7 + 0.3 * 0.1)] {
        assert_mean(&draws, |draw| draw[time], expected);
    }
}

#[test]
fn known_groups_are_matched_by_label_and_new_ones_are_drawn() {
    let with_groups = |labels: &[&str]| {
        model(|m| {
            let mean = m.param("mean", Normal::standard());
            let effect = m.params("effect", labels.len(), Normal::new(mean, 2.0));
            m.label("effect", labels);
            m.derived("total", effect.sum());
        })
    };
    let (fitted, new) = (with_groups(&["a", "b"]), with_groups(&["c", "b", "d"]));
    let draws = new
        .adopt_draws(&fitted, &[&[10.0, 1.0, 2.0, 3.0][..]; 2000], 1)
        .unwrap();
    assert!(
        draws
            .iter()
            .all(|draw| draw[2] == 2.0 && (draw[4] - draw[1] - draw[3] - 2.0).abs() < 1e-9)
    );
    assert_mean(&draws, |draw| draw[1], 10.0);
    assert_mean(&draws, |draw| (draw[3] - draw[1]).square(), 8.0);

    let other = model(|m| _ = m.param("maen", Normal::standard()));
    assert!(
        other
            .adopt_draws(&fitted, &[], 1)
            .unwrap_err()
            .to_string()
            .contains("`maen` is not in the fitted model")
    );
}
