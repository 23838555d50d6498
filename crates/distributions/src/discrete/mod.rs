//! Distributions of one count or category.

mod bernoulli;
mod beta_binomial;
mod binomial;
mod categorical;
mod negative_binomial;
mod poisson;

pub use bernoulli::{Bernoulli, BernoulliLogit};
pub use beta_binomial::BetaBinomial;
pub use binomial::{Binomial, BinomialLogit};
pub use categorical::{Categorical, CategoricalLogit, OrderedLogistic};
pub use negative_binomial::{Geometric, NegativeBinomial, NegativeBinomialLog};
pub use poisson::{Poisson, PoissonLog};
