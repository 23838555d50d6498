//! The sweep and the jump against the generative model.

use rand::RngExt;
use rand_distr::{Gamma, Poisson};

use super::*;
use crate::conditional::geweke::{Joint, assert_invariant, categorical, dirichlet};
use crate::conditional::mixture::MixtureConditionals;

struct Counts {
    rows: usize,
    rate_prior: (f64, f64),
    jump: bool,
}

impl Joint for Counts {
    type Parameters = PoissonState;
    type Data = Vec<f64>;

    fn prior(&self, stream: &mut Stream) -> PoissonState {
        let (shape, rate) = self.rate_prior;
        let mut rates = [(); 3].map(|()| stream.sample(Gamma::new(shape, 1.0 / rate).unwrap()));
        rates.sort_by(f64::total_cmp);
        PoissonState::new(components_of(&rates, &dirichlet(0.7, 3, stream)))
    }

    fn data(&self, state: &PoissonState, stream: &mut Stream) -> Vec<f64> {
        let count = |_| {
            let label = categorical(state.components.iter().map(|c| c.log_weight.exp()), stream);
            stream.sample(Poisson::new(state.components[label].rate).unwrap())
        };
        (0..self.rows).map(count).collect()
    }

    fn sweep(&self, state: &mut PoissonState, counts: &Vec<f64>, stream: &mut Stream) {
        let conditionals = PoissonConditionals::new(counts, 3, self.rate_prior, 0.7);
        MixtureConditionals::sweep_once(conditionals, state, self.jump, stream);
    }

    fn features(&self, state: &PoissonState, counts: &Vec<f64>) -> Vec<f64> {
        let components = state.components.iter();
        let mean: f64 = components
            .clone()
            .map(|c| c.rate * c.log_weight.exp())
            .sum();
        let expected = mean * self.rows as f64;
        let miss = (counts.iter().sum::<f64>() - expected) / expected.sqrt();
        components
            .flat_map(|c| [c.log_rate, c.log_weight])
            .chain([miss])
            .collect()
    }
}

#[test]
fn geweke_on_few_counts() {
    for jump in [false, true] {
        assert_invariant(&Counts {
            rows: 12,
            rate_prior: (2.0, 0.4),
            jump,
        });
    }
}

#[test]
fn geweke_on_counts_that_repeat_often() {
    assert_invariant(&Counts {
        rows: 150,
        rate_prior: (0.8, 1.0),
        jump: false,
    });
}
