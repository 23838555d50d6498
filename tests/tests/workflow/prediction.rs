//! Predicting the rows of a new table.

use credible::prelude::*;

use crate::{epilepsy, regression};

fn table(text: &str) -> Table {
    Csv::default().parse(text).unwrap()
}

#[test]
fn fitted_rows_have_the_same_likelihood_in_a_table_of_their_own() {
    let formula = "seizures ~ treatment * scale(age) + poly(visit, 2) + offset(log(baseline)) + (visit | patient)";
    // The file's rows 237 and 2.
    let two = table(
        "seizures,treatment,baseline,age,visit,patient\n2,progabide,12,37,4,59\n5,placebo,11,31,1,1",
    );
    for family in [Family::Poisson, Family::Student] {
        let model = regression(formula, family, &epilepsy());
        let fit = model.sample(Nuts::default().draws(10).warmup(20)).unwrap();
        let all = fit.predictive_density(&model, 1).unwrap();
        let some = fit
            .predictive_density(&model.for_held_out_rows(&two).unwrap(), 1)
            .unwrap();
        for (own, row) in some.iter().zip([235, 0]) {
            assert!((own.log_density - all[row].log_density).abs() < 1e-9);
        }
    }
}

#[test]
fn an_unseen_group_gets_effects_with_the_fitted_spread() {
    let model = regression(
        "sqrt(seizures) ~ visit + (visit | patient)",
        Family::Gaussian,
        &epilepsy(),
    );
    let fit = model.sample(Nuts::default()).unwrap();
    let new = table("visit,patient\n9,new\n9,new\n9,other\n9,25");
    let predicted = fit.predict_table(&model, &new, 1).unwrap();
    let mean = |row| {
        predicted
            .values(&format!("mean(sqrt(seizures))[{row}]"))
            .unwrap()
    };
    assert_eq!(mean(0), mean(1));
    assert_ne!(mean(0), mean(2));

    let (unseen, seen, mut squares) = (mean(0), mean(3), 0.0);
    for (number, draw) in fit.iter().enumerate() {
        let value = |name| draw[fit.index(name).unwrap()];
        let fixed = value("Intercept") + 9.0 * value("visit");
        let own = value("Intercept|patient[25]") + 9.0 * value("visit|patient[25]");
        assert!((seen[number] - fixed - own).abs() < 1e-9);
        let (a, b) = (
            value("sd(Intercept|patient)"),
            9.0 * value("sd(visit|patient)"),
        );
        let variance = a * a + b * b + 2.0 * a * b * value("cor(Intercept,visit|patient)");
        squares += (unseen[number] - fixed).powi(2) / variance;
    }
    let count = fit.len() as f64;
    assert!(
        (squares - count).abs() < 4.0 * (2.0 * count).sqrt(),
        "{squares}"
    );
}

#[test]
fn new_values_average_to_their_mean_in_every_family() {
    let new = table("age,baseline\n30,40");
    for family in Family::ALL {
        let response = match family {
            Family::Bernoulli => "I(seizures > 4)",
            Family::Binomial => "visit | trials(baseline)",
            _ => "visit",
        };
        let model = regression(&format!("{response} ~ age"), family, &epilepsy());
        let fit = model.sample(Nuts::default()).unwrap();
        let (predicted, name) = (
            fit.predict_table(&model, &new, 1).unwrap(),
            model.response(),
        );
        let gap = predicted.mean(name).unwrap() - predicted.mean(&format!("mean({name})")).unwrap();
        assert!(
            gap.abs() < 4.0 * predicted.sd(name).unwrap() / (fit.len() as f64).sqrt(),
            "{family}"
        );
    }
}

#[test]
fn what_cannot_be_predicted_is_refused() {
    let model = regression("seizures ~ treatment + age", Family::Poisson, &epilepsy());
    let fit = model.sample(Nuts::default().draws(5)).unwrap();
    let refusal = |model, text| {
        fit.predict_table(model, &table(text), 1)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        refusal(&model, "age,treatment\n30,placebo\n30,surgery"),
        "row 3: `treatment` is \"surgery\", but it must be one of the levels that were fitted: placebo, progabide"
    );
    assert!(refusal(&model, "treatment,visit\nplacebo,1").contains("no column \"age\""));
    let other = regression("seizures ~ age", Family::Poisson, &epilepsy());
    assert!(refusal(&other, "age\n30").contains("not of this model"));
}
