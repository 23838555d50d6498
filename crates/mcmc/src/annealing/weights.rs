//! Choosing the next temperature, and resampling.

/// The next temperature is found to within a ratio of e^(700/2³⁰).
const BISECTIONS: usize = 30;

/// The weights of particles when β rises.
pub(crate) struct Weights {
    /// They sum to one.
    shares: Vec<f64>,
    /// The logarithm of their mean before they were scaled.
    pub(crate) log_mean: f64,
}

impl Weights {
    /// The weights likelihood^`rise`. Some log likelihood must be finite, and the others −∞.
    pub(crate) fn new(log_likelihoods: &[f64], rise: f64) -> Self {
        let largest = log_likelihoods.iter().copied().fold(f64::MIN, f64::max);
        let weight = |value: &f64| (rise * (value - largest)).exp();
        let mut shares: Vec<f64> = log_likelihoods.iter().map(weight).collect();
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        let log_mean = rise * largest + (total / shares.len() as f64).ln();
        Self { shares, log_mean }
    }

    /// The largest rise of β, up to `most`, after which the particles that have any likelihood
    /// are still worth the share `kept` of their number (Jasra, Stephens, Doucet and Tsagaris
    /// 2011).
    pub(crate) fn largest_rise(log_likelihoods: &[f64], kept: f64, most: f64) -> f64 {
        let alive = log_likelihoods.iter().filter(|value| value.is_finite());
        let wanted = kept * alive.count() as f64;
        let allows = |rise: f64| Self::new(log_likelihoods, rise).effective_size() >= wanted;
        if allows(most) {
            return most;
        }
        let (mut low, mut high) = (f64::MIN_POSITIVE.ln(), most.ln());
        for _ in 0..BISECTIONS {
            let middle = f64::midpoint(low, high);
            *(if allows(middle.exp()) {
                &mut low
            } else {
                &mut high
            }) = middle;
        }
        low.exp()
    }

    pub(crate) fn effective_size(&self) -> f64 {
        self.shares.iter().map(|w| w * w).sum::<f64>().recip()
    }

    /// The weighted mean and variance of `values`.
    pub(crate) fn moments(&self, values: &[f64]) -> (f64, f64) {
        let pairs = self.shares.iter().zip(values).filter(|&(&w, _)| w > 0.0);
        let mean: f64 = pairs.clone().map(|(w, x)| w * x).sum();
        (mean, pairs.map(|(w, x)| w * (x - mean).powi(2)).sum())
    }

    /// The parent of each new particle, in rising order, by systematic resampling with a uniform
    /// `offset`.
    pub(crate) fn parents(&self, offset: f64) -> Vec<usize> {
        let count = self.shares.len();
        let last = self.shares.iter().rposition(|&w| w > 0.0).unwrap_or(0);
        let (mut parent, mut covered) = (0, self.shares[0]);
        let pick = |child: usize| {
            while parent < last && covered <= (child as f64 + offset) / count as f64 {
                parent += 1;
                covered += self.shares[parent];
            }
            parent
        };
        (0..count).map(pick).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn children_are_in_proportion_to_the_weights() {
        let weights = Weights::new(&[0.0, 3.0, 1.0, 0.0].map(f64::ln), 1.0);
        assert!(weights.log_mean.abs() < 1e-15);
        for offset in [0.01, 0.5, 0.99] {
            assert_eq!(weights.parents(offset), [1, 1, 1, 2]);
        }
    }

    #[test]
    fn the_rise_keeps_the_wanted_share_at_any_scale() {
        for scale in [1.0, 1e10, 1e200] {
            let values: Vec<f64> = (0..100).map(|i| -scale * f64::from(i)).collect();
            let rise = Weights::largest_rise(&values, 0.5, 1.0);
            assert!((Weights::new(&values, rise).effective_size() - 50.0).abs() < 0.01);
        }
    }
}
