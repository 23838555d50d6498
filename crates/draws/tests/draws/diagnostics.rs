use credible_draws::diagnostics::{self as d, Undefined};

use crate::{autoregression, four_chains};

fn reference(file: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/reference");
    std::fs::read_to_string(format!("{folder}/diagnostics/{file}")).unwrap()
}

#[test]
fn diagnostics_match_r_posterior() {
    let expected: serde_json::Value = serde_json::from_str(&reference("expected.json")).unwrap();
    let cases = expected["cases"].as_object().unwrap();
    assert_eq!(cases.len(), 13);
    for (name, case) in cases {
        let mut chains = vec![Vec::<f64>::new(); case["chains"].as_u64().unwrap() as usize];
        for line in reference(&format!("{name}.csv")).lines().skip(1) {
            for (chain, cell) in chains.iter_mut().zip(line.split(',')) {
                chain.push(cell.parse().unwrap());
            }
        }
        let summary = crate::draws_of(&chains).summary();
        let row = &summary.rows()[0];
        let ours = [
            ("rhat", d::r_hat(&chains)),
            ("rhat", row.r_hat),
            ("ess_bulk", d::ess_bulk(&chains)),
            ("ess_bulk", row.ess_bulk),
            ("ess_tail", d::ess_tail(&chains)),
            ("ess_tail", row.ess_tail),
            ("mcse_mean", d::mcse_mean(&chains)),
            ("mcse_mean", row.mcse),
            ("mcse_q05", d::mcse_quantile(&chains, 0.05)),
            ("rhat_split_raw", d::r_hat_basic(&chains)),
            ("ess_mean", d::ess_mean(&chains)),
            ("ess_q05", d::ess_quantile(&chains, 0.05)),
            ("ess_q95", d::ess_quantile(&chains, 0.95)),
        ];
        for (key, value) in ours {
            let theirs = case["posterior"][key].as_f64();
            let agree = match (value, theirs) {
                (Ok(value), Some(theirs)) => (value - theirs).abs() <= 1e-9 * theirs,
                (value, theirs) => value.is_err() && theirs.is_none(),
            };
            assert!(agree, "{name} {key}: {value:?} against {theirs:?}");
        }
    }
}

#[test]
fn undefined_diagnostics_give_their_reason() {
    assert_eq!(d::r_hat(&[[2.0; 100]; 4]), Err(Undefined::Constant));
    assert_eq!(
        d::ess_bulk(&four_chains(0.0, 3)),
        Err(Undefined::TooFewDraws)
    );
    assert_eq!(d::ess_mean(&[[0.0; 0]; 0]), Err(Undefined::TooFewDraws));
    let mut chains = four_chains(0.0, 50);
    assert_eq!(
        d::mcse_quantile(&chains, 1.5),
        Err(Undefined::NotAProbability)
    );
    chains[1][7] = f64::NAN;
    assert_eq!(d::ess_tail(&chains), Err(Undefined::NotFinite));
}

#[test]
fn units_do_not_matter() {
    let chains = four_chains(0.5, 500);
    for unit in [1e-200, 1e-9, 1e9, 1e200] {
        let rescale = |chain: &Vec<f64>| chain.iter().map(|x| x * unit).collect();
        let scaled: Vec<Vec<f64>> = chains.iter().map(rescale).collect();
        let ratio = d::mcse_mean(&scaled).unwrap() / d::mcse_mean(&chains).unwrap();
        assert!((ratio / unit - 1.0).abs() < 1e-10);
        assert_eq!(d::ess_bulk(&scaled), d::ess_bulk(&chains));
    }
}

#[test]
fn unequal_chains_count_all_their_draws() {
    let chains = [(1, 30_000), (2, 0), (3, 2001), (4, 7999)];
    let chains = chains.map(|(seed, length)| autoregression(seed, 0.5, length));
    let exact = 40_000.0 / 3.0;
    assert!((d::ess_bulk(&chains).unwrap() / exact - 1.0).abs() < 0.1);
}

#[test]
fn errors_match_the_theory_of_independent_normals() {
    let chains = four_chains(0.0, 25_000);
    let root = 100_000_f64.sqrt();
    assert!((d::mcse_sd(&chains).unwrap() * root / 0.5_f64.sqrt() - 1.0).abs() < 0.05);
    assert!((d::mcse_quantile(&chains, 0.5).unwrap() * root / 1.2533 - 1.0).abs() < 0.2);
}

#[test]
fn autocorrelation_and_energy_follow_an_autoregression() {
    let chain = autoregression(1, 0.8, 50_000);
    let correlations = d::autocorrelation(&chain, 5).unwrap();
    assert_eq!(correlations.len(), 6);
    for (lag, correlation) in (0..).zip(correlations) {
        assert!((correlation - 0.8_f64.powi(lag)).abs() < 0.03);
    }
    assert!((d::e_bfmi(&chain).unwrap() - 0.4).abs() < 0.03);
}
