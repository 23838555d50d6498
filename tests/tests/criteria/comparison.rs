use credible::criteria::{Basis, Generalisation, LearningCoefficient};
use credible::prelude::*;

use crate::{assert_within_error, normal_mean, rank_one_data};

fn reference(file: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/reference/poisson-mixture");
    std::fs::read_to_string(format!("{folder}/{file}")).unwrap()
}

#[test]
fn every_criterion_of_the_poisson_mixtures_matches_quadrature() {
    let exact: serde_json::Value = serde_json::from_str(&reference("exact.json")).unwrap();
    for data in ["two-rates", "death-notices", "one-rate"] {
        let text = reference(&format!("{data}.csv"));
        let counts: Vec<f64> = text.lines().skip(1).map(|n| n.parse().unwrap()).collect();
        let model = |k| {
            PoissonMixture::new(&counts, k)
                .rate_prior(1.0, 1.0)
                .model()
                .unwrap()
        };
        let models = [1, 2, 3].map(model);
        let comparison = compare(["1", "2", "3"].into_iter().zip(&models)).unwrap();
        let exact_lambda =
            |model, truth| LearningCoefficient::poisson_mixture(model + 1, truth + 1);
        let comparison = comparison.with_singular_bic(exact_lambda).unwrap();
        println!("{comparison}");
        for candidate in comparison.candidates() {
            let exact = |key: &str| {
                exact[data]["K"][&candidate.name][key]["value"]
                    .as_f64()
                    .unwrap()
            };
            let (waic, loo) = (
                candidate.waic.as_ref().unwrap(),
                candidate.loo.as_ref().unwrap(),
            );
            let (t, v) = (waic.empirical_loss(), waic.functional_variance());
            assert_within_error(t.value, exact("empirical_loss"), t.mcse);
            assert_within_error(v.value, exact("functional_variance"), v.mcse);
            assert_within_error(waic.loss(), exact("waic"), waic.mcse());
            assert_within_error(loo.loss(), exact("loo_loss"), loo.mcse());
            let wbic = candidate.wbic.as_ref().unwrap();
            assert_within_error(wbic.value(), exact("wbic"), wbic.mcse());
            let energy = candidate.free_energy.as_ref().unwrap();
            assert_within_error(energy.value, exact("free_energy"), energy.standard_error);
            let classical = candidate.classical.unwrap();
            assert!((classical.aic() - exact("aic")).abs() < 1e-7);
            assert!((classical.bic() - exact("bic")).abs() < 1e-5);
            assert!(candidate.singular_bic.unwrap() < classical.bic() + 1e-9);
            assert_eq!(classical.is_valid(), candidate.name == "1");
        }
        let evidence = comparison.evidence().unwrap();
        assert_eq!(
            (evidence.basis(), evidence.unranked().len()),
            (Basis::FreeEnergy, 0)
        );
        let winner = [("two-rates", "3"), ("one-rate", "1")]
            .into_iter()
            .find(|w| w.0 == data);
        assert_eq!(evidence.winner(), winner.map(|w| w.1));
    }
}

#[test]
fn models_of_y_and_of_log_y_are_refused() {
    let y = [2.0, 3.0, 5.0];
    let (plain, logged) = (normal_mean(&y), normal_mean(&y.map(f64::ln)));
    let refusal = compare([("y", &plain), ("log y", &logged)])
        .unwrap_err()
        .to_string();
    assert!(refusal.contains("observations differ"), "{refusal}");
    assert!(compare([("twice", &plain), ("twice", &plain)]).is_err());
    assert!(compare([("", &plain); 0]).is_err());
}

#[test]
fn an_improper_prior_loses_only_its_evidence() {
    let y = [-1.0, 0.0, 0.5, 1.0, 2.0];
    let mut m = Model::builder();
    let mu = m.param("mu", Flat::new());
    m.observe("y", y, Normal::new(mu, 1.0));
    let models = [("flat", &m.build().unwrap()), ("normal", &normal_mean(&y))];
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| compare(models).unwrap())
    };
    let comparison = on_threads(2);
    assert_eq!(*comparison, *on_threads(1));
    assert_eq!(comparison.prediction().unwrap().standings().len(), 2);
    assert_eq!(comparison.evidence().unwrap().unranked(), ["flat"]);
    assert!(comparison.remarks()[0].contains("`mu`"), "{comparison}");
}

