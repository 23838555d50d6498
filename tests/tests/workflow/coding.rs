//! Formulas mean what they do in R.

use credible::prelude::*;

use crate::{epilepsy, regression, root};

fn shown(model: &Model) -> Vec<String> {
    let layout = model.layout();
    let variables = layout
        .variables()
        .filter(|(variable, _)| !variable.is_working());
    variables
        .map(|(variable, _)| variable.element_name(0))
        .collect()
}

#[test]
fn maximum_likelihood_is_that_of_glm() {
    let reference = Table::read(root("tests/reference/regression/glm.csv")).unwrap();
    let labels = |name| reference.column(name).unwrap().factor().unwrap();
    let numbers = |name| reference.column(name).unwrap().numbers().unwrap();
    let (formulas, families) = (labels("formula"), labels("family"));
    assert_eq!(formulas.levels().len(), 12);
    for (code, formula) in formulas.levels().iter().enumerate() {
        let rows: Vec<usize> = (0..reference.row_count())
            .filter(|&row| formulas.codes()[row] == code)
            .collect();
        let family = families.levels()[families.codes()[rows[0]]]
            .parse()
            .unwrap();
        let model = regression(formula, family, &epilepsy());
        let optimum = model.maximum_likelihood().unwrap();
        assert!(
            (optimum.value() - numbers("log_likelihood")[rows[0]]).abs() < 1e-6,
            "{formula}"
        );
        let names = model.priors().iter().map(|prior| &prior.name);
        let names: Vec<&String> = names.filter(|name| *name != "sigma").collect();
        assert_eq!(names.len(), rows.len(), "{formula}");
        let elements: Vec<String> = optimum.layout().element_names().collect();
        for (name, row) in names.into_iter().zip(rows) {
            let ours = optimum.values()[elements.iter().position(|other| other == name).unwrap()];
            let distance = (ours - numbers("estimate")[row]) / numbers("error")[row];
            assert!(distance.abs() < 1e-4, "{name} in {formula} is {ours}");
        }
    }
}

#[test]
fn names_read_as_the_formula_does() {
    let names = |formula| shown(&regression(formula, Family::Gaussian, &epilepsy())).join("  ");
    assert_eq!(
        names("seizures ~ treatment*Age + poly( `baseline`,2 )"),
        "Intercept  treatment[progabide]  Age  poly(baseline, 2)[1]  treatment:Age[progabide]  sigma"
    );
    assert_eq!(
        names("seizures ~ 0 + treatment:factor(visit)"),
        "treatment:factor(visit)[placebo:1]  sigma"
    );
    assert_eq!(
        names("seizures ~ treatment:factor(visit)"),
        "Intercept  treatment:factor(visit)[progabide:1]  sigma"
    );
    assert_eq!(
        names("seizures ~ (visit | patient)"),
        "Intercept  sigma  sd(Intercept|patient)  sd(visit|patient)  cor(Intercept,visit|patient)  \
         Intercept|patient[1]  visit|patient[1]"
    );
    assert_eq!(
        names("seizures ~ 0 + (visit || patient)"),
        "sigma  sd(Intercept|patient)  sd(visit|patient)  Intercept|patient[1]  visit|patient[1]"
    );
    assert_eq!(
        names("seizures ~ (1 | treatment/patient)"),
        "Intercept  sigma  sd(Intercept|treatment)  sd(Intercept|treatment:patient)  \
         Intercept|treatment[placebo]  Intercept|treatment:patient[placebo:1]"
    );
}

#[test]
fn a_column_may_have_a_parameters_name() {
    let table = epilepsy()
        .with_numbers("shape", (0..236).map(|row| row % 5))
        .unwrap();
    let model = regression("seizures ~ shape", Family::NegativeBinomial, &table);
    assert_eq!(shown(&model), ["Intercept", "`shape`", "shape"]);
}

#[test]
fn the_ways_to_write_a_binary_response_agree() {
    let table = Csv::default()
        .parse("y,said,n,x\n1,yes,1,2\n0,no,1,1\n1,yes,1,1\n0,no,1,3\n1,yes,1,4")
        .unwrap();
    let best = |formula, family| {
        regression(formula, family, &table)
            .maximum_likelihood()
            .unwrap()
            .scalar("x")
            .unwrap()
    };
    let slope = best("y ~ x", Family::Bernoulli);
    assert!(slope > 0.1);
    assert_eq!(best("said ~ x", Family::Bernoulli), slope);
    for formula in ["y ~ x", "y | trials(n) ~ x", "cbind(y, 1 - y) ~ x"] {
        assert!((best(formula, Family::Binomial) - slope).abs() < 1e-6);
    }
    let printed = regression("said ~ x", Family::Bernoulli, &table).to_string();
    assert!(printed.contains(r#""yes" is 1"#), "{printed}");
}

#[test]
fn a_lognormal_response_is_a_gaussian_logarithm() {
    let best = |formula, family| {
        regression(formula, family, &epilepsy())
            .maximum_likelihood()
            .unwrap()
    };
    let plain = best("baseline ~ age", Family::LogNormal);
    let logged = best("log(baseline) ~ age", Family::Gaussian);
    for name in ["Intercept", "age", "sigma"] {
        assert!((plain.scalar(name).unwrap() - logged.scalar(name).unwrap()).abs() < 1e-6);
    }
}

#[test]
fn printed_priors_can_be_given_back() {
    let formula = Formula::parse("seizures ~ treatment * age + (visit | patient)")
        .unwrap()
        .family(Family::Student);
    let first = formula.build(&epilepsy()).unwrap();
    let give = |formula: Formula, named: &credible::models::formula::NamedPrior| {
        let prior: credible::models::formula::Prior = named.prior.to_string().parse().unwrap();
        formula.prior(&named.name, prior)
    };
    let second = first
        .priors()
        .iter()
        .fold(formula, give)
        .build(&epilepsy())
        .unwrap();
    assert_eq!(first.priors().len(), 9);
    assert_eq!(first.priors(), second.priors());
}
