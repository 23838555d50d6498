//! Mixtures of two ordered components, with the labels summed out.

use crate::terms::{half_normal, normal, positive, probability, sigmoid, softplus};
use crate::{Data, Outcome, Posterior};

/// Coordinates: the lower mean, the log of the means' gap, the log sigmas, logit theta.
pub struct Gaussian(Vec<f64>);

impl Gaussian {
    pub fn new(data: &Data) -> Outcome<Self> {
        Ok(Self(data.get("y")?))
    }
}

impl Posterior for Gaussian {
    fn dimension(&self) -> usize {
        5
    }

    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let gap = position[1].exp();
        let means = [position[0], position[0] + gap];
        let (theta, mut total) = probability(position[4], 5.0, &mut gradient[4]);
        let (mut mean_slopes, mut inverses) = ([0.0; 2], [0.0; 2]);
        for k in 0..2 {
            let (sd, prior) = positive(position[2 + k], &mut gradient[2 + k], half_normal(2.0));
            total += prior + normal(means[k], 0.0, 2.0, &mut mean_slopes[k]);
            inverses[k] = sd.recip();
        }
        let offsets = [theta.ln() - position[2], (1.0 - theta).ln() - position[3]];

        // Each component's sums of 1, z and z², weighted by its share of each row.
        let mut moments = [[0.0; 3]; 2];
        for y in &self.0 {
            let z = [0, 1].map(|k| (y - means[k]) * inverses[k]);
            let [first, second] = [0, 1].map(|k| offsets[k] - 0.5 * z[k] * z[k]);
            let (excess, share) = softplus(second - first);
            total += first + excess;
            for (k, share) in [1.0 - share, share].into_iter().enumerate() {
                moments[k][0] += share;
                moments[k][1] += share * z[k];
                moments[k][2] += share * z[k] * z[k];
            }
        }
        for k in 0..2 {
            mean_slopes[k] += moments[k][1] * inverses[k];
            gradient[2 + k] += moments[k][2] - moments[k][0];
        }
        gradient[0] += mean_slopes[0] + mean_slopes[1];
        gradient[1] += mean_slopes[1] * gap + 1.0;
        gradient[4] += moments[0][0] * (1.0 - theta) - moments[1][0] * theta;
        total + position[1]
    }

    fn report(&mut self, position: &[f64], values: &mut Vec<f64>) {
        let [gap, first, second] = [1, 2, 3].map(|index| position[index].exp());
        values.extend([
            position[0],
            position[0] + gap,
            first,
            second,
            sigmoid(position[4]),
        ]);
    }
}

/// Coordinates: the logs of the rates' two steps up, the logit of the first weight.
pub struct Poisson {
    /// How often each count from zero up occurs.
    frequencies: Vec<f64>,
}

impl Poisson {
    pub fn new(data: &Data) -> Outcome<Self> {
        let counts: Vec<usize> = data.get("count")?;
        let mut frequencies = vec![0.0; counts.iter().max().map_or(0, |most| most + 1)];
        for count in counts {
            frequencies[count] += 1.0;
        }
        Ok(Self { frequencies })
    }
}

impl Posterior for Poisson {
    fn dimension(&self) -> usize {
        3
    }

    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let (low, rise) = (position[0].exp(), position[1].exp());
        let (weight, mut total) = probability(position[2], 1.0, &mut gradient[2]);
        let rates = [low, low + rise];
        let log_rates = [position[0], rates[1].ln()];
        let offsets = [weight.ln() - rates[0], (1.0 - weight).ln() - rates[1]];
        let (mut members, mut sums) = ([0.0; 2], [0.0; 2]);
        for (count, frequency) in self.frequencies.iter().enumerate() {
            let [first, second] = [0, 1].map(|k| offsets[k] + count as f64 * log_rates[k]);
            let (excess, share) = softplus(second - first);
            total += frequency * (first + excess);
            for (k, share) in [1.0 - share, share].into_iter().enumerate() {
                members[k] += frequency * share;
                sums[k] += frequency * share * count as f64;
            }
        }
        let rate_slopes = [0, 1].map(|k| sums[k] / rates[k] - members[k] - 1.0);
        gradient[0] += (rate_slopes[0] + rate_slopes[1]) * low + 1.0;
        gradient[1] += rate_slopes[1] * rise + 1.0;
        gradient[2] += members[0] * (1.0 - weight) - members[1] * weight;
        total + position[0] + position[1] - rates[0] - rates[1]
    }

    fn report(&mut self, position: &[f64], values: &mut Vec<f64>) {
        let (low, weight) = (position[0].exp(), sigmoid(position[2]));
        values.extend([low, low + position[1].exp(), weight, 1.0 - weight]);
    }
}
