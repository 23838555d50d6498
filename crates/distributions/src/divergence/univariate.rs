//! Closed forms of the divergence between distributions of one number.

use credible_math::{Elements, Real};

use super::{KlDivergence, NAME, between_logs, require_same};
use crate::DistributionError;
use crate::guard::require_size;
use crate::prelude::*;
use crate::special::log_rising;

const EULER_MASCHERONI: f64 = 0.577_215_664_901_532_9;

/// x − 1 − ln x, at x = eᵗ.
fn excess(log_ratio: f64) -> f64 {
    log_ratio.exp_m1() - log_ratio
}

/// How far ln Γ at `q` lies above its tangent at `p`.
pub(super) fn log_gamma_gap(p: f64, q: f64) -> f64 {
    let rise = log_rising(p.min(q), (q - p).abs());
    (if q < p { -rise } else { rise }) - (q - p) * p.digamma()
}

pub(super) fn between_normals(p: Normal, q: Normal) -> f64 {
    0.5 * (excess(2.0 * (p.scale / q.scale).ln()) + ((p.location - q.location) / q.scale).square())
}

pub(super) fn between_dirichlets(p: &[f64], q: &[f64]) -> f64 {
    let each: f64 = p.iter().zip(q).map(|(&p, &q)| log_gamma_gap(p, q)).sum();
    each - log_gamma_gap(p.iter().sum(), q.iter().sum())
}

fn between_gammas(p: Gamma, q: Gamma) -> f64 {
    let log_ratio = (q.rate / p.rate).ln();
    log_gamma_gap(p.shape, q.shape) + p.shape * log_ratio.exp_m1() - q.shape * log_ratio
}

/// Chyzak and Nielsen (2019), A closed-form formula for the Kullback-Leibler divergence between
/// Cauchy distributions.
fn between_cauchies(p: Cauchy, q: Cauchy) -> f64 {
    let distance = (p.location - q.location).hypot(p.scale - q.scale);
    (0.25 * (distance / p.scale) * (distance / q.scale)).ln_1p()
}

fn between_logits(p: f64, q: f64) -> f64 {
    let logs = |logit: f64| [-logit.softplus(), -(-logit).softplus()];
    between_logs(&logs(p), &logs(q))
}

fn between_log_rates(p: f64, q: f64) -> f64 {
    if p == f64::NEG_INFINITY {
        q.exp()
    } else {
        p.exp() * excess(q - p)
    }
}

/// For negative binomials of one dispersion, given the logarithms of their means.
fn between_log_means(dispersion: f64, p: f64, q: f64) -> f64 {
    let logit = |log_mean: f64| log_mean - dispersion.ln();
    (dispersion + p.exp()) * between_logits(logit(p), logit(q))
}

macro_rules! closed_forms {
    ($($name:ident: |$p:ident, $q:ident| $divergence:expr;)*) => {$(
        impl KlDivergence for $name {
            fn kl_divergence(&self, other: &Self) -> Result<f64, DistributionError> {
                self.check()?;
                other.check()?;
                let ($p, $q) = (*self, *other);
                Ok(Real::max($divergence, 0.0))
            }
        }
    )*};
}

closed_forms! {
    Normal: |p, q| between_normals(p, q);
    LogNormal: |p, q| between_normals(p.of_logarithm(), q.of_logarithm());
    HalfNormal: |p, q| between_normals(Normal::new(0.0, p.scale), Normal::new(0.0, q.scale));
    Cauchy: |p, q| between_cauchies(p, q);
    HalfCauchy: |p, q| between_cauchies(Cauchy::new(0.0, p.scale), Cauchy::new(0.0, q.scale));
    Gamma: |p, q| between_gammas(p, q);
    InverseGamma: |p, q| between_gammas(Gamma::new(p.shape, p.scale), Gamma::new(q.shape, q.scale));
    Exponential: |p, q| excess((q.rate / p.rate).ln());
    Beta: |p, q| between_dirichlets(&[p.a, p.b], &[q.a, q.b]);
    Weibull: |p, q| {
        let (power, shift) = (q.shape / p.shape, q.shape * (p.scale / q.scale).ln());
        let mean_hazard = (shift + (1.0 + power).log_gamma()).exp();
        mean_hazard - 1.0 - shift - power.ln() + (power - 1.0) * EULER_MASCHERONI
    };
    DoubleExponential: |p, q| {
        let distance = (p.location - q.location).abs();
        (distance + p.scale * (-distance / p.scale).exp()) / q.scale - (p.scale / q.scale).ln() - 1.0
    };
    Uniform: |p, q| {
        let is_within = q.lower.at_most(p.lower) * p.upper.at_most(q.upper);
        is_within.select(((q.upper - q.lower) / (p.upper - p.lower)).ln(), f64::INFINITY)
    };
    Poisson: |p, q| between_log_rates(p.rate.ln(), q.rate.ln());
    PoissonLog: |p, q| between_log_rates(p.log_rate, q.log_rate);
    Bernoulli: |p, q| between_logits(p.probability.logit(), q.probability.logit());
    BernoulliLogit: |p, q| between_logits(p.logit, q.logit);
    Geometric: |p, q| between_logits(p.probability.logit(), q.probability.logit()) / p.probability;
    Binomial: |p, q| {
        require_same(p.trials, q.trials)?;
        p.trials.times_or_zero(between_logits(p.probability.logit(), q.probability.logit()))
    };
    BinomialLogit: |p, q| {
        require_same(p.trials, q.trials)?;
        p.trials * between_logits(p.logit, q.logit)
    };
    NegativeBinomial: |p, q| {
        require_same(p.dispersion, q.dispersion)?;
        between_log_means(p.dispersion, p.mean.ln(), q.mean.ln())
    };
    NegativeBinomialLog: |p, q| {
        require_same(p.dispersion, q.dispersion)?;
        between_log_means(p.dispersion, p.log_mean, q.log_mean)
    };
}

macro_rules! between_categories {
    ($($p:ty, $q:ty, [$($bounds:tt)*];)*) => {$(
        impl<$($bounds)*> KlDivergence<$q> for $p {
            fn kl_divergence(&self, other: &$q) -> Result<f64, DistributionError> {
                self.check()?;
                other.check()?;
                let (p, q) = (self.log_probabilities::<f64>(), other.log_probabilities::<f64>());
                require_size(NAME, "categories in the second distribution", p.len(), q.len())?;
                Ok(between_logs(&p, &q).max(0.0))
            }
        }
    )*};
}

between_categories! {
    Categorical<P>, Categorical<Q>, [P: Elements<f64>, Q: Elements<f64>];
    CategoricalLogit<P>, CategoricalLogit<Q>, [P: Elements<f64>, Q: Elements<f64>];
    OrderedLogistic<f64, P>, OrderedLogistic<f64, Q>, [P: Elements<f64>, Q: Elements<f64>];
}
