//! Fitting a generalised Pareto distribution to a tail (Zhang and Stephens 2009).

use credible_core::LANES;

use crate::moments::sum_of;

/// The fewest values that a tail can be fitted to.
pub(super) const MINIMUM_TAIL: usize = 5;

/// A generalised Pareto distribution on the positive numbers.
pub(crate) struct Pareto {
    /// k: moments of order 1/k and above are infinite.
    pub(crate) shape: f64,
    scale: f64,
}

impl Pareto {
    /// Fits positive values in rising order, if there are enough and their range is not absurd.
    ///
    /// The likelihood is profiled over θ = −k/σ and averaged on a grid. The shape is then shrunk
    /// towards ½ as by ten more values, which steadies it in short tails.
    pub(crate) fn fit(rising: &[f64]) -> Option<Self> {
        const PRIOR_COUNT: f64 = 10.0;
        if rising.len() < MINIMUM_TAIL {
            return None;
        }
        let count = rising.len() as f64;
        let (largest, quartile) = (rising[rising.len() - 1], rising[(rising.len() + 2) / 4 - 1]);
        let points = 30 + rising.len().isqrt();
        let at_point = |point: usize| {
            let spread = (points as f64 / (point as f64 + 0.5)).sqrt();
            largest.recip() + (1.0 - spread) / (3.0 * quartile)
        };
        let grid: Vec<f64> = (0..points).map(at_point).collect();

        let profile = |(theta, log_sum): (&f64, f64)| {
            let shape = log_sum / count;
            count * ((-theta / shape).ln() - shape - 1.0)
        };
        let sums = grid.iter().zip(log_sums(&grid, rising));
        let log_likelihoods: Vec<f64> = sums.map(profile).collect();
        // A grid point at θ = 0 gives 0/0, and is left out.
        let usable = || {
            let points = grid.iter().zip(&log_likelihoods);
            points.filter(|(_, height)| height.is_finite())
        };
        let peak = usable().map(|(_, &height)| height).reduce(f64::max)?;
        let (moment, mass) = usable().fold((0.0, 0.0), |(moment, mass), (theta, height)| {
            let weight = (height - peak).exp();
            (moment + weight * theta, mass + weight)
        });
        let theta = moment / mass;

        let shape = sum_of(rising, |value| (-theta * value).ln_1p()) / count;
        let fitted = Self {
            shape: (shape * count + 0.5 * PRIOR_COUNT) / (count + PRIOR_COUNT),
            scale: -shape / theta,
        };
        (fitted.shape.is_finite() && fitted.scale > 0.0).then_some(fitted)
    }

    /// The value that a share `survival` of the distribution exceeds.
    pub(super) fn upper_quantile(&self, survival: f64) -> f64 {
        if self.shape == 0.0 {
            return -self.scale * survival.ln();
        }
        self.scale * (-self.shape * survival.ln()).exp_m1() / self.shape
    }
}

/// Σ ln(1 − θx) for each θ of a rising grid, with one logarithm for a whole run of factors.
fn log_sums(grid: &[f64], rising: &[f64]) -> impl Iterator<Item = f64> {
    /// No factor is below about 1e-3, so a run of this many cannot underflow.
    const LONGEST_RUN: usize = 64;
    const LOG_OVERFLOW: f64 = 700.0;
    let largest_factor = 1.0 - grid[0] * rising[rising.len() - 1];
    let run = ((LOG_OVERFLOW / largest_factor.ln().abs()) as usize).clamp(1, LONGEST_RUN);
    grid.chunks(LANES).flat_map(move |thetas| {
        let thetas: [f64; LANES] = std::array::from_fn(|lane| thetas[lane % thetas.len()]);
        let mut sums = [0.0; LANES];
        for values in rising.chunks(run) {
            let mut products = [1.0; LANES];
            for value in values {
                products =
                    std::array::from_fn(|lane| products[lane] * (1.0 - thetas[lane] * value));
            }
            sums = std::array::from_fn(|lane| sums[lane] + products[lane].ln());
        }
        sums
    })
}
