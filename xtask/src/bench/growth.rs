//! Each feature at a usual size and at ten times that, to show what grows faster than its job.

use credible::prelude::*;
use credible::rand::RngExt;

use super::row::{Entry, Row, Unit};
use super::synthetic::Logistic;
use super::timing::timed;
use super::{Bench, Case};
use crate::Outcome;

/// Sets a job of the given size up, does it, and returns the seconds that the job itself took.
type Job = fn(&Bench, usize) -> Outcome<f64>;

/// Each job with its name, which ends in what is counted, and its larger size.
const JOBS: [(&str, usize, Job); 15] = [
    ("build_logistic_rows", 1_000_000, |_, rows| {
        let data = Logistic::simulate(rows, 25);
        seconds(|| Logistic::model(&data.predictors, &data.outcomes))
    }),
    ("build_linear_rows", 1_000_000, |_, rows| {
        let data = Logistic::simulate(rows, 25);
        seconds(|| linear(&data.predictors, &data.outcomes))
    }),
    ("build_mixture_rows", 1_000_000, |_, rows| {
        let counts: Vec<usize> = (0..rows).map(|row| row * row % 41).collect();
        seconds(|| PoissonMixture::new(&counts, 3).model())
    }),
    ("build_loop_steps", 100_000, |_, steps| {
        seconds(|| smoothing(steps))
    }),
    ("nuts_loop_steps", 100_000, |_, steps| {
        nuts(&smoothing(steps)?)
    }),
    ("nuts_logistic_rows", 100_000, |_, rows| {
        let data = Logistic::simulate(rows, 25);
        nuts(&Logistic::model(&data.predictors, &data.outcomes)?)
    }),
    ("nuts_groups", 5000, |_, groups| {
        nuts(&counts_in_groups(groups)?)
    }),
    ("nuts_parameters", 10_000, |_, count| nuts(&normals(count)?)),
    ("nuts_closure_parameters", 1000, |_, count| {
        let target = LogDensity::with_gradient(count, |x, gradient| {
            gradient
                .iter_mut()
                .zip(x)
                .for_each(|(slope, x)| *slope = -x);
            -0.5 * x.iter().map(|x| x * x).sum::<f64>()
        });
        seconds(|| Nuts::default().run(&target))
    }),
    ("metropolis_rows", 10_000, |_, rows| {
        let data = Logistic::simulate(rows, 3);
        let model = Logistic::model(&data.predictors, &data.outcomes)?;
        seconds(|| model.sample(Metropolis::default()))
    }),
    ("predict_rows", 20_000, |_, rows| {
        let fit = linear_fit(rows)?;
        seconds(|| fit.predict(1))
    }),
    ("loo_rows", 100_000, |_, rows| {
        let fit = linear_fit(rows)?;
        seconds(|| fit.loo())
    }),
    ("summary_parameters", 10_000, |_, count| {
        let draws = normals(count)?.sample_prior(4000, 1)?;
        Ok(timed(|| draws.summary().to_string()).1)
    }),
    ("save_and_load_parameters", 10_000, |bench, count| {
        let (draws, path) = (
            normals(count)?.sample_prior(4000, 1)?,
            bench.scratch("draws"),
        );
        seconds(|| draws.save(&path).and_then(|()| Draws::load(&path)))
    }),
    ("report_parameters", 10_000, |bench, count| {
        let draws = normals(count)?.sample_prior(4000, 1)?;
        seconds(|| {
            Report::new("")
                .draws("", &draws)
                .save(bench.scratch("report"))
        })
    }),
];

pub(super) fn cases() -> Vec<Case> {
    let case = |(name, size, job): (&str, usize, Job)| {
        Case::new(name, move |bench| {
            let entry = |size| -> Outcome<Entry> {
                Ok(Entry::new("credible", job(bench, size)?).with("size", size as f64))
            };
            let (usual, large) = (entry(size / 10)?, entry(size)?);
            let growth = large.score / usual.score;
            let mut row = Row::new(Unit::Cost("seconds"), large.with("growth", growth));
            row.variants.push(usual);
            Ok(row)
        })
    };
    JOBS.into_iter().map(case).collect()
}

fn seconds<T, E>(work: impl FnOnce() -> Result<T, E>) -> Outcome<f64>
where
    Box<dyn std::error::Error + Send + Sync>: From<E>,
{
    let (result, seconds) = timed(work);
    result?;
    Ok(seconds)
}

fn nuts(model: &Model) -> Outcome<f64> {
    seconds(|| model.sample(Nuts::default()))
}

fn linear(predictors: &DMatrix<f64>, outcomes: &[f64]) -> Outcome<Model> {
    let mut m = Model::builder();
    let intercept = m.param("intercept", Normal::standard());
    let beta = m.params("beta", predictors.ncols(), Normal::standard());
    let sigma = m.param("sigma", HalfNormal::new(1.0));
    m.observe(
        "y",
        outcomes,
        Normal::new(intercept + predictors * beta, sigma),
    );
    Ok(m.build()?)
}

fn linear_fit(rows: usize) -> Outcome<Fit> {
    let data = Logistic::simulate(rows, 5);
    Ok(linear(&data.predictors, &data.outcomes)?.sample(Nuts::default())?)
}

fn normals(count: usize) -> Outcome<Model> {
    let mut m = Model::builder();
    let scales: Vec<f64> = (0..count).map(|index| 1.0 + (index % 10) as f64).collect();
    m.param("x", Normal::new(0.0, scales));
    Ok(m.build()?)
}

/// Exponential smoothing of a noisy random walk, written as a loop.
fn smoothing(steps: usize) -> Outcome<Model> {
    let (mut random, mut walk) = (credible::target::stream(0), 0.0);
    let mut step = |_| {
        walk += random.sample(Normal::standard());
        random.sample(Normal::new(walk, 1.0))
    };
    let series: Vec<f64> = (0..steps).map(&mut step).collect();
    let mut m = Model::builder();
    let share = m.param("share", Beta::new(2.0, 2.0));
    let sigma = m.param("sigma", HalfNormal::new(2.0));
    let mut levels = vec![Expr::from(0.0)];
    for (t, &seen) in series[..steps - 1].iter().enumerate() {
        levels.push(levels[t] + share * (seen - levels[t]));
    }
    m.observe("y", &series, Normal::new(levels, sigma));
    Ok(m.build()?)
}

/// Ten counts in each group, with one predictor.
fn counts_in_groups(groups: usize) -> Outcome<Model> {
    let mut random = credible::target::stream(0);
    let mut normals = |count| -> Vec<f64> {
        (0..count)
            .map(|_| random.sample(Normal::new(0.0, 0.5)))
            .collect()
    };
    let (effects, x) = (normals(groups), normals(10 * groups));
    let group: Vec<usize> = (0..x.len()).map(|row| row % groups).collect();
    let count = |(x, &group): (&f64, &usize)| random.sample(PoissonLog::new(effects[group] + x));
    let counts: Vec<_> = x.iter().zip(&group).map(count).collect();

    let mut m = Model::builder();
    let beta = m.params("beta", 2, Normal::standard());
    let spread = m.param("spread", HalfNormal::new(1.0));
    let z = m.params("z", groups, Normal::standard());
    let log_mean = beta.at(0) + beta.at(1) * &x + spread * z.at(&group);
    m.observe("y", counts, PoissonLog::new(log_mean));
    Ok(m.build()?)
}
