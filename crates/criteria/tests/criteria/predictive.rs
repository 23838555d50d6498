use std::ops::Range;

use credible_criteria::{
    CriteriaError, Folds, Generalisation, HeldOut, LogLikelihood, LooSource, PointwiseLikelihood,
    loo, stacking_weights, waic, waic_and_loo,
};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::{NormalMean, assert_near, json, log_normal_density, reference_table};

fn observed() -> Vec<f64> {
    (0..12).map(|i| 1.5 * f64::from(i).sin()).collect()
}

#[test]
fn waic_and_loo_match_r_and_arviz() {
    let expected = json("loo/expected.json");
    let cases = [
        ("well-behaved", "well-behaved", 0.0),
        ("rival", "rival", 0.0),
        ("outlier", "outlier", 0.0),
        ("far-negative", "well-behaved", -10_000.0),
    ];
    for (name, file, shift) in cases {
        let table = reference_table(file, shift);
        let (together, loo) = waic_and_loo(&table).unwrap();
        assert_eq!(together, waic(&table).unwrap());
        let (r, arviz) = (
            &expected["tables"][name]["loo"],
            &expected["tables"][name]["arviz"],
        );
        let check =
            |ours, theirs: &serde_json::Value| assert_near(ours, theirs.as_f64().unwrap(), 1e-8);
        check(together.elpd(), &arviz["elpd_waic"]);
        check(together.functional_variance().value, &arviz["p_waic"]);
        check(together.elpd_with_sample_variance(), &r["elpd_waic"]);
        check(loo.elpd(), &r["elpd_loo"]);
        check(loo.effective_parameters(), &r["p_loo"]);
        check(loo.elpd_standard_error(), &r["se_elpd_loo"]);
        for i in 0..30 {
            check(loo.pareto_k()[i].unwrap(), &r["pareto_k"][i]);
            check(loo.pointwise_elpd()[i], &r["pointwise_elpd_loo"][i]);
            check(
                together.pointwise_elpd()[i],
                &arviz["pointwise_elpd_waic"][i],
            );
        }
        assert_eq!(loo.is_reliable(), name != "outlier");
    }
}

#[test]
fn differences_and_stacking_match_the_reference() {
    let expected = &json("loo/expected.json")["comparison"];
    let [best, rival] = ["well-behaved", "rival"].map(|n| loo(&reference_table(n, 0.0)).unwrap());
    let gap = rival.minus(&best).unwrap();
    assert_near(
        -30.0 * gap.loss,
        expected["loo"]["elpd_diff"].as_f64().unwrap(),
        1e-9,
    );
    assert_near(
        30.0 * gap.standard_error,
        expected["loo"]["se_diff"].as_f64().unwrap(),
        1e-9,
    );
    let exact = expected["exact_stacking_weights"][0].as_f64().unwrap();
    assert_near(stacking_weights(&[&best, &rival]).unwrap()[0], exact, 1e-9);
    let twins = stacking_weights(&[&best, &rival, &best]).unwrap();
    assert_near(twins[0] + twins[2], exact, 1e-8);
    assert_near(twins[0], twins[2], 1e-3);
}

#[test]
fn stacking_weights_are_optimal() {
    let mut stream = credible_core::stream(1);
    for case in 0..200 {
        let (count, spread) = (1 + case % 40, [0.001, 1.0, 300.0][case % 3]);
        let model = |_| {
            let row: Vec<f64> = (0..count)
                .map(|_| -spread * stream.random::<f64>())
                .collect();
            waic(&LogLikelihood::from_rows([&row, &row]).unwrap()).unwrap()
        };
        let models: Vec<_> = (0..1 + case % 7).map(model).collect();
        let weights = stacking_weights(&models.iter().map(|m| &**m).collect::<Vec<_>>()).unwrap();
        let density = |k: usize, i: usize| models[k].pointwise_elpd()[i].exp();
        let mixed = |i| {
            (0..models.len())
                .map(|k| weights[k] * density(k, i))
                .sum::<f64>()
        };
        // Moving weight to any one model must not help.
        for k in 0..models.len() {
            let slope = (0..count).map(|i| density(k, i) / mixed(i)).sum::<f64>() / count as f64;
            assert!(slope < 1.0 + 1e-6, "case {case}: {slope}");
        }
    }
}

