//! Distributions with any parameters, as priors and as likelihoods of any data.

use credible::models::Law;
use credible::prelude::*;

use crate::input::Input;
use crate::{model, survive};

/// Uses `law` in one of the ways that the builder offers.
fn declare<Kind>(m: &mut ModelBuilder, input: &mut Input, law: impl Law<Kind>) {
    match input.below(8) {
        0 => _ = m.param("x", law),
        1 => _ = m.params("x", input.count(), law),
        2 => _ = m.matrix("x", input.count(), input.count(), law),
        3 => _ = m.observe("y", None::<f64>, law),
        4 => _ = m.observe("y", &input.matrix(), law),
        5 => _ = m.observe("y", input.number(), law),
        _ => _ = m.observe("y", input.numbers(), law),
    }
}

/// A number, a list or something that depends on the parameter `scale`.
fn argument(input: &mut Input, scale: Expr) -> Expr {
    match input.below(4) {
        0 => input.number().into(),
        1 => input.numbers().into(),
        2 => scale * input.number(),
        _ => scale * input.numbers(),
    }
}

fn with_arguments(write: impl Fn(&mut ModelBuilder, &mut Input, [Expr; 3])) {
    survive(crate::SEEDS, |input| {
        model(|m| {
            let scale = m.param("scale", Uniform::new(0.1, 0.5));
            let arguments = [(); 3].map(|()| argument(input, scale));
            write(m, input, arguments);
        })
    });
}

#[test]
fn distributions_of_numbers_take_anything() {
    with_arguments(|m, input, [a, b, c]| match input.below(16) {
        0 => declare(m, input, Normal::new(a, b)),
        1 => declare(m, input, StudentT::new(a, b, c)),
        2 => declare(m, input, Gamma::new(a, b)),
        3 => declare(m, input, Weibull::new(a, b)),
        4 => declare(m, input, LogNormal::new(a, b)),
        5 => declare(m, input, Beta::new(a, b)),
        6 => declare(m, input, Uniform::new(a, a + b)),
        7 => declare(m, input, BernoulliLogit::new(a)),
        8 => declare(m, input, Binomial::new(a, b)),
        9 => declare(m, input, BetaBinomial::new(a, b, c)),
        10 => declare(m, input, Poisson::new(a)),
        11 => declare(m, input, PoissonLog::new(a)),
        12 => declare(m, input, NegativeBinomial::new(a, b)),
        13 => declare(m, input, Categorical::new(a)),
        14 => declare(m, input, OrderedLogistic::new(a, b.cumulative_sum())),
        _ => declare(m, input, Geometric::new(a)),
    });
}

#[test]
fn distributions_of_vectors_and_matrices_take_anything() {
    with_arguments(|m, input, [a, b, _]| {
        let (matrix, order) = (Expr::from(&input.matrix()), input.count());
        match input.below(9) {
            0 => declare(m, input, MultivariateNormal::new(a, matrix)),
            1 => declare(
                m,
                input,
                MultivariateNormal::from_cholesky(a, b.diagonal_matrix()),
            ),
            2 => declare(m, input, Dirichlet::new(a)),
            3 => declare(m, input, Multinomial::new(a, b)),
            4 => declare(m, input, SumToZeroNormal::new(order, a)),
            5 => declare(m, input, Wishart::new(a + 2.0, matrix)),
            6 => declare(m, input, InverseWishart::new(a + 2.0, matrix)),
            7 => declare(m, input, Lkj::new(order, a)),
            _ => declare(m, input, LkjCholesky::new(order, a)),
        }
    });
}

#[test]
fn combinations_of_distributions_take_anything() {
    with_arguments(|m, input, [a, b, c]| {
        let (normal, poisson) = (Normal::new(a, b), Poisson::new(a));
        let components = vec![poisson; input.length()];
        let matrix = Expr::from(&input.matrix());
        match input.below(10) {
            0 => declare(m, input, normal.truncated(c - 1.0, c + b)),
            1 => declare(m, input, poisson.truncated_below(c)),
            2 => declare(m, input, Gamma::new(a, b).truncated_above(c)),
            3 => declare(m, input, normal.censored_above(c)),
            4 => declare(m, input, Weibull::new(a, b).right_censored(c)),
            5 => declare(m, input, poisson.zero_inflated(b)),
            6 => declare(m, input, poisson.hurdle(b)),
            7 => declare(m, input, Mixture::new(b, components)),
            8 => declare(m, input, HiddenMarkov::new(b, matrix, components)),
            _ => declare(m, input, Ordered::new(normal)),
        }
    });
}
