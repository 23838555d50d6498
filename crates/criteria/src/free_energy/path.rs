//! The free energy from chains on a ladder of temperatures.
//!
//! The stepping stone is that of Xie, Lewis, Fan, Kuo and Chen (2011), with each step taken from
//! both of its ends. Thermodynamic integration uses the curve's slope as well as its height, as
//! Friel, Hurn and Wyse (2014) do, but over log β, where the curve of a regular model is flat.

use credible_math::log_mean_exp;

use super::series::{Average, SHORTEST_CHAIN, moments};
use super::{CurvePoint, FreeEnergy, FreeEnergyError, Method};

/// The log likelihoods of draws from likelihood^β × prior, for β rising from 0 to 1.
///
/// The rungs may depend on each other, as they do in parallel tempering: the standard errors
/// allow for correlation across rungs as well as along chains.
///
/// ```
/// use credible_criteria::free_energy::TemperedPath;
/// use rand::RngExt;
/// use rand_distr::StandardNormal;
///
/// // The prior is N(0, 1) and the log likelihood −x²/2, so F = ln √2.
/// let ladder = [0.0, 0.25, 0.5, 1.0];
/// let mut stream = credible_core::stream(1);
/// let log_likelihoods = ladder.map(|beta: f64| {
///     let mut draw = || stream.sample::<f64, _>(StandardNormal) / (1.0 + beta).sqrt();
///     vec![(0..4000).map(|_| -0.5 * draw().powi(2)).collect()]
/// });
/// let estimate = TemperedPath::new(&ladder, &log_likelihoods)?.stepping_stone();
/// assert!((estimate.value - 0.5 * 2_f64.ln()).abs() < 4.0 * estimate.standard_error);
/// # Ok::<(), credible_criteria::free_energy::FreeEnergyError>(())
/// ```
#[derive(Clone, Debug)]
pub struct TemperedPath<'a> {
    log_likelihoods: &'a [Vec<Vec<f64>>],
    curve: Vec<CurvePoint>,
}

/// One number for each draw of each chain, whose overall mean is an estimate to first order.
type Series = Vec<Vec<f64>>;

impl<'a> TemperedPath<'a> {
    /// A path whose `log_likelihoods[rung][chain][draw]` were drawn at `inverse_temperatures[rung]`.
    ///
    /// # Errors
    /// Unless the ladder rises strictly from 0 to 1, every rung has chains of the same lengths, at
    /// least 12, and the log likelihoods are finite. On the prior's rung some may be −∞.
    pub fn new(
        inverse_temperatures: &[f64],
        log_likelihoods: &'a [Vec<Vec<f64>>],
    ) -> Result<Self, FreeEnergyError> {
        if let Some(reason) = flaw(inverse_temperatures, log_likelihoods) {
            return Err(FreeEnergyError::UnusablePath { reason });
        }
        let point = |(&inverse_temperature, chains): (&f64, &Series)| {
            let finite = chains.iter().flatten().filter(|value| value.is_finite());
            let (mean, variance) = moments(finite.map(|value| -value));
            CurvePoint {
                inverse_temperature,
                mean,
                variance,
            }
        };
        let rungs = inverse_temperatures.iter().zip(log_likelihoods);
        Ok(Self {
            log_likelihoods,
            curve: rungs.map(point).collect(),
        })
    }

    /// The stepping-stone estimate. It has no discretisation error, so prefer it.
    pub fn stepping_stone(&self) -> FreeEnergy {
        let mut series = self.zeros();
        let steps = 0..self.curve.len() - 1;
        let weighty = steps.map(|rung| self.add_step(rung, &mut series));
        let weighty = weighty.fold(f64::INFINITY, f64::min);
        self.estimate(&series, weighty, Method::SteppingStone)
    }

    /// The integral of the curve. Its standard error includes an estimate of the discretisation
    /// error.
    ///
    /// The gap next to the prior is crossed by a stepping stone, because under the prior the mean
    /// log likelihood is often infinite.
    pub fn thermodynamic_integration(&self) -> FreeEnergy {
        // Halving the gaps of a fourth-order rule divides its error by 16.
        const RICHARDSON: f64 = 15.0;
        let [mut fine, coarse] = [1, 2].map(|stride| {
            let mut series = self.zeros();
            let weighty = self.add_step(0, &mut series);
            let last = self.curve.len() - 1;
            for lower in (1..last).step_by(stride) {
                self.add_integral(lower, last.min(lower + stride), &mut series);
            }
            self.estimate(&series, weighty, Method::ThermodynamicIntegration)
        });
        let discretisation = (fine.value - coarse.value) / RICHARDSON;
        fine.standard_error = fine.standard_error.hypot(discretisation);
        fine
    }

