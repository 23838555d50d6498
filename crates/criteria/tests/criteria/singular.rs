use credible_criteria::{
    Classical, CriteriaError, LearningCoefficient, Monomial, Wbic, singular_bic, wbic,
};

use crate::{NormalMean, assert_near, json};

#[test]
fn wbic_and_lambda_match_a_normal_mean() {
    let observed = [-1.0, 0.0, 0.5, 1.0, 2.0];
    let beta = Wbic::inverse_temperature(5).unwrap();
    let tempered = NormalMean::given(&observed, beta);
    let result = wbic(&tempered.table(&observed, 1)).unwrap();
    assert_near(result.value(), 7.740517, 4.0 * result.mcse());
    let (offset, v) = (tempered.mean - 0.5, tempered.variance);
    let exact = (2.5 * beta).powi(2) * (2.0 * v * v + 4.0 * offset * offset * v);
    let lambda = result.learning_coefficient();
    assert_near(lambda.value, exact, 4.0 * lambda.mcse);
    assert!(result.is_reliable());
    let single = wbic(&tempered.table(&[1.0], 1));
    assert_eq!(single, Err(CriteriaError::NoWbicTemperature(1)));
}

#[test]
fn a_drifting_run_gives_an_unreliable_wbic() {
    let drift: Vec<f64> = (0..500).map(f64::from).collect();
    assert!(!Wbic::from_totals(&[drift], 100).unwrap().is_reliable());
}

#[test]
fn exact_coefficients_match_the_reference() {
    let reference = json("learning-coefficients.json");
    let cases = |family: &str| reference[family]["values"].as_array().unwrap().iter();
    let size = |value: &serde_json::Value| value.as_u64().unwrap() as usize;
    let whole = |case: &serde_json::Value| LearningCoefficient {
        value: case["lambda"].as_f64().unwrap(),
        multiplicity: Some(size(&case["multiplicity"])),
    };
    for case in cases("reduced_rank_regression") {
        assert_eq!(
            LearningCoefficient::reduced_rank(6, 6, size(&case["H"]), 3),
            Ok(whole(case))
        );
    }
    for case in cases("poisson_mixture") {
        let ours = LearningCoefficient::poisson_mixture(size(&case["H"]), size(&case["r"]));
        assert_eq!(ours.unwrap().value, case["lambda"]);
    }
    for case in cases("monomials") {
        let powers = case["K"]
            .as_str()
            .unwrap()
            .chars()
            .filter_map(|c| c.to_digit(10));
        let form: Vec<_> = powers
            .map(|divergence| Monomial {
                divergence,
                prior: 0,
            })
            .collect();
        assert_eq!(LearningCoefficient::normal_crossing(&form), Ok(whole(case)));
    }
    assert!(LearningCoefficient::normal_crossing(&[]).is_err());
}

#[test]
fn reduced_rank_coefficients_obey_their_bounds() {
    for code in 0..6 * 6 * 8 * 6 {
        let (m, n, h, r) = (
            1 + code % 6,
            1 + code / 6 % 6,
            1 + code / 36 % 8,
            code / 288,
        );
        let lambda = |m, n, h| LearningCoefficient::reduced_rank(m, n, h, r).map(|c| c.value);
        let Ok(value) = lambda(m, n, h) else {
            assert!(r > m.min(n));
            continue;
        };
        assert_eq!(lambda(n, m, h), Ok(value));
        assert!(value <= lambda(m, n, h + 1).unwrap() && 2.0 * value <= (m * n) as f64);
    }
}

#[test]
fn singular_bic_solves_its_equations_and_is_bic_for_regular_models() {
    let (maxima, n) = ([-30.0, -26.0, -25.5, -25.4], 50);
    let mixture = |model, truth| LearningCoefficient::poisson_mixture(model + 1, truth + 1);
    let criteria = singular_bic(&maxima, n, mixture).unwrap();
    for (i, &maximum) in maxima.iter().enumerate() {
        let given = |j| (-mixture(i, j).unwrap().free_energy(maximum, n)).exp();
        let evidence = |j: usize| (-criteria[j]).exp();
        let weighted: f64 = (0..=i).map(|j| given(j) * evidence(j)).sum();
        assert_near(
            weighted / (0..=i).map(evidence).sum::<f64>() / evidence(i),
            1.0,
            1e-12,
        );
    }
    let maxima = [-9000.0, -5000.0, -8000.0];
    let regular = singular_bic(&maxima, n, |d, _| Ok(LearningCoefficient::regular(d))).unwrap();
    for (d, maximum) in maxima.into_iter().enumerate() {
        assert_near(
            regular[d],
            Classical::new(maximum, d, n).unwrap().bic(),
            1e-9,
        );
    }
}
