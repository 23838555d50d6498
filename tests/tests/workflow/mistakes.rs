//! A bad formula, or a table that does not suit it, gets a message that names the cause.

use credible::models::formula::{FormulaError, Prior};
use credible::prelude::*;
use credible::rand::RngExt;
use credible::rand::seq::IndexedRandom;

use crate::epilepsy;

#[track_caller]
fn assert_says<T>(result: Result<T, FormulaError>, expected: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(expected), "{message}");
}

fn build(formula: &str, family: Family) -> Result<Regression, FormulaError> {
    Formula::parse(formula)?.family(family).build(&epilepsy())
}

#[test]
fn a_mistake_in_the_text_is_placed() {
    for (formula, expected) in [
        ("", "character 1 (its end): the name of a column"),
        ("y = x", "character 3 (\"= x\"): `~` should come"),
        ("y ~ x +", "character 8 (its end)"),
        (
            "体重 ~ body mass",
            "character 11 (\"mass\"): an operator such as `+` should come here; put",
        ),
        ("y ~ (x", "`)` should come"),
        ("y ~ `x", "not closed"),
        ("y ~ x + 1 | g", "needs brackets"),
        ("y ~ x^2", "I(x^2)"),
        ("y ~ 2 * x", "only 0 and 1"),
        ("y ~ 2nd", "starts with a digit"),
        ("y ~ s(x)", "the functions are I, log"),
        ("y ~ .", "list them"),
        ("y ~ poly(x, 0)", "from 1 to 25"),
        ("y ~ x:(1 | g)", "can only be added"),
        ("y ~ (0 | g)", "needs an effect"),
        ("y ~ (1 | 1)", "0 and 1 can only"),
    ] {
        assert_says(Formula::parse(formula), expected);
    }
}

#[test]
fn the_limits_hold_without_exhausting_the_stack() {
    let nested =
        |open: &str, close: &str, depth| format!("{}x{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [("(", ")"), ("abs(", ")")] {
        assert!(Formula::parse(&format!("y ~ {}", nested(open, close, 64))).is_ok());
        assert_says(
            Formula::parse(&format!("y ~ {}", nested(open, close, 65))),
            "64 deep",
        );
    }
    for open in ["(", "-", "x^", "exp("] {
        assert_says(
            Formula::parse(&format!("y ~ I({}", nested(open, "", 20_000))),
            "64 deep",
        );
    }
    assert!(
        build(
            &format!("seizures ~ I(age{})", "+1".repeat(40_000)),
            Family::Gaussian
        )
        .is_ok()
    );
    assert_says(Formula::parse(&"y".repeat(100_001)), "100000 bytes");
    let names: Vec<String> = (0..100).map(|k| format!("x{k}")).collect();
    assert_says(
        Formula::parse(&format!("y ~ {}", names.join("*"))),
        "2000 terms",
    );
    assert_says(
        Formula::parse(&format!("y ~ ({})^25", names.join("+"))),
        "2000 terms",
    );
    assert_says(
        build("seizures ~ C(patient):C(baseline):C(age)", Family::Gaussian),
        "past 2000 coefficients",
    );
}

#[test]
fn data_that_do_not_suit_are_named() {
    use Family::{Bernoulli, Binomial, Gaussian, LogNormal, Poisson};
    for (formula, family, expected) in [
        ("seizures ~ agee", Gaussian, "did you mean \"age\""),
        (
            "age ~ log(seizures)",
            Gaussian,
            "row 12: `log(seizures)` is -inf",
        ),
        (
            "seizures ~ age",
            LogNormal,
            "row 12: `seizures` is 0, but it must be positive",
        ),
        (
            "age / 2 ~ visit",
            Poisson,
            "row 2: `age/2` is 15.5, but it must be a count",
        ),
        (
            "seizures ~ age",
            Bernoulli,
            "row 2: `seizures` is 5, but it must be 0 or 1",
        ),
        (
            "seizures | trials(visit) ~ age",
            Binomial,
            "at most the number of trials",
        ),
        (
            "seizures | trials(visit) ~ age",
            Poisson,
            "must be binomial",
        ),
        (
            "treatment ~ age",
            Gaussian,
            "\"placebo\" is not a finite number",
        ),
        ("seizures ~ 0", Poisson, "no term with anything to estimate"),
        ("age ~ age", Gaussian, "both sides"),
        ("age ~ I(2 * age)", Gaussian, "fitted exactly"),
        ("I(0 * age) ~ visit", Gaussian, "does not vary"),
        (
            "seizures ~ age + I(age / 3 + 1)",
            Gaussian,
            "`I(age/3+1)` is constant or a combination",
        ),
        ("seizures ~ I(0.1)", Gaussian, "`I(0.1)` is constant"),
        (
            "seizures ~ poly(visit, 4)",
            Gaussian,
            "at least 5 different values",
        ),
        ("seizures ~ (1 | I(age > 0))", Gaussian, "has one group"),
        (
            "seizures ~ (1 | patient) + (visit | patient)",
            Gaussian,
            "`Intercept|patient` is in two group terms",
        ),
    ] {
        assert_says(build(formula, family), expected);
    }
    assert_says("gamma".parse::<Family>(), "negative-binomial");
    let table = Csv::default().parse("y,x\n1,2\n2,\n3,5\n").unwrap();
    assert_says(
        Formula::parse("y ~ x").unwrap().build(&table),
        "row 3, column \"x\"",
    );
}

