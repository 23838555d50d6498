//! The ready-made models and their Gibbs samplers, on any data and settings.

use credible::models::ModelError;
use credible::prelude::*;

use crate::survive;
use crate::usage::shown;

fn sampled(ready_made: impl ReadyMade) -> Result<Model, ModelError> {
    let gibbs = Gibbs::default().chains(2).warmup(5).draws(8);
    shown(ready_made.sample(gibbs).map(|fit| fit.summary()));
    ready_made.model()
}

#[test]
fn ready_made_models_take_anything() {
    survive(crate::SEEDS / 4, |input| match input.below(6) {
        0 => sampled(
            PoissonMixture::new(&input.numbers(), input.count()).weight_prior(input.number()),
        ),
        1 => sampled(NormalMixture::new(&input.numbers(), input.count())),
        2 => sampled(MultivariateNormalMixture::new(
            &input.matrix(),
            input.count(),
        )),
        3 => sampled(
            LinearRegression::new(&input.matrix(), &input.numbers()).sigma_prior(input.number()),
        ),
        4 => sampled(HierarchicalNormal::new(&input.numbers(), &input.indices())),
        _ => sampled(HierarchicalNormal::from_estimates(
            &input.numbers(),
            &input.numbers(),
        )),
    });
}
