//! Exchangeable components are found and sorted, and nothing else is.

use credible_core::{LaneMask, Lanes, Target, Terms};
use credible_models::prelude::*;
use credible_models::ready_made::{PoissonMixture, ReadyMade};

use crate::{assert_close, draw_at, model, terms_at};

const Y: [f64; 4] = [-5.2, -4.9, 5.1, 4.6];

fn two_normals(prior_means: [f64; 2]) -> Model {
    model(|m| {
        let share = m.param("share", Beta::new(2.0, 2.0));
        let scale = m.params("scale", 2, HalfNormal::new(1.0));
        let centre = m.param("centre", Normal::new(prior_means, 5.0));
        let slope = m.params("slope", 2, Normal::standard());
        m.derived("gap", centre.at(1) - centre.at(0));
        let shift = slope.at(&[0, 0, 1, 1]);
        let components = (0..2).map(|k| Normal::new(centre.at(k) + shift, scale.at(k)));
        m.observe("y", Y, Mixture::new([share, 1.0 - share], components));
    })
}

#[test]
fn components_are_reported_by_rising_location() {
    let model = two_normals([0.0, 0.0]);
    assert_close(model.log_relabellings(), 2_f64.ln());
    let draw = draw_at(&model, &[3_f64.ln(), 0.0, 2_f64.ln(), 5.0, -5.0, 0.2, 0.1]);
    for (&found, expected) in draw.iter().zip([0.25, 2.0, 1.0, -5.0, 5.0, 0.2, 0.1, 10.0]) {
        assert_close(found, expected);
    }
}

#[test]
fn components_with_different_priors_keep_their_labels() {
    let model = two_normals([0.0, 1.0]);
    assert_eq!(model.log_relabellings(), 0.0);
    assert!(model.is_singular());
}

#[test]
fn groups_with_the_same_data_are_not_components() {
    let model = model(|m| {
        let effect = m.params("effect", 2, Normal::standard());
        m.observe("y", [1.0, 1.0], Normal::new(effect.log_add_exp(0.5), 1.0));
    });
    assert_eq!(model.log_relabellings(), 0.0);
    assert!(!model.is_singular());
}

#[test]
fn sorting_a_position_keeps_its_density() {
    let states = model(|m| {
        let transition = m.params("transition", 3, Dirichlet::new([1.0; 3]));
        let level = m.params("level", 3, Normal::new(0.0, 5.0));
        let emissions = level.iter().map(|level| Normal::new(level, 1.0));
        m.observe(
            "y",
            Y,
            HiddenMarkov::new([1.0 / 3.0; 3], transition, emissions),
        );
    });
    for model in [PoissonMixture::new(&[0, 3, 9], 3).model().unwrap(), states] {
        assert_close(model.log_relabellings(), 6_f64.ln());
        let mut position: Vec<f64> = (0..model.dimension())
            .map(|j| 1.0 - 0.3 * j as f64)
            .collect();
        let mut lanes = Lanes::splat_vector(&position);
        assert_eq!(
            model.evaluator().sort_labels(&mut lanes, LaneMask::only(2)),
            LaneMask::only(2)
        );
        let before = terms_at(&model, &position).weighted(&Terms::POSTERIOR)[0];
        Lanes::read_lane(&lanes, 2, &mut position);
        assert_close(
            terms_at(&model, &position).weighted(&Terms::POSTERIOR)[0],
            before,
        );
        assert!(
            !model
                .evaluator()
                .sort_labels(&mut lanes, LaneMask::only(2))
                .any()
        );
    }
}
