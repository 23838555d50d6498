//! The Gibbs samplers. Their data come from the ordinary model, which shares no code with them.
//!
//! Every prior is set, since the default ones depend on the data.

use credible::prelude::*;
use credible::rand::RngExt;

use super::{Case, DRAWS, topics};

pub(super) fn sampler(seed: u64) -> Gibbs {
    Gibbs::default().chains(4).draws(2 * DRAWS).seed(seed)
}

pub(super) fn cases() -> Vec<Case> {
    vec![
        case("Poisson mixture", "count", (12, 1), |y| {
            PoissonMixture::new(y.as_slice(), 3)
                .rate_prior(2.0, 0.5)
                .weight_prior(2.0)
        }),
        case("normal mixture", "y", (10, 1), |y| {
            NormalMixture::new(y.as_slice(), 2)
                .mean_prior(0.0, 2.0)
                .variance_prior(3.0, 2.0)
        }),
        case("multivariate normal mixture", "y", (8, 2), |y| {
            let scale = DMatrix::from_row_slice(2, 2, &[4.0, 1.0, 1.0, 3.0]);
            MultivariateNormalMixture::new(y, 2)
                .mean_prior([(0.0, 1.5), (1.0, 1.0)])
                .covariance_prior(6.0, &scale)
        }),
        case("hierarchical normal", "y", (7, 1), |y| {
            HierarchicalNormal::new(y.as_slice(), &[0, 0, 0, 0, 1, 1, 2])
                .mu_prior(1.0, 2.0)
                .tau_prior(1.0)
                .sigma_prior(0.5)
        }),
        case("hierarchical normal, known errors", "y", (4, 1), |y| {
            HierarchicalNormal::from_estimates(y.as_slice(), &[0.5, 1.0, 1.0, 2.0])
                .mu_prior(1.0, 2.0)
                .tau_prior(1.0)
        }),
        case("linear regression", "y", (6, 1), |y| {
            let x = DMatrix::from_fn(6, 2, |row, column| {
                (row as f64).powi(column as i32 + 1).sin() + 1.0
            });
            LinearRegression::new(&x, y.as_slice())
                .intercept_prior(1.0, 2.0)
                .slope_prior(0.0, 1.0)
                .sigma_prior(1.0)
        }),
        Case::new("Gibbs, topics", |settings| {
            settings.run_custom(topics::replicate)
        }),
        Case::new("Gibbs, own blocks", |settings| {
            settings.run(&line(&[0.0; X.len()])?, |data, seed| {
                let y = data.values("y")?;
                Fit::new(line(y)?, sampler(seed).run(&line_blocks(y))?)
            })
        }),
    ]
}

/// A case of the ready-made model whose variable `observed` has these rows and columns.
fn case<M: ReadyMade + 'static>(
    name: &str,
    observed: &'static str,
    (rows, columns): (usize, usize),
    ready_made: fn(&DMatrix<f64>) -> M,
) -> Case {
    Case::new(format!("Gibbs, {name}"), move |settings| {
        let placeholders = DMatrix::from_fn(rows, columns, |row, column| (row + column) as f64);
        settings.run(&ready_made(&placeholders).model()?, |data, seed| {
            ready_made(&data.matrix(observed)?).sample(sampler(seed))
        })
    })
}

const X: [f64; 4] = [-1.0, 0.0, 0.5, 1.5];
const LOG_SD_PRIOR: Normal = Normal::new(0.0, 0.5);

fn line(y: &[f64]) -> Result<Model, credible::Error> {
    let mut m = Model::builder();
    let intercept = m.param("intercept", Normal::standard());
    let slope = m.param("slope", Normal::standard());
    let log_sd = m.param("log_sd", LOG_SD_PRIOR);
    m.observe("y", y, Normal::new(intercept + slope * X, log_sd.exp()));
    Ok(m.build()?)
}

#[derive(Clone, Copy)]
struct Line {
    intercept: f64,
    slope: f64,
    log_sd: f64,
}

/// The same model as an exact draw, a NUTS step and a Metropolis step.
fn line_blocks(y: &[f64]) -> Blocks<'_, Line> {
    let residuals = move |s: Line| {
        X.iter()
            .zip(y)
            .map(move |(x, y)| y - s.intercept - s.slope * x)
    };
    let log_likelihood = move |s: Line| -> f64 {
        let (sd, squares) = (s.log_sd.exp(), residuals(s).map(f64::square).sum::<f64>());
        -(X.len() as f64) * s.log_sd - 0.5 * squares / sd.square()
    };
    Blocks::new(|stream| Line {
        intercept: 0.0,
        slope: stream.random(),
        log_sd: stream.random(),
    })
    .draw(move |s, stream| {
        let weight = (-2.0 * s.log_sd).exp();
        let precision = 1.0 + weight * X.len() as f64;
        let total: f64 = residuals(Line {
            intercept: 0.0,
            ..*s
        })
        .sum();
        s.intercept = stream.sample(Normal::new(
            weight * total / precision,
            precision.sqrt().recip(),
        ));
    })
    .nuts(
        |s| &mut s.slope,
        move |s, gradient| {
            let pull: f64 = residuals(*s).zip(X).map(|(residual, x)| residual * x).sum();
            gradient[0] = pull * (-2.0 * s.log_sd).exp() - s.slope;
            log_likelihood(*s) - 0.5 * s.slope.square()
        },
    )
    .metropolis(
        |s| &mut s.log_sd,
        move |s| log_likelihood(*s) + LOG_SD_PRIOR.log_density(s.log_sd),
    )
    .scalar("intercept", |s| s.intercept)
    .scalar("slope", |s| s.slope)
    .scalar("log_sd", |s| s.log_sd)
}
