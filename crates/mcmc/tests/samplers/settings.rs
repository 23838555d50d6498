//! Settings are obeyed exactly, or refused by name.

use std::collections::HashSet;

use credible_core::{LogDensity, TargetError};
use credible_draws::Statistic;
use credible_mcmc::{Hmc, McmcError, Metropolis, Nuts, SamplingMethod};

use crate::targets::{autoregression, normals};

#[test]
fn seeds_give_different_chains_and_threads_do_not() {
    let target = autoregression(3, 0.9);
    let on_threads = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let nuts = Nuts::default().chains(20).draws(50).seed(seed);
        pool.unwrap().install(|| nuts.run(&target).unwrap())
    };
    let (first, second) = (on_threads(1, 1), on_threads(1, 2));
    assert_eq!(first, on_threads(2, 1));
    let chains = first.chains().iter().chain(second.chains());
    let ends: HashSet<u64> = chains.map(|chain| chain.draw(49)[0].to_bits()).collect();
    assert_eq!(ends.len(), 40);
}

#[test]
fn ranges_of_chains_merge_into_the_whole_run() {
    let run = |first, chains| {
        let nuts = Nuts::default().first_chain(first).chains(chains).draws(50);
        nuts.run(&normals(2, 0.0, 1.0)).unwrap()
    };
    assert_eq!(run(0, 8).merge(run(8, 3)).unwrap(), run(0, 11));
}

#[test]
fn a_lane_that_meets_nan_leaves_the_others_alone() {
    let target = LogDensity::with_gradient(1, |x, gradient| {
        let hazard = x[0] > 50.0 && (x[0] - 100.0).abs() > 0.2;
        gradient[0] = if hazard { f64::NAN } else { -x[0] };
        if hazard { f64::NAN } else { -0.5 * x[0] * x[0] }
    });
    let run = |middle: f64| {
        let starts = [[0.5], [middle], [-0.5]];
        let nuts = Nuts::default().chains(3).starts(starts).step_size(0.5);
        let walk = Metropolis::default()
            .chains(3)
            .starts(starts)
            .step_size(0.5);
        [nuts.draws(100).run(&target), walk.draws(100).run(&target)].map(Result::unwrap)
    };
    for (calm, troubled) in run(0.0).iter().zip(run(100.0)) {
        assert!(troubled.chains()[1].column(0).all(|x| x > 99.0));
        assert!(
            [0, 2]
                .iter()
                .all(|&i| calm.chains()[i] == troubled.chains()[i])
        );
    }
}

#[test]
fn burn_in_and_thinning_pick_from_one_textbook_chain() {
    let run = |warmup, thinning, draws| {
        let walk = Metropolis::default()
            .step_size(0.7)
            .chains(1)
            .warmup(warmup);
        walk.thinning(thinning)
            .draws(draws)
            .run(&normals(2, 0.0, 1.0))
            .unwrap()
    };
    let (all, thinned) = (run(0, 1, 2600), run(2500, 10, 10));
    assert!(all.iter().skip(2509).step_by(10).eq(thinned.iter()));
    let rates = &all.statistic(Statistic::Acceptance).unwrap()[0][2500..];
    let rate = rates.iter().sum::<f64>() / 100.0;
    assert!((thinned.acceptance_rate().unwrap() - rate).abs() < 1e-12);
}

#[test]
fn set_steps_and_depths_are_kept() {
    let target = normals(2, 0.0, 1.0);
    let hmc = Hmc::default()
        .step_size(0.25)
        .steps(6)
        .draws(10)
        .run(&target)
        .unwrap();
    assert_eq!(hmc.total(Statistic::Gradients), Some(6.0 * 80.0));
    assert_eq!(hmc.total(Statistic::StepSize), Some(0.25 * 80.0));
    let nuts = Nuts::default()
        .step_size(1e-6)
        .maximum_depth(3)
        .draws(10)
        .run(&target)
        .unwrap();
    assert_eq!(nuts.total(Statistic::Gradients), Some(7.0 * 160.0));
    assert_eq!(nuts.total(Statistic::HitMaximumDepth), Some(160.0));
}

#[test]
fn bad_settings_are_named() {
    let (nuts, walk) = (Nuts::default, Metropolis::default);
    let cases: [(&dyn SamplingMethod, &str); 12] = [
        (&nuts().chains(0), "`chains`"),
        (&nuts().draws(0), "`draws`"),
        (&nuts().draws(usize::MAX), "keep fewer draws"),
        (&nuts().maximum_depth(0), "`maximum_depth`"),
        (&nuts().target_acceptance(1.0), "`target_acceptance`"),
        (&nuts().target_ess(f64::INFINITY), "`target_ess`"),
        (
            &nuts().inverse_temperature(f64::NAN),
            "`inverse_temperature`",
        ),
        (&nuts().starts([[1.0]]), "has 1 coordinates"),
        (&nuts().starts([[1.0, f64::NAN]]), "start 0"),
        (&walk().step_size(0.0), "`step_size`"),
        (&walk().thinning(0), "`thinning`"),
        (&Hmc::default().steps(0), "`steps`"),
    ];
    for (method, words) in cases {
        let message = method.run(&normals(2, 0.0, 1.0)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn unusable_targets_are_refused() {
    let refusal = |target| Nuts::default().run(&target).unwrap_err();
    assert_eq!(
        refusal(LogDensity::new(1, |_| 0.0)),
        TargetError::NoGradient.into()
    );
    assert!(matches!(
        refusal(normals(0, 0.0, 1.0)),
        McmcError::Unsuitable { .. }
    ));
    let nowhere = refusal(LogDensity::with_gradient(1, |_, _| f64::NEG_INFINITY));
    assert!(matches!(
        nowhere,
        McmcError::Target(TargetError::NoStart { .. })
    ));
}

#[test]
fn degenerate_targets_end_in_a_failed_verdict() {
    let flat = LogDensity::with_gradient(2, |_, _| 0.0);
    let slope = LogDensity::with_gradient(1, |x, gradient| {
        gradient[0] = 1.0;
        x[0]
    });
    let point = LogDensity::with_gradient(1, |x, _| if x[0] == 0.0 { 0.0 } else { f64::NAN });
    for target in [flat, slope, point.starts(|_, x| x[0] = 0.0)] {
        let nuts = Nuts::default().maximum_depth(4).run(&target).unwrap();
        let walk = Metropolis::default().run(&target).unwrap();
        assert!(!nuts.verdict().passed(), "{}", nuts.summary());
        assert!(!walk.verdict().passed(), "{}", walk.summary());
    }
}
