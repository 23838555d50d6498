//! Log densities and tails against values computed to sixty digits.

use credible_distributions::prelude::*;

use crate::discrepancy;

const TABLE: &str = include_str!("../../../../tests/reference/densities/densities.csv");

fn evaluate(family: &str, x: f64, [a, b, c]: [f64; 3]) -> [f64; 3] {
    fn at(distribution: impl Univariate, x: f64) -> [f64; 3] {
        [
            distribution.log_density(x),
            distribution.log_cdf(x),
            distribution.log_survival(x),
        ]
    }
    match family {
        "normal" => at(Normal::new(a, b), x),
        "log_normal" => at(LogNormal::new(a, b), x),
        "half_normal" => at(HalfNormal::new(a), x),
        "student_t" => at(StudentT::new(a, b, c), x),
        "cauchy" => at(Cauchy::new(a, b), x),
        "laplace" => at(DoubleExponential::new(a, b), x),
        "logistic" => at(Logistic::new(a, b), x),
        "exponential" => at(Exponential::new(a), x),
        "gamma" => at(Gamma::new(a, b), x),
        "inverse_gamma" => at(InverseGamma::new(a, b), x),
        "beta" => at(Beta::new(a, b), x),
        "weibull" => at(Weibull::new(a, b), x),
        "uniform" => at(Uniform::new(a, b), x),
        "bernoulli_logit" => at(BernoulliLogit::new(a), x),
        "binomial" => at(Binomial::new(a, b), x),
        "binomial_logit" => at(BinomialLogit::new(a, b), x),
        "beta_binomial" => at(BetaBinomial::new(a, b, c), x),
        "poisson" => at(Poisson::new(a), x),
        "poisson_log" => at(PoissonLog::new(a), x),
        "negative_binomial" => at(NegativeBinomial::new(a, b), x),
        other => panic!("unknown family {other}"),
    }
}

#[test]
fn every_row_matches() {
    let (mut misses, mut worst, mut compared) = (Vec::new(), [0.0_f64; 2], 0);
    for row in TABLE.lines().skip(1) {
        let fields: Vec<&str> = row.split(',').collect();
        let number = |position: usize| fields[position].parse().unwrap_or(f64::NAN);
        let class = usize::from(fields[1] != "ordinary");
        let actual = evaluate(fields[0], number(2), [3, 4, 5].map(number));
        for (actual, expected) in actual.into_iter().zip([6, 7, 8].map(number)) {
            if expected.is_nan() {
                continue;
            }
            let error = discrepancy(actual, expected);
            if error.is_nan() || error > [1e-12, 1e-8][class] {
                misses.push(format!("{row}: got {actual} for {expected}"));
            }
            worst[class] = worst[class].max(error);
            compared += 1;
        }
    }
    println!(
        "largest errors: {:e} on ordinary rows, {:e} on the others",
        worst[0], worst[1]
    );
    assert!(misses.is_empty(), "{}", misses.join("\n"));
    assert_eq!(compared, 1779);
}
