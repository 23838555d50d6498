//! Default settings give clean diagnostics, whether the data say little or much about each group.

use credible::draws::{Cause, Verdict};
use credible::prelude::*;
use credible::rand::distr::Distribution;
use credible::target::stream;

use crate::regression;

/// Simulated rows: `x` varies within groups and `w` between them, `h` crosses `g` and `c` splits it.
#[derive(Clone, Copy, Debug)]
struct Study {
    formula: &'static str,
    family: Family,
    groups: usize,
    rows_each: usize,
    spread: f64,
}

const INTERCEPTS: &str = "y ~ x + w + (1 | g)";
const SLOPES: &str = "y ~ year + (1 + year | g)";
const CROSSED: &str = "y ~ x + w + (1 | g) + (1 | h)";
const NESTED: &str = "y ~ x + w + (1 | g/c)";

impl Study {
    fn table(self, seed: u64) -> Table {
        let mut random = stream(seed);
        let rows = self.groups * self.rows_each;
        let mut normals = |count| -> Vec<f64> {
            Normal::standard()
                .sample_iter(&mut random)
                .take(count)
                .collect()
        };
        let [x, w, own, other] =
            [rows, self.groups, self.groups, 3 * self.groups + 7].map(&mut normals);
        let (g, h, c) = (|row| row / self.rows_each, |row| row % 7, |row| row % 3);
        let response = |row: usize| {
            let further = match self.formula {
                SLOPES => other[g(row)] * x[row] / 2.0,
                CROSSED => other[h(row)],
                NESTED => other[3 * g(row) + c(row)] / 2.0,
                _ => 0.0,
            };
            let linear = 0.5 * x[row] + 0.3 * w[g(row)] + self.spread * (own[g(row)] + further);
            match self.family {
                Family::Bernoulli => BernoulliLogit::new(linear).sample(&mut random),
                Family::Poisson => PoissonLog::new(linear + 2.0 * self.spread).sample(&mut random),
                Family::NegativeBinomial => {
                    NegativeBinomialLog::new(linear + 3.0, 5.0).sample(&mut random)
                }
                Family::LogNormal => LogNormal::new(linear, 1.0).sample(&mut random),
                _ => Normal::new(linear, 1.0).sample(&mut random),
            }
        };
        let columns: [(&str, Vec<f64>); 7] = [
            ("y", (0..rows).map(response).collect()),
            ("year", x.iter().map(|x| x + 2000.0).collect()),
            ("w", (0..rows).map(|row| w[g(row)]).collect()),
            ("g", (0..rows).map(|row| g(row) as f64).collect()),
            ("h", (0..rows).map(|row| h(row) as f64).collect()),
            ("c", (0..rows).map(|row| c(row) as f64).collect()),
            ("x", x),
        ];
        let add = |table: Table, (name, values)| table.with_numbers(name, values).unwrap();
        columns.into_iter().fold(Table::default(), add)
    }

    fn fit(self, seed: u64) -> Fit {
        let model = regression(self.formula, self.family, &self.table(seed));
        model.sample(Nuts::default().seed(seed)).unwrap()
    }
}

fn studies() -> impl Iterator<Item = Study> {
    use Family::{Bernoulli, Gaussian, LogNormal, NegativeBinomial, Poisson, Student};
    let studies = [
        (INTERCEPTS, Gaussian, 30, 3, 0.05),
        (INTERCEPTS, Gaussian, 30, 50, 30.0),
        (INTERCEPTS, Gaussian, 4, 5, 0.1),
        (INTERCEPTS, Gaussian, 4, 100, 5.0),
        (INTERCEPTS, Student, 5, 40, 5.0),
        (INTERCEPTS, LogNormal, 10, 10, 1.0),
        (INTERCEPTS, Poisson, 40, 2, 0.1),
        (INTERCEPTS, Poisson, 20, 20, 1.5),
        (INTERCEPTS, NegativeBinomial, 15, 10, 1.0),
        (INTERCEPTS, Bernoulli, 80, 2, 0.5),
        (INTERCEPTS, Bernoulli, 20, 40, 3.0),
        (SLOPES, Gaussian, 20, 4, 0.1),
        (SLOPES, Gaussian, 20, 20, 5.0),
        (CROSSED, Gaussian, 15, 6, 0.1),
        (CROSSED, Gaussian, 15, 30, 10.0),
        (NESTED, Gaussian, 12, 6, 0.2),
        (NESTED, Gaussian, 12, 30, 10.0),
        ("y ~ x", Gaussian, 1, 5, 1e6),
        ("y ~ year * factor(c) + I(year^2)", Gaussian, 1, 60, 0.0),
    ];
    studies
        .into_iter()
        .map(|(formula, family, groups, rows_each, spread)| Study {
            formula,
            family,
            groups,
            rows_each,
            spread,
        })
}

/// Heavy tails belong to the posterior, as with five rows or a correlation in the year 0.
fn is_clean(verdict: &Verdict) -> bool {
    verdict
        .findings()
        .iter()
        .all(|finding| finding.cause == Cause::HeavyTails)
}

#[test]
fn weak_and_strong_groups_sample_cleanly() {
    for study in studies() {
        let verdict = study.fit(1).verdict();
        assert!(is_clean(&verdict), "{study:?}: {verdict}");
    }
}

#[test]
#[ignore = "fits each study on ten data sets"]
fn every_study_passes_at_every_seed() {
    let mut failures = 0;
    for study in studies() {
        let verdicts: Vec<_> = (1..=10).map(|seed| study.fit(seed).verdict()).collect();
        let clean = verdicts.iter().filter(|verdict| is_clean(verdict)).count();
        println!("{clean} of 10 clean: {study:?}");
        failures += verdicts.iter().filter(|verdict| !verdict.passed()).count();
    }
    assert_eq!(failures, 0);
}

#[test]
fn the_units_of_a_predictor_do_not_matter() {
    let table = studies().next().unwrap().table(1);
    let slope = |formula: &str, name: &str| {
        let fit = regression(formula, Family::Gaussian, &table).sample(Nuts::default());
        fit.unwrap().summary().get(name).unwrap().clone()
    };
    let plain = slope("y ~ x * factor(c)", "x");
    for (term, factor) in [("I(1e9+x*1e3)", 1e3), ("I(x*1e-30)", 1e-30)] {
        let scaled = slope(&format!("y ~ {term} * factor(c)"), term);
        let error = plain.mcse.unwrap().hypot(scaled.mcse.unwrap() * factor);
        assert!(
            (scaled.mean * factor - plain.mean).abs() < 4.0 * error,
            "{scaled:?} against {plain:?}"
        );
    }
}
