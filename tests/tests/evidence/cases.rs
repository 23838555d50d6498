//! Models whose free energy is known.

use std::f64::consts::TAU;

use credible::prelude::*;
use credible::rand::RngExt;
use serde_json::Value;

/// A target with its exact free energy.
pub(crate) struct Case<T = Model> {
    pub(crate) target: T,
    pub(crate) exact: f64,
}

impl<T> Case<T> {
    /// The error of `estimate`, in its own standard errors.
    pub(crate) fn score(&self, estimate: &FreeEnergy) -> f64 {
        (estimate.value - self.exact) / estimate.standard_error.max(1e-9)
    }

    #[track_caller]
    pub(crate) fn assert_matches(&self, estimate: &FreeEnergy) {
        println!("{estimate}\nexact {:.4}", self.exact);
        assert!(estimate.is_reliable());
        assert!(self.score(estimate).abs() < 4.0);
    }
}

#[track_caller]
pub(crate) fn assert_default<T: Target>(case: &Case<T>) -> FreeEnergy {
    let estimate = Evidence::default().run(&case.target).unwrap();
    case.assert_matches(&estimate);
    assert!(estimate.standard_error <= 0.05);
    estimate
}

fn path(file: &str) -> String {
    format!("{}/reference/{file}", env!("CARGO_MANIFEST_DIR"))
}

fn json(file: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(path(file)).unwrap()).unwrap()
}

pub(crate) fn column(file: &str, name: &str) -> Vec<f64> {
    let table = Csv::default().read(path(file)).unwrap();
    table.column(name).unwrap().numbers().unwrap().to_vec()
}

pub(crate) fn poisson_mixture(data: &str, components: usize) -> Case {
    let counts = column(&format!("poisson-mixture/{data}.csv"), "count");
    let mixture = PoissonMixture::new(&counts, components).rate_prior(1.0, 1.0);
    let exact = &json("poisson-mixture/exact.json")[data]["K"][components.to_string()];
    Case {
        target: mixture.model().unwrap(),
        exact: exact["free_energy"]["value"].as_f64().unwrap(),
    }
}

pub(crate) fn pima(variant: &str) -> Case {
    let exact = &json("linear-gaussian/exact.json")["pima"][variant];
    let mut m = Model::builder();
    let mut logit = m.param("intercept", Normal::new(0.0, 10.0));
    for name in &exact["parameters"].as_array().unwrap()[1..] {
        let name = name.as_str().unwrap();
        let x = DVector::from_vec(column("linear-gaussian/pima.csv", name));
        let count = x.len() as f64;
        let deviation = (x.variance() * count / (count - 1.0)).sqrt();
        let standard: Vec<f64> = x
            .iter()
            .map(|v| v / deviation - x.mean() / deviation)
            .collect();
        logit += m.param(name, Normal::new(0.0, 10.0)) * Expr::from(&standard);
    }
    let diabetes = column("linear-gaussian/pima.csv", "diabetes");
    m.observe("diabetes", &diabetes, BernoulliLogit::new(logit));
    Case {
        target: m.build().unwrap(),
        exact: -exact["log_evidence"].as_f64().unwrap(),
    }
}

pub(crate) fn log_normal(x: f64, deviation: f64) -> f64 {
    -0.5 * ((x / deviation).powi(2) + TAU.ln()) - deviation.ln()
}

/// The mean of these data, under a standard normal prior.
pub(crate) fn normal_mean(data: &[f64]) -> Case {
    let mut m = Model::builder();
    let mu = m.param("mu", Normal::standard());
    m.observe("y", data, Normal::new(mu, 1.0));
    let (count, sum) = (data.len() as f64, data.iter().sum::<f64>());
    let at_zero: f64 = data.iter().map(|&y| log_normal(y, 1.0)).sum();
    Case {
        target: m.build().unwrap(),
        exact: 0.5 * (count.ln_1p() - sum * sum / (count + 1.0)) - at_zero,
    }
}

