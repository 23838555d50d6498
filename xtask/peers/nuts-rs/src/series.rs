//! Time series: a pass forward for the density, and one back for the gradient.

use crate::terms::{normal, probability, sigmoid};
use crate::{Data, Outcome, Posterior};

/// Coordinates: mu, log alpha0, logit alpha1, the logit of beta1's share of 1 − alpha1.
pub struct Garch {
    series: Vec<f64>,
    variances: Vec<f64>,
}

impl Garch {
    pub fn new(data: &Data) -> Outcome<Self> {
        let series: Vec<f64> = data.get("y")?;
        let variances = vec![data.get::<f64>("sigma1")?.powi(2); series.len()];
        Ok(Self { series, variances })
    }
}

impl Posterior for Garch {
    fn dimension(&self) -> usize {
        4
    }

    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let (mu, alpha0) = (position[0], position[1].exp());
        let (alpha1, alpha1_prior) = probability(position[2], 1.0, &mut gradient[2]);
        let (share, share_prior) = probability(position[3], 1.0, &mut gradient[3]);
        let beta1 = share * (1.0 - alpha1);
        let mut total = position[1] + alpha1_prior + share_prior + (1.0 - alpha1).ln();

        let mut variance = self.variances[0];
        for (stored, y) in self.variances.iter_mut().zip(&self.series) {
            *stored = variance;
            total -= 0.5 * variance.ln();
            variance = beta1.mul_add(variance, alpha0 + alpha1 * (y - mu).powi(2));
        }
        let [
            mut mu_slope,
            mut alpha0_slope,
            mut alpha1_slope,
            mut beta1_slope,
        ] = [0.0; 4];
        // The derivative with respect to the next step's variance.
        let mut next = 0.0;
        for (variance, y) in self.variances.iter().zip(&self.series).rev() {
            let (gap, precision) = (y - mu, variance.recip());
            let square = gap * gap * precision;
            total -= 0.5 * square;
            mu_slope += gap * (precision - 2.0 * alpha1 * next);
            alpha0_slope += next;
            alpha1_slope += next * gap * gap;
            beta1_slope += next * variance;
            next = beta1.mul_add(next, 0.5 * precision * (square - 1.0));
        }
        gradient[0] += mu_slope;
        gradient[1] += alpha0_slope * alpha0 + 1.0;
        gradient[2] += (alpha1_slope - share * beta1_slope) * alpha1 * (1.0 - alpha1) - alpha1;
        gradient[3] += beta1_slope * beta1 * (1.0 - share);
        total
    }

    fn report(&mut self, position: &[f64], values: &mut Vec<f64>) {
        let alpha1 = sigmoid(position[2]);
        let beta1 = sigmoid(position[3]) * (1.0 - alpha1);
        values.extend([position[0], position[1].exp(), alpha1, beta1]);
    }
}

/// Coordinates: the logits of moving to the first state from each, the logs of mu's two steps up.
pub struct HiddenMarkov {
    series: Vec<f64>,
    /// For each step: the chance of the first state, the second's odds, and 1 over their total.
    steps: Vec<[f64; 3]>,
}

impl HiddenMarkov {
    pub fn new(data: &Data) -> Outcome<Self> {
        let series: Vec<f64> = data.get("y")?;
        let steps = vec![[0.0; 3]; series.len()];
        Ok(Self { series, steps })
    }
}

impl Posterior for HiddenMarkov {
    fn dimension(&self) -> usize {
        4
    }

    fn log_density(&mut self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let (stay, stay_prior) = probability(position[0], 1.0, &mut gradient[0]);
        let (come, come_prior) = probability(position[1], 1.0, &mut gradient[1]);
        let (low, rise) = (position[2].exp(), position[3].exp());
        let high = low + rise;
        let [
            mut low_slope,
            mut high_slope,
            mut stay_slope,
            mut come_slope,
        ] = [0.0; 4];
        let mut total = stay_prior + come_prior + position[2] + position[3];
        total += normal(low, 3.0, 1.0, &mut low_slope) + normal(high, 10.0, 1.0, &mut high_slope);

        let mut chance = 0.5;
        for (step, y) in self.steps.iter_mut().zip(&self.series) {
            let (first, second) = (-0.5 * (y - low).powi(2), -0.5 * (y - high).powi(2));
            let odds = (second - first).exp();
            let sum = chance + (1.0 - chance) * odds;
            total += first + sum.ln();
            *step = [chance, odds, sum.recip()];
            chance = come + chance * sum.recip() * (stay - come);
        }
        // The derivative with respect to the next step's chance.
        let mut next = 0.0;
        for ([chance, odds, inverse], y) in self.steps.iter().zip(&self.series).rev() {
            let (filtered, filtered_slope) = (chance * inverse, next * (stay - come));
            stay_slope += next * filtered;
            come_slope += next * (1.0 - filtered);
            let sum_slope = (1.0 - filtered_slope * filtered) * inverse;
            let second = sum_slope * (1.0 - chance) * odds;
            low_slope += (1.0 - second) * (y - low);
            high_slope += second * (y - high);
            next = filtered_slope * inverse + sum_slope * (1.0 - odds);
        }
        gradient[0] += stay_slope * stay * (1.0 - stay);
        gradient[1] += come_slope * come * (1.0 - come);
        gradient[2] += (low_slope + high_slope) * low + 1.0;
        gradient[3] += high_slope * rise + 1.0;
        total
    }

    fn report(&mut self, position: &[f64], values: &mut Vec<f64>) {
        let (stay, come, low) = (
            sigmoid(position[0]),
            sigmoid(position[1]),
            position[2].exp(),
        );
        values.extend([
            stay,
            1.0 - stay,
            come,
            1.0 - come,
            low,
            low + position[3].exp(),
        ]);
    }
}