#[test]
fn a_failed_fit_is_kept_but_not_ranked() {
    let model = normal_mean(&[-1.0, 0.0, 0.5, 1.0, 2.0]);
    let good = model.sample(Nuts::default()).unwrap();
    let short = model.sample(Nuts::default().draws(5)).unwrap();
    let fits = [("good", &good), ("short", &short)];
    let comparison = Criteria::default().compare_fits(fits).unwrap();
    assert_eq!(comparison.prediction().unwrap().unranked(), ["short"]);
    assert_eq!(comparison.fit("short").unwrap().len(), 80);
}

#[test]
fn mirror_images_do_not_keep_a_low_rank_model_from_being_ranked() {
    let (x, y) = rank_one_data(100);
    let models = [0, 1, 2].map(|rank| ReducedRank::new(&x, &y, rank).model().unwrap());
    let criteria = Criteria::default().sampler(Nuts::default().chains(8).draws(500));
    let comparison = criteria
        .compare(["0", "1", "2"].into_iter().zip(&models))
        .unwrap();
    println!("{comparison}");
    assert!(!comparison.fit("1").unwrap().verdict().passed());
    for answer in [
        comparison.prediction().unwrap(),
        comparison.evidence().unwrap(),
    ] {
        assert!(answer.unranked().is_empty(), "{comparison}");
        assert!(answer.standing("1").unwrap().in_contention);
        assert!(!answer.standing("0").unwrap().in_contention);
    }
}

#[test]
fn folds_and_a_known_truth_join_the_table_and_the_report() {
    let y = [-1.0, 0.0, 0.5, 1.0, 2.0, 0.5];
    let folds = Folds::by_group("aabbcc".chars()).unwrap();
    let model = normal_mean(&y);
    let criteria = Criteria::default().folds(folds.clone());
    let comparison = criteria
        .compare([("<one>", &model), ("other", &model)])
        .unwrap();
    let prediction = comparison.prediction().unwrap();
    assert_eq!(
        (prediction.basis(), prediction.winner()),
        (Basis::CrossValidation, None)
    );
    assert_eq!(
        comparison.candidates()[0].cross_validation,
        criteria.cross_validate(&model, &folds).ok()
    );
    assert!(
        criteria
            .compare([("short", &normal_mean(&y[..5]))])
            .is_err()
    );

    let (truth, mut stream) = (Normal::standard(), credible::target::stream(1));
    let fresh: Vec<f64> = (0..2000)
        .map(|_| truth.draw(&mut stream).unwrap())
        .collect();
    let densities: Vec<f64> = fresh.iter().map(|&x| truth.log_density(x)).collect();
    let on_fresh = normal_mean(&fresh);
    let measure = |_, fit: &Fit| {
        Ok(Generalisation::over_sample(
            &fit.pointwise_on(&on_fresh, 1)?,
            &densities,
        )?)
    };
    let comparison = comparison.with_truth(measure).unwrap();
    // The predictive distribution is N(3/7, 8/7).
    let (mean, variance) = (3.0_f64 / 7.0, 8.0_f64 / 7.0);
    let exact = (variance.ln() + (1.0 + mean * mean) / variance - 1.0) / 2.0;
    let divergence = comparison.candidates()[0]
        .generalisation
        .unwrap()
        .divergence;
    assert_within_error(divergence.value, exact, divergence.mcse);

    let page = comparison.report("Means").to_string();
    for phrase in [
        "Too close to call",
        "KL from the truth",
        "Pareto k",
        "<code>&lt;one&gt;</code>",
    ] {
        assert!(page.contains(phrase), "{phrase}");
    }
    assert!(!page.contains("<one>"));
}

#[test]
fn separate_modes_are_weighed_by_tempering() {
    // The modes at ±2 are equally likely, so the prior alone weighs them, as e² to 1.
    let mut m = Model::builder();
    let root = m.param("root", Normal::new(0.5, 1.0));
    m.observe("y", [3.9, 4.0, 4.1], Normal::new(root.square(), 0.1));
    m.derived("positive", root.greater_than(0.0));
    let model = m.build().unwrap();
    assert!(!model.sample(Nuts::default()).unwrap().verdict().passed());

    let comparison = compare([("square", &model)]).unwrap();
    assert_eq!(comparison.candidates()[0].failure, None);
    let summary = comparison.fits()[0].summary();
    let share = summary.get("positive").unwrap();
    assert_within_error(share.mean, 2.0.logistic(), share.mcse.unwrap());
}