    fn zeros(&self) -> Series {
        let chains = self.log_likelihoods[0].iter();
        chains.map(|chain| vec![0.0; chain.len()]).collect()
    }

    fn draws(&self, rung: usize) -> impl Iterator<Item = f64> + Clone {
        self.log_likelihoods[rung].iter().flatten().copied()
    }

    /// Adds the free energy between `lower` and the next rung, by reweighting both to the
    /// temperature halfway, which keeps the variance of the weights finite. Returns how many draws
    /// those weights are worth.
    fn add_step(&self, lower: usize, series: &mut Series) -> f64 {
        let [below, above] = [lower, lower + 1].map(|rung| self.curve[rung].inverse_temperature);
        let mut weighty = f64::INFINITY;
        for (rung, sign) in [(lower, 1.0), (lower + 1, -1.0)] {
            let exponent = sign * 0.5 * (above - below);
            let log_weights: Vec<f64> = self.draws(rung).map(|value| exponent * value).collect();
            let log_mean = log_mean_exp(&log_weights);
            let mut squares = 0.0;
            for (total, log_weight) in series.iter_mut().flatten().zip(&log_weights) {
                let weight = (log_weight - log_mean).exp();
                *total -= sign * (log_mean + (weight - 1.0));
                squares += weight * weight;
            }
            weighty = weighty.min((log_weights.len() as f64).powi(2) / squares);
        }
        weighty
    }

    /// Adds the integral of the curve between two rungs, by the cubic Hermite rule in log β.
    fn add_integral(&self, lower: usize, upper: usize, series: &mut Series) {
        // A constant is integrated exactly; what is left falls as 1/β.
        let floor = self.curve[self.curve.len() - 1].mean;
        let width =
            (self.curve[upper].inverse_temperature / self.curve[lower].inverse_temperature).ln();
        for (rung, sign) in [(lower, 1.0), (upper, -1.0)] {
            let (beta, mean) = (self.curve[rung].inverse_temperature, self.curve[rung].mean);
            for (total, value) in series.iter_mut().flatten().zip(self.draws(rung)) {
                let height = beta * (-value - floor);
                let slope = height - (beta * (value + mean)).powi(2);
                *total +=
                    width / 2.0 * height + sign * (width * width / 12.0 * slope - beta * floor);
            }
        }
    }

    fn estimate(&self, series: &Series, weighty: f64, method: Method) -> FreeEnergy {
        let average = Average::of(series);
        FreeEnergy {
            curve: self.curve.clone(),
            doubts: average.doubts(weighty),
            ..FreeEnergy::new(average.mean, average.standard_error(), method)
        }
    }
}

/// Says what keeps the input from being a path.
fn flaw(ladder: &[f64], log_likelihoods: &[Series]) -> Option<String> {
    let ends = (ladder.first(), ladder.last());
    if ends != (Some(&0.0), Some(&1.0)) || !ladder.is_sorted_by(|a, b| a < b) {
        return Some("its inverse temperatures must rise strictly from 0 to 1".into());
    }
    let (rungs, given) = (ladder.len(), log_likelihoods.len());
    if rungs != given {
        return Some(format!(
            "it has {rungs} temperatures, but log likelihoods for {given}"
        ));
    }
    let lengths = |rung: usize| log_likelihoods[rung].iter().map(Vec::len);
    if lengths(0).min().is_none_or(|draws| draws < SHORTEST_CHAIN) {
        return Some(format!(
            "it needs chains of at least {SHORTEST_CHAIN} draws"
        ));
    }
    (0..rungs).find_map(|rung| {
        let mut values = log_likelihoods[rung].iter().flatten();
        if !lengths(rung).eq(lengths(0)) {
            return Some(format!(
                "the chains of rung {rung} differ in length from those of rung 0"
            ));
        }
        if values.clone().all(|&value| value == f64::NEG_INFINITY) {
            return Some(format!(
                "the likelihood is zero at every draw of rung {rung}"
            ));
        }
        let allowed = |value: f64| value.is_finite() || (rung == 0 && value == f64::NEG_INFINITY);
        let bad = values.find(|&&value| !allowed(value))?;
        Some(format!("rung {rung} has a log likelihood of {bad}"))
    })
}
