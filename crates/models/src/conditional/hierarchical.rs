//! The full conditionals of the hierarchical normal model.
//!
//! The textbook sampler stalls whenever the groups' spread τ comes near zero. Here the mean is
//! drawn with the group effects integrated out, and τ is drawn twice: given the effects, and given
//! the effects divided by τ. One of the two always moves well (Yu and Meng 2011).

use credible_core::{FullConditionals, Layout, Shape, Stream, TargetError, Variable};

use super::draw::{dispersed_sd, fill, gamma, normal, redraw_sd};

/// What the observations of one group say about its effect.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GroupSummary {
    pub(crate) mean: f64,
    /// The precision of that mean if σ is one.
    pub(crate) weight: f64,
}

/// An unknown standard deviation σ of the observations within their groups.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Noise {
    pub(crate) prior_scale: f64,
    pub(crate) observations: f64,
    /// The squared distances of the observations from their groups' means.
    pub(crate) squares: f64,
}

/// The full conditionals of a hierarchical normal model.
#[derive(Clone, Debug)]
pub(crate) struct HierarchicalConditionals {
    pub(crate) groups: Vec<GroupSummary>,
    pub(crate) labels: Vec<String>,
    /// The mean and the standard deviation.
    pub(crate) mu_prior: (f64, f64),
    pub(crate) tau_scale: f64,
    /// Without it, σ stays one.
    pub(crate) noise: Option<Noise>,
}

/// One chain of a hierarchical normal model, in which the effects are μ + τ·z.
#[derive(Clone, Debug)]
pub(crate) struct HierarchicalState {
    mu: f64,
    tau: f64,
    sigma: f64,
    z: Vec<f64>,
}

impl HierarchicalState {
    fn effects(&self) -> impl Iterator<Item = f64> {
        self.z.iter().map(|z| self.mu + self.tau * z)
    }

    /// Sets τ to the size of `scale`, and multiplies z by `factor`.
    fn rescale(&mut self, scale: f64, factor: f64) {
        self.tau = scale.abs();
        for z in &mut self.z {
            *z *= factor;
        }
    }
}

impl HierarchicalConditionals {
    fn redraw_mean_and_effects(&self, state: &mut HierarchicalState, stream: &mut Stream) {
        let (tau, variance) = (state.tau, state.sigma.powi(2));
        let (centre, sd) = self.mu_prior;
        let (mut precision, mut pull) = (sd.powi(-2), 0.0);
        for group in &self.groups {
            let marginal = group.weight / (variance + tau * tau * group.weight);
            precision += marginal;
            pull += marginal * (group.mean - centre);
        }
        state.mu = centre + normal(precision, pull, stream);
        for (z, group) in state.z.iter_mut().zip(&self.groups) {
            let slope = tau * group.weight / variance;
            *z = normal(1.0 + tau * slope, slope * (group.mean - state.mu), stream);
        }
    }

    fn redraw_spread_given_effects(&self, state: &mut HierarchicalState, stream: &mut Stream) {
        let squares = state.z.iter().map(|z| (state.tau * z).powi(2)).sum();
        let tau = redraw_sd(
            state.tau,
            self.tau_scale,
            state.z.len() as f64,
            squares,
            stream,
        );
        state.rescale(tau, state.tau / tau);
    }

    /// Given z, τ is a regression slope. A half-Cauchy variable is the size of a normal one whose
    /// precision is gamma distributed.
    fn redraw_spread_given_z(&self, state: &mut HierarchicalState, stream: &mut Stream) {
        let mut precision = 2.0 * gamma(1.0, stream) / (self.tau_scale.powi(2) + state.tau.powi(2));
        let (mut pull, variance) = (0.0, state.sigma.powi(2));
        for (z, group) in state.z.iter().zip(&self.groups) {
            let slope = z * group.weight / variance;
            precision += slope * z;
            pull += slope * (group.mean - state.mu);
        }
        let signed = normal(precision, pull, stream);
        state.rescale(signed, signed.signum());
    }

    fn redraw_noise(&self, noise: Noise, state: &mut HierarchicalState, stream: &mut Stream) {
        let misses = state.effects().zip(&self.groups);
        let misses = misses.map(|(effect, group)| group.weight * (group.mean - effect).powi(2));
        let squares = noise.squares + misses.sum::<f64>();
        state.sigma = redraw_sd(
            state.sigma,
            noise.prior_scale,
            noise.observations,
            squares,
            stream,
        );
    }
}

