//! Densities whose answers are known.

use credible_approx::{Advi, ApproximationMethod, Laplace, Pathfinder};
use credible_core::{LogDensity, stream};
use credible_math::{HALF_LN_TWO_PI, log_sum_exp};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;

pub(crate) fn noise(seed: u64, count: usize) -> Vec<f64> {
    let mut stream = stream(seed);
    (0..count).map(|_| stream.sample(StandardNormal)).collect()
}

/// A density of one coordinate, from its value and derivative.
pub(crate) fn curve(both: impl Fn(f64) -> (f64, f64) + Sync + 'static) -> LogDensity<'static> {
    LogDensity::with_gradient(1, move |x, gradient| {
        let value;
        (value, gradient[0]) = both(x[0]);
        value
    })
}

/// The logarithm of a Gamma(3, 1) variable, normalised.
pub(crate) fn log_gamma() -> LogDensity<'static> {
    curve(|x| (3.0 * x - x.exp() - 2_f64.ln(), 3.0 - x.exp()))
}

/// A normalised Gaussian with covariance `factor` × `factor`ᵀ, for a lower triangular `factor`.
pub(crate) fn gaussian(mean: &[f64], factor: &DMatrix<f64>) -> LogDensity<'static> {
    let (mean, factor) = (DVector::from_column_slice(mean), factor.clone());
    let constant: f64 = factor
        .diagonal()
        .iter()
        .map(|s| s.ln() + HALF_LN_TWO_PI)
        .sum();
    LogDensity::with_gradient(mean.len(), move |x, gradient| {
        let offset = DVector::from_column_slice(x) - &mean;
        let white = factor.solve_lower_triangular(&offset).unwrap();
        let pull = -factor.tr_solve_lower_triangular(&white).unwrap();
        gradient.copy_from_slice(pull.as_slice());
        -0.5 * white.norm_squared() - constant
    })
}

/// Neal's funnel: v ~ N(0, 3), and nine x ~ N(0, exp(v/2)).
pub(crate) fn funnel() -> LogDensity<'static> {
    LogDensity::with_gradient(10, |x, gradient| {
        let precision = (-x[0]).exp();
        let squares: f64 = x[1..].iter().map(|x| x * x).sum();
        for j in 1..10 {
            gradient[j] = -x[j] * precision;
        }
        gradient[0] = -x[0] / 9.0 - 4.5 + 0.5 * squares * precision;
        -x[0] * x[0] / 18.0 - 4.5 * x[0] - 0.5 * squares * precision
    })
}

/// A line through data at years far from zero, with flat priors: intercept, slope and log sd.
pub(crate) struct Trend {
    years: Vec<f64>,
    readings: Vec<f64>,
}

impl Trend {
    pub(crate) fn new(first_year: f64, unit: f64) -> Self {
        let years: Vec<_> = (0..60).map(|k| first_year + f64::from(k)).collect();
        let reading = |(k, error): (usize, f64)| unit * (9.0 + 0.02 * k as f64 + error);
        let readings = noise(1, 60).into_iter().enumerate().map(reading).collect();
        Self { years, readings }
    }

    pub(crate) fn target(&self) -> LogDensity<'_> {
        let density = LogDensity::with_gradient(3, |x, gradient| {
            let precision = (-2.0 * x[2]).exp();
            let mut total = 0.0;
            for (year, reading) in self.years.iter().zip(&self.readings) {
                let residual = reading - x[0] - x[1] * year;
                gradient[0] += residual * precision;
                gradient[1] += residual * precision * year;
                gradient[2] += residual * residual * precision - 1.0;
                total -= 0.5 * residual * residual * precision + x[2];
            }
            total
        });
        density.names(["intercept", "slope", "log_sd"])
    }

    /// The mode, and the inverse of minus the Hessian there, in closed form.
    pub(crate) fn exact(&self) -> ([f64; 3], DMatrix<f64>) {
        let mean = |values: &[f64]| values.iter().sum::<f64>() / 60.0;
        let (year, reading) = (mean(&self.years), mean(&self.readings));
        let pairs = self.years.iter().zip(&self.readings);
        let centred: Vec<_> = pairs.map(|(x, y)| (x - year, y - reading)).collect();
        let spread: f64 = centred.iter().map(|(x, _)| x * x).sum();
        let slope = centred.iter().map(|(x, y)| x * y).sum::<f64>() / spread;
        let variance = centred
            .iter()
            .map(|(x, y)| (y - slope * x).powi(2))
            .sum::<f64>()
            / 60.0;
        let mut covariance = DMatrix::zeros(3, 3);
        covariance[(0, 0)] = variance * (1.0 / 60.0 + year * year / spread);
        covariance[(0, 1)] = -variance * year / spread;
        covariance[(1, 0)] = covariance[(0, 1)];
        covariance[(1, 1)] = variance / spread;
        covariance[(2, 2)] = 1.0 / 120.0;
        (
            [reading - slope * year, slope, 0.5 * variance.ln()],
            covariance,
        )
    }
}

/// Two narrow unit-mass bumps at ±1, weighted 0.6 and 0.4.
pub(crate) fn two_bumps() -> LogDensity<'static> {
    curve(|x| {
        let bumps = [(0.6_f64, 1.0), (0.4, -1.0)];
        let terms = bumps.map(|(weight, centre)| weight.ln() - 50.0 * (x - centre).powi(2));
        let total = log_sum_exp(&terms);
        let pull = |k: usize| (terms[k] - total).exp() * 100.0 * (bumps[k].1 - x);
        (total + 10_f64.ln() - HALF_LN_TWO_PI, pull(0) + pull(1))
    })
}

/// Every approximation, with this many draws.
pub(crate) fn methods(draws: usize) -> [Box<dyn ApproximationMethod + Sync>; 4] {
    [
        Box::new(Laplace::default().draws(draws)),
        Box::new(Advi::full_rank().draws(draws)),
        Box::new(Advi::mean_field().draws(draws)),
        Box::new(Pathfinder::default().draws(draws)),
    ]
}
