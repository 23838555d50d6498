//! The joint-distribution test of Geweke (2004).
//!
//! If sweeps leave the posterior invariant, then alternating them with fresh data given the
//! parameters leaves the joint distribution of both invariant. Here many short chains each start
//! from an exact draw of that distribution, so they are independent and the standard errors are
//! exact even under heavy-tailed priors.

use credible_core::{Stream, stream};
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

pub(super) use super::draw::standard_normal;

const CHAINS: usize = 10_000;
const ROUNDS: usize = 3;

/// A prior, a likelihood and the sampler under test.
pub(super) trait Joint {
    type Parameters;
    type Data;

    fn prior(&self, stream: &mut Stream) -> Self::Parameters;

    fn data(&self, parameters: &Self::Parameters, stream: &mut Stream) -> Self::Data;

    fn sweep(&self, parameters: &mut Self::Parameters, data: &Self::Data, stream: &mut Stream);

    /// Functions of both. They need no moments, since the test bounds them.
    fn features(&self, parameters: &Self::Parameters, data: &Self::Data) -> Vec<f64>;
}

/// The largest drift of any feature, bounded, or of its square, in standard errors.
pub(super) fn largest_drift(joint: &impl Joint) -> f64 {
    let stream = &mut stream(1);
    let bounded = |features: Vec<f64>| {
        let features = features.into_iter().map(f64::atan);
        features.flat_map(|feature| [feature, feature * feature])
    };
    let mut moments: Vec<(f64, f64)> = Vec::new();
    for _ in 0..CHAINS {
        let mut parameters = joint.prior(stream);
        let mut data = joint.data(&parameters, stream);
        let before = joint.features(&parameters, &data);
        joint.sweep(&mut parameters, &data, stream);
        for _ in 1..ROUNDS {
            data = joint.data(&parameters, stream);
            joint.sweep(&mut parameters, &data, stream);
        }
        let after = joint.features(&parameters, &data);
        moments.resize(2 * after.len(), (0.0, 0.0));
        for ((sum, squares), (before, after)) in
            moments.iter_mut().zip(bounded(before).zip(bounded(after)))
        {
            *sum += after - before;
            *squares += (after - before).powi(2);
        }
    }
    let drifts = moments.into_iter().map(|(sum, squares)| {
        assert!(squares > 0.0, "a feature never moved, or is not a number");
        sum.abs() / (squares - sum * sum / CHAINS as f64).sqrt()
    });
    drifts.fold(0.0, f64::max)
}

#[track_caller]
pub(super) fn assert_invariant(joint: &impl Joint) {
    let drift = largest_drift(joint);
    assert!(
        drift < 4.0,
        "a feature drifted by {drift:.1} standard errors"
    );
}

pub(super) fn half_cauchy(scale: f64, stream: &mut Stream) -> f64 {
    scale * (standard_normal(stream) / standard_normal(stream)).abs()
}

/// A symmetric Dirichlet draw, made without the samplers' own code.
pub(super) fn dirichlet(concentration: f64, length: usize, stream: &mut Stream) -> Vec<f64> {
    let gamma = rand_distr::Gamma::new(concentration, 1.0).unwrap();
    let parts: Vec<f64> = stream.sample_iter(gamma).take(length).collect();
    let total: f64 = parts.iter().sum();
    parts.into_iter().map(|part| part / total).collect()
}

/// An index drawn with these probabilities.
pub(super) fn categorical(
    probabilities: impl IntoIterator<Item = f64>,
    stream: &mut Stream,
) -> usize {
    stream.sample(WeightedIndex::new(probabilities).unwrap())
}

mod tests {
    use super::*;
    use crate::conditional::draw::normal;

    /// One N(mean, 1) observation of a standard normal mean, whose posterior precision is 2.
    struct NormalMean {
        posterior_precision: f64,
    }

    impl Joint for NormalMean {
        type Parameters = f64;
        type Data = f64;

        fn prior(&self, stream: &mut Stream) -> f64 {
            normal(1.0, 0.0, stream)
        }

        fn data(&self, &mean: &f64, stream: &mut Stream) -> f64 {
            normal(1.0, mean, stream)
        }

        fn sweep(&self, mean: &mut f64, &y: &f64, stream: &mut Stream) {
            *mean = normal(self.posterior_precision, y, stream);
        }

        fn features(&self, &mean: &f64, &y: &f64) -> Vec<f64> {
            vec![mean, y - mean]
        }
    }

    #[test]
    fn the_test_sees_a_precision_that_is_a_tenth_off() {
        let drift = |posterior_precision| {
            largest_drift(&NormalMean {
                posterior_precision,
            })
        };
        assert!(drift(2.0) < 4.0);
        assert!(drift(2.2) > 4.0);
    }
}
