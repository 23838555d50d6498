//! Time series, written as ordinary loops.

use credible::prelude::*;

use super::Data;
use crate::Outcome;

/// With this many Runge-Kutta steps a year, the solver's error is far below the noise in the data.
const STEPS_PER_YEAR: f64 = 8.0;

pub(super) fn autoregression(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let (y, order) = (Expr::from(data.vector("y")?), data.count("K")?);
    let alpha = m.param("alpha", Normal::new(0.0, 10.0));
    let beta = m.params("beta", order, Normal::new(0.0, 10.0));
    let sigma = m.param("sigma", HalfCauchy::new(2.5));
    let lagged =
        Expr::from_columns((1..=order).map(|lag| y.at(order - lag..y.len().saturating_sub(lag))));
    m.observe(
        "y",
        y.at(order..),
        Normal::new(alpha + lagged.dot(beta), sigma),
    );
    Ok(())
}

pub(super) fn garch(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let y = data.vector("y")?;
    let mu = m.param("mu", Flat::new());
    let alpha0 = m.param("alpha0", Flat::positive());
    let alpha1 = m.param("alpha1", Flat::between(0.0, 1.0));
    let beta1 = m.param("beta1", Flat::between(0.0, 1.0 - alpha1));
    let shocks = alpha0 + alpha1 * (&y - mu).square();
    let mut variances = vec![Expr::from(data.number("sigma1")?).square()];
    for t in 1..y.len() {
        variances.push(shocks.at(t - 1) + beta1 * variances[t - 1]);
    }
    m.observe("y", &y, Normal::new(mu, Expr::stack(variances).sqrt()));
    Ok(())
}

pub(super) fn hidden_markov(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let rows = ["theta1", "theta2"].map(|name| m.param(name, Dirichlet::new([1.0, 1.0])));
    let mu = m.param(
        "mu",
        Ordered::new(Normal::new([3.0, 10.0], 1.0).truncated_below(0.0)),
    );
    let emissions = mu.iter().map(|mean| Normal::new(mean, 1.0));
    m.observe(
        "y",
        data.vector("y")?,
        HiddenMarkov::new([0.5, 0.5], Expr::from_rows(rows), emissions),
    );
    Ok(())
}

pub(super) fn lotka_volterra(m: &mut ModelBuilder, data: &Data) -> Outcome {
    let rates = Normal::new([1.0, 0.05, 1.0, 0.05], [0.5, 0.05, 0.5, 0.05]);
    let theta = m.param("theta", rates.truncated_below(0.0));
    let z_init = m.params("z_init", 2, LogNormal::new(10_f64.ln(), 1.0));
    let sigma = m.params("sigma", 2, LogNormal::new(-1.0, 1.0));
    let [growth, predation, death, conversion] = [0, 1, 2, 3].map(|k| theta.at(k));
    let slopes = |[hare, lynx]: [Expr; 2]| {
        [
            (growth - predation * lynx) * hare,
            (conversion * hare - death) * lynx,
        ]
    };

    let (mut state, mut now) = ([z_init.at(0), z_init.at(1)], 0.0);
    let mut path = Vec::new();
    for time in data.vector("ts")? {
        let steps = ((time - now) * STEPS_PER_YEAR).ceil();
        state = (0..steps as usize).fold(state, |state, _| {
            runge_kutta(slopes, state, (time - now) / steps)
        });
        path.push(state);
        now = time;
    }
    let path = Expr::from_rows(path);
    let scales = sigma.broadcast(path.transpose().shape()).transpose();
    m.observe(
        "y_init",
        data.vector("y_init")?,
        LogNormal::new(z_init.ln(), sigma),
    );
    m.observe("y", &data.matrix("y")?, LogNormal::new(path.ln(), scales));
    Ok(())
}

/// One step of the classical fourth-order method.
fn runge_kutta(slopes: impl Fn([Expr; 2]) -> [Expr; 2], state: [Expr; 2], step: f64) -> [Expr; 2] {
    let ahead = |slope: [Expr; 2], time: f64| slopes([0, 1].map(|k| state[k] + time * slope[k]));
    let first = slopes(state);
    let second = ahead(first, step / 2.0);
    let third = ahead(second, step / 2.0);
    let fourth = ahead(third, step);
    [0, 1].map(|k| state[k] + step / 6.0 * (first[k] + 2.0 * (second[k] + third[k]) + fourth[k]))
}
