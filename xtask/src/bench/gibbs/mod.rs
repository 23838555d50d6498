//! Gibbs sampling: mixtures beside JAGS, and topic models beside tomotopy.

mod mixtures;
mod topics;

use super::Case;

pub(super) fn cases() -> Vec<Case> {
    vec![
        Case::new("poisson_mixture", mixtures::poisson),
        Case::new("gaussian_mixture", mixtures::normal),
        Case::new("gaussian_mixture_2d", mixtures::bivariate),
        Case::new("topics_10", |bench| topics::measure(bench, 10)),
        Case::new("topics_100", |bench| topics::measure(bench, 100)),
    ]
}
