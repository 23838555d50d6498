//! Models that mislead simple estimators, each with a free energy found without sampling.

use std::f64::consts::TAU;

use credible::prelude::*;
use credible::rand::RngExt;

use crate::cases::{Case, log_normal};

/// Standard normal numbers.
fn noise(seed: u64) -> impl FnMut() -> f64 {
    let mut stream = credible::target::stream(seed);
    move || {
        let [radius, angle] = [(); 2].map(|()| 1.0 - stream.random::<f64>());
        (-2.0 * radius.ln()).sqrt() * (TAU * angle).cos()
    }
}

/// The logarithm of the integral of exp(`log_height`), by the midpoint rule.
fn log_integral(low: f64, high: f64, points: u32, log_height: impl Fn(f64) -> f64) -> f64 {
    let width = (high - low) / f64::from(points);
    let midpoints = (0..points).map(|k| low + (f64::from(k) + 0.5) * width);
    let heights: Vec<f64> = midpoints.map(log_height).collect();
    let top = heights.iter().copied().fold(f64::MIN, f64::max);
    top + (heights.iter().map(|h| (h - top).exp()).sum::<f64>() * width).ln()
}

/// How the components of a Gaussian mixture are written.
#[derive(Clone, Copy)]
pub(crate) enum Components {
    /// As vectors, whose symmetry the builder finds.
    Vectors,
    /// As scalars, whose symmetry it does not.
    Scalars,
    /// As scalars with unlike priors, so that the relabellings are modes of unlike weight.
    Unlike,
}

/// Fifteen points in three clusters, under a normal-inverse-gamma prior for each component.
pub(crate) fn gaussian_mixture(count: usize, components: Components) -> Case {
    const SHAPE: f64 = 3.0;
    const SCALE: f64 = 2.0;
    /// A mean's prior is this many of its component's deviations wide.
    const SPREAD: f64 = 10.0;
    let mut noise = noise(1);
    let data: Vec<f64> = (0..15)
        .map(|i| [-12.0, 0.0, 9.0][i % 3] + noise())
        .collect();
    let centre = |k: usize| match components {
        Components::Unlike => 6.0 * k as f64,
        _ => 0.0,
    };

    let mut m = Model::builder();
    let mut parts = Vec::new();
    if let Components::Vectors = components {
        let deviation = m
            .params("variance", count, InverseGamma::new(SHAPE, SCALE))
            .sqrt();
        let mean = m.params("mean", count, Normal::new(0.0, deviation * SPREAD));
        parts.extend(mean.iter().zip(deviation.iter()));
    }
    for k in parts.len()..count {
        let deviation = m
            .param(&format!("variance_{k}"), InverseGamma::new(SHAPE, SCALE))
            .sqrt();
        let prior = Normal::new(centre(k), deviation * SPREAD);
        parts.push((m.param(&format!("mean_{k}"), prior), deviation));
    }
    let weight = m.param("weight", Dirichlet::new(vec![1.0; count]));
    let normals = parts.into_iter().map(|(mean, sd)| Normal::new(mean, sd));
    m.observe("y", &data, Mixture::new(weight, normals));

    // The marginal likelihood of a subset of the points, times the n! that the weights give it.
    let marginal = |subset: usize, k: usize| {
        let members = data
            .iter()
            .enumerate()
            .filter(|(i, _)| subset >> i & 1 == 1);
        let add = |(n, sum, squares), y: f64| (n + 1.0, sum + y, squares + y * y);
        let (n, sum, squares) = members
            .map(|(_, y)| y - centre(k))
            .fold((0.0, 0.0, 0.0), add);
        let (precision, shape): (f64, f64) = (SPREAD.powi(-2) + n, SHAPE + n / 2.0);
        let scale = SCALE + (squares - sum * sum / precision) / 2.0;
        let gammas = shape.log_gamma() - SHAPE.log_gamma() + (n + 1.0).log_gamma();
        let widths = SPREAD.ln() + (precision.ln() + n * TAU.ln()) / 2.0;
        (gammas + SHAPE * SCALE.ln() - shape * scale.ln() - widths).exp()
    };
    // Sums over every allocation, by adding one component at a time.
    let subsets = || 0..1_usize << data.len();
    let table = |k| {
        subsets()
            .map(|subset| marginal(subset, k))
            .collect::<Vec<_>>()
    };
    let sums = (1..count).map(table).fold(table(0), |so_far, next| {
        let convolve = |whole: usize| {
            let smaller = |part: &usize| Some(part.checked_sub(1)? & whole);
            let parts = std::iter::successors(Some(whole), smaller);
            parts.map(|part| next[part] * so_far[whole ^ part]).sum()
        };
        subsets().map(convolve).collect()
    });
    let weights = (count as f64).log_gamma() - ((count + data.len()) as f64).log_gamma();
    Case {
        target: m.build().unwrap(),
        exact: -sums[sums.len() - 1].ln() - weights,
    }
}