#[test]
fn small_tables_give_the_values_worked_by_formula() {
    let table = LogLikelihood::from_rows([[-1.0, -2.0], [-2.0, -2.0], [-3.0, -5.0]]).unwrap();
    let small = waic(&table).unwrap();
    assert_near(small.empirical_loss().value, 2.035941, 1e-6);
    assert_near(small.functional_variance().value, 2.666667, 1e-6);
    assert_near(small.loss(), 3.369275, 1e-6);
    assert_near(small.elpd_with_sample_variance(), -8.071883, 1e-6);
    assert!(!loo(&table).unwrap().is_reliable());

    let constant = loo(&LogLikelihood::from_rows([[-1.0]; 1000]).unwrap()).unwrap();
    assert_near(constant.elpd(), -1.0, 1e-14);
    assert_near(constant.effective_parameters(), 0.0, 1e-14);
    assert_eq!((constant.pareto_k(), constant.mcse()), (&[None][..], 0.0));
}

#[test]
fn bad_tables_are_refused_with_the_cause() {
    let table = LogLikelihood::from_rows([[-1.0, -2.0], [-2.0, f64::NAN]]).unwrap();
    let message = loo(&table).unwrap_err().to_string();
    assert!(
        message.contains("observation 1 is NaN at draw 1"),
        "{message}"
    );
    assert!(HeldOut::new(&table, &[0]).is_ok() && HeldOut::new(&table, &[2]).is_err());
    assert!(table.with_chains([1, 2]).is_err());
    assert!(waic(&LogLikelihood::from_rows([[-1.0]]).unwrap()).is_err());
    assert!(LogLikelihood::from_rows([vec![0.0], vec![0.0, 0.0]]).is_err());
    assert!(LogLikelihood::by_draw(vec![0.0; 5], 2).is_err());
    assert!(LogLikelihood::by_observation(vec![], 0).is_err());
    assert!(Folds::random(3, 4, 1).is_err() && Folds::by_group([1, 1]).is_err());
}

#[test]
fn monte_carlo_errors_match_the_spread_over_seeds() {
    let (observed, seeds) = (observed(), 200);
    let posterior = NormalMean::given(&observed, 1.0);
    let run = |seed| {
        let (waic, loo) = waic_and_loo(&posterior.table(&observed, seed)).unwrap();
        let (t, v) = (waic.empirical_loss(), waic.functional_variance());
        [
            (waic.loss(), waic.mcse()),
            (loo.loss(), loo.mcse()),
            (t.value, t.mcse),
            (v.value, v.mcse),
        ]
    };
    let runs: Vec<_> = (0..seeds).map(run).collect();
    for quantity in 0..4 {
        let (values, errors): (Vec<f64>, Vec<f64>) = runs.iter().map(|run| run[quantity]).unzip();
        let spread = credible_draws::moments::standard_deviation(&values);
        let ratio = credible_draws::moments::mean(&errors) / spread;
        assert_near(ratio, 1.0, 4.0 / (2.0 * seeds as f64).sqrt());
    }
}

/// Repeats the columns of a table.
struct Repeated(LogLikelihood<'static>, Vec<usize>);

impl PointwiseLikelihood for Repeated {
    fn chain_lengths(&self) -> Vec<usize> {
        self.0.chain_lengths()
    }

    fn column_count(&self) -> usize {
        self.0.column_count()
    }

    fn observation_columns(&self) -> Vec<usize> {
        self.1.clone()
    }

    fn fill(&self, columns: Range<usize>, table: &mut [f64]) {
        self.0.fill(columns, table);
    }
}

#[test]
fn shared_columns_and_threads_change_nothing() {
    let distinct = observed();
    let columns: Vec<usize> = (0..200).map(|i| i * i % 12).collect();
    let all: Vec<f64> = columns.iter().map(|&column| distinct[column]).collect();
    let posterior = NormalMean::given(&all, 1.0);
    let full = posterior.table(&all, 1);
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| waic_and_loo(&full).unwrap())
    };
    assert_eq!(on_threads(1), on_threads(3));
    let shared = waic(&Repeated(posterior.table(&distinct, 1), columns)).unwrap();
    assert_eq!(shared.pointwise_elpd(), on_threads(1).0.pointwise_elpd());
    assert_near(shared.mcse(), on_threads(1).0.mcse(), 1e-12);
}