/// One observation of each of many means, whose posteriors are ten times narrower than their prior.
pub(crate) fn many_means(dimension: usize) -> Case {
    let data: Vec<f64> = (0..dimension).map(|j| 10.0 * (j as f64).sin()).collect();
    let mut m = Model::builder();
    let mu = m.params("mu", dimension, Normal::new(0.0, 10.0));
    m.observe("y", &data, Normal::new(mu, 1.0));
    Case {
        target: m.build().unwrap(),
        exact: -data
            .iter()
            .map(|&y| log_normal(y, 101_f64.sqrt()))
            .sum::<f64>(),
    }
}

/// Modes of unit width at −10 and 10, with the weights `left` and 1 − `left`.
pub(crate) fn two_modes(left: f64) -> Case {
    let mut m = Model::builder();
    let x = m.param("x", Normal::new(0.0, 20.0));
    let modes = [10.0, -10.0].map(|shift| Normal::new(x + shift, 1.0));
    m.observe("y", [0.0], Mixture::new([left, 1.0 - left], modes));
    Case {
        target: m.build().unwrap(),
        exact: -log_normal(10.0, 401_f64.sqrt()),
    }
}

/// Rubin's eight schools, centred, so that the posterior is a funnel.
pub(crate) fn funnel() -> Case {
    const EFFECTS: [f64; 8] = [28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0];
    const ERRORS: [f64; 8] = [15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0];
    let mut m = Model::builder();
    let mu = m.param("mu", Normal::new(0.0, 5.0));
    let tau = m.param("tau", HalfCauchy::new(5.0));
    let theta = m.params("theta", 8, Normal::new(mu, tau));
    m.observe("y", EFFECTS, Normal::new(theta, ERRORS));

    // The midpoint rule over μ and the quantiles of τ, with θ integrated out.
    let midpoints = || (0..400).map(|k| (f64::from(k) + 0.5) / 400.0);
    let term = |mu: f64, tau: f64| {
        let schools = EFFECTS.iter().zip(ERRORS);
        let likelihood: f64 = schools.map(|(y, s)| log_normal(y - mu, tau.hypot(s))).sum();
        (likelihood + log_normal(mu, 5.0)).exp() * 60.0 / (400.0 * 400.0)
    };
    let over_tau = |mu| midpoints().map(move |u| term(mu, 5.0 * (u * TAU / 4.0).tan()));
    let evidence: f64 = midpoints().flat_map(|u| over_tau(60.0 * u - 30.0)).sum();
    Case {
        target: m.build().unwrap(),
        exact: -evidence.ln(),
    }
}

/// A closure with no gradient: θ ~ Uniform(0, 10), and 7 and 8 observed from Uniform(0, θ). Most of
/// the prior has no likelihood.
pub(crate) fn upper_limit() -> Case<LogDensity<'static>> {
    let within = |inside: bool, value: f64| if inside { value } else { f64::NEG_INFINITY };
    Case {
        target: LogDensity::new(1, move |x| within(x[0] > 8.0, -2.0 * x[0].ln()))
            .prior(move |x| within((0.0..10.0).contains(&x[0]), -f64::ln(10.0)))
            .prior_draws(|stream, x| x[0] = stream.random_range(0.0..10.0)),
        exact: -f64::ln((1.0 / 8.0 - 1.0 / 10.0) / 10.0),
    }
}

pub(crate) fn flat_mean() -> Model {
    let mut m = Model::builder();
    let mu = m.param("mu", Flat::new());
    m.observe("y", [1.0, 2.0], Normal::new(mu, 1.0));
    m.build().unwrap()
}

pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.build().unwrap().install(work)
}

/// An observer that cancels at once.
pub(crate) struct Impatient;

impl credible::target::Observer for Impatient {
    fn cancelled(&self) -> bool {
        true
    }
}
