//! Fitting the ready-made models by Gibbs sampling.

use std::ops::Deref;

use credible_draws::Draws;
use credible_mcmc::gibbs::Gibbs;

use credible_models::conditional::{Membership, TopicModel, Topics};
use credible_models::ready_made::{ReadyMade, ReadyMadeMixture};

use crate::{Error, Fit};

/// Drawing from a [`ReadyMade`] model by its full conditionals.
///
/// ```
/// use credible::prelude::*;
///
/// let counts = [0, 2, 1, 1, 3, 0, 2, 14, 11, 9, 12, 15];
/// let mixture = PoissonMixture::new(&counts, 2);
/// let fit = mixture.sample(Gibbs::default().seed(1))?;
///
/// assert!(fit.verdict().passed());
/// let labels: Vec<usize> = fit.membership(&mixture)?.likeliest().collect();
/// assert_eq!(labels, [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1]);
/// # Ok::<(), credible::Error>(())
/// ```
pub trait SampleReadyMade: ReadyMade {
    /// Draws from the posterior. The fit predicts and compares like any other.
    ///
    /// # Errors
    /// If the data, a prior or a setting are out of range.
    fn sample(&self, method: Gibbs) -> Result<Fit, Error> {
        let model = self.model()?;
        Fit::new(model, method.run(&self.conditionals()?)?)
    }
}

impl<M: ReadyMade> SampleReadyMade for M {}

impl Fit {
    /// The probability of each component for each observation of `mixture`, which is the one that
    /// was fitted, by any sampler, or a like one of new observations.
    ///
    /// # Errors
    /// If this is a fit of another kind or size of mixture.
    pub fn membership(&self, mixture: &impl ReadyMadeMixture) -> Result<Membership, Error> {
        Ok(mixture.membership_under(self.layout(), &self.rows())?)
    }
}

/// Drawing from a [`TopicModel`].
///
/// ```
/// use credible::prelude::*;
///
/// let lines = ["cat dog cat pet", "dog pet dog cat", "tax bank loan tax", "loan bank bank tax"];
/// let corpus = Corpus::from_words(lines.repeat(5).into_iter().map(str::split_whitespace));
/// let fit = TopicModel::new(&corpus, 2).sample(Gibbs::default().seed(1))?;
///
/// let mains: Vec<bool> = fit.topics().documents().map(|shares| shares[0] > 0.5).collect();
/// assert!(mains[0] == mains[1] && mains[1] != mains[2]);
/// # Ok::<(), credible::Error>(())
/// ```
pub trait SampleTopics {
    /// Draws every token's topic.
    ///
    /// # Errors
    /// If the corpus, a prior or a setting are out of range.
    fn sample(&self, method: Gibbs) -> Result<TopicFit, Error>;
}

impl SampleTopics for TopicModel<'_> {
    fn sample(&self, method: Gibbs) -> Result<TopicFit, Error> {
        let conditionals = self.conditionals()?;
        let (draws, states) = method.run_with_states(&conditionals)?;
        let log_joints = draws.by_chain("log_joint")?;
        let score = |chain: usize| match log_joints[chain].len() {
            0 => f64::NEG_INFINITY,
            count => log_joints[chain].iter().sum::<f64>() / count as f64,
        };
        let best = (0..states.len()).max_by(|&a, &b| score(a).total_cmp(&score(b)));
        Ok(TopicFit {
            best: best.unwrap_or(0),
            chains: states
                .into_iter()
                .map(|state| conditionals.topics(state))
                .collect(),
            draws,
        })
    }
}

/// The topics of a corpus, with all the methods of the [`Draws`] that they came from.
#[derive(Clone, Debug)]
pub struct TopicFit {
    draws: Draws,
    chains: Vec<Topics>,
    best: usize,
}

impl TopicFit {
    /// The topics of the chain whose draws were the most probable.
    pub fn topics(&self) -> &Topics {
        &self.chains[self.best]
    }

    /// The topics of every chain. How much they differ shows how firm they are.
    pub fn topics_by_chain(&self) -> &[Topics] {
        &self.chains
    }
}

impl Deref for TopicFit {
    type Target = Draws;

    fn deref(&self) -> &Draws {
        &self.draws
    }
}