impl FullConditionals for HierarchicalConditionals {
    type State = HierarchicalState;

    fn layout(&self) -> Layout {
        let scalars = ["mu", "tau"].into_iter().chain(self.noise.map(|_| "sigma"));
        let scalars = scalars.map(|name| Variable::new(name, Shape::Scalar));
        let vectors = ["z", "theta"].map(|name| Variable {
            labels: self.labels.clone(),
            ..Variable::new(name, Shape::Vector(self.groups.len()))
        });
        scalars.chain(vectors).collect()
    }

    fn start(&self, _warmup: usize, stream: &mut Stream) -> Result<Self::State, TargetError> {
        Ok(HierarchicalState {
            mu: self.mu_prior.0,
            tau: dispersed_sd(self.tau_scale, stream),
            sigma: self
                .noise
                .map_or(1.0, |noise| dispersed_sd(noise.prior_scale, stream)),
            z: vec![0.0; self.groups.len()],
        })
    }

    fn sweep(&self, state: &mut Self::State, stream: &mut Stream) -> Result<(), TargetError> {
        self.redraw_mean_and_effects(state, stream);
        self.redraw_spread_given_effects(state, stream);
        self.redraw_spread_given_z(state, stream);
        if let Some(noise) = self.noise {
            self.redraw_noise(noise, state, stream);
        }
        Ok(())
    }

    fn report(&self, state: &Self::State, values: &mut [f64]) {
        let scalars = [state.mu, state.tau]
            .into_iter()
            .chain(self.noise.map(|_| state.sigma));
        fill(
            values,
            scalars
                .chain(state.z.iter().copied())
                .chain(state.effects()),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conditional::geweke::{Joint, assert_invariant, half_cauchy, standard_normal};

    /// Groups of these sizes, with σ known to be one or not.
    struct Groups([usize; 4], bool);

    impl Joint for Groups {
        type Parameters = HierarchicalState;
        type Data = HierarchicalConditionals;

        fn prior(&self, stream: &mut Stream) -> HierarchicalState {
            HierarchicalState {
                mu: 0.5 + 1.5 * standard_normal(stream),
                tau: half_cauchy(0.7, stream),
                sigma: if self.1 {
                    1.0
                } else {
                    half_cauchy(1.3, stream)
                },
                z: self.0.map(|_| standard_normal(stream)).to_vec(),
            }
        }

        fn data(&self, state: &HierarchicalState, stream: &mut Stream) -> Self::Data {
            let mut squares = 0.0;
            let groups = state.effects().zip(self.0).map(|(effect, size)| {
                let draw = |_| effect + state.sigma * standard_normal(stream);
                let values: Vec<f64> = (0..size).map(draw).collect();
                let mean = values.iter().sum::<f64>() / size.max(1) as f64;
                squares += values.iter().map(|y| (y - mean).powi(2)).sum::<f64>();
                GroupSummary {
                    mean,
                    weight: size as f64,
                }
            });
            HierarchicalConditionals {
                groups: groups.collect(),
                labels: Vec::new(),
                mu_prior: (0.5, 1.5),
                tau_scale: 0.7,
                noise: (!self.1).then_some(Noise {
                    prior_scale: 1.3,
                    observations: self.0.iter().sum::<usize>() as f64,
                    squares,
                }),
            }
        }

        fn sweep(&self, state: &mut HierarchicalState, data: &Self::Data, stream: &mut Stream) {
            data.sweep(state, stream).unwrap();
        }

        fn features(&self, state: &HierarchicalState, data: &Self::Data) -> Vec<f64> {
            let mut features = vec![0.0; data.layout().len()];
            data.report(state, &mut features);
            let misses = state.effects().zip(&data.groups);
            features.extend(misses.map(|(effect, group)| (group.mean - effect) / state.sigma));
            features
        }
    }

    #[test]
    fn geweke_with_known_errors() {
        assert_invariant(&Groups([1, 2, 5, 1], true));
    }

    #[test]
    fn geweke_with_unknown_noise_and_an_empty_group() {
        assert_invariant(&Groups([1, 0, 4, 2], false));
    }
}