fn refit(observed: &[f64], seed: usize, left_out: &[usize]) -> Result<HeldOut, CriteriaError> {
    let table = NormalMean::without(observed, left_out).table(observed, seed as u64 + 2);
    HeldOut::new(&table, left_out)
}

#[test]
fn refits_mend_outliers_within_their_budget() {
    let observed = [0.3, 14.0, -0.5, -14.0, 0.1, 14.5, -14.5];
    let smoothed = loo(&NormalMean::given(&observed, 1.0).table(&observed, 1)).unwrap();
    let outliers = smoothed.observations_from(LooSource::Unreliable);
    assert!(outliers.len() >= 2, "{smoothed}");
    let mend = |budget| {
        let exact = |number, left_out: &[usize]| refit(&observed, number, left_out).map(Some);
        smoothed.clone().refit(budget, exact).unwrap()
    };
    assert_eq!(mend(0), smoothed);
    assert_eq!(mend(10).observations_from(LooSource::Refitted), outliers);
    assert_eq!(
        mend(1).observations_from(LooSource::RefittedWithOthers),
        outliers
    );
    assert!(mend(1).is_reliable());
    let failed = smoothed
        .clone()
        .refit(10, |_, _| Ok::<_, CriteriaError>(None));
    assert_eq!(failed.unwrap(), smoothed);
    let elsewhere = smoothed.refit(10, |_, _| refit(&observed, 0, &[0]).map(Some));
    assert!(elsewhere.is_err());
}

#[test]
fn cross_validation_matches_its_closed_form() {
    let observed = observed();
    let groups = Folds::by_group((0..12).map(|i| i / 3)).unwrap();
    for folds in [Folds::random(12, 5, 1).unwrap(), groups] {
        let loss = folds
            .cross_validate(|number, fold| refit(&observed, number, fold))
            .unwrap();
        let score = |fold: &Vec<usize>| {
            let rest = NormalMean::without(&observed, fold);
            fold.iter()
                .map(|&i| rest.log_predictive(observed[i]))
                .sum::<f64>()
        };
        let exact = -folds.members().iter().map(score).sum::<f64>() / 12.0;
        assert_near(loss.loss(), exact, 4.0 * loss.mcse());
    }
}

#[test]
fn generalisation_matches_the_divergence_between_normals() {
    let posterior = NormalMean::given(&[2.0, 1.0], 1.0);
    let variance = 1.0 + posterior.variance;
    let exact = 0.5 * (variance.ln() + (1.0 + posterior.mean.powi(2)) / variance - 1.0);
    let stream = credible_core::stream(1);
    let fresh: Vec<f64> = stream.sample_iter(StandardNormal).take(500).collect();
    let truth: Vec<f64> = fresh
        .iter()
        .map(|&x| log_normal_density(x, 0.0, 1.0))
        .collect();
    let result = Generalisation::over_sample(&posterior.table(&fresh, 2), &truth).unwrap();
    assert_near(result.divergence.value, exact, 4.0 * result.divergence.mcse);

    let table =
        LogLikelihood::from_rows([[0.2, 0.8].map(f64::ln), [0.4, 0.6].map(f64::ln)]).unwrap();
    let coin = Generalisation::over_support(&table, &[0.5, 0.5]).unwrap();
    assert_near(coin.divergence.value, 0.5 * (0.25_f64 / 0.21).ln(), 1e-14);
    assert!(Generalisation::over_support(&table, &[0.5, 0.4]).is_err());
}
