//! Sequential Monte Carlo.

use std::sync::Arc;

use credible::draws::Dependence;
use credible::prelude::*;

use crate::cases::*;

#[track_caller]
fn assert_evidence<T: Target>(case: &Case<T>, smc: Smc) {
    case.assert_matches(&smc.run(&case.target).unwrap().free_energy().unwrap());
}

#[test]
fn the_evidence_is_right() {
    assert_evidence(&poisson_mixture("two-rates", 3), Smc::default());
    assert_evidence(&many_means(30), Smc::default().particles(1001));
    assert_evidence(&upper_limit(), Smc::default());
}

#[test]
fn separate_modes_get_their_weights_within_the_stated_error() {
    let draws = two_modes(0.3).target.sample(Smc::default()).unwrap();
    let Dependence::Resampled { effective_size } = draws.dependence() else {
        panic!("the particles are resampled");
    };
    let weight = draws.iter().filter(|draw| draw[0] < 0.0).count() as f64 / 4000.0;
    assert!(effective_size > 400.0 && draws.verdict().passed());
    assert!((weight - 0.3).abs() < 4.0 * (0.21 / effective_size).sqrt());
}

#[test]
fn batches_arrive_at_the_posterior_of_all_the_data() {
    let data: Vec<f64> = (0..300).map(|i| 2.0 + f64::from(i).sin()).collect();
    let cases = [100, 200, 300].map(|count| normal_mean(&data[..count]));
    let smc = Smc::default();
    let mut run = smc.run(&cases[0].target).unwrap();
    let from_prior = run.stages.len();
    for pair in cases.windows(2) {
        run = smc.update(&run, &pair[0].target, &pair[1].target).unwrap();
        pair[1].assert_matches(&run.free_energy().unwrap());
        assert!(2 * run.stages.len() < from_prior);
    }
    let summary = run.draws.summary();
    let mu = summary.get("mu").unwrap();
    assert!((mu.mean - data.iter().sum::<f64>() / 301.0).abs() < 4.0 * mu.mcse.unwrap());
    assert!((mu.sd * 301_f64.sqrt() - 1.0).abs() < 0.05);
}

#[test]
fn an_update_refuses_another_model() {
    let [first, second] = [&[1.0][..], &[1.0, 2.0]].map(|data| normal_mean(data).target);
    let smc = Smc::default().particles(100);
    let run = smc.run(&first).unwrap();
    let message = |before, after| smc.update(&run, before, after).unwrap_err().to_string();
    let (wider, renamed) = (many_means(2).target, two_modes(0.5).target);
    assert!(message(&second, &second).contains("not drawn from `before`"));
    assert!(message(&first, &wider).contains("coordinates"));
    assert!(message(&first, &renamed).contains("keeps the parameters"));
}

#[test]
fn particles_of_one_family_fail() {
    let smc = Smc::default().particles(16).kept_share(0.1);
    let run = smc.run(&many_means(10).target).unwrap();
    assert!(!run.draws.verdict().passed() && !run.free_energy().unwrap().is_reliable());
}

#[test]
fn mistakes_are_named() {
    let model = normal_mean(&[1.0]).target;
    let message = |smc: Smc, target: &dyn Target| smc.run(target).unwrap_err().to_string();
    assert!(message(Smc::default().particles(usize::MAX), &model).contains("`particles`"));
    assert!(message(Smc::default().kept_share(1.0), &model).contains("`kept_share`"));
    assert!(message(Smc::default().observer(Arc::new(Impatient)), &model).contains("cancelled"));
    assert!(message(Smc::default().budget(10), &model).contains("`budget`"));
    assert!(message(Smc::default(), &flat_mean()).contains("`mu`"));
    let impossible = LogDensity::new(1, |_| f64::NAN)
        .prior(|_| 0.0)
        .prior_draws(|_, _| ());
    assert!(message(Smc::default(), &impossible).contains("likelihood is zero"));
}

#[test]
fn threads_do_not_change_the_draws() {
    let (model, smc) = (many_means(3).target, Smc::default().particles(203));
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || smc.run(&model).unwrap()));
    assert_eq!((one.draws, one.stages), (three.draws, three.stages));
}
