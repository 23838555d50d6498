//! Default runs against exact answers.

use credible_core::{LogDensity, Stream};
use credible_draws::{Cause, Draws, Statistic};
use credible_mcmc::{
    Hmc, MetricKind, Metropolis, MetropolisHastings, Nuts, Proposal, SamplingMethod,
};
use rand::RngExt;

use crate::targets::{assert_moments, autoregression, mild_funnel, normals, two_modes};

fn methods() -> [Box<dyn SamplingMethod>; 3] {
    [
        Box::new(Nuts::default()),
        Box::new(Hmc::default()),
        Box::new(Metropolis::default()),
    ]
}

fn gradients_per_draw(draws: &Draws) -> f64 {
    draws.total(Statistic::Gradients).unwrap() / draws.len() as f64
}

#[test]
fn units_do_not_matter() {
    for method in methods() {
        for unit in [1e-9, 1.0, 1e9] {
            let draws = method.run(&normals(3, 5.0 * unit, unit)).unwrap();
            assert!(draws.verdict().is_clean(), "{}", draws.summary());
            assert_moments(&draws, "x[2]", 5.0 * unit, unit);
        }
    }
}

#[test]
fn almost_collinear_coordinates_are_learnt() {
    for method in methods() {
        let draws = method.run(&autoregression(3, 0.999_999)).unwrap();
        assert!(draws.verdict().passed(), "{}", draws.summary());
        assert!(draws.len() <= 8000);
        assert_moments(&draws, "x[1]", 0.0, 1.0);
    }
}

#[test]
fn many_normals_do_not_saturate_the_tree() {
    let draws = Nuts::default()
        .draws(100)
        .run(&normals(200, 0.0, 1.0))
        .unwrap();
    assert_eq!(draws.total(Statistic::HitMaximumDepth), Some(0.0));
    assert!(gradients_per_draw(&draws) < 16.0);
}

#[test]
fn the_automatic_metric_is_as_good_as_the_best_kind() {
    // One stiff direction among many, and correlation everywhere.
    let summed = LogDensity::with_gradient(60, |x, gradient| {
        let sum: f64 = x.iter().sum();
        (gradient.iter_mut().zip(x)).for_each(|(slope, x)| *slope = -x - 9.0 * sum);
        -0.5 * (9.0 * sum * sum + x.iter().map(|x| x * x).sum::<f64>())
    });
    for (target, best) in [
        (summed, MetricKind::LowRank),
        (autoregression(60, 0.97), MetricKind::Dense),
    ] {
        let [automatic, best, diagonal] =
            [MetricKind::Automatic, best, MetricKind::Diagonal].map(|kind| {
                let draws = Nuts::default()
                    .metric(kind)
                    .draws(200)
                    .run(&target)
                    .unwrap();
                assert_moments(&draws, "x[0]", 0.0, 1.0);
                gradients_per_draw(&draws)
            });
        assert!(
            automatic < 1.5 * best && 3.0 * best < diagonal,
            "{automatic} {best} {diagonal}"
        );
    }
}

#[test]
fn a_wall_is_respected() {
    let uniform =
        LogDensity::with_gradient(1, |x, _| if x[0].abs() < 1.0 { 0.0 } else { f64::NAN });
    for draws in [
        Nuts::default().run(&uniform),
        Metropolis::default().run(&uniform),
    ] {
        assert_moments(&draws.unwrap(), "x", 0.0, 3_f64.sqrt().recip());
    }
}