#[test]
fn a_prior_must_have_a_parameter_and_suit_it() {
    let with = |name, prior: Prior| {
        Formula::parse("seizures ~ age")?
            .prior(name, prior)
            .build(&epilepsy())
    };
    assert_says(
        with("Age", Normal::standard().into()),
        "the parameters are Intercept, age, sigma",
    );
    assert_says(
        with("sigma", Normal::standard().into()),
        "choose among half_normal",
    );
    assert_says(with("age", Prior::Lkj(1.0)), "choose among normal");
    assert_says(with("age", Normal::new(0.0, -1.0).into()), "is not valid");
    assert_says("normal(0)".parse::<Prior>(), "all the arguments");

    let collinear = Formula::parse("seizures ~ age + I(2 * age)").unwrap();
    let model = collinear
        .coefficient_prior(Normal::standard())
        .build(&epilepsy())
        .unwrap();
    assert!(model.sample(Nuts::default()).unwrap().verdict().is_clean());
}

/// Formulas from the grammar, of which every other one is then damaged.
#[test]
fn no_formula_causes_a_panic() {
    const TERMS: [&str; 16] = [
        "x",
        "z",
        "f",
        "g",
        "`あ b`",
        "0",
        "1",
        "log(z)",
        "poly(x, 2)",
        "scale(z)",
        "factor(x)",
        "offset(x)",
        "I(z^-x > 1)",
        "(x | g)",
        "(f || g/f)",
        "(x + f)^2",
    ];
    const DAMAGE: [&str; 16] = [
        "(", ")", "|", "~", "`", "^", ",", "-", "1e999", "1e-", "é", "\u{3000}", ".", "\0",
        "poly(", "",
    ];
    let table = "y,x,z,f,g,あ b\n1,1,.5,a,1,1e90\n0,2,7,b,1,0\n1,3,2,a,2,0\n1,3,1,b,2,1e-90\n0,1,9,c,3,5\n1,2,4,c,3,1";
    let table = Csv::default().parse(table).unwrap();
    let (mut random, mut built) = (credible::target::stream(1), 0);
    for round in 0..3000 {
        let mut text = format!("y ~ {}", TERMS.choose(&mut random).unwrap());
        for _ in 0..random.random_range(0..4) {
            text += ["+", "+", "+", "-", "*", ":", "/"]
                .choose(&mut random)
                .unwrap();
            text += TERMS.choose(&mut random).unwrap();
        }
        for _ in 0..round % 2 * random.random_range(1..4) {
            let start = text.floor_char_boundary(random.random_range(0..=text.len()));
            let end = text.floor_char_boundary(start + random.random_range(0..3));
            text.replace_range(start..end, DAMAGE.choose(&mut random).unwrap());
        }
        let family = *Family::ALL.choose(&mut random).unwrap();
        let Ok(model) = Formula::parse(&text).and_then(|f| f.family(family).build(&table)) else {
            continue;
        };
        assert!(model.for_held_out_rows(&table).is_ok(), "{text}");
        let start = model.sample(Nuts::default().warmup(0).draws(1).maximum_depth(1));
        assert!(start.is_ok(), "{text}, {family}: {}", start.unwrap_err());
        built += 1;
    }
    assert!(built > 300, "{built}");
}

#[test]
fn any_text_is_a_prior_that_prints_as_itself_or_an_error() {
    const NAMES: [&str; 6] = ["normal", "Student T", "lkj", "half_cauchy", "gamma", "é"];
    const NUMBERS: [&str; 8] = ["0", "1", " 2.5 ", "-1", "1e999", "", "(", "1)"];
    let (mut random, mut read) = (credible::target::stream(1), 0);
    for _ in 0..3000 {
        let count = random.random_range(0..4);
        let numbers: Vec<_> = NUMBERS.sample(&mut random, count).copied().collect();
        let text = format!(
            "{}({})",
            NAMES.choose(&mut random).unwrap(),
            numbers.join(",")
        );
        match text.parse::<Prior>() {
            Ok(prior) => {
                let printed = prior.to_string();
                assert_eq!(printed.parse::<Prior>().unwrap().to_string(), printed);
                read += 1;
            }
            refused => assert_says(refused, "cannot be read"),
        }
    }
    assert!(read > 100, "{read}");
}