/// Five rows in each group, with the group means centred or not.
pub(crate) fn hierarchy(groups: usize, centred: bool) -> Case {
    const ROWS: usize = 5;
    let mut noise = noise(2);
    let means: Vec<f64> = (0..groups).map(|_| 1.0 + 0.8 * noise()).collect();
    let group: Vec<usize> = (0..groups * ROWS).map(|row| row / ROWS).collect();
    let data: Vec<f64> = group.iter().map(|&g| means[g] + noise()).collect();

    let mut m = Model::builder();
    let mu = m.param("mu", Normal::new(0.0, 5.0));
    let [tau, sigma] = ["tau", "sigma"].map(|name| m.param(name, Exponential::new(1.0)));
    let theta = match centred {
        true => m.params("theta", groups, Normal::new(mu, tau)),
        false => mu + tau * m.params("z", groups, Normal::standard()),
    };
    m.observe("y", &data, Normal::new(theta.at(&group), sigma));

    // θ and μ integrate out in closed form, which leaves τ and σ.
    let by_group = || data.chunks(ROWS).map(DVector::from_column_slice);
    let within: f64 = by_group().map(|y| y.variance() * ROWS as f64).sum();
    let averages = DVector::from_iterator(groups, by_group().map(|y| y.mean()));
    let (count, rows) = (groups as f64, ROWS as f64);
    let (grand, between) = (averages.mean(), averages.variance() * count);
    let scatter = |squares: f64, freedom: f64, deviation: f64| {
        freedom * log_normal(0.0, deviation) - 0.5 * squares / (deviation * deviation)
    };
    let joint = |tau: f64, sigma: f64| {
        let spread = tau.hypot(sigma / rows.sqrt());
        scatter(within, count * (rows - 1.0), sigma) - 0.5 * count * rows.ln()
            + (scatter(between, count - 1.0, spread) - 0.5 * count.ln())
            + log_normal(grand, f64::hypot(5.0, spread / count.sqrt()))
            - (tau + sigma)
    };
    let over_sigma = |tau| log_integral(0.0, 3.0, 400, |sigma| joint(tau, sigma));
    Case {
        target: m.build().unwrap(),
        exact: -log_integral(0.0, 4.0, 400, over_sigma),
    }
}

/// Each of `signs` parameters is seen only through (x − 3)², so there are 2^`signs` modes of unlike
/// weights, and every usual start leads to the same one. `others` more are plain means.
pub(crate) fn hidden_signs(signs: usize, others: usize) -> Case {
    let mut m = Model::builder();
    let x = m.params("x", signs, Normal::new(0.0, 6.0));
    m.observe("y", vec![9.0; signs], Normal::new((x - 3.0).square(), 0.5));
    if others > 0 {
        let mean = m.params("mean", others, Normal::new(0.0, 3.0));
        m.observe("z", vec![1.0; others], Normal::new(mean, 1.0));
    }
    let joint = |x: f64| log_normal(x, 6.0) + log_normal(9.0 - (x - 3.0).powi(2), 0.5);
    Case {
        target: m.build().unwrap(),
        exact: -(signs as f64) * log_integral(-5.0, 11.0, 4000, joint)
            - others as f64 * log_normal(1.0, 10_f64.sqrt()),
    }
}

/// The frequency of a wave that is seen at whole times, so that it has aliases and side lobes.
pub(crate) fn frequency() -> Case {
    let mut noise = noise(3);
    let times: Vec<f64> = (0..30).map(f64::from).collect();
    let data: Vec<f64> = times
        .iter()
        .map(|t| (2.6 * t).sin() + 0.5 * noise())
        .collect();
    let mut m = Model::builder();
    let omega = m.param("omega", Exponential::new(0.2));
    m.observe(
        "y",
        &data,
        Normal::new((omega * Expr::from(&times)).sin(), 0.5),
    );
    let joint = |omega: f64| {
        let residuals = times.iter().zip(&data).map(|(t, y)| y - (omega * t).sin());
        residuals.map(|r| log_normal(r, 0.5)).sum::<f64>() + f64::ln(0.2) - 0.2 * omega
    };
    Case {
        target: m.build().unwrap(),
        exact: -log_integral(0.0, 70.0, 40_000, joint),
    }
}

/// A precision under Gamma(0.001, 0.001), half of whose draws underflow.
pub(crate) fn vague_precision() -> Case {
    const VAGUE: f64 = 0.001;
    let data = [0.3, -1.2, 0.8, 2.1];
    let mut m = Model::builder();
    let precision = m.param("precision", Gamma::new(VAGUE, VAGUE));
    m.observe("y", data, Normal::new(0.0, 1.0 / precision.sqrt()));
    let (shape, rate) = (
        VAGUE + 2.0,
        VAGUE + data.iter().map(|y| y * y / 2.0).sum::<f64>(),
    );
    let constant = |shape: f64, rate: f64| shape * rate.ln() - shape.log_gamma();
    Case {
        target: m.build().unwrap(),
        exact: 2.0 * TAU.ln() + constant(shape, rate) - constant(VAGUE, VAGUE),
    }
}

/// Means under horseshoe priors, each seen once: heavy tails, and a ridge for every large one.
pub(crate) fn horseshoe(count: usize) -> Case {
    let data: Vec<f64> = (0..count).map(|i| [6.0, 0.3, -0.8, 0.1][i % 4]).collect();
    let mut m = Model::builder();
    let scale = m.params("scale", count, HalfCauchy::new(1.0));
    let mean = scale * m.params("z", count, Normal::standard());
    m.observe("y", &data, Normal::new(mean, 1.0));
    let marginal = |&y: &f64| {
        log_integral(0.0, 1.0, 20_000, |u| {
            log_normal(y, (u * TAU / 4.0).tan().hypot(1.0))
        })
    };
    Case {
        target: m.build().unwrap(),
        exact: -data.iter().map(marginal).sum::<f64>(),
    }
}
