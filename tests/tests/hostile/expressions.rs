//! Random expressions, with shapes, indices and constants that need not make sense.

use credible::prelude::*;

use crate::input::Input;
use crate::{model, survive};

fn combine(input: &mut Input, a: Expr, b: Expr) -> Expr {
    match input.below(34) {
        0 => a + b,
        1 => a * b,
        2 => a / b,
        3 => a - input.numbers(),
        4 => a * input.number(),
        5 => a.ln(),
        6 => a.exp(),
        7 => a.log_gamma(),
        8 => a.sum(),
        9 => a.mean(),
        10 => a.cumulative_sum(),
        11 => a.log_sum_exp(),
        12 => a.softmax(),
        13 => a.at(input.index()),
        14 => a.at((input.index(), input.index())),
        15 => a.at(&input.indices()),
        16 => a.at(input.index()..input.count()),
        17 => a.at(input.index()..),
        18 => a.column(input.index()),
        19 => a.row(input.index()),
        20 => a.rows(&input.indices()),
        21 => a.sum_by(&input.indices(), input.count()),
        22 => a.broadcast(input.shape()),
        23 => a.reshape(input.shape()),
        24 => Expr::stack([a, b]),
        25 => Expr::from_columns([a, b].into_iter().take(input.length())),
        26 => a.dot(b),
        27 => &input.matrix() * a,
        28 => a.transpose(),
        29 => a.diagonal(),
        30 => a.diagonal_matrix().cholesky(),
        31 => a.solve_lower(b),
        32 => a.solve_lower_transposed(b),
        _ => a.scale_rows(b),
    }
}

#[test]
fn any_expression_builds_or_is_refused() {
    survive(crate::SEEDS, |input| {
        model(|m| {
            let scale = m.param("scale", HalfNormal::new(1.0));
            let vector = m.params(input.name("vector"), input.count(), Normal::standard());
            let matrix = m.matrix("matrix", input.count(), input.count(), Normal::standard());
            let mut known = vec![scale, vector, matrix, Expr::from(&input.matrix())];
            let mut last = known[input.below(known.len())];
            for _ in 0..=input.below(3) {
                let other = known[input.below(known.len())];
                last = combine(input, last, other);
                known.push(last);
            }
            m.derived(input.name("last"), last);
            match input.below(5) {
                0 => m.prior_term("penalty", -last * last),
                1 => _ = m.observe_custom("y", input.numbers(), -last * last),
                2 => m.label("last", input.indices()),
                3 => m
                    .observe("y", input.numbers(), Normal::new(last.sum(), scale))
                    .weights(input.numbers()),
                _ => {
                    _ = m.observe(
                        "y",
                        vec![1.0; last.len()],
                        Normal::new(last.reshape(Shape::Vector(last.len())), scale),
                    )
                }
            }
        })
    });
}