#[test]
fn only_the_likelihood_is_tempered() {
    let target = normals(1, 3.0, 1.0).prior_with_gradient(|x, gradient| {
        gradient[0] = -x[0];
        -0.5 * x[0] * x[0]
    });
    let nuts = Nuts::default()
        .inverse_temperature(0.5)
        .run(&target)
        .unwrap();
    let walk = Metropolis::default()
        .inverse_temperature(0.5)
        .run(&target)
        .unwrap();
    for draws in [nuts, walk] {
        assert_eq!(draws.inverse_temperature(), 0.5);
        assert_moments(&draws, "x", 1.0, 1.5_f64.sqrt().recip());
        let chain = &draws.chains()[3];
        let x = chain.position(7).unwrap()[0];
        let likelihood = chain.statistic(Statistic::LogLikelihood).unwrap()[7];
        assert_eq!(likelihood, -0.5 * (x - 3.0) * (x - 3.0));
    }
}

/// Proposes from an exponential of mean 2, wherever the chain is.
struct Independent;

impl Proposal for Independent {
    fn propose(&self, _: &[f64], stream: &mut Stream, to: &mut [f64]) {
        to[0] = 2.0 * stream.sample::<f64, _>(rand_distr::Exp1);
    }

    fn log_density(&self, _: &[f64], to: &[f64]) -> f64 {
        -to[0] / 2.0
    }
}

#[test]
fn an_asymmetric_proposal_is_corrected() {
    let gamma = LogDensity::new(1, |x| 2.0 * x[0].ln() - x[0]);
    let draws = MetropolisHastings::new(Independent).run(&gamma).unwrap();
    assert_moments(&draws, "x", 3.0, 3_f64.sqrt());
}

#[test]
fn divergences_lead_to_smaller_steps_unless_the_rate_is_set() {
    let textbook = || Nuts::default().maximum_halvings(0);
    let fixed = textbook().target_acceptance(0.8).draws(250);
    let fixed = fixed.run(&mild_funnel()).unwrap();
    assert!(fixed.divergences() > 4 && fixed.len() == 4000);
    let free = textbook().run(&mild_funnel()).unwrap();
    assert!(free.verdict().passed(), "{}", free.summary());
    assert!(free.acceptance_rate() > Some(0.88));
    assert_moments(&free, "x[0]", 0.0, 1.0);
}

#[test]
fn halved_steps_get_through_a_neck_that_whole_ones_do_not() {
    let draws = Nuts::default()
        .target_acceptance(0.8)
        .run(&mild_funnel())
        .unwrap();
    assert_eq!(draws.divergences(), 0);
    assert_moments(&draws, "x[0]", 0.0, 1.0);
}

#[test]
fn a_mode_far_from_every_start_is_found() {
    let target = two_modes([(0.5, 0.0, 1.0), (0.5, 30.0, 1.0)]);
    let minor = two_modes([(1.0, 0.0, 1.0), (1e-6, 30.0, 1.0)]);
    for method in methods() {
        let verdict = method.run(&target).unwrap().verdict();
        assert!(!verdict.passed(), "{verdict}");
        assert_moments(&method.run(&minor).unwrap(), "x", 0.0, 1.0);
    }
}

#[test]
fn pooling_does_not_hide_a_broad_mode_of_low_density() {
    for narrow in [1.0, 1e-13] {
        let target = two_modes([(0.5, 0.0, narrow), (0.5, 100.0, 1.0)])
            .starts(move |stream, x| x[0] = if stream.random() { narrow } else { 90.0 });
        let nuts = Nuts::default().maximum_depth(6).run(&target);
        for draws in [nuts, Metropolis::default().run(&target)] {
            let verdict = draws.unwrap().verdict();
            assert!(!verdict.passed(), "{verdict}");
            assert!(
                narrow < 1.0 || verdict.has(Cause::SeparateModes),
                "{verdict}"
            );
        }
    }
}

#[test]
fn chains_leave_a_mode_that_holds_no_probability() {
    let target = two_modes([(1.0, -20.0, 1.0), (1e-40, 20.0, 1.0)])
        .starts(|stream, x| x[0] = stream.random_range(-30.0..30.0));
    for method in methods() {
        let draws = method.run(&target).unwrap();
        assert!(draws.verdict().passed(), "{}", draws.summary());
        assert_moments(&draws, "x", -20.0, 1.0);
    }
}
